//! What a release wrote opens whole in this version. A released format's files under `tests/formats` are never written again.

use crate::world::*;
use std::{collections::BTreeSet, fs};

/// Each format's folder, and the checkpoint at the end of its log.
const FORMATS: [(&str, &str); 2] = [
    (
        "1",
        "82:86d483f9fde641b55ba3adb244d51cbc4efb540e84c8dd11d51e529c6b069d15",
    ),
    (
        "2",
        "135:e86d4f29b13396bf6a630d0bca55e3f72979394a17841c205bcc446bb981bb30",
    ),
];

#[test]
fn every_released_ledger_export_and_policy_opens_whole() {
    for (format, checkpoint) in FORMATS {
        let (world, folder) = (World::empty(), format!("{PROJECT}/tests/formats/{format}"));
        assert_eq!(
            world.json(&format!("audit verify --file '{folder}/log.jsonl'"))["head"],
            checkpoint
        );
        world.write(
            "home/default/ledger.db",
            fs::read(format!("{folder}/ledger.db")).unwrap(),
        );
        world.ok(&format!("audit verify --checkpoint {checkpoint}"));
        assert!(
            world
                .run("audit export")
                .out
                .starts_with(&fs::read_to_string(format!("{folder}/log.jsonl")).unwrap())
        );
        let written = world.json(&format!("policy check '{folder}/policy.toml'"))["policy"].clone();
        assert!(written["systems"].is_object() && written == world.json("policy show")["policy"]);
        assert_eq!(
            world.json("agent identity show agent_coder_01")["label"],
            "Coder"
        );
        for (list, show) in [
            ("grant", "audit evidence"),
            ("run", "run digest"),
            ("proposal", "proposal show"),
        ] {
            world
                .ok(&format!("{list} list -q"))
                .split('\n')
                .for_each(|id| drop(world.ok(&format!("{show} {id}"))));
        }
        let of_agent = world.ok("audit list -q --agent agent_coder_01 --decision allow");
        assert!(of_agent.lines().count() > 1, "{of_agent}");
        for seq in of_agent.lines() {
            let why = world.json(&format!("audit why {seq}"));
            assert_eq!(why["agent"]["agent_id"], "agent_coder_01");
            let steps = why["story"]["steps"].as_array().unwrap();
            assert!(steps.iter().any(|step| step["gave"]["kind"] == "policy"));
        }
        world.ok("stop");
        assert_eq!(world.log().pop().unwrap()["type"], "kill_switch.latched");
        world.ok(&format!("audit verify --checkpoint {checkpoint}"));
    }
}

#[test]
fn the_newest_holds_every_kind_of_event_and_proposal() {
    let [.., (newest, _)] = FORMATS;
    assert_eq!(World::registered().log()[0]["format"].to_string(), newest);
    let log = fs::read_to_string(format!("{PROJECT}/tests/formats/{newest}/log.jsonl")).unwrap();
    let entries: Vec<Value> = log
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    for field in ["/type", "/terms/intent"] {
        let held: BTreeSet<_> = entries
            .iter()
            .filter_map(|entry| entry.pointer(field)?.as_str())
            .collect();
        // The complaint about a word that is not known lists those that are.
        let (world, mut filed) = (World::empty(), entries[1].clone());
        *filed.pointer_mut(field).unwrap() = json!("?");
        let cause = world.refused(
            &format!(
                "audit verify --file {}",
                world.write("log", filed.to_string())
            ),
            "verification_failed",
        );
        let known = cause.split('`').skip(3).step_by(2);
        assert_eq!(held, known.collect());
    }
    for proof in ["signature", "passkey", "minted_with", "minted_for"] {
        assert!(
            entries.iter().any(|entry| entry[proof].is_string()),
            "{proof}"
        );
    }
}
