//! `check`, `exec` and `action`: nothing runs without authority and a record.

use crate::world::*;
use std::{
    fs,
    io::{BufRead, BufReader},
    os::unix::{fs::symlink, process::ExitStatusExt},
    process::Stdio,
};

const TOUCH: &str = "exec --action fs.write -- touch ran";

#[test]
fn exec_is_transparent_and_records_the_end() {
    let agent = World::new()
        .mint("")
        .with("DELEGATION_TOKEN", "kept-from-the-child");
    let script = r#"cat; echo "[$1${DELEGATION_TOKEN:-}]"; echo err >&2; exit 77"#;
    let told = agent
        .sh(&format!("echo in | delegation exec --action shell.build -- sh -c '{script}' _ 'a  b' 2>&1 || echo $?"));
    assert_eq!(told, "in\n[a  b]\nerr\n77");
    let ran = agent.run("exec --json --action shell.build -- echo out");
    assert_eq!(
        (
            &*ran.out,
            &serde_json::from_str::<Value>(&ran.err).unwrap()["decision"]
        ),
        ("out\n", &json!("allow"))
    );
    assert_eq!(agent.run("exec --action shell.unknown -- true").exit, 75);
    assert_eq!(agent.run("exec --action fs.read -- rm -r .").exit, 75);
    let full = agent
        .with("DELEGATION_TOKEN", "")
        .mint("--level full --action shell.unknown");
    assert_eq!(
        full.run("exec --action shell.unknown -- no-such-program")
            .exit,
        127
    );
    let ends: Vec<_> = agent
        .entries("action.finished")
        .iter()
        .map(|it| json!([it["outcome"], it["exit_status"]]))
        .collect();
    assert_eq!(
        json!(ends),
        json!([["failed", 77], ["succeeded", 0], ["failed", 127]])
    );
    assert_eq!(
        agent.sh("echo 'echo bare' > s; chmod +x s; delegation exec --action shell.script -- ./s"),
        "bare"
    );
}

#[test]
fn signals_and_the_terminal_pass_through() {
    let agent = World::new().mint("");
    for (script, code, signal) in [
        (
            "trap \"exit 9\" TERM; echo on; while :; do sleep 0.1; done",
            Some(9),
            None,
        ),
        ("echo on; exec sleep 60", None, Some(15)),
    ] {
        let mut exec = agent.spawn(&format!("exec --action shell.script -- sh -c '{script}'"));
        BufReader::new(exec.stdout.as_mut().unwrap())
            .read_line(&mut String::new())
            .unwrap();
        agent.sh(&format!("kill {}", exec.id()));
        let status = exec.wait().unwrap();
        assert_eq!((status.code(), status.signal()), (code, signal));
    }
    let script = "trap \"echo caught; exit 3\" INT; test -t 0 && read a && echo got $a && read b";
    let mut terminal = agent.terminal(&format!("exec --action shell.script -- sh -c '{script}'"));
    terminal.send_line("this").unwrap();
    terminal.exp_string("got this").unwrap();
    terminal.send_control('c').unwrap();
    assert!(terminal.exp_eof().unwrap().contains("caught"));
    assert_eq!(
        agent.entries("action.finished").last().unwrap()["exit_status"],
        3
    );
}

#[test]
fn every_decision_is_one_entry_at_every_level_and_a_check_changes_nothing() {
    let world = World::new();
    for level in ["attended", "bounded", "scoped", "operational", "full"] {
        let agent = world.mint(&format!("--level {level}"));
        for action in ["fs.read", "fs.write", "git.push"] {
            let before = agent.log().len();
            let decision = agent
                .run(&format!("check --json --action {action} --trace-id t1"))
                .json();
            let [entry] = &agent.log()[before..] else {
                panic!("not one entry")
            };
            for field in [
                "seq",
                "grant_id",
                "action",
                "blast_radius",
                "decision",
                "reason",
                "trace_id",
            ] {
                assert_eq!(entry[field], decision[field]);
            }
            assert_eq!(
                (&entry["type"], &decision["level"]),
                (&json!("koder.admin.action"), &json!(level))
            );
        }
        assert_eq!(agent.shown()["grant"]["action_count"], 0);
    }
}

#[test]
fn a_refusal_names_its_rule_and_the_next_command() {
    let world = World::new();
    assert_eq!(World::empty().decides("check --action fs.read"), "disabled");
    assert_eq!(world.decides("check --action fs.read"), "missing");
    let agent = world.mint(PUSH);
    let ran =
        agent.run("exec -q --action repo.merge --destination github.com/acme/site -- touch ran");
    for part in [
        "ELEVATED",
        "scoped",
        "(active)",
        "until 20",
        "outside_action",
        "next: delegation grant mint --level",
    ] {
        assert!(ran.err.contains(part), "{part} is not in {}", ran.err);
    }
    assert!(agent.run("status -q").err.contains("git.push"));
    let layers = agent.exits("check --action fs.write --explain", 77)["layers"].clone();
    let answers: Vec<_> = layers
        .as_array()
        .unwrap()
        .iter()
        .map(|layer| layer["decision"].text())
        .collect();
    assert_eq!(
        answers,
        ["allow", "allow", "allow", "allow", "allow", "allow", "deny"]
    );
    assert!(!agent.cwd.join("ran").exists());
}

#[test]
fn a_path_cannot_leave_its_asset() {
    let agent = World::new().mint("--exclude '*.pem'");
    agent.write("site-old/file", "");
    agent.write("site/keys/deep/a.pem", "");
    for (link, target) in [
        ("out", "../site-old"),
        ("dangling", "../not-yet"),
        ("in", "keys/deep"),
        ("loop", "loop"),
    ] {
        symlink(target, agent.cwd.join(link)).unwrap();
    }
    let write = |path: &str| agent.decides(&format!("check --action fs.write --asset {path}"));
    for path in [
        "..",
        "new/../../x",
        "../site-old/file",
        "out/new",
        "out/../x",
        "dangling",
        "dangling/a",
        "new/../out",
    ] {
        assert_eq!(write(path), "outside_asset", "{path}");
    }
    for path in ["new/deep/file", "in/../../x", "out/../site/x"] {
        assert_eq!(write(path), "allowed", "{path}");
    }
    agent.refused("check --action fs.write --asset loop", "invalid_input");
    assert_eq!(
        agent.decides("check --action fs.delete --asset keys"),
        "excluded"
    );
    assert_eq!(
        agent.decides("check --action fs.delete --asset other"),
        "needs_approval"
    );
}

#[test]
fn a_worktree_belongs_to_its_repository() {
    let world = World::new();
    world.sh("git init -q && git -c user.name=a -c user.email=a@example.com commit -qm a --allow-empty && git worktree add -q ../linked");
    world.write("claims/.git", fs::read(world.path("linked/.git")).unwrap());
    let agent = world.mint("");
    assert_eq!(
        agent.within("linked").decides("check --action fs.write"),
        "allowed"
    );
    assert_eq!(
        agent.within("claims").decides("check --action fs.write"),
        "outside_asset"
    );
}

#[test]
fn racing_actions_spend_exactly_their_budget() {
    let world = World::new();
    for (budget, action, reason) in [
        (
            "--max-cost-usd 0.3",
            "--action fs.write --cost-usd 0.1",
            "budget_reached:max_cost_usd",
        ),
        ("--max-actions 3", "--action fs.write", "exhausted"),
        (
            &format!("{PUSH} --max-external-actions 3"),
            "--action git.push --destination github.com/acme/site",
            "budget_reached:max_external_actions",
        ),
    ] {
        let agent = world.mint(budget);
        agent.ok("action begin --action fs.read");
        assert_eq!(
            agent
                .race(&format!("action begin {action}"), 12)
                .iter()
                .filter(|ran| ran.exit == 0)
                .count(),
            3
        );
        assert_eq!(agent.decides(&format!("action begin {action}")), reason);
    }
    assert_eq!(
        world
            .mint("--max-cost-usd 5")
            .decides("check --action money.spend"),
        "denied"
    );
    world.ok("audit verify");
}

#[test]
fn an_intent_is_ordered_with_a_revocation_and_finished_once() {
    let agent = World::new().mint("");
    let early = agent.ok("action begin -q --action fs.write --idempotency-key pay-7");
    assert!(
        agent.exits("action begin --action fs.write --idempotency-key pay-7", 77)["message"]
            .text()
            .contains(&early)
    );
    let racers: Vec<_> = (0..12)
        .map(|_| agent.spawn("action begin --json --action fs.write"))
        .collect();
    agent.ok(&format!("grant revoke {}", agent.grant));
    let revoked = agent.entries("grant.revoked")[0]["seq"].as_u64();
    for decision in racers.into_iter().map(|racer| finish(racer).json()) {
        assert_eq!(
            decision["reason"],
            if decision["seq"].as_u64() < revoked {
                "allowed"
            } else {
                "revoked"
            }
        );
    }
    let end = format!("action finish {early} --outcome succeeded");
    agent.mint("").refused(&end, "unknown_intent");
    assert_eq!(
        agent
            .race(&end, 6)
            .iter()
            .filter(|ran| ran.exit == 0)
            .count(),
        1
    );
    agent.refused(&end, "conflict");
    agent.ok("audit verify");
}

#[test]
fn nothing_runs_when_the_ledger_cannot_be_written() {
    let agent = World::new().mint("");
    let exit = |setting: &str| {
        agent.sh(&format!(
            "({setting}; delegation {TOUCH}) 2>/dev/null || echo $?"
        ))
    };
    // A limit on file size fails writes as a full disk does, and binds root too.
    assert_eq!(exit("trap '' XFSZ; ulimit -f 0"), "74");
    let lock = agent.sql();
    lock.execute_batch("BEGIN IMMEDIATE").unwrap();
    assert_eq!(exit(":"), "74");
    drop(lock);
    // SQLite opens a file read-only when its header names a later write version.
    let mut bytes = fs::read(agent.ledger()).unwrap();
    bytes[18] = 3;
    fs::write(agent.ledger(), bytes).unwrap();
    assert_eq!(
        agent
            .command(TOUCH)
            .stderr(Stdio::null())
            .status()
            .unwrap()
            .code(),
        Some(74)
    );
    assert!(!agent.cwd.join("ran").exists());
}
