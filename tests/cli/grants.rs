//! Minting, elevation and approval.

use crate::world::*;

fn lifetime(grant: &Value) -> i64 {
    let seconds = |field: &str| {
        grant[field]
            .text()
            .parse::<jiff::Timestamp>()
            .unwrap()
            .as_second()
    };
    seconds("expires_at") - seconds("issued_at")
}

#[test]
fn a_default_grant_is_bounded_to_the_repository_for_an_hour() {
    let world = World::new();
    world.write("site/.git/HEAD", "");
    let minted = world.within("site/src").json("grant mint");
    let (grant, authority) = (&minted["grant"], &minted["authority"]);
    assert_eq!(minted["schema"], "knowtation.delegation_grant_mint/v0");
    assert_eq!(
        (lifetime(grant), &grant["max_actions"]),
        (3600, &json!(1000))
    );
    assert_eq!(
        (&authority["level"], &authority["scope"]["assets"]),
        (&json!("bounded"), &json!([world.cwd]))
    );
    assert_eq!(
        authority["permanent_invariants"].as_array().unwrap().len(),
        8
    );
    assert!(grant.get("task_ref").is_none());
}

#[test]
fn nothing_outlives_a_day_or_its_consent() {
    let minted = World::new().json("grant mint --ttl 30d");
    assert_eq!(lifetime(&minted["grant"]), 86_400);
    assert!(minted["notices"][0].text().contains("capped"));
    let soon = jiff::Timestamp::now() + jiff::SignedDuration::from_mins(10);
    let world = World::consenting(&format!("--expires-at {soon}"));
    assert_eq!(
        world.json("grant mint")["expires_at"],
        world.json("consent show dcons_daily_work")["expires_at"]
    );
}

#[test]
fn an_expired_grant_is_refused() {
    let agent = World::new().mint("--ttl 1s");
    eventually(|| (agent.shown()["status"] == "expired").then_some(()));
    agent.refused(STEP, "DELEGATION_GRANT_EXPIRED");
}

#[test]
fn an_unelevated_grant_takes_one_modest_asset_and_names_nothing() {
    let world = World::new();
    for flags in [
        "--asset /",
        "--asset ../user",
        "--asset . --asset ../home",
        "--asset absent",
        "--action git.push",
    ] {
        world.refused(&format!("grant mint {flags}"), "invalid_input");
    }
    for flags in [
        "--ttl-seconds 0",
        "--max-actions -1",
        "--max-cost-usd 1e3",
        "--flow-id flow_a",
        "--yes",
    ] {
        world.refused(&format!("grant mint {flags}"), "invalid_input");
    }
}

#[test]
fn an_elevation_waits_for_its_phrase_and_is_applied_once() {
    let world = World::new();
    let waiting = world.exits(&format!("grant mint {PUSH} --confirm yes"), 75);
    let (agent, id) = (world.holding(&waiting), waiting["proposal_id"].text());
    agent.refused(STEP, "DELEGATION_CHAIN_INVALID");
    world.refused(&format!("proposal approve {id}"), "waiting_approval");
    let approve = format!(
        "proposal approve {id} --confirm '{}'",
        waiting["confirmation"].text()
    );
    assert_eq!(
        world
            .race(&approve, 8)
            .iter()
            .filter(|ran| ran.exit == 0)
            .count(),
        1
    );
    world.refused(&approve, "proposal_closed");
    agent.ok(STEP);
    let authority = &agent.shown()["authority"];
    assert_eq!(authority["confirmation_text"], waiting["confirmation"]);
    assert!(
        authority["risks_shown"][0]
            .text()
            .contains("github.com/acme/site")
    );
}

#[test]
fn the_phrase_follows_every_term_but_not_the_clone_or_the_order_of_flags() {
    let world = World::new();
    let log = world.log();
    let phrase =
        |world: &World, flags: &str| world.ok(&format!("grant mint -q --dry-run {PUSH} {flags}"));
    let changes = [
        "",
        "--ttl 2h",
        "--action repo.merge",
        "--destination a.example",
        "--exclude x",
        "--asset ..",
    ];
    let more = [
        "--max-actions 9",
        "--max-external-actions 1",
        "--max-cost-usd 1",
        "--task-ref task_a",
    ];
    let phrases: std::collections::HashSet<_> = changes
        .iter()
        .chain(&more)
        .map(|one| phrase(&world, one))
        .collect();
    assert_eq!(phrases.len(), changes.len() + more.len());
    let (laptop, job) = (world.within("laptop"), world.within("job"));
    laptop.sh("git init -q && git remote add origin git@github.com:acme/site.git");
    job.sh("git init -q && git remote add origin https://x:secret@github.com/acme/site");
    assert_eq!(
        phrase(&laptop, "--exclude a --exclude b"),
        phrase(&job, "--exclude b --exclude a")
    );
    assert_eq!(world.log(), log);
}

#[test]
fn a_waiting_mint_hears_the_answer() {
    let world = World::new();
    for (answer, exit) in [("approve", 0), ("reject", 77)] {
        let mint = world.keyless().spawn("grant mint -q --wait 60s");
        let id = world.waiting();
        world.ok(&format!("proposal {answer} {id}"));
        let ran = finish(mint);
        assert_eq!(
            (ran.exit, ran.out.starts_with("dgrnt_bearer_")),
            (exit, exit == 0)
        );
    }
}

#[test]
fn approval_checks_the_terms_again() {
    let world = World::new();
    let id = world.keyless().exits("grant mint", 75)["proposal_id"].text();
    world.ok("consent revoke dcons_daily_work");
    world.refused(
        &format!("proposal approve {id}"),
        "DELEGATION_CONSENT_REVOKED",
    );
    assert_eq!(world.json("grant list")["grants"], json!([]));
}

#[test]
fn a_filer_has_at_most_fifty_waiting() {
    let world = World::registered();
    assert!(
        world
            .race("agent identity register --kind delegate", 50)
            .iter()
            .all(|ran| ran.exit == 0)
    );
    world.refused(
        "agent identity register --kind delegate",
        "too_many_proposals",
    );
}

#[test]
fn revoking_a_grant_that_waits_rejects_it() {
    let world = World::new();
    let waiting = world.keyless().exits("grant mint", 75);
    world.ok(&format!("grant revoke {}", waiting["grant_id"].text()));
    world.refused(
        &format!("proposal approve {}", waiting["proposal_id"].text()),
        "proposal_closed",
    );
}

#[test]
fn the_card_adds_only_what_the_terms_really_add() {
    let named = "--action delegation.admin,agent.modify,git.push,repo.merge --exclude git.push --destination a.example";
    let card = World::new().ok(&format!("grant mint --dry-run --level operational {named}"));
    assert!(
        card.contains("Allows    repo.merge, without asking") && !card.contains("push broken code"),
        "{card}"
    );
}

#[test]
fn status_shows_an_elevated_grant_among_any_number_of_others() {
    let world = World::new();
    let elevated = world.mint(&format!("{PUSH} --ttl 5m"));
    world.race("grant mint", 25);
    assert!(world.ok("status").contains(&elevated.grant));
}

#[test]
fn a_grant_that_had_expired_is_not_called_revoked_when_its_consent_is() {
    let agent = World::new().mint("--ttl 1s");
    eventually(|| (agent.shown()["status"] == "expired").then_some(()));
    agent.ok("consent revoke dcons_daily_work");
    assert_eq!(agent.shown()["status"], "expired");
}
