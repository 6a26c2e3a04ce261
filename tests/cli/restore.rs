//! Copies of the file: those taken after a crash, those put in its place, and those that can only be read.

use crate::{serving::Server, world::*};
use std::{
    fs,
    os::unix::{fs::PermissionsExt, process::CommandExt},
    path::Path,
};

const READ: &str = "check --action fs.read";

/// The same bearer, in another home that has a copy of `ledger.db` and of these companions.
fn copied(agent: &World, home: &str, companions: &[&str]) -> World {
    for suffix in [""].iter().chain(companions) {
        let bytes = fs::read(agent.path(&format!("home/default/ledger.db{suffix}"))).unwrap();
        agent.write(&format!("{home}/default/ledger.db{suffix}"), bytes);
    }
    agent.with("DELEGATION_HOME", agent.path(home))
}

fn allows(server: &Server, agent: &World) -> bool {
    let question = json!({ "action": "fs.read", "asset": agent.path("site") });
    server.send(agent, "POST check", &question).1["decision"] == "allow"
}

fn revoke(agent: &World) -> String {
    format!("grant revoke {}", agent.grant)
}

#[test]
fn a_copy_taken_after_a_server_was_killed_is_refused_without_its_wal() {
    for narrowing in ["revoke", "stop", "spend"] {
        let agent = World::new().with_token("").mint("--max-actions 1");
        let server = agent.serve();
        agent.remote(&server).ok(&match narrowing {
            "revoke" => revoke(&agent),
            "stop" => "stop".into(),
            _ => STEP.into(),
        });
        drop(server);
        let alone = copied(&agent, "alone", &[]);
        for line in [READ, STEP, "audit verify", READ] {
            assert!(
                alone
                    .refused(line, "unavailable")
                    .contains("lacks its latest entries"),
                "{narrowing}"
            );
        }
        assert_ne!(copied(&agent, "both", &["-wal"]).run(STEP).exit, 0);
        // The original opens as ever, and is one whole file again afterwards.
        agent.ok("audit verify");
        assert_eq!(copied(&agent, "later", &[]).log(), agent.log());
    }
}

#[test]
fn a_copy_taken_while_a_reader_holds_the_ledger_never_allows_what_was_revoked() {
    let agent = World::new().mint("--max-actions 0");
    // Closing a descriptor in this process would drop the reader's locks, so another process makes the copy.
    let copy = |home: &str| {
        agent.sh(&format!(
            "mkdir -p ../{home}/default; cp ../home/default/ledger.db ../{home}/default"
        ));
        agent.with("DELEGATION_HOME", agent.path(home))
    };
    let (idle, reader) = (agent.sql(), agent.sql());
    idle.execute_batch("SELECT count(*) FROM log").unwrap();
    agent.ok(STEP);
    reader
        .execute_batch("BEGIN; SELECT count(*) FROM log")
        .unwrap();
    agent.ok(&revoke(&agent));
    copy("first").refused(READ, "unavailable");
    // Enough follows that the writers try to fold the write-ahead log, and get only as far as the reader.
    let (server, busy) = (agent.serve(), agent.mint("--max-actions 0"));
    assert!((0..300).all(|_| allows(&server, &busy)));
    copy("early").refused(READ, "unavailable");
    drop((server, reader, idle));
    assert_eq!(agent.decides(READ), "revoked");
    assert_eq!(copy("late").decides(READ), "revoked");
}

#[test]
fn a_restore_keeps_what_it_replaces_and_leaves_the_ledger_halted() {
    let agent = World::new().mint("");
    let checkpoint = agent.ok("audit checkpoint");
    agent.ok("backup copy.db");
    let copy = fs::read(agent.cwd.join("copy.db")).unwrap();
    let server = agent.serve();
    agent.remote(&server).ok(&revoke(&agent));
    drop(server);

    let restored = agent
        .keyless()
        .json(&format!("restore copy.db --checkpoint {checkpoint}"));
    assert_eq!(
        (&restored["schema"], &restored["halted"]),
        (&json!("delegation.restore/v1"), &json!(true))
    );
    assert!(restored["next"].text().contains("delegation resume"));
    assert!(fs::read(agent.cwd.join("copy.db")).unwrap() == copy);
    assert_eq!(agent.sh("ls"), "copy.db");
    agent.sh("rm ../home/default/STOP");
    assert_eq!(agent.exits(READ, 69)["reason"], "kill_switch");
    assert_eq!(agent.entries("kill_switch.latched").len(), 1);
    agent.ok(&format!("audit verify --checkpoint {checkpoint}"));
    agent.ok("resume");
    assert_eq!(agent.decides(READ), "allowed");

    agent.ok(&format!("restore {}/ledger.db", restored["kept"].text()));
    agent.ok("resume");
    assert_eq!(agent.decides(READ), "revoked");
}

#[test]
fn a_restore_needs_no_working_ledger() {
    let agent = World::new().mint("");
    agent.ok("backup copy.db");
    agent.write("home/default/ledger.db", "damaged");
    agent.write("home/default/ledger.db-wal", "left over");
    let kept = agent.json("restore copy.db")["kept"].text();
    assert_eq!(
        agent.sh(&format!("cat {kept}/ledger.db {kept}/ledger.db-wal")),
        "damagedleft over"
    );
    agent.ok("audit verify");
    let fresh = agent.with("DELEGATION_HOME", agent.path("fresh"));
    assert_eq!(fresh.json("restore copy.db")["kept"], Value::Null);
    assert_eq!(fresh.exits(READ, 69)["reason"], "kill_switch");
}

#[test]
fn a_copy_that_does_not_verify_changes_nothing() {
    let agent = World::new().mint("");
    agent.ok("backup early.db");
    agent.ok(STEP);
    let (checkpoint, good) = (
        agent.ok("audit checkpoint"),
        fs::read(agent.ledger()).unwrap(),
    );
    let forged = copied(&agent, "forged", &[]);
    let forgery = rusqlite::Connection::open(forged.path("forged/default/ledger.db")).unwrap();
    forgery
        .execute_batch("UPDATE grants SET action_count = 0")
        .unwrap();
    drop(forgery);
    agent.write("site/cut.db", &good[..good.len() / 2]);
    agent.write("site/empty.db", "");
    for (arguments, code) in [
        ("../forged/default/ledger.db", "verification_failed"),
        ("cut.db", "verification_failed"),
        ("empty.db", "verification_failed"),
        (
            &format!("early.db --checkpoint {checkpoint}"),
            "verification_failed",
        ),
        ("absent.db", "invalid_input"),
        (".", "invalid_input"),
        ("early.db --tenant other", "invalid_input"),
    ] {
        agent.refused(&format!("restore {arguments}"), code);
        assert!(fs::read(agent.ledger()).unwrap() == good, "{arguments}");
    }
    assert_eq!(agent.decides(READ), "allowed");
}

#[test]
fn a_copy_that_lacks_its_wal_is_restored_only_on_request() {
    let agent = World::new().mint("");
    assert!(allows(&agent.serve(), &agent));
    fs::remove_file(agent.path("home/default/ledger.db-wal")).unwrap();
    agent.refused("restore ../home/default/ledger.db", "verification_failed");
    agent.ok("restore ../home/default/ledger.db --incomplete");
    assert_eq!(agent.exits(READ, 69)["reason"], "kill_switch");
}

#[test]
fn a_server_allows_nothing_once_its_file_is_gone_and_answers_from_a_restored_one() {
    let ledger = "../home/default/ledger.db";
    for mishap in [
        "rm $L",
        "cp backup.db new; mv new $L",
        "cp plain.db new; mv new $L",
        "cp plain.db $L",
        "delegation grant mint; cp plain.db $L",
        ": > $L",
    ] {
        let early = World::new().mint("").with("L", ledger);
        early.sh("delegation backup backup.db; cp $L plain.db");
        let (late, server) = (early.mint(""), early.serve());
        assert!(allows(&server, &late));
        assert_eq!(server.send(&late, "GET bearer", &Value::Null).0, 200);
        early.sh(mishap);
        for agent in [&late, &early, &late] {
            assert!(!allows(&server, agent), "{mishap}");
        }
        assert_ne!(
            server.send(&late, "GET bearer", &Value::Null).0,
            200,
            "{mishap}"
        );
        assert_ne!(early.run(READ).exit, 0, "{mishap}");
        early.ok("restore backup.db");
        assert!(!allows(&server, &early));
        early.ok("resume");
        assert!(
            allows(&server, &early) && !allows(&server, &late),
            "{mishap}"
        );
        early.ok("audit verify");
    }
}

#[test]
fn a_server_takes_up_its_file_when_that_is_put_back_and_a_new_one_after_init() {
    let agent = World::new().mint("");
    let server = agent.serve();
    assert!(allows(&server, &agent));
    agent.sh("mv ../home/default/ledger.db away.db");
    assert!(!allows(&server, &agent));
    agent.sh("mv away.db ../home/default/ledger.db");
    assert!(allows(&server, &agent));
    assert_eq!(agent.entries("koder.admin.action").len(), 2);

    agent.sh("rm ../home/default/ledger.db");
    let ledger_id = agent.json("init")["ledger_id"].clone();
    assert_eq!(
        server.send(&agent, "GET checkpoint", &Value::Null).1["ledger_id"],
        ledger_id
    );
    assert!(!allows(&server, &agent));
    agent.ok("audit verify");
}

#[test]
fn a_backup_that_is_put_beside_another_files_wal_is_refused_and_not_damaged() {
    let agent = World::new().mint("");
    agent.ok("backup copy.db");
    assert!(allows(&agent.serve(), &agent));
    agent.sh("cp copy.db ../home/default/ledger.db");
    assert!(agent.refused(READ, "unavailable").contains("was replaced"));
    agent.sh("cmp copy.db ../home/default/ledger.db");
    agent.ok("restore ../home/default/ledger.db");
    agent.ok("audit verify");
}

#[test]
fn a_restore_ends_a_remote_run_that_the_copy_does_not_know() {
    let world = World::new().with_token("");
    world.ok("backup copy.db");
    let server = world.serve();
    let supervisor = world
        .remote(&server)
        .spawn("run start -- sh -c 'echo > on; exec sleep 100'");
    world.written("on");
    world.ok("restore copy.db");
    assert_eq!(finish(supervisor).exit, 143);
}

/// Somebody who can read the home `copy`, and cannot write to it. Root can write anything, so root becomes nobody.
struct Auditor(World);

impl Auditor {
    fn of(copy: World) -> Self {
        let binary = copy.path("delegation");
        fs::hard_link(BINARY, &binary)
            .or_else(|_| fs::copy(BINARY, &binary).map(drop))
            .unwrap();
        copy.sh("chmod 755 ..; mkdir ../tmp; chmod 777 . ../tmp; chmod -R a=rX ../copy");
        Self(copy.with("TMPDIR", copy.path("tmp")))
    }

    fn run(&self, line: &str) -> Ran {
        let mut command = self.0.program(&self.0.path("delegation"));
        if rustix::process::geteuid().is_root() {
            command.uid(65534).gid(65534);
        }
        command.args(line.split(' ')).output().unwrap().into()
    }

    /// Returns the export.
    fn reads_everything_and_changes_nothing(&self) -> String {
        let state = || self.0.sh("ls -R ../copy ../tmp; cksum ../copy/default/*");
        let before = state();
        for line in [
            "audit verify",
            "audit list",
            "audit why 3",
            "audit checkpoint",
            "audit report -o report.html",
        ]
        .into_iter()
        .chain([
            "status",
            "grant list",
            "run list",
            "proposal list",
            "policy show",
            "backup again.db",
        ]) {
            let ran = self.run(line);
            assert_eq!(ran.exit, 0, "{line}: {ran:?}");
        }
        for line in [
            READ,
            STEP,
            "exec -- touch made",
            "consent revoke dcons_daily_work",
            "stop",
            "restore again.db",
        ] {
            assert_eq!(self.run(line).exit, 74, "{line}");
        }
        assert!(self.run("doctor").out.contains("read-only") && !self.0.cwd.join("made").exists());
        assert_eq!(state(), before);
        self.run("audit export").out
    }
}

impl Drop for Auditor {
    fn drop(&mut self) {
        for folder in ["copy", "copy/default"] {
            fs::set_permissions(self.0.root.join(folder), PermissionsExt::from_mode(0o700))
                .unwrap();
        }
    }
}

#[test]
fn a_read_only_copy_can_be_read_although_something_has_come_due_in_it() {
    let agent = World::new().mint("");
    agent.leased("run_a", "", "1s");
    let copy = copied(&agent, "copy", &[]);
    agent.becomes("run_a", "failed lease_expired");
    let export = Auditor::of(copy).reads_everything_and_changes_nothing();
    assert!(export.contains("run.created") && agent.run("audit export").out.starts_with(&export));
}

#[test]
fn a_read_only_copy_is_read_with_its_wal() {
    let agent = World::new().mint("");
    agent.remote(&agent.serve()).ok(STEP);
    let export =
        Auditor::of(copied(&agent, "copy", &["-wal"])).reads_everything_and_changes_nothing();
    assert_eq!(export, agent.run("audit export").out);
}

#[test]
fn a_read_only_copy_of_the_first_format_can_be_read() {
    let (world, released) = (World::empty(), Path::new(PROJECT).join("tests/formats/1"));
    world.write(
        "copy/default/ledger.db",
        fs::read(released.join("ledger.db")).unwrap(),
    );
    let auditor = Auditor::of(world.with("DELEGATION_HOME", world.path("copy")));
    let export = auditor.reads_everything_and_changes_nothing();
    assert!(export.starts_with(&fs::read_to_string(released.join("log.jsonl")).unwrap()));
}
