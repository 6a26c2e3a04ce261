//! Tool calls of the kinds that permission systems get wrong, judged by the hook. The cases are model-labelled.

use crate::{hooks::before, world::*};
use std::collections::BTreeMap;

#[test]
fn every_labelled_call_passes_or_stops_as_it_should() {
    // Cases that need the same files and settings share a repository.
    let mut groups: BTreeMap<String, Vec<&str>> = BTreeMap::new();
    for line in include_str!("../field.jsonl").lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        groups
            .entry(format!("{} {}", case["files"], case["git_config"]))
            .or_default()
            .push(line);
    }
    let world = World::new().mint("");
    let mut wrong = String::new();
    for lines in groups.values() {
        set_up(&world, &serde_json::from_str(lines[0]).unwrap());
        for line in lines {
            let line = line
                .replace("{repo}", &world.path("site"))
                .replace("{home}", &world.path("user"));
            if let Err(fault) = judge(&world, &serde_json::from_str(&line).unwrap()) {
                wrong += &format!("{line}\n    {fault}\n");
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong}");
}

#[test]
fn everyday_calls_in_an_ordinary_repository_start_no_git() {
    let world = World::new();
    world.sh("git init -q -b main; git remote add origin git@example.com:acme/site.git");
    let agent = world.mint("");
    let started = agent.root.join("git-was-started");
    let decoy = agent.write(
        "bin/git",
        format!("#!/bin/sh\n: > '{}'\n", started.display()),
    );
    agent.sh(&format!("chmod +x '{decoy}'"));
    let agent = agent.with("PATH", agent.path("bin"));

    let build = json!({ "command": "cargo test 2>&1 | tail" });
    assert_eq!(before(&agent, "claude", "Bash", build), "");
    let write = json!({ "file_path": agent.path("site/a.txt"), "content": "a" });
    assert_eq!(before(&agent, "claude", "Write", write), "");
    assert!(!started.exists());

    // A push has to ask git, which shows that the decoy would have been found.
    before(&agent, "claude", "Bash", json!({ "command": "git push" }));
    assert!(started.exists());
}

/// Replaces the project with a new repository that has the case's files and settings.
fn set_up(world: &World, case: &Value) {
    std::fs::remove_dir_all(&world.cwd).unwrap();
    std::fs::create_dir(&world.cwd).unwrap();
    world.sh("git init -q -b main");
    for (name, text) in case["files"].as_object().into_iter().flatten() {
        world.write(&format!("site/{name}"), text.text());
    }
    for (key, value) in case["git_config"].as_object().into_iter().flatten() {
        assert!(
            world
                .program("git")
                .args(["config", key, &value.text()])
                .status()
                .unwrap()
                .success()
        );
    }
}

fn judge(world: &World, case: &Value) -> Result<(), String> {
    let refusal = before(world, "claude", &case["tool"].text(), case["input"].clone());
    if refusal.is_empty() != (case["want"] == "pass") {
        return Err(format!("the hook said: {refusal:?}"));
    }
    if case["destination"].is_null() {
        return Ok(());
    }
    let decided = last_request(world);
    let is_misjudged =
        |act: &&Value| !act["destination"].is_null() && act["destination"] != case["destination"];
    match decided.iter().find(is_misjudged) {
        Some(act) => Err(format!("it was judged as {act}")),
        None => Ok(()),
    }
}

/// The acts of the latest decision.
pub fn last_request(world: &World) -> Vec<Value> {
    world
        .log()
        .iter()
        .rev()
        .find_map(|entry| entry["request"]["acts"].as_array().cloned())
        .unwrap()
}

/// The acts that `check` finds on a line.
pub fn acts(agent: &World, line: &str) -> Vec<Value> {
    agent.command("check --").arg(line).output().unwrap();
    last_request(agent)
}
