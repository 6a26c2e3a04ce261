//! The kill switch and the clock guard.

use crate::world::*;

const READ: &str = "check --action fs.read";

#[test]
fn a_stop_latches_until_an_admin_resumes() {
    let admin = World::new();
    let (agent, member) = (admin.mint("--level full"), admin.colleague("member", ""));
    for stop in [
        "delegation stop --key absent",
        "touch ../home/STOP",
        "ln -s nowhere ../home/default/STOP",
    ] {
        let open = agent.ok("action begin -q --action fs.write");
        agent.sh(stop);
        assert_eq!(agent.exits(READ, 69)["reason"], "kill_switch");
        agent.sh("rm -f ../home/STOP ../home/default/STOP");
        for line in [STEP, "grant mint", "grant mint --parent"] {
            agent.refused(line, "kill_switch");
        }
        agent.ok(&format!("action finish {open} --outcome failed"));
        assert_eq!(agent.json("status")["halted"], true);
        member.refused("resume", "DELEGATION_PRINCIPAL_MISMATCH");
        admin.keyless().refused("resume", "key_unavailable");
        admin.ok("resume");
        agent.ok(READ);
    }
    assert_eq!(admin.entries("kill_switch.latched").len(), 3);
    admin.ok("stop --reason 'odd deploy'");
    assert!(
        admin.ok("status").contains("odd deploy")
            && !admin.ok("audit export").contains("odd deploy")
    );
    admin.ok(&format!("grant revoke {}", agent.grant));
    admin.ok("audit verify");
}

#[test]
fn a_stop_needs_no_working_ledger_and_one_tenant_resumes_only_itself() {
    let world = World::new();
    world.ok("init --tenant other");
    world.ok("stop --all");
    world.ok("resume");
    assert_eq!(
        [
            &world.json("status")["halted"],
            &world.json("status --tenant other")["halted"]
        ],
        [false, true]
    );
    world.ok("stop --tenant mistyped");
    assert_eq!(world.json("status")["halted"], true);
    world.ok("resume");
    world.write("home/default/ledger.db", "damaged");
    world.with("DELEGATION_ENABLED", 0).ok("stop");
    assert!(world.root.join("home/default/STOP").exists());
}

#[test]
fn a_clock_behind_the_log_halts_until_it_is_reset() {
    let agent = World::new().mint("");
    let token = agent.ok("principal token -q");
    let before = agent.log().last().unwrap()["at"].text();
    agent.tamper("UPDATE head SET at = '2999-01-01T00:00:00.000Z'");
    assert_eq!(agent.exits(READ, 69)["reason"], "clock_regressed");
    agent.refused("resume", "clock_regressed");
    agent.ok("resume --reset-clock");
    assert_eq!(agent.decides(READ), "revoked");
    agent
        .with("DELEGATION_TOKEN", token)
        .refused("grant list", "unauthenticated");
    agent.mint("").ok(READ);
    assert_eq!(
        agent
            .ok(&format!(
                "audit list -q --action fs.read --since {before} --until 2900-01-01"
            ))
            .lines()
            .count(),
        2
    );
    agent.ok("audit verify");
}
