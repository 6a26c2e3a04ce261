//! Principal, agent, consent and grant: every use reads them all.

use crate::world::*;

#[test]
fn nothing_is_created_or_used_before_init_or_with_the_gate_off() {
    let nothing = World::empty();
    assert_eq!(nothing.json("status")["enabled"], false);
    let agent = World::new().mint("");
    for world in [
        &nothing,
        &agent.with("DELEGATION_ENABLED", 0),
        &agent.with("DELEGATION_ENABLED", "nope"),
    ] {
        for line in [
            "agent identity register --kind delegate",
            "grant mint",
            "principal token",
            STEP,
        ] {
            world.refused(line, "DELEGATION_DISABLED");
        }
    }
    assert!(!nothing.root.join("home").exists());
}

#[test]
fn revoking_any_link_needs_no_key_or_gate_ends_the_grant_and_is_done_once() {
    for (revoke, code) in [
        ("grant revoke GRANT", "DELEGATION_GRANT_REVOKED"),
        (
            "consent revoke dcons_daily_work",
            "DELEGATION_CONSENT_REVOKED",
        ),
        (
            "agent identity revoke agent_coder_01",
            "DELEGATION_IDENTITY_DENIED",
        ),
    ] {
        let agent = World::new().mint("");
        let (revoke, anybody) = (
            revoke.replace("GRANT", &agent.grant),
            agent.keyless().with("DELEGATION_ENABLED", 0),
        );
        agent.ok(STEP);
        let first = anybody.json(&revoke);
        let log = agent.log();
        assert_eq!(anybody.json(&revoke), first);
        assert_eq!(agent.log(), log);
        agent.refused(STEP, code);
        assert_eq!(agent.shown()["status"], "revoked");
        assert_eq!(
            agent.shown()["grant"]["revoked_at"],
            log.last().unwrap()["at"]
        );
        agent.ok("audit verify");
    }
}

#[test]
fn a_suspension_holds_until_a_signature_lifts_it() {
    let agent = World::new().mint("");
    agent.keyless().ok("agent identity suspend agent_coder_01");
    agent.ok("agent identity update agent_coder_01 --status active");
    agent.refused(STEP, "DELEGATION_IDENTITY_DENIED");
    agent.refused(
        "grant mint --consent-id dcons_daily_work",
        "DELEGATION_IDENTITY_DENIED",
    );
    agent.ok("agent identity update agent_coder_01 --status active --approve");
    agent.ok(STEP);
}

#[test]
fn leaving_a_ref_out_does_not_escape_an_allowlist() {
    for (allowlist, right, wrong, code) in [
        (
            "--allowed-task-ids task_a,task_b",
            "--task-ref task_b",
            "--task-ref task_c",
            "DELEGATION_TASK_DENIED",
        ),
        (
            "--allowed-task-kinds review",
            "--task-kind review",
            "--task-kind deploy",
            "DELEGATION_TASK_DENIED",
        ),
        (
            "--allowed-flow-ids flow_a",
            "--flow-id flow_a --flow-version 1.0.0",
            "--flow-id flow_b --flow-version 1.0.0",
            "DELEGATION_FLOW_DENIED",
        ),
    ] {
        let world = World::consenting(allowlist);
        if allowlist.starts_with("--allowed-task-kinds") {
            world.mint("").refused(STEP, code);
        } else {
            world.refused("grant mint", code);
        }
        world.refused(&format!("grant mint {wrong}"), code);
        let agent = world.mint(right);
        agent.ok(STEP);
        assert_eq!(agent.run(&format!("{STEP} {wrong}")).exit, 77);
    }
}

#[test]
fn a_step_inherits_the_pins_and_cannot_contradict_them() {
    let agent = World::new()
        .mint("--task-ref task_a --run-ref run_a --flow-id flow_a --flow-version 1.0.0");
    let record = agent.json(STEP);
    assert_eq!(
        [&record["task_ref"], &record["run_ref"], &record["flow_id"]],
        ["task_a", "run_a", "flow_a"]
    );
    assert_eq!(record["principal_ref"], agent.ok("principal whoami -q"));
    for (flag, code) in [
        ("--task-ref task_b", "DELEGATION_TASK_DENIED"),
        ("--run-ref run_b", "DELEGATION_CHAIN_INVALID"),
        ("--flow-id flow_b", "DELEGATION_GRANT_FLOW_MISMATCH"),
        ("--flow-version 1.0.1", "DELEGATION_GRANT_FLOW_MISMATCH"),
        ("--step-id 'flow_b#1'", "DELEGATION_GRANT_FLOW_MISMATCH"),
        (
            "--actor-agent-id agent_other_01",
            "DELEGATION_ACTOR_MISMATCH",
        ),
        ("--grant-id dgrnt_other_one", "DELEGATION_CHAIN_INVALID"),
    ] {
        agent.refused(&format!("{STEP} {flag}"), code);
    }
    assert_eq!(agent.shown()["grant"]["action_count"], 1);
}

#[test]
fn a_step_needs_the_bearer_and_pointers_for_evidence() {
    let world = World::new();
    let agent = world.mint("");
    world.refused(
        &format!("{STEP} --grant-id {}", agent.grant),
        "DELEGATION_CHAIN_INVALID",
    );
    world
        .with("DELEGATION_BEARER", &agent.grant)
        .refused(STEP, "DELEGATION_CHAIN_INVALID");
    agent.refused(
        &format!("{STEP} --principal-ref {}", world.ok("principal whoami -q")),
        "invalid_input",
    );
    for evidence in [
        "'note: it went well'",
        "done",
        &format!("a:{}", "b".repeat(255)),
        &["a:b"; 33].join(","),
    ] {
        agent.refused(
            &format!("audit append --action advance_step --evidence-refs {evidence}"),
            "invalid_input",
        );
    }
    let saved = world.write(
        "bearer",
        format!(
            "\u{feff}{}\r\n\r\n",
            agent.variable("DELEGATION_BEARER").unwrap()
        ),
    );
    world.with("DELEGATION_BEARER_FILE", saved).ok(STEP);
}

#[test]
fn a_consent_is_refused_if_it_is_unreadable_past_or_too_wide() {
    let world = World::registered();
    let propose =
        |flags: &str| format!("consent propose --delegate-agent-id agent_coder_01 {flags}");
    for flags in [
        "--expires-at soon",
        "--expires-at ''",
        "--expires-at 2020-01-01",
        "--scope project",
    ] {
        world.refused(&propose(flags), "invalid_input");
    }
    world.refused(
        &propose("--scope project --workspace-id ws_a"),
        "DELEGATION_IDENTITY_SCOPE_DENIED",
    );
    world.refused(
        "consent propose --delegate-agent-id agent_nobody_01",
        "unknown_agent",
    );
    world.refused(
        "grant mint --consent-id dcons_daily_work",
        "unknown_consent",
    );
    world.ok(&propose("--consent-id dcons_daily_work"));
    world.refused(
        "grant mint --consent-id dcons_daily_work",
        "DELEGATION_CONSENT_REQUIRED",
    );
}

#[test]
fn tenants_share_nothing() {
    let agent = World::new().mint("");
    agent.ok("init --tenant other");
    agent
        .with("DELEGATION_TENANT", "other")
        .refused(STEP, "DELEGATION_CHAIN_INVALID");
    agent.refused(
        &format!("--tenant other grant revoke {}", agent.grant),
        "unknown_grant",
    );
    agent.refused("status --tenant ../default", "invalid_input");
}
