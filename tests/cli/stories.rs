//! What `audit why` tells, and how a proposal's end is recorded.

use crate::world::*;

const ASK: &str = "action begin --context ticket=OPS-7 -- 'touch notes && rm -rf out'";

fn story(world: &World, seq: &Value) -> Value {
    world.json(&format!("audit why {seq}"))["story"].clone()
}

fn steps(story: &Value) -> Vec<String> {
    let word = |step: &Value| step["gave"].get("kind").unwrap_or(&step["step"]).text();
    story["steps"]
        .as_array()
        .unwrap()
        .iter()
        .map(word)
        .collect()
}

#[test]
fn a_story_has_the_policy_of_its_moment_each_signer_and_the_end() {
    let world = World::new();
    let coding =
        std::fs::read_to_string(format!("{PROJECT}/examples/policies/coding.toml")).unwrap();
    let signers = ["one", "two"].map(|name| world.colleague(name, &format!("--label {name}")));
    let refs = signers.each_ref().map(|who| who.ok("principal whoami -q"));
    let rule = "[[approvals]]\nactions = [\"fs.delete\"]\nby = \"ops\"\nquorum = 2";
    world.apply(&format!("{coding}\n[groups]\nops = {refs:?}\n{rule}"), "");
    let applied = world.log().pop().unwrap();
    let agent = world.mint("").mint("--parent");

    let proposal = agent.exits(ASK, 75)["proposal_id"].text();
    let asked = world.log().pop().unwrap()["seq"].clone();
    assert_eq!(story(&world, &asked)["ending"], "waiting");
    for signer in &signers {
        signer.ok(&format!("proposal approve {proposal}"));
    }
    assert_eq!(story(&world, &asked)["ending"], "not_begun");
    let intent = agent.json(ASK)["intent_id"].text();
    assert_eq!(story(&world, &asked)["ending"], "under_way");
    agent.ok(&format!("action finish {intent} --outcome failed"));
    let finished = world.log().pop().unwrap()["seq"].clone();
    world.apply(&coding, "");

    let told = story(&world, &asked);
    assert_eq!(told, story(&world, &finished));
    let expected = "consent policy grant delegated decided request decided finished";
    assert_eq!(steps(&told).join(" "), expected);
    assert_eq!(told["steps"][1]["proposal_id"], applied["proposal_id"]);
    let signed = told["steps"][5]["signers"].as_array().unwrap();
    assert_eq!(
        Vec::from_iter(signed.iter().map(|it| it["by"].text())),
        refs
    );
    assert_eq!(told["act"]["action"], "fs.delete");
    assert_eq!(told["context"], json!({ "ticket": "OPS-7" }));
    let text = world.ok(&format!("audit why {asked}"));
    for words in ["ticket=OPS-7", "one (uid_hash:", "Result    failed"] {
        assert!(text.contains(words), "{text}");
    }
}

#[test]
fn the_agent_is_told_why_its_request_was_rejected() {
    let world = World::new();
    let agent = world.mint("");
    let proposal = agent.exits(ASK, 75)["proposal_id"].text();
    let asked = world.log().pop().unwrap()["seq"].clone();
    let server = world.serve();
    let route = format!("POST proposals/{proposal}/reject");
    let claim = json!({ "withdrawn": "run_ended" });
    assert_eq!(server.send(&world.with_token(""), &route, &claim).0, 400);

    world.ok(&format!("proposal reject {proposal} --reason 'keep out'"));
    assert!(agent.exits(ASK, 77)["message"].text().contains("keep out"));
    assert!(!world.ok("audit export").contains("keep out"));
    let told = story(&world, &asked);
    assert_eq!(told["ending"], "rejected");
    assert_eq!(told["steps"][4]["reason"], "keep out");
    let export = world.write("log", world.ok("audit export --texts"));
    world.ok(&format!("audit verify --file {export}"));
}

#[test]
fn what_waits_when_a_run_ends_is_withdrawn_and_not_rejected_by_anybody() {
    let world = World::new();
    let ask = "delegation exec --context ticket=OPS-7 --action message.send --destination ops@example.com -- true";
    let ran = world.run(&format!("start --unconfined -- {ask}"));
    assert!(ran.err.contains("ops@example.com: withdrawn"), "{ran:?}");
    let entry = world.entries("proposal.rejected").pop().unwrap();
    assert_eq!(entry["withdrawn"], "run_ended");
    assert_eq!(story(&world, &entry["seq"])["ending"], "withdrawn");
    for line in [
        "audit list".into(),
        format!("audit why {}", entry["seq"]),
        format!("proposal show {}", entry["proposal_id"].text()),
    ] {
        let text = world.ok(&line);
        assert!(
            text.contains("withdrawn") && !text.contains("rejected"),
            "{text}"
        );
    }
}
