//! The wire contracts' own examples and records.

use crate::{serving::McpSession, world::*};

#[test]
fn a_grant_needs_no_kind_of_task_and_each_step_needs_a_listed_one() {
    let world = World::consenting(
        "--allowed-flow-ids flow_weekly_review --allowed-task-kinds assignment,personal",
    );
    let mint = json!({
        "consent_id": "dcons_daily_work", "actor_agent_id": "agent_coder_01", "task_ref": "task_hw_week3",
        "run_ref": "run_2026w25", "flow_id": "flow_weekly_review", "flow_version": "1.4.0", "ttl_seconds": 3600,
    });
    let (status, minted) = world.serve().send(
        &world.with_token("--mint dcons_daily_work"),
        "POST grants",
        &mint,
    );
    assert_eq!(status, 201, "{minted}");
    let agent = world.holding(&minted);
    agent.ok(&format!("{STEP} --task-kind assignment"));
    agent.refused(
        &format!("{STEP} --task-kind grading"),
        "DELEGATION_TASK_DENIED",
    );
    agent.refused(STEP, "DELEGATION_TASK_DENIED");
    assert_eq!(agent.decides("check --action fs.read"), "denied");
    agent.ok("run create");
    let unlisted =
        "grant mint --flow-id flow_weekly_review --flow-version 1.4.0 --task-kind grading";
    world.refused(unlisted, "DELEGATION_TASK_DENIED");
}

#[test]
fn one_mcp_client_mints_and_then_records_a_step() {
    let client = World::new().with_token("--mint dcons_daily_work");
    let mut session = McpSession::start(&client);
    let mut call = |name: &str, arguments: Value| {
        let params = json!({ "name": name, "arguments": arguments });
        session.request("tools/call", &params)["structuredContent"].take()
    };
    let [first, second] =
        [(); 2].map(|()| call("delegation_grant_mint", json!({}))["grant"]["grant_id"].clone());
    let mut step = json!({ "action": "advance_step", "evidence_refs": ["commit:9fceb02"] });
    assert_eq!(
        call("delegation_audit_append", step.clone())["grant_id"],
        second
    );
    step["grant_id"] = first.clone();
    assert_eq!(
        call("delegation_audit_append", step.clone())["grant_id"],
        first
    );
    call("delegation_grant_revoke", json!({ "grant_id": first }));
    assert_eq!(
        call("delegation_audit_append", step)["code"],
        "DELEGATION_GRANT_REVOKED"
    );
    session.end();
}

#[test]
fn every_grants_authority_has_its_risks_and_says_how_it_was_confirmed() {
    let world = World::new();
    let elevated = world.mint(PUSH);
    for (agent, confirmation, risk) in [
        (
            world.mint(""),
            "bounded grant, signed in prop_",
            "run uninspected code",
        ),
        (
            world.mint("--level attended"),
            "attended grant, signed in prop_",
            "Reads are not confined",
        ),
        (
            world.with_token("--mint dcons_daily_work").mint(""),
            "with the signed token dtok_",
            "run uninspected code",
        ),
        (
            elevated.mint("--parent"),
            &format!("within the confirmed terms of {}", elevated.grant),
            "push broken code",
        ),
        (elevated.clone(), "grant scoped ", "push broken code"),
    ] {
        let authority = agent.shown()["authority"].clone();
        assert!(
            authority["confirmation_text"].text().contains(confirmation),
            "{authority}"
        );
        assert!(
            authority["risks_shown"][0].text().contains(risk),
            "{authority}"
        );
        assert_eq!(
            (&authority["grant_id"], &authority["schema_version"]),
            (&json!(agent.grant), &json!(1))
        );
    }
}

#[test]
fn a_bearers_resolved_grants_say_what_a_check_would() {
    let world = World::new();
    let server = world.serve();
    for flags in [
        "",
        "--level attended",
        PUSH,
        "--level full --exclude git.write",
        "--level scoped --action fs.*",
    ] {
        let agent = world.mint(flags);
        let (_, resolved) = server.send(&agent, "GET /v1/grants", &Value::Null);
        for action in [
            "fs.read",
            "fs.write",
            "fs.delete",
            "git.write",
            "git.push",
            "git.unheard",
            "mcp.desk.reply",
        ] {
            let (system, bare) = action.split_once('.').unwrap();
            let rules = resolved["grants"]
                .as_array()
                .unwrap()
                .iter()
                .find(|it| it["scope"] == system)
                .unwrap();
            let is_on = |list: &&str| {
                rules[*list]
                    .as_array()
                    .unwrap()
                    .iter()
                    .any(|name| name == bare || name == "*")
            };
            let listed = ["deny", "propose", "allow"]
                .into_iter()
                .find(is_on)
                .unwrap_or("deny");
            let check =
                format!("check --json --action {action} --destination github.com/acme/site");
            let decided = agent.run(&check).json()["decision"].text();
            // A pattern that would hide a milder answer is left out, so an action that nobody declared may show as denied.
            assert!(
                listed == decided || (action == "git.unheard" && listed == "deny"),
                "{flags}: {action}: {rules}"
            );
        }
    }
}
