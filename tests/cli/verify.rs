//! Every way of changing the story is found, and its place named.

use crate::world::*;
use sha2::{Digest, Sha256};

/// A story whose last four entries are three steps and a revocation, and the number of the first step.
fn story() -> (World, usize) {
    let agent = World::new().mint("");
    let step = agent.log().len() + 1;
    agent.race(STEP, 3);
    agent.ok(&format!("grant revoke {}", agent.grant));
    (agent, step)
}

/// Writes entries as an export whose links are all good.
pub fn relink(world: &World, entries: &[Value]) -> String {
    let (mut prev, mut export) = ("0".repeat(64), String::new());
    let originals = world.ok("audit export");
    let originals: Vec<(&str, Value)> = originals
        .lines()
        .map(|line| (line, serde_json::from_str(line).unwrap()))
        .collect();
    for (index, entry) in entries.iter().enumerate() {
        let mut entry = entry.clone();
        (entry["seq"], entry["prev"]) = (json!(index + 1), json!(prev));
        let unchanged = originals.iter().find(|(_, original)| *original == entry);
        let line = unchanged.map_or_else(|| entry.to_string(), |(line, _)| (*line).into());
        prev = base16ct::lower::encode_string(&Sha256::digest(&line));
        export += &format!("{line}\n");
    }
    format!(
        "audit verify --file {}",
        world.write("forged.jsonl", export)
    )
}

#[test]
fn an_edited_dropped_or_reordered_entry_is_named() {
    for sql in [
        "UPDATE log SET line = replace(line, '9fceb02', '0000000') WHERE seq = N",
        "UPDATE log SET line = 'nonsense' WHERE seq = N",
        "DELETE FROM log WHERE seq = N",
        "UPDATE log SET seq = 0 WHERE seq = N; UPDATE log SET seq = N WHERE seq = N + 1;
         UPDATE log SET seq = N + 1 WHERE seq = 0",
    ] {
        let (world, step) = story();
        world.tamper(&sql.replace('N', &step.to_string()));
        let export = world.write("log.jsonl", world.ok("audit export"));
        assert_eq!(world.exits("audit verify", 65)["seq"], step, "{sql}");
        assert_eq!(
            World::empty().exits(&format!("audit verify --file {export}"), 65)["seq"],
            step,
            "{sql}"
        );
    }
}

#[test]
fn an_altered_state_row_is_named() {
    for (sql, place) in [
        (
            "UPDATE grants SET revoked_at = NULL",
            "`grants` differs from the log in `revoked_at`",
        ),
        (
            "UPDATE grants SET action_count = 0",
            "`grants` differs from the log in `action_count`",
        ),
        (
            "UPDATE agents SET scope_ceiling = 'org'",
            "agent_coder_01 of the table `agents`",
        ),
        (
            "DELETE FROM consents",
            "dcons_daily_work of the table `consents` is missing",
        ),
        (
            "INSERT INTO tokens (token_id) VALUES ('dtok_made_up_1')",
            "`tokens` has no entry in the log",
        ),
        ("DELETE FROM log_tags WHERE seq = 3", "`log_tags`"),
    ] {
        let (world, _) = story();
        world.tamper(sql);
        let cause = world.refused("audit verify", "verification_failed");
        assert!(cause.contains(place), "{cause}");
    }
}

#[test]
fn a_signature_holds_only_for_its_own_proposal_and_terms() {
    let (world, step) = story();
    let (log, approval) = (world.log(), step - 2);
    world.ok(&relink(&world, &log));
    let mut borrowed = log.clone();
    for field in ["signature", "message", "head"] {
        borrowed[approval][field] = log[approval - 2][field].clone();
        assert_eq!(
            world.exits(&relink(&world, &borrowed), 65)["seq"],
            approval + 1
        );
    }
    let mut widened = log.clone();
    widened[approval - 1]["terms"]["grant"]["max_actions"] = json!(0);
    assert_eq!(
        world.exits(&relink(&world, &widened), 65)["seq"],
        approval + 1
    );
    let replayed = [&log[..], &log[approval..=approval]].concat();
    assert_eq!(
        world.exits(&relink(&world, &replayed), 65)["seq"],
        replayed.len()
    );
}

#[test]
fn only_what_was_kept_elsewhere_exposes_a_cut_tail_or_a_rewrite() {
    let (world, step) = story();
    let (log, checkpoint) = (world.log(), world.ok("audit checkpoint"));
    assert_eq!(
        world.json(&format!("audit verify --checkpoint {checkpoint}"))["anchored"],
        true
    );
    let mut rewritten = log.clone();
    rewritten[step]["record"]["evidence_refs"] = json!(["commit:0000000"]);
    for forged in [&log[..log.len() - 1], &rewritten] {
        let verify = relink(&world, forged);
        assert!(world.ok(&verify).contains("unanchored"));
        assert_eq!(
            world.exits(&format!("{verify} --checkpoint {checkpoint}"), 65)["seq"],
            log.len()
        );
    }
    let (another, _) = story();
    another.exits(&format!("audit verify --checkpoint {checkpoint}"), 65);
    another.exits(
        &format!("audit verify --trust {}", world.path("home/key.pub")),
        65,
    );
}

#[test]
fn an_export_verifies_as_people_save_it_but_not_empty() {
    let (world, _) = story();
    let (export, offline) = (world.ok("audit export"), World::empty());
    let saved = offline.write(
        "log.jsonl",
        format!("\u{feff}{}\r\n", export.replace('\n', "\r\n\r\n")),
    );
    assert_eq!(
        offline.json(&format!("audit verify --file {saved}"))["head"],
        world.ok("audit checkpoint")
    );
    let kept = format!("\u{feff}{}\r", world.ok("audit checkpoint"));
    assert_eq!(
        offline.json(&format!(
            "audit verify --file {saved} --checkpoint '{kept}'"
        ))["anchored"],
        true
    );
    for bad in [String::new(), "x".repeat(2 << 20)] {
        offline.refused(
            &format!("audit verify --file {}", offline.write("bad", bad)),
            "verification_failed",
        );
    }
}

#[test]
fn a_field_that_is_given_twice_is_refused() {
    let (world, _) = story();
    let export = world.ok("audit export");
    let twice = format!(
        "{},\"type\":\"step.refused\"}}",
        export.strip_suffix('}').unwrap()
    );
    let error = world.exits(
        &format!("audit verify --file {}", world.write("log.jsonl", twice)),
        65,
    );
    assert_eq!(error["seq"], export.lines().count());
}

#[test]
fn in_a_long_log_the_first_fault_is_the_one_named() {
    let (world, _) = story();
    let mut log = world.log();
    world.refused(STEP, "DELEGATION_GRANT_REVOKED");
    log.extend(vec![world.log().pop().unwrap(); 3000]);
    let verify = relink(&world, &log);
    assert_eq!(world.json(&verify)["entries"], log.len());
    let mut terminal = world.terminal(&verify);
    terminal.exp_regex("verifying .*%").unwrap();
    terminal
        .exp_string(&format!("verified {} entries", log.len()))
        .unwrap();
    for index in [1500, 2900] {
        log[index]["at"] = json!("never");
    }
    assert_eq!(world.exits(&relink(&world, &log), 65)["seq"], 1501);
}

#[test]
fn work_without_live_authority_fails_however_well_it_is_linked() {
    let agent = World::new().mint("--max-actions 3");
    agent.ok(STEP);
    agent.ok("action begin --action fs.write");
    agent.ok("check --action fs.read");
    let honest = agent.log();
    let [step, action, check] = &honest[honest.len() - 3..] else {
        panic!("three entries were written")
    };
    let renumbered = |entry: &Value, seq: usize| {
        let mut entry = entry.clone();
        if entry["intent_id"].is_string() {
            entry["intent_id"] = json!(format!("dint_{seq:08}"));
        }
        entry
    };
    let fails_after = |log: &[Value], forged: &Value, cause: &str| {
        let log = [log, &[renumbered(forged, log.len() + 1)]].concat();
        let error = agent.exits(&relink(&agent, &log), 65);
        assert!(
            error["seq"] == log.len() && error["error"].text().contains(cause),
            "{error}"
        );
    };

    let at_the_cap = [&honest[..], std::slice::from_ref(step)].concat();
    agent.ok(&relink(&agent, &at_the_cap));
    fails_after(&at_the_cap, action, "spent its cap");
    let mut free = action.clone();
    free["spent"]["actions"] = json!(0);
    fails_after(&honest, &free, "not what its request costs");
    let mut dear = action.clone();
    (dear["request"]["cost_usd"], dear["spent"]["cost_usd"]) = (json!("5"), json!("5"));
    fails_after(&honest, &dear, "max_cost_usd");

    let mut late = action.clone();
    late["at"] = json!("2999-01-01T00:00:00.000Z");
    fails_after(&honest, &late, "expired");
    let mut late_refusal = check.clone();
    (late_refusal["at"], late_refusal["decision"]) = (late["at"].clone(), json!("deny"));
    fails_after(&[&honest[..], &[late_refusal]].concat(), action, "expired");

    for (command, cause) in [
        ("stop", "kill switch"),
        ("agent identity suspend agent_coder_01", "suspended"),
        (&format!("grant revoke {}", agent.grant), "revoked"),
    ] {
        agent.ok(command);
        let log = [&honest[..], &[agent.log().pop().unwrap()]].concat();
        for forged in [step, action, check] {
            fails_after(&log, forged, cause);
        }
    }
}
