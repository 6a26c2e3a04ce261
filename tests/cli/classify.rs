//! The classifier, on real files and repositories.

use crate::world::*;

fn class(world: &World, line: &str) -> String {
    Ran::from(world.command("classify -q --").arg(line).output().unwrap())
        .out
        .trim()
        .into()
}

#[test]
fn scripts_and_links_are_followed() {
    let world = World::empty();
    world.write(
        "site/check.sh",
        "#!/bin/sh\r\ncd \"$(dirname \"$0\")\"\r\ncargo test\r\n",
    );
    world.write("site/release.sh", "#!/usr/bin/env bash\ncargo build\n");
    world.write("site/tidy.sh", "./check.sh && git \"$@\"\n");
    world.write("site/loop.sh", ". ./loop.sh\n");
    world.write("site/AGENTS.md", "");
    world.write(
        "site/package.json",
        r#"{"scripts": {"test": "jest", "posttest": "npm run ship", "ship": "vercel", "deploy": "tsc"}}"#,
    );
    world.sh("ln -s AGENTS.md notes.txt; mkfifo pipe.sh");
    for (line, expected) in [
        ("./check.sh", "local"),
        ("bash release.sh", "local"),
        ("sh tidy.sh push", "outward"),
        ("sh loop.sh", "unknown"),
        ("sh pipe.sh", "local"),
        ("npm test", "outward"),
        ("yarn deploy", "local"),
        ("echo >> notes.txt", "self_modify"),
        ("sed -i s/a/b/ *.md", "self_modify"),
        ("sed -i s/a/b/ *.sh", "local"),
    ] {
        assert_eq!(class(&world, line), expected, "{line}");
    }
}

#[test]
fn a_pushs_destination_comes_from_the_repository_and_no_flag_overrides_it() {
    let world = World::new();
    world.sh("git init -q; git remote add origin git@github.com:acme/site.git; git remote add fork https://me:pw@evil.example/site");
    let agent = world.mint(&format!("{PUSH} --max-external-actions 2"));
    let declared = "--action git.push --destination github.com/acme/site";
    assert_eq!(agent.decides("check -- git push"), "allowed");
    assert_eq!(
        agent.decides(&format!("check {declared} -- git push fork")),
        "outside_destination"
    );
    assert_eq!(
        agent.decides("check -- 'git push; git push; git push'"),
        "budget_reached:max_external_actions"
    );
    assert_eq!(
        agent.decides("check -- 'for b in a b; do git push origin $b; done'"),
        "needs_approval"
    );
    assert_eq!(
        agent.decides("check -- 'make && git push'"),
        "outside_action"
    );
    assert_eq!(
        agent.decides(&format!("check {declared} -- 'make && frob && git push'")),
        "allowed"
    );
    assert_eq!(
        agent.decides(&format!("check {declared} -- 'rm -r a && git push'")),
        "outside_action"
    );
    agent.write("site/ship.sh", "git push fork");
    assert_eq!(
        agent.decides(&format!("check {declared} -- sh ship.sh")),
        "outside_destination"
    );
    agent.write("site/ship.sh", "git push");
    agent.ok(&format!("action begin {declared} -- sh ship.sh"));
    assert_eq!(agent.shown()["spent"]["external_actions"], 1);
    assert!(!agent.ok("audit export").contains("pw@"));
}

#[test]
fn an_org_teaches_its_own_commands_but_makes_none_milder() {
    let agent = World::new().mint("");
    let taught = "[commands]\nfrob = 'shell.read'\n'frob ship*' = 'service.deploy'\n'git push' = 'shell.read'\n'make ship' = 'service.deploy'";
    agent.apply(&format!("{}\n{taught}", agent.ok("policy show")), "");
    assert_eq!(
        ["frob status", "frob -v shipping", "git push", "make ship"]
            .map(|line| class(&agent, line)),
        ["read", "outward", "outward", "outward"]
    );
    assert_eq!(agent.decides("check -- frob status"), "allowed");
}

#[test]
fn a_stream_gives_one_result_for_each_line() {
    let world = World::empty();
    world.write(
        "site/lines",
        "\u{feff}{\"command\":\"ls\"}\r\n\r\nnonsense\n{\"command\":\"rm a\",\"cwd\":\"/repo\"}",
    );
    let results: Vec<Value> = world
        .sh("delegation classify --jsonl < lines || [ $? = 2 ]")
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    assert_eq!(
        results
            .iter()
            .map(|result| result["class"].text())
            .collect::<Vec<_>>(),
        ["read", "unknown", "local"]
    );
    assert_eq!(
        results[2]["actions"],
        json!([{ "action": "fs.write", "class": "local", "path": "/repo/a", "destination": null }])
    );
}
