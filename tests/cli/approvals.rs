//! Actions that wait for a person.

use crate::world::*;

const SEND: &str =
    "exec --action message.send --destination ops -- sh -c 'echo confidential >> sent'";

#[test]
fn one_approval_admits_that_request_once() {
    let agent = World::new().mint("");
    assert!(agent.race(SEND, 4).iter().all(|ran| ran.exit == 75));
    let id = agent.waiting();
    assert!(
        agent
            .ok(&format!("proposal show {id}"))
            .contains("| sh -c 'echo confidential >> sent'")
    );
    agent.ok(&format!("proposal approve {id}"));
    // The proposal's own copy goes once it is settled, and only the one that can be erased is left.
    let sql = "SELECT group_concat(holder) FROM texts WHERE text LIKE '%confidential%'";
    let holders: String = agent.sql().query_row(sql, [], |row| row.get(0)).unwrap();
    assert_eq!(holders, "command");
    for other in [
        SEND.replace("ops", "all"),
        SEND.replace("sent", "other"),
        SEND.replace("exec", "exec --context a=b"),
    ] {
        assert_eq!(agent.run(&other).exit, 75);
    }
    assert_eq!(agent.mint("").run(SEND).exit, 75);
    assert_eq!(agent.decides(&SEND.replace("exec", "check")), "approved");
    assert_eq!(
        agent
            .race(SEND, 12)
            .iter()
            .filter(|ran| ran.exit == 0)
            .count(),
        1
    );
    assert_eq!(agent.sh("cat sent"), "confidential");
    agent.ok("audit verify");
}

#[test]
fn an_approval_lifts_no_denial() {
    let agent = World::new().mint("");
    agent.run(SEND);
    agent.ok(&format!("proposal approve {}", agent.waiting()));
    agent.apply(
        "[systems.message]\nmax_blast_radius = 'high'\ndeny = ['send']",
        "--member me",
    );
    assert_eq!(agent.run(SEND).exit, 77);
}

#[test]
fn a_waiting_command_hears_approval_rejection_and_revocation() {
    let world = World::new();
    for (answer, reason, exit) in [
        ("proposal approve", "approved", 0),
        ("proposal reject", "rejected", 77),
        ("grant revoke", "revoked", 77),
    ] {
        let agent = world.mint("");
        let exec = agent.spawn(&SEND.replace("exec", "exec --wait 60s"));
        let id = world.waiting();
        world.ok(&format!(
            "{answer} {}",
            if reason == "revoked" {
                &agent.grant
            } else {
                &id
            }
        ));
        assert_eq!(finish(exec).exit, exit);
        assert_eq!(
            world.entries("koder.admin.action").last().unwrap()["reason"],
            reason
        );
    }
}

#[test]
fn similar_takes_a_phrase_and_admits_only_so_many_of_that_kind() {
    let agent = World::new().mint("");
    let begin =
        |command: &str| agent.decides(&format!("action begin --action shell.unknown -- {command}"));
    begin("frob 1");
    let approve = format!(
        "proposal approve {} --similar --for 10m --max 2",
        agent.waiting()
    );
    let hint = agent.exits(&approve, 75)["hint"].text();
    agent.ok(hint.strip_prefix("delegation ").unwrap());
    assert!(
        agent
            .ok("status")
            .contains("similar shell.unknown (frob): 2 more")
    );
    assert_eq!(
        ["other", "frob 1", "frob 2", "frob 3"].map(begin),
        ["needs_approval", "approved", "approved", "needs_approval"]
    );
    agent.ok("audit verify");
}

#[test]
fn a_named_approver_answers_for_actions_and_sub_grants_share_the_quota() {
    let owner = World::registered();
    let reviewer = owner.colleague("reviewer", "");
    let named = reviewer.ok("principal whoami -q");
    owner.ok(&format!(
        "consent propose --delegate-agent-id agent_coder_01 --approver {named} --approve"
    ));
    let agent = owner.mint("");
    let ask = |agent: &World, number: usize| {
        agent.decides(&format!("action begin -- git push origin {number}"))
    };
    assert!((0..50).all(|number| ask(&agent, number) == "needs_approval"));
    assert_eq!(ask(&agent.mint("--parent"), 0), "too_many_proposals");
    let approve = format!(
        "proposal approve {}",
        owner.waiting().lines().next().unwrap()
    );
    owner.refused(&approve, "DELEGATION_PRINCIPAL_MISMATCH");
    reviewer.ok(&approve);
    assert_eq!(ask(&agent, 0), "approved");
}

#[test]
fn watching_rings_the_bell() {
    let agent = World::new().mint("");
    let mut terminal = agent.terminal("proposal list --watch");
    agent.run(SEND);
    assert!(
        terminal
            .exp_string("message.send to ops")
            .unwrap()
            .contains('\x07')
    );
}
