//! Standing rules: `--always`, `rule list` and `rule revoke`.

use crate::world::{Text, World, json};

const PUSH: &str = "git push origin topic";

fn in_repository(world: World) -> World {
    world.sh("git init -q -b topic && git remote add origin git@github.com:acme/site.git && mkdir -p out/a src");
    world
}

fn ask(agent: &World, request: &str) -> String {
    agent.asks(&format!("action begin {request}"))
}

/// Signs a rule for a request with the phrase that the refusal gives, and returns the rule's id.
fn always(signer: &World, proposal: &str, flags: &str) -> String {
    let refusal = signer.exits(&format!("proposal approve {proposal} --always {flags}"), 75);
    let hint = refusal["hint"].text();
    signer.json(hint.strip_prefix("delegation ").unwrap())["rule_id"].text()
}

fn allow(agent: &World, line: &str) -> String {
    always(agent, &ask(agent, &format!("-- '{line}'")), "")
}

#[test]
fn a_rule_outlives_its_grant_and_ends_when_it_is_revoked() {
    let world = in_repository(World::new());
    let first = world.mint("");
    let proposal = ask(&first, &format!("-- '{PUSH}'"));
    let rule = always(&world, &proposal, "");
    assert_eq!(
        world.json(&format!("proposal show {proposal}"))["status"],
        "approved"
    );
    let report = world.sh("delegation audit report -o r.html >/dev/null && cat r.html");
    assert!(report.contains("made a standing rule by"));
    assert_eq!(first.begins(PUSH), "standing_rule");
    world.ok(&format!("grant revoke {}", first.grant));
    assert!(world.ok("status").contains(&rule));

    let second = world.mint("");
    assert_eq!(second.begins(PUSH), "standing_rule");
    assert!(
        world
            .ok(&format!("grant show {}", second.grant))
            .contains(&rule)
    );
    let decided = world.entries("koder.admin.action").pop().unwrap();
    assert_eq!(decided["rules"], json!({ &rule: [0] }));
    assert!(
        world
            .ok(&format!("audit why {}", decided["seq"]))
            .contains("standing_rule")
    );
    assert_eq!(
        world.json("rule list")["rules"][0]["ttl_seconds"],
        30 * 86_400
    );

    world.keyless().ok(&format!("rule revoke {rule}"));
    assert_eq!(second.begins(PUSH), "needs_approval");
    assert!(!world.ok("status").contains(&rule));
    world.refused("rule revoke rule_00000000", "unknown_rule");
    world.ok("audit verify");
}

#[test]
fn rules_lift_a_line_only_if_they_cover_every_act_that_asks() {
    let world = in_repository(World::new());
    let agent = world.mint("");
    allow(&agent, PUSH);
    let both = "rm -rf out/a && git push origin topic";
    for line in [
        both,
        "git push origin main",
        "git push -f origin topic",
        "git push origin :topic",
    ] {
        assert_eq!(agent.begins(line), "needs_approval", "{line}");
    }
    allow(&agent, "rm -rf out");
    assert_eq!(agent.begins(both), "standing_rule");
    for line in ["rm -rf src", "rm -rf out/$X"] {
        assert_eq!(agent.begins(line), "needs_approval", "{line}");
    }
    assert_eq!(world.mint("--exclude git.push").begins(PUSH), "excluded");
    let elsewhere = in_repository(world.within("other")).mint("");
    assert_eq!(elsewhere.begins(PUSH), "needs_approval");
    world.ok("audit verify");
}

#[test]
fn a_rule_for_a_declared_action_is_bound_to_the_program_that_carried_it_out() {
    let agent = World::new().mint("");
    let send = "--action message.send --destination ops@example.com --";
    always(&agent, &ask(&agent, &format!("{send} notify-ops")), "");
    let decides = |program| agent.decides(&format!("action begin {send} {program}"));
    assert_eq!(decides("notify-ops"), "standing_rule");
    assert_eq!(decides("something-else"), "needs_approval");
}

#[test]
fn what_can_have_no_rule_is_refused_with_the_reason() {
    let agent = in_repository(World::new()).mint("");
    for (line, why) in [
        ("git push -f origin topic", "forced push"),
        ("git push origin :topic", "deletes a branch"),
        ("git branch -D other", "deleting a branch"),
        ("git push $REMOTE topic", "cannot be told"),
        ("rm -rf out/$X", "computed"),
        ("echo x > .claude/settings.json", "the agent itself"),
        ("rm -rf out; git push origin topic", "several"),
    ] {
        let id = ask(&agent, &format!("-- '{line}'"));
        let cause = agent.refused(&format!("proposal approve {id} --always"), "invalid_input");
        assert!(cause.contains(why), "{line}: {cause}");
    }
    let approve = format!(
        "proposal approve {} --always",
        ask(&agent, &format!("-- '{PUSH}'"))
    );
    agent.refused(&format!("{approve} --for 31d"), "invalid_input");
    agent.refused(&format!("{approve} --confirm yes"), "waiting_approval");
    assert_eq!(agent.json("rule list")["rules"], json!([]));
}

#[test]
fn a_rule_takes_an_approver_of_its_consent_and_ends_with_that_consent() {
    let world = in_repository(World::registered());
    let approver = world.colleague("approver", "");
    let named = approver.ok("principal whoami -q");
    let consent = "consent propose --delegate-agent-id agent_coder_01 --approve";
    world.ok(&format!(
        "{consent} --consent-id dcons_reviewed --approver {named}"
    ));
    let proposal = ask(&world.mint(""), &format!("-- '{PUSH}'"));
    world.refused(
        &format!("proposal approve {proposal} --always"),
        "DELEGATION_PRINCIPAL_MISMATCH",
    );
    always(&approver, &proposal, "--for 7d");
    assert_eq!(world.mint("").begins(PUSH), "standing_rule");

    world.ok("consent revoke dcons_reviewed");
    world.ok(consent);
    assert_eq!(world.mint("").begins(PUSH), "needs_approval");
    assert_eq!(world.json("rule list")["rules"][0]["status"], "revoked");
    world.ok("audit verify");
}

#[test]
fn verify_refuses_an_action_that_its_rule_does_not_cover() {
    let agent = in_repository(World::new()).mint("");
    allow(&agent, PUSH);
    assert_eq!(agent.begins(PUSH), "standing_rule");
    agent.tamper(
        "UPDATE log SET line = replace(line, 'refs/heads/topic', 'refs/heads/main') WHERE seq = (SELECT max(seq) FROM log)",
    );
    let cause = agent.refused("audit verify", "verification_failed");
    assert!(cause.contains("does not cover its act"), "{cause}");
}

#[test]
fn a_rule_that_a_wrong_clock_dated_ends_when_the_clock_is_reset() {
    let world = in_repository(World::new());
    allow(&world.mint(""), PUSH);
    world.tamper("UPDATE head SET at = '2999-01-01T00:00:00.000Z'");
    world.ok("resume --reset-clock");
    assert_eq!(world.mint("").begins(PUSH), "needs_approval");
    world.ok("audit verify");
}
