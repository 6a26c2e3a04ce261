//! Kills and failing disks during a migration, a restore and a quorum's signatures.

use crate::{
    injection::with_each_fault,
    migration,
    quorums::{DEPLOY, TWO_FOR_PROD, Team},
    world::*,
};
use std::fs;

#[test_with::executable(strace)]
#[test]
fn a_migration_leaves_one_format_or_the_other_and_the_next_command_finishes_it() {
    let prepare = || (migration::old_world(), "audit checkpoint".to_owned());
    with_each_fault(40, prepare, |world, line, ran| {
        if migration::format_of(&world.sql()) == 1 {
            migration::assert_is_the_released_ledger(world, migration::LEDGER);
            assert_ne!(ran.exit, 0);
            world.ok(line);
        }
        // The disk may have refused to remove the folder in which the copy was made.
        let trace = fs::read_to_string(world.path("trace")).unwrap();
        let is_in_clearing =
            |call: &str| call.contains("/migrating") && !call.contains("/migrating/");
        if trace
            .lines()
            .any(|call| call.ends_with("(INJECTED)") && is_in_clearing(call))
        {
            let _ = fs::remove_dir_all(world.path("home/default/migrating"));
        }
        migration::assert_migrated(world);
    });
}

#[test_with::executable(strace)]
#[test]
fn a_restore_allows_nothing_keeps_what_it_replaces_and_can_be_run_again() {
    // The revoke is only in the write-ahead log of a server that was killed.
    let agent = World::new().mint("");
    agent.ok("backup copy.db");
    let server = agent.serve();
    agent
        .remote(&server)
        .ok(&format!("grant revoke {}", agent.grant));
    drop(server);
    agent.sh("cp -a ../home ../crashed");
    let latest = agent.ok("audit checkpoint");

    let prepare = || {
        agent.sh("rm -r ../home; cp -a ../crashed ../home");
        (
            agent.clone(),
            format!("restore {}", agent.path("site/copy.db")),
        )
    };
    with_each_fault(20, prepare, |agent, line, ran| {
        let check = agent.run("check --action fs.read");
        assert_ne!(check.exit, 0);
        if ran.exit == 0 {
            assert_eq!(check.exit, 69, "{check:?}");
        } else {
            agent.ok(line);
        }
        agent.ok("audit verify");
        let folders = fs::read_dir(agent.path("home/default")).unwrap();
        let mut kept = folders.map(|entry| entry.unwrap().path().join("ledger.db"));
        assert!(kept.any(|file| {
            let line = format!("restore {} --checkpoint {latest}", file.display());
            file.exists() && agent.run(&line).exit == 0
        }));
    });
}

#[test_with::executable(strace)]
#[test]
fn a_signature_toward_a_quorum_is_kept_if_acknowledged_and_counts_once() {
    let team = Team::under(TWO_FOR_PROD);
    let agent = team.admin.mint("--max-actions 0");
    let approve = || format!("proposal approve {}", agent.asks(DEPLOY));
    let runs_once = |id: &str| {
        let log = team.admin.log();
        let signatures = log
            .iter()
            .filter(|entry| entry["proposal_id"] == id && entry["signature"].is_string());
        assert_eq!(
            Vec::from_iter(signatures.map(|entry| entry["type"].text())),
            ["proposal.signed", "proposal.approved"]
        );
        assert_eq!(agent.decides(DEPLOY), "approved");
        assert_ne!(agent.asks(DEPLOY), id);
    };
    // Signing again is refused if, and only if, the signature stands.
    let sign_again = |who: &World, line: &str, ran: &Ran| {
        let again = who.run(line);
        assert!(ran.exit != 0 || again.exit != 0, "{ran:?} was lost");
    };
    let id_in = |line: &str| line.rsplit(' ').next().unwrap().to_owned();

    let first = || (team.second.clone(), approve());
    with_each_fault(6, first, |second, line, ran| {
        sign_again(second, line, ran);
        assert_eq!(agent.asks(DEPLOY), id_in(line));
        team.third.ok(line);
        runs_once(&id_in(line));
    });
    let last = || {
        let line = approve();
        team.second.ok(&line);
        (team.third.clone(), line)
    };
    with_each_fault(6, last, |third, line, ran| {
        sign_again(third, line, ran);
        runs_once(&id_in(line));
    });
    team.admin.ok("audit verify");
}

#[test_with::executable(strace)]
#[test]
fn a_failed_look_at_the_ledgers_file_is_not_taken_for_its_replacement() {
    let agent = World::new().mint("--max-actions 0");
    let line = "check --action fs.read";
    agent.under_strace("trace=statx", line);
    let trace = std::fs::read_to_string(agent.path("trace")).unwrap();
    let calls = trace.lines().filter(|call| call.starts_with("statx"));
    let looks = Vec::from_iter(
        (1..)
            .zip(calls)
            .filter(|(_, call)| call.contains("ledger.db")),
    );
    assert!(!looks.is_empty());
    for (nth, call) in looks {
        agent.under_strace(&format!("inject=statx:error=EIO:when={nth}"), line);
        assert_eq!(agent.run(line).exit, 0, "{call}");
    }
}
