//! CI jobs that have only an OIDC token.

use crate::{
    issuer::{Issuer, RUNNER_SECRET, now},
    serving::Server,
    world::*,
};
use jsonwebtoken::{EncodingKey, Header};

const DEPLOY: &str = "--action service.deploy --destination prod/web";

pub fn with_workload() -> (World, Issuer, Server) {
    let (world, issuer) = (World::new(), Issuer::start());
    let card = world.apply_with_starter(&issuer.workload("dcons_daily_work"));
    assert!(card.contains("acme/site"), "{card}");
    let server = world.serve();
    (world, issuer, server)
}

#[test]
fn a_job_mints_and_deploys_once_approved_and_the_log_has_its_claims_but_not_its_token() {
    let (world, issuer, server) = with_workload();
    let token =
        issuer.token(json!({ "user_email": "dev@example.com", "aud": ["other", "delegation"] }));
    let job = world.job(&server, &token);
    job.ok("grant mint --dry-run");
    let job = job.with("DELEGATION_BEARER", job.ok("grant mint -q"));
    let deploy = job.spawn(&format!(
        "exec --wait 1m {DEPLOY} -- sh -c 'echo deployed $DELEGATION_OIDC_TOKEN_FILE'"
    ));
    let id = world.waiting_action();
    let card = world.ok(&format!("proposal show {id}"));
    assert!(card.contains("repository acme/site"), "{card}");
    world.ok(&format!("proposal approve {id}"));
    assert_eq!(finish(deploy).out, "deployed\n");

    let why = world.ok(&format!(
        "audit why {}",
        world.entries("action.finished")[0]["seq"]
    ));
    assert!(
        why.contains("run_id 77") && why.contains("for a job of"),
        "{why}"
    );
    let export = world.ok("audit export --texts");
    assert!(export.contains("repo:acme/site:ref:refs/heads/main"));
    assert!(!export.contains("dev@example.com"));
    assert!(token.split('.').all(|part| !export.contains(part)));
    world.ok("audit verify");

    // An entry's own content is judged before the next one's link, so a log that ends with the forgery shows the check.
    let filing = export.find("\"workload\":").unwrap();
    let until_filing = &export[..=filing + export[filing..].find('\n').unwrap()];
    let (before, filed) = until_filing.trim_end().rsplit_once('\n').unwrap();
    let verify = |filed: &str| {
        let file = world.write("log.jsonl", format!("{before}\n{filed}\n"));
        world.run(&format!("audit verify --file {file}"))
    };
    assert_eq!(verify(filed).exit, 0, "{:?}", verify(filed));
    let forged = verify(&filed.replace("refs/heads/main", "refs/heads/fork"));
    assert!(
        forged.exit == 65 && forged.err.contains("workloads"),
        "{forged:?}"
    );
}

#[test]
fn a_token_is_refused_unless_all_of_it_is_right_and_is_good_for_nothing_but_a_mint() {
    let (world, issuer, server) = with_workload();
    let (stranger, entries) = (Issuer::start(), world.log().len());
    let secret = EncodingKey::from_secret(&[7; 32]).unwrap();
    let by_secret = jsonwebtoken::encode(&Header::default(), &issuer.claims(json!({})), &secret);
    let good = issuer.token(json!({}));
    let parts: Vec<_> = good.split('.').collect();
    let other = issuer.token(json!({}));
    let other_claims = other.split('.').nth(1).unwrap();
    for (token, why) in [
        (issuer.token(json!({ "ref": "refs/heads/main2" })), "claims"),
        (issuer.token(json!({ "repository": null })), "claims"),
        (
            issuer.token(json!({ "repository": ["acme/site"] })),
            "claims",
        ),
        (issuer.token(json!({ "aud": "other" })), "audience"),
        (issuer.token(json!({ "aud": null })), "audience"),
        (issuer.token(json!({ "exp": now() - 1 })), "expired"),
        (issuer.token(json!({ "exp": null })), "`exp`"),
        (issuer.token(json!({ "nbf": now() + 600 })), "not valid yet"),
        (issuer.token(json!({ "iat": now() + 600 })), "not valid yet"),
        (
            issuer.token(json!({ "pad": "x".repeat(16 << 10) })),
            "16 KiB",
        ),
        (stranger.token(json!({})), "issuer"),
        (stranger.token(json!({ "iss": issuer.url })), "signed it"),
        ([parts[0], other_claims, parts[2]].join("."), "signed it"),
        (by_secret.unwrap(), "RS256"),
        (format!("eyJhbGciOiJub25lIn0.{}.", parts[1]), "RS256"),
        ("words".into(), "JWT"),
    ] {
        let cause = world
            .job(&server, &token)
            .refused("grant mint", "unauthenticated");
        assert!(cause.contains(why), "{why}: {cause}");
    }
    assert_eq!(stranger.fetches(), 0);

    let job = world.job(&server, &good);
    job.refused(
        "grant mint --consent-id dcons_another_one",
        "DELEGATION_PRINCIPAL_MISMATCH",
    );
    for command in [
        "grant list",
        "audit list",
        "policy show",
        "agent identity register --kind delegate",
    ] {
        job.with("DELEGATION_TOKEN", &good)
            .refused(command, "unauthenticated");
    }
    assert_eq!(world.log().len(), entries);
    job.ok("grant mint");
}

#[test]
fn a_token_is_good_once_under_a_race_and_after_a_restart() {
    let (world, issuer, server) = with_workload();
    for changes in [json!({}), json!({ "jti": null })] {
        let token = issuer.token(changes);
        let mut exits: Vec<_> = world
            .job(&server, &token)
            .race("grant mint", 6)
            .iter()
            .map(|ran| ran.exit)
            .collect();
        exits.sort_unstable();
        assert_eq!(exits, [0, 77, 77, 77, 77, 77]);
        let cause = world
            .job(&world.serve(), &token)
            .refused("grant mint", "unauthenticated");
        assert!(cause.contains("already"), "{cause}");
    }
    assert_eq!(issuer.fetches(), 3, "one for each server");
}

#[test]
fn keys_follow_a_rotation_at_a_bounded_rate_and_an_issuer_that_is_down_admits_nobody_new() {
    let (world, issuer, server) = with_workload();
    issuer.job(&world, &server).ok("grant mint");
    let withdrawn = issuer.job(&world, &server);
    issuer.rotate();
    issuer.job(&world, &server).ok("grant mint");
    for _ in 0..8 {
        withdrawn.refused("grant mint", "unauthenticated");
    }
    assert_eq!(issuer.fetches(), 6);

    issuer.go_down();
    issuer.job(&world, &server).ok("grant mint");
    issuer
        .job(&world, &world.serve())
        .refused("grant mint", "unavailable");
}

#[test]
fn an_elevated_grant_waits_for_a_signature_and_needs_its_workload_until_then() {
    let (world, issuer, server) = with_workload();
    let held = issuer
        .job(&world, &server)
        .spawn(&format!("grant mint --json --wait 1m {PUSH}"));
    let approve = |id: &str| {
        let phrase = world.json(&format!("proposal show {id}"))["confirmation"].text();
        format!("proposal approve {id} --confirm '{phrase}'")
    };
    world.ok(&approve(&world.waiting()));
    let granted = finish(held);
    assert_eq!(granted.exit, 0, "{granted:?}");
    let job = world.remote(&server).holding(&granted.json());
    assert_eq!(
        job.decides("check --action git.push --destination github.com/acme/site"),
        "allowed"
    );

    let id = issuer
        .job(&world, &server)
        .exits(&format!("grant mint {PUSH}"), 75)["proposal_id"]
        .text();
    job.refused(&format!("proposal show {id}"), "unknown_proposal");
    world.apply_with_starter("");
    assert!(world.run(&approve(&id)).err.contains("workloads"));
    issuer
        .job(&world, &server)
        .refused("grant mint", "unauthenticated");
    world.ok("audit verify");
}

#[test]
fn a_policy_is_refused_if_its_workload_would_let_in_strangers() {
    let world = World::new();
    let member = format!("--member {}", world.ok("principal whoami -q"));
    for (issuer, claims, flags, why) in [
        ("https://ci.example.com", "", "", "no claims"),
        ("https://ci.example.com", "aud = 'a'", "", "no claims"),
        ("http://ci.example.com", "sub = 'a'", "", "https"),
        ("https://ci.example.com", "sub = 'a'", &*member, "org's"),
    ] {
        let file = world.write("policy.toml", format!(
            "[[workloads]]\nissuer = '{issuer}'\naudience = 'a'\nconsent = 'dcons_daily_work'\nclaims = {{ {claims} }}"
        ));
        let cause = world.refused(&format!("policy apply {file} {flags}"), "invalid_input");
        assert!(cause.contains(why), "{why}: {cause}");
        if flags.is_empty() {
            world.refused(&format!("policy check {file}"), "invalid_input");
        }
    }
}

#[test_with::executable(bwrap)]
#[test]
fn after_the_action_a_github_job_fetches_its_own_tokens_and_its_command_cannot() {
    let (world, issuer, server) = with_workload();
    let action = world
        .with("GITHUB_ENV", world.path("env"))
        .with(
            "ACTIONS_ID_TOKEN_REQUEST_URL",
            format!("{}/token?api-version=2.0", issuer.url),
        )
        .with("ACTIONS_ID_TOKEN_REQUEST_TOKEN", RUNNER_SECRET);
    action
        .with("SERVER", &server.url)
        .with("AUDIENCE", "delegation")
        .sh(&format!("bash '{PROJECT}/action/setup.sh'"));
    let mut job = action.with("DELEGATION_HOME", world.path("runner"));
    for line in world.sh("cat ../env").lines() {
        let (name, value) = line.split_once('=').unwrap();
        job = job.with(name, value);
    }

    for flags in ["-q", "-q --unconfined"] {
        let ran = job.boxed(flags, "env");
        assert!(ran.exit == 0 && !ran.err.contains("warning"), "{ran:?}");
        assert!(
            ran.out.contains("PATH=") && !ran.out.contains("ACTIONS_"),
            "{ran:?}"
        );
    }
    job.refused(
        "start --env ACTIONS_ID_TOKEN_REQUEST_TOKEN -- true",
        "invalid_input",
    );
    assert_eq!(job.ok("run start -- echo ran"), "ran");
    assert_eq!(job.boxed("--allow-host example.com", "true").exit, 75);
    job.with("DELEGATION_OIDC_AUDIENCE", "other")
        .refused("grant mint", "unauthenticated");
    job.with("ACTIONS_ID_TOKEN_REQUEST_TOKEN", "wrong")
        .refused("grant mint", "unavailable");
}
