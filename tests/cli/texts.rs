//! The commands that are kept beside the log: keeping, finding, exporting and erasing them.

use crate::world::*;
use std::{fs, thread::sleep, time::Duration};

/// Has a command checked, and returns the decision's entry number.
fn check(agent: &World, command: &str) -> u64 {
    let decision = agent.run(&format!("--json check -- {command}")).json();
    decision["seq"].as_u64().unwrap()
}

fn kept(world: &World, seq: u64) -> Value {
    world.json(&format!("audit why {seq}"))["command"].clone()
}

fn found(world: &World, flags: &str) -> Vec<u64> {
    let list = world.json(&format!("audit list {flags}"));
    let entries = list["entries"].as_array().unwrap();
    entries
        .iter()
        .map(|entry| entry["seq"].as_u64().unwrap())
        .collect()
}

/// Whether any of the ledger's files has these bytes.
fn is_on_disk(world: &World, text: &str) -> bool {
    let files = fs::read_dir(world.ledger().parent().unwrap()).unwrap();
    files
        .filter_map(|file| fs::read(file.unwrap().path()).ok())
        .any(|bytes| String::from_utf8_lossy(&bytes).contains(text))
}

fn keep_commands(world: &World, value: &str, flags: &str) {
    let policy = format!(
        "[limits]\nkeep_commands = {value}\n[systems.shell]\nmax_blast_radius = \"low\"\nallow = [\"read\"]"
    );
    world.apply(&policy, flags);
}

#[test]
fn a_command_is_kept_without_its_secrets_and_bound_to_its_entry() {
    let agent = World::new().mint("");
    let seq = check(&agent, "echo --token hunter2 done");
    let text = "echo --token [hidden] done";
    assert_eq!(kept(&agent, seq), text);
    assert!(!is_on_disk(&agent, "hunter2"));

    let entry = agent.log().pop().unwrap();
    let digest = entry["text_sha256"].text();
    assert_ne!(entry["request"]["command_sha256"], digest);
    assert_eq!(
        agent.json("audit list --limit 1")["texts"],
        json!({ digest: text })
    );

    agent.ok("audit verify");
    agent.tamper("UPDATE texts SET text = 'ls' WHERE holder = 'command'");
    agent.refused("audit verify", "verification_failed");
}

#[test]
fn a_long_command_is_cut_and_says_so() {
    let agent = World::new().mint("");
    let seq = check(&agent, &format!("echo {}", "a".repeat(20_000)));
    let text = kept(&agent, seq).text();
    assert!(text.len() <= 16 << 10);
    assert!(text.ends_with("[cut: 20005 bytes in all]"));
}

#[test]
fn nothing_is_kept_for_a_dead_or_unknown_bearer() {
    let world = World::new();
    let dead = world.mint("");
    world.ok(&format!("grant revoke {}", dead.grant));
    for caller in [&dead, &world, &world.with("DELEGATION_BEARER", "wrong")] {
        caller.exits("check --context note=never-kept -- echo never-kept", 77);
        assert_eq!(world.log().pop().unwrap().get("text_sha256"), None);
    }
    assert!(!is_on_disk(&world, "never-kept"));
}

#[test]
fn a_waiting_proposal_shows_the_exact_command_and_blocks_its_erasure() {
    let agent = World::new().mint("");
    agent.run("exec -- frobnicate --token hunter2");
    let proposal = agent.waiting();
    let shown = agent.json(&format!("proposal show {proposal}"));
    assert!(shown["texts"].to_string().contains("--token hunter2"));

    let seq = found(&agent, "--grep frobnicate")[0];
    agent.refused(&format!("audit erase {seq}"), "conflict");
    agent.ok(&format!("proposal reject {proposal}"));
    assert_eq!(kept(&agent, seq), "frobnicate --token [hidden]");
    assert!(!is_on_disk(&agent, "hunter2"));
    agent.ok(&format!("audit erase {seq}"));
}

#[test]
fn grep_finds_plain_text_in_any_case_among_what_the_caller_may_read() {
    let world = World::new();
    let (agent, other) = (world.mint(""), world.mint(""));
    let first = check(&agent, "echo Tuesday.txt");
    check(&agent, "echo monday");
    let second = check(&other, "echo TUESDAY");
    assert_eq!(found(&world, "--grep tuesDay"), [first, second]);
    assert!(found(&world, "--grep t.esday").is_empty());
    assert!(found(&world, "--grep %").is_empty());

    let page = world.json("audit list --grep tuesday --limit 1");
    assert_eq!(page["entries"][0]["seq"], second);
    let older = format!("--grep tuesday --cursor {}", page["next_cursor"]);
    assert_eq!(found(&world, &older), [first]);

    let server = world.serve();
    let remote = agent.remote(&server);
    assert_eq!(found(&remote, "--grep tuesday"), [first]);
    assert!(!remote.ok("audit list --json").contains("TUESDAY"));
}

#[test]
fn erasing_by_hand_removes_the_bytes_and_is_logged() {
    let world = World::new();
    let (admin, agent) = (world.with_token(""), world.mint(""));
    let member = world.colleague("member", "").with_token("");
    // While a server has the ledger open, its write-ahead log stays on disk too.
    let server = world.serve();
    let remote = agent.remote(&server);
    let first = check(&remote, "echo regrettable");
    let again = check(&remote, "echo regrettable");
    let other = check(&remote, "echo harmless");

    let erase = format!("audit erase {first}");
    remote.refused(&erase, "DELEGATION_PRINCIPAL_MISMATCH");
    member
        .remote(&server)
        .refused(&erase, "DELEGATION_PRINCIPAL_MISMATCH");
    world.refused(&format!("{erase} 9999"), "unknown_entry");
    world.refused(&format!("{erase} 1"), "invalid_input");
    assert!(is_on_disk(&world, "regrettable"));

    assert_eq!(admin.remote(&server).json(&erase)["count"], 1);
    assert!(!is_on_disk(&world, "regrettable"));
    assert_eq!(kept(&world, again), Value::Null);
    assert_eq!(kept(&world, other), "echo harmless");
    assert_eq!(world.json(&erase)["count"], 0);
    let [erased] = &world.entries("texts.erased")[..] else {
        panic!("not logged once")
    };
    assert_eq!(erased["seqs"], json!([first]));
    assert_eq!(erased["by"], world.ok("principal whoami -q"));

    world.ok(&format!("audit erase {other}"));
    assert!(!is_on_disk(&world, "harmless"));
    check(&remote, "echo the server goes on");
    world.ok("audit verify");
}

#[test]
fn an_agent_is_not_allowed_to_erase() {
    let agent = World::new().mint("");
    let decision = agent.exits("check -- delegation audit erase 12", 77);
    assert_eq!(decision["action"], "delegation.admin");
}

#[test]
fn a_command_is_erased_once_its_newest_entry_is_too_old() {
    let agent = World::new().mint("");
    let old = check(&agent, "echo stale");
    let repeated = check(&agent, "echo repeated");
    agent.tamper(
        "UPDATE texts SET last_judged = '2020-01-01T00:00:00.000Z' WHERE text = 'echo stale'",
    );
    let age_of_repeated = || -> String {
        let sql = "SELECT last_judged FROM texts WHERE text = 'echo repeated'";
        agent.sql().query_row(sql, [], |row| row.get(0)).unwrap()
    };
    assert_eq!(kept(&agent, old), "echo stale", "a read erases nothing");

    check(&agent, "echo repeated");
    assert_eq!(agent.log().pop().unwrap()["at"], age_of_repeated());
    assert_eq!(kept(&agent, old), Value::Null);
    assert_eq!(kept(&agent, repeated), "echo repeated");
    assert_eq!(agent.entries("texts.erased")[0]["count"], 1);
    agent.ok("audit verify");
}

#[test]
fn shortening_the_orgs_retention_erases_at_once_and_zero_keeps_nothing() {
    let agent = World::new().mint("");
    assert_eq!(
        agent.json("policy show")["policy"]["limits"].get("keep_commands"),
        None
    );
    keep_commands(&agent, "0", "--member me");
    let seq = check(&agent, "echo short-lived");
    assert_eq!(
        kept(&agent, seq),
        "echo short-lived",
        "a member's value does not count"
    );

    sleep(Duration::from_millis(1100));
    keep_commands(&agent, "\"1s\"", "");
    assert_eq!(agent.log().pop().unwrap()["type"], "texts.erased");
    assert!(!is_on_disk(&agent, "short-lived"));

    for never in ["0", "\"0\""] {
        keep_commands(&agent, never, "");
        assert_eq!(
            agent.json("policy show")["policy"]["limits"]["keep_commands"],
            "0"
        );
        check(&agent, "echo unkept");
        assert_eq!(agent.log().pop().unwrap().get("text_sha256"), None);
    }
    let bad = agent.write("bad.toml", "[limits]\nkeep_commands = 90");
    agent.refused(&format!("policy check {bad}"), "invalid_input");
    agent.ok("audit verify");
}

#[test]
fn an_export_carries_texts_that_verify_against_its_entries() {
    let world = World::new();
    let (admin, agent) = (world.with_token(""), world.mint(""));
    for command in ["echo one", "echo two", "echo one"] {
        check(&agent, command);
    }
    let (plain, export) = (world.ok("audit export"), world.ok("audit export --texts"));
    let texts: Vec<&str> = export
        .strip_prefix(&plain)
        .unwrap()
        .trim()
        .lines()
        .collect();
    let verify = |export: &str| format!("audit verify --file {}", world.write("log.jsonl", export));
    assert_eq!(world.json(&verify(&export))["texts"], texts.len());
    assert_eq!(world.json(&verify(&plain))["texts"], 0);
    assert_eq!(export.matches("echo ").count(), 2);

    let document = world.json("audit export --texts");
    let as_json: Vec<Value> = texts
        .iter()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    assert_eq!(document["texts"], json!(as_json));
    assert_eq!(document["entries"], json!(world.log()));
    let server = world.serve();
    assert_eq!(admin.remote(&server).ok("audit export --texts"), export);

    let empty = "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855";
    for forged in [
        export.replace("echo two", "echo 2"),
        format!("{export}\n{}", json!({ "sha256": empty, "text": "" })),
        format!("{export}\n{}", plain.lines().last().unwrap()),
    ] {
        world.refused(&verify(&forged), "verification_failed");
    }
}

#[test]
fn a_digest_has_the_five_newest_commands_of_each_tally() {
    let world = World::new();
    let worker = world.mint("").leased("run_a", "", "5m");
    for word in ["a", "b", "c", "d", "e", "f", "c"] {
        worker.ok(&format!("exec -- echo {word}"));
    }
    let done = &worker.json("run digest run_a")["done"][0];
    assert_eq!(done["count"], 7);
    assert_eq!(
        done["commands"],
        json!(["echo b", "echo d", "echo e", "echo f", "echo c"])
    );

    let server = world.serve();
    let sub_grant = worker.mint("--parent").remote(&server);
    assert_eq!(
        sub_grant.json("run digest run_a")["done"][0].get("commands"),
        None
    );
}

#[test]
fn a_decision_names_the_act_that_decided_it() {
    let agent = World::new().mint("");
    let decision = agent.run("--json check -- touch inside /outside").json();
    assert_eq!(decision["path"], "/outside");
    let entry = agent.log().pop().unwrap();
    let index = entry["act_index"].as_u64().unwrap() as usize;
    assert_eq!(entry["request"]["acts"][index]["path"], "/outside");

    check(&agent, "touch /outside inside");
    let log = agent.log();
    assert_eq!(log.last().unwrap()["act_index"], 0);
    let listed = agent.ok("audit list --decision deny");
    assert_eq!(
        listed.matches("fs.write at /outside (").count(),
        2,
        "{listed}"
    );

    // An entry of format 1 does not say which, so neither file gets the blame alone.
    let refusal = log.len() - 1;
    agent.tamper(&format!(
        "UPDATE log SET line = replace(line, '\"act_index\":{index},', '') WHERE seq = {refusal}"
    ));
    let listed = agent.ok("audit list --decision deny");
    let both = format!(
        "one of fs.write at {}; fs.write at /outside (",
        agent.path("site/inside")
    );
    assert!(listed.contains(&both), "{listed}");
}

#[test]
fn a_runs_own_command_is_kept_and_can_be_erased() {
    let world = World::new();
    world.ok("run start -- echo nightly");
    let seq = world.ok("audit list -q --grep nightly");
    assert!(
        world
            .ok(&format!("audit why {seq}"))
            .contains("| echo nightly")
    );
    world.ok(&format!("audit erase {seq}"));
    assert!(
        world
            .ok(&format!("audit why {seq}"))
            .contains("erased since")
    );
    assert_eq!(world.ok("audit list -q --grep nightly"), "");
}

#[test]
fn the_report_has_the_commands_of_a_ledger_and_of_an_export() {
    let agent = World::new().mint("");
    agent.ok("exec -- echo tuesday");
    agent.sh("delegation audit export --texts > log.jsonl");
    for source in ["", "--file log.jsonl"] {
        agent.ok(&format!("audit report --output r.html {source}"));
        assert!(agent.sh("cat r.html").contains("echo tuesday"));
    }
}
