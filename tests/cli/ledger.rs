//! The file: races, triggers, damage and copies.

use crate::world::*;
use std::{fs, thread};

#[test]
fn racing_processes_spend_exactly_the_cap() {
    let agent = World::new().mint("--max-actions 50");
    let worker = || (0..3).map(|_| agent.run(STEP).exit).collect::<Vec<_>>();
    let exits: Vec<_> = thread::scope(|scope| {
        let workers: Vec<_> = (0..32).map(|_| scope.spawn(worker)).collect();
        workers
            .into_iter()
            .flat_map(|worker| worker.join().unwrap())
            .collect()
    });
    let count = |status| exits.iter().filter(|exit| **exit == status).count();
    assert_eq!((count(0), count(77)), (50, 46));
    // The file alone is the whole ledger, however the processes ended.
    let copy = World::empty();
    copy.write("home/default/ledger.db", fs::read(agent.ledger()).unwrap());
    assert_eq!(
        (
            copy.entries("step.recorded").len(),
            copy.entries("step.refused").len()
        ),
        (50, 46)
    );
    copy.ok("audit verify");
    agent.refused(STEP, "DELEGATION_GRANT_EXHAUSTED");
}

#[test]
fn nothing_is_accepted_after_a_revoke() {
    let agent = World::new().mint("--max-actions 0");
    thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| while agent.run(STEP).exit == 0 {});
        }
        eventually(|| agent.entries("step.recorded").pop());
        agent.ok(&format!("grant revoke {}", agent.grant));
        assert!(agent.race(STEP, 8).iter().all(|ran| ran.exit == 77));
    });
    let seq = |kind| agent.entries(kind).last().unwrap()["seq"].as_u64();
    assert!(seq("step.recorded") < seq("grant.revoked"));
}

#[test]
fn triggers_refuse_to_alter_the_log_or_undo_a_revocation() {
    let agent = World::new().mint("");
    agent.ok(&format!("grant revoke {}", agent.grant));
    agent.ok("consent revoke dcons_daily_work");
    for sql in [
        "UPDATE log SET line = '' WHERE seq = 2",
        "DELETE FROM log",
        "REPLACE INTO log VALUES (2, '')",
        "UPDATE grants SET revoked_at = NULL",
        "UPDATE consents SET revoked_at = NULL",
        "DELETE FROM grants",
        "REPLACE INTO grants (grant_id) SELECT grant_id FROM grants",
    ] {
        let refusal = agent.sql().execute(sql, []).unwrap_err();
        assert_eq!(
            refusal.sqlite_error_code(),
            Some(rusqlite::ErrorCode::ConstraintViolation),
            "{sql}"
        );
    }
}

#[test]
fn a_damaged_or_newer_file_is_refused_and_left_untouched() {
    let agent = World::new().mint("");
    let good = fs::read(agent.ledger()).unwrap();
    agent.tamper("PRAGMA user_version = 99");
    let newer = fs::read(agent.ledger()).unwrap();
    assert!(
        agent
            .refused("status", "unavailable")
            .contains("newer version")
    );
    for bytes in [
        newer,
        vec![],
        b"{}".to_vec(),
        good[..good.len() / 3].to_vec(),
        vec![7; good.len()],
    ] {
        fs::write(agent.ledger(), &bytes).unwrap();
        for line in ["status", "grant mint", STEP] {
            agent.refused(line, "unavailable");
        }
        agent.refused("init", "conflict");
        assert!(fs::read(agent.ledger()).unwrap() == bytes);
    }
}

#[test]
fn an_unreadable_expiry_is_not_forever() {
    for table in ["grants", "consents"] {
        let agent = World::new().mint("");
        agent.tamper(&format!("UPDATE {table} SET expires_at = 'never'"));
        agent.refused(STEP, "unavailable");
    }
}

#[test]
fn a_backup_is_a_working_ledger_and_overwrites_nothing() {
    let agent = World::new().mint("");
    let checkpoint = agent.ok("audit checkpoint");
    agent.ok("backup copy.db");
    agent.refused("backup copy.db", "conflict");
    agent.ok("agent identity revoke agent_coder_01");
    fs::rename(agent.cwd.join("copy.db"), agent.ledger()).unwrap();
    agent.ok(STEP);
    agent.ok(&format!("audit verify --checkpoint {checkpoint}"));
}
