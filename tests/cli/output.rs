//! What is printed, and what never is.

use crate::world::*;
use std::{fs, process::Stdio};

#[test]
fn no_bearer_or_token_is_kept_or_shown_again() {
    let world = World::new();
    let token = world.ok("principal token -q");
    let agent = world.mint("").with("DELEGATION_TOKEN", &token);
    let bearer = agent.variable("DELEGATION_BEARER").unwrap();
    let mut seen = String::new();
    for line in [
        STEP,
        "status",
        "grant list",
        "proposal list",
        "principal tokens",
        "audit export",
        &format!("grant show {}", agent.grant),
        &format!("grant revoke {bearer}"),
        &format!("{STEP} note:{token}"),
        &format!("agent identity register --kind delegate --label {bearer}"),
    ] {
        seen += &format!(
            "{:?}{:?}",
            agent.run(line),
            agent.run(&format!("{line} --json"))
        );
    }
    seen += &format!(
        "{:?}",
        world.with("DELEGATION_BEARER_FILE", bearer).run(STEP)
    );
    seen += &String::from_utf8_lossy(&fs::read(world.ledger()).unwrap());
    for secret in [bearer, &token] {
        assert!(!seen.contains(&secret[secret.len() - 32..]));
    }
}

#[test]
fn a_label_stays_text_and_out_of_the_log() {
    let world = World::registered();
    let label = "a\u{1b}[2J\u{202e}\nb'); DROP TABLE log; --";
    let mut register =
        world.command("agent identity register --kind delegate --agent-id agent_odd_name --label");
    let id =
        Ran::from(register.args([label, "--json"]).output().unwrap()).json()["proposal_id"].text();
    for line in [
        &format!("proposal approve {id}"),
        "agent identity list",
        "agent identity list --json",
    ] {
        let ran = world.run(line);
        let shown = ran.out + &ran.err;
        assert!(
            shown.contains("DROP TABLE") && !shown.contains(['\u{1b}', '\u{202e}']),
            "{shown}"
        );
    }
    assert_eq!(
        world.json("agent identity show agent_odd_name")["label"],
        label
    );
    assert!(!world.ok("audit export").contains("DROP TABLE"));
}

#[test]
fn lists_page_and_filter() {
    let world = World::new();
    let (first, second) = (world.mint("--task-ref task_a"), world.mint(""));
    first.race(STEP, 3);
    second.ok(STEP);
    let page = world.json("grant list --limit 1");
    assert_eq!(page["grants"][0]["grant_id"], second.grant);
    assert_eq!(
        world.ok(&format!("grant list -q --cursor {}", page["next_cursor"])),
        first.grant
    );
    let count = |flags: &str| {
        world
            .ok(&format!("audit list -q --action advance_step {flags}"))
            .lines()
            .count()
    };
    let last = world.log().last().unwrap()["at"].text();
    assert_eq!(count("--task-ref task_a"), 3);
    assert_eq!(count(&format!("--grant-id {}", second.grant)), 1);
    assert_eq!(
        (
            count(&format!("--since {last}")),
            count(&format!("--until {last}"))
        ),
        (1, 3)
    );
    world.refused("audit list --limit 0", "invalid_input");
}

#[test]
fn a_closed_pipe_is_not_a_failure() {
    let world = World::new();
    for line in [
        "audit export",
        "audit list --follow",
        "status",
        "--help",
        "completions bash",
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let ran = Ran::from(
            world
                .command(line)
                .stdout(writer)
                .stderr(Stdio::piped())
                .output()
                .unwrap(),
        );
        assert_eq!((ran.exit, &*ran.err), (0, ""), "{line}");
    }
}

#[test]
fn a_link_named_agent_is_that_command() {
    let world = World::registered();
    std::os::unix::fs::symlink(BINARY, world.cwd.join("agent")).unwrap();
    assert_eq!(world.sh("./agent identity list -q"), "agent_coder_01");
}

#[test]
fn every_document_but_an_error_names_its_schema() {
    let world = World::new();
    let agent = world.mint("");
    let token = world.json("principal token");
    let revoke_token = format!("principal token-revoke {}", token["token_id"].text());
    let others = [
        &format!("grant show {}", agent.grant),
        "audit checkpoint",
        &revoke_token,
        "classify -- ls",
    ];
    for document in others
        .map(|line| agent.json(line))
        .into_iter()
        .chain([token])
    {
        assert!(document["schema"].text().contains("/v"), "{document}");
    }
    let (_, api) = world
        .serve()
        .send(&world, "GET /openapi.json", &Value::Null);
    for operation in api["paths"]
        .as_object()
        .unwrap()
        .values()
        .flat_map(|path| path.as_object().unwrap().values())
    {
        let answers = operation["responses"]
            .as_object()
            .unwrap()
            .iter()
            .filter(|(status, _)| status.starts_with('2'));
        for name in answers
            .filter_map(|(_, it)| it["content"]["application/json"]["schema"]["$ref"].as_str())
        {
            let shape = api.pointer(&name[1..]).unwrap();
            assert!(
                shape["properties"]["schema"].is_object() || shape["anyOf"].is_array(),
                "{name}"
            );
        }
    }
}
