//! The hook, its installation, `setup` and `doctor`.

use crate::world::*;
use std::fs;

pub fn hook(world: &World, harness: &str, payload: &str) -> Ran {
    let input = fs::File::open(world.write("payload.json", payload)).unwrap();
    world
        .command(&format!("hook run {harness}"))
        .stdin(input)
        .output()
        .unwrap()
        .into()
}

pub fn call(world: &World, event: &str, tool: &str, input: Value) -> String {
    json!({ "hook_event_name": event, "cwd": world.cwd, "session_id": "s", "tool_name": tool, "tool_input": input })
        .to_string()
}

/// The reason for a denial, or nothing where the hook has no opinion.
pub fn before(world: &World, harness: &str, tool: &str, input: Value) -> String {
    let ran = hook(
        world,
        harness,
        &call(
            world,
            if harness == "gemini" {
                "BeforeTool"
            } else {
                "PreToolUse"
            },
            tool,
            input,
        ),
    );
    assert_eq!(ran.exit, 0, "{ran:?}");
    match (harness, ran.out.trim()) {
        ("gemini", "{}") | ("claude" | "codex", "") => String::new(),
        ("gemini", _) if ran.json()["decision"] == "deny" => ran.json()["reason"].text(),
        _ => {
            assert_eq!(
                ran.json()["hookSpecificOutput"]["permissionDecision"],
                "deny"
            );
            ran.json()["hookSpecificOutput"]["permissionDecisionReason"].text()
        }
    }
}

#[test]
fn ordinary_work_flows_and_the_rest_is_held_or_refused() {
    let agent = World::new().mint("");
    let patch = |file: &str| json!({ "command": format!("*** Begin Patch\n*** Update File: a\n*** Move to: {file}\n*** End Patch") });
    for (harness, tool, input, expected) in [
        (
            "claude",
            "Bash",
            json!({ "command": "cargo test 2>&1 | tail" }),
            "",
        ),
        (
            "claude",
            "Edit",
            json!({ "file_path": agent.path("site/a.rs") }),
            "",
        ),
        ("claude", "TodoWrite", json!({}), ""),
        (
            "claude",
            "WebFetch",
            json!({ "url": "https://example.com" }),
            "",
        ),
        (
            "claude",
            "Write",
            json!({ "file_path": agent.path("site/.claude/settings.json") }),
            "holding agent.modify",
        ),
        (
            "claude",
            "Write",
            json!({ "file_path": agent.path("other") }),
            "outside_asset",
        ),
        (
            "claude",
            "Read",
            json!({ "file_path": agent.path("home/key") }),
            "refused delegation.admin",
        ),
        ("claude", "Grep", json!({ "path": "~" }), "excluded"),
        (
            "claude",
            "mcp__desk__send_Reply",
            json!({}),
            "holding mcp.desk.send_Reply to desk",
        ),
        (
            "claude",
            "Shell",
            json!({ "command": "ls" }),
            "holding shell.unknown",
        ),
        (
            "claude",
            "Bash",
            json!({ "command": "delegation proposal approve" }),
            "refused delegation.admin",
        ),
        ("codex", "apply_patch", patch("b"), ""),
        (
            "codex",
            "apply_patch",
            patch("AGENTS.md"),
            "holding agent.modify",
        ),
        ("gemini", "write_file", json!({ "file_path": "a.rs" }), ""),
        (
            "gemini",
            "run_shell_command",
            json!({ "command": "touch a", "dir_path": ".." }),
            "outside_asset",
        ),
    ] {
        let reason = before(&agent, harness, tool, input);
        assert!(
            reason.contains(expected) && reason.is_empty() == expected.is_empty(),
            "{tool}: {reason}"
        );
    }
}

#[test]
fn a_held_call_is_approved_retried_and_finished_and_a_revoke_blocks_the_next() {
    let world = World::new();
    for (harness, tool, after) in [
        ("claude", "Bash", "PostToolUseFailure"),
        ("codex", "Bash", "PostToolUse"),
        ("gemini", "run_shell_command", "AfterTool"),
    ] {
        let (agent, deploy) = (world.mint(""), json!({ "command": "terraform apply" }));
        let held = before(&agent, harness, tool, deploy.clone());
        world.ok(held
            .split('`')
            .nth(1)
            .unwrap()
            .strip_prefix("delegation ")
            .unwrap());
        assert_eq!(before(&agent, harness, tool, deploy.clone()), "");
        assert_eq!(
            hook(&agent, harness, &call(&agent, after, tool, deploy)).exit,
            0
        );
        let outcome = world.log().last().unwrap()["outcome"].clone();
        assert_eq!(
            outcome,
            if harness == "claude" {
                "failed"
            } else {
                "succeeded"
            }
        );
        assert!(
            hook(&agent, harness, r#"{"hook_event_name":"SessionStart"}"#).json()["systemMessage"]
                .text()
                .contains(&agent.grant)
        );
        world.ok(&format!("grant revoke {}", agent.grant));
        assert!(before(&agent, harness, tool, json!({ "command": "ls" })).contains("(revoked)"));
    }
}

#[test]
fn a_call_whose_end_is_never_reported_fails_nothing() {
    let world = World::new();
    world.write(
        "site/call",
        call(&world, "PreToolUse", "Write", json!({ "file_path": "a" })),
    );
    world.ok("run start --run-id run_a -- sh -c 'delegation hook run claude < call'");
    assert_eq!(
        (
            world.state("run_a"),
            &world.entries("action.finished")[0]["outcome"]
        ),
        ("complete".into(), &json!("unreported"))
    );
}

#[test]
fn every_failure_blocks_the_call() {
    let world = World::new();
    let (agent, ls) = (
        world.mint(""),
        call(&world, "PreToolUse", "Bash", json!({ "command": "ls" })),
    );
    let blocked = |ran: Ran, why: &str| assert!(ran.exit == 2 && ran.err.contains(why), "{ran:?}");
    for bad in [
        "",
        "{",
        "[]",
        "{}",
        r#"{"tool_name":"Bash"}"#,
        r#"{"hook_event_name":"Later"}"#,
    ] {
        blocked(hook(&agent, "claude", bad), "blocked");
    }
    assert!(
        before(&world, "claude", "Bash", json!({ "command": "ls" }))
            .contains("delegation start -- claude")
    );
    assert!(before(&World::empty(), "gemini", "glob", json!({})).contains("(disabled)"));
    blocked(hook(&world, "codex --bearer-file absent", &ls), "no bearer");
    let lock = agent.sql();
    lock.execute_batch("BEGIN IMMEDIATE").unwrap();
    blocked(hook(&agent, "claude", &ls), "within 4 s");
    drop(lock);
    agent.write("home/default/ledger.db", "damaged");
    blocked(hook(&agent, "claude", &ls), "damaged");
}

#[test]
fn installing_keeps_all_else_and_uninstalling_gives_it_back() {
    let world = World::new();
    let theirs = "{\r\n  // mine\r\n  \"theme\": \"dark\",\r\n  \"hooks\": {\r\n    \"BeforeTool\": [\r\n      { \"hooks\": [{ \"command\": \"lint\" }] }\r\n    ]\r\n  }\r\n}\r\n";
    let file = world.write("site/.gemini/settings.json", theirs);
    let read = || fs::read_to_string(&file).unwrap();
    world.ok("hook install gemini");
    world.ok("hook install gemini");
    assert!(
        read().contains("// mine")
            && read().contains("lint")
            && read().matches("hook run gemini || exit 2").count() == 3,
        "{}",
        read()
    );
    world.ok("hook uninstall gemini");
    assert_eq!(read(), theirs);
    for broken in ["{ nonsense", "[]", r#"{"hooks": 1}"#] {
        fs::write(&file, broken).unwrap();
        world.refused("hook install gemini", "invalid_input");
        assert_eq!(read(), broken);
    }
}

#[test]
fn setup_does_the_whole_first_run_for_each_harness_and_doctor_checks_it() {
    let world = World::empty();
    world.exits("doctor", 77);
    for harness in ["claude", "codex", "claude"] {
        world.ok(&format!("setup {harness} --no-passphrase"));
    }
    assert_eq!(world.ok("consent list -q").lines().count(), 2);
    let settings: Value =
        serde_json::from_slice(&fs::read(world.cwd.join(".claude/settings.local.json")).unwrap())
            .unwrap();
    let installed = settings["hooks"]["PreToolUse"][0]["hooks"][0]["command"].text();
    world.write(
        "site/claude",
        format!(
            "echo '{}' | {installed}",
            call(
                &world,
                "PreToolUse",
                "Bash",
                json!({ "command": "git push" })
            )
        ),
    );
    assert!(
        world
            .sh("chmod +x claude; delegation run start -- ./claude")
            .contains("holding git.push")
    );
    assert!(world.ok("doctor").contains("hooked in"));
    world.write("user/.claude/settings.json", r#"{"disableAllHooks": true}"#);
    world.sh("chmod go+r ../home/key");
    let report = world.exits("doctor", 74);
    let failed = report["checks"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|check| check["ok"] == false);
    assert_eq!(
        failed.map(|check| check["name"].text()).collect::<Vec<_>>(),
        ["permissions", "claude"]
    );
}

#[test]
fn a_payload_may_be_saved_with_a_byte_order_mark() {
    let agent = World::new().mint("");
    let payload = call(&agent, "PreToolUse", "Bash", json!({ "command": "ls" }));
    let ran = hook(&agent, "claude", &format!("\u{feff}{payload}\r\n"));
    assert_eq!((ran.exit, &*ran.out), (0, ""), "{ran:?}");
}

#[test]
fn a_skills_command_is_judged_under_its_own_event_and_not_left_open() {
    let agent = World::new().mint("");
    let skill = |line| {
        hook(
            &agent,
            "claude",
            &call(
                &agent,
                "PreSkillShellCommand",
                "Bash",
                json!({ "command": line }),
            ),
        )
    };
    let answer = &skill("git push").json()["hookSpecificOutput"];
    assert_eq!(
        [&answer["hookEventName"], &answer["permissionDecision"]],
        ["PreSkillShellCommand", "deny"]
    );
    let ran = skill("touch a");
    assert_eq!((ran.exit, &*ran.out, &*ran.err), (0, "", ""));
    assert_eq!(agent.log().last().unwrap()["outcome"], "unreported");
}

#[test]
fn a_background_command_is_not_logged_as_succeeded_when_it_starts() {
    let (agent, input) = (World::new().mint(""), json!({ "command": "cargo test" }));
    assert_eq!(before(&agent, "claude", "Bash", input.clone()), "");
    let mut after: Value =
        serde_json::from_str(&call(&agent, "PostToolUse", "Bash", input)).unwrap();
    after["tool_response"] = json!({ "backgroundTaskId": "b1" });
    hook(&agent, "claude", &after.to_string());
    assert_eq!(agent.log().last().unwrap()["outcome"], "unreported");
}

#[test]
fn a_folder_that_a_variable_moves_holds_the_hook_and_steers_the_agent() {
    for (harness, variable, file) in [
        ("claude", "CLAUDE_CONFIG_DIR", "settings.json"),
        ("codex", "CODEX_HOME", "hooks.json"),
        ("gemini", "GEMINI_CLI_HOME", ".gemini/settings.json"),
    ] {
        let world = World::new();
        let (agent, file) = (
            world.mint("").with(variable, world.path("site/moved")),
            format!("moved/{file}"),
        );
        agent.ok(&format!("hook install {harness} --user"));
        assert!(
            agent.cwd.join(&file).exists() && agent.ok("doctor").contains("hooked in"),
            "{harness}"
        );
        assert!(
            before(&agent, "claude", "Write", json!({ "file_path": file }))
                .contains("agent.modify")
        );
        let by_shell = json!({ "command": format!("echo > {file}") });
        assert!(before(&agent, "claude", "Bash", by_shell).contains("agent.modify"));
    }
}

#[test]
fn plans_pass_only_in_the_harnesss_own_folder_and_never_through_a_link() {
    let world = World::new();
    let agent = world
        .mint("")
        .with("CLAUDE_CONFIG_DIR", world.path("moved"));
    world.write("moved/settings.json", "{}");
    world.sh("cd ../moved; mkdir plans; ln -s ../settings.json plans/soft.md; ln settings.json plans/hard.md");
    let passes = |file| {
        before(
            &agent,
            "claude",
            "Write",
            json!({ "file_path": world.path(file) }),
        )
        .is_empty()
    };
    assert!(passes("moved/plans/a.md") && passes("moved/projects/-site/memory/a.md"));
    assert!(
        !passes("moved/plans/soft.md")
            && !passes("moved/plans/hard.md")
            && !passes("user/.claude/plans/a.md")
    );
}

#[test]
fn doctor_notices_a_hook_that_lacks_an_event() {
    let world = World::new();
    world.ok("hook install claude --user");
    let file = world.path("user/.claude/settings.json");
    let mut settings: Value = serde_json::from_slice(&fs::read(&file).unwrap()).unwrap();
    settings["hooks"]
        .as_object_mut()
        .unwrap()
        .remove("PreSkillShellCommand")
        .unwrap();
    fs::write(&file, settings.to_string()).unwrap();
    let report = world.exits("doctor", 2).to_string();
    assert!(
        report.contains("PreSkillShellCommand") && report.contains("hook install claude --user"),
        "{report}"
    );
    world.ok("hook install claude --user");
    world.ok("doctor");
}

#[test]
#[cfg(target_os = "linux")]
fn running_out_of_memory_blocks_the_call() {
    let agent = World::new().mint("");
    // Each of these five million values takes 32 bytes once it is parsed.
    agent.write(
        "site/call",
        format!(
            r#"{{"tool_name":"TodoWrite","tool_input":[{}0]}}"#,
            "0,".repeat(5_000_000)
        ),
    );
    let script = "ulimit -v 150000; exec delegation hook run claude < call";
    let ran = Ran::from(agent.program("sh").args(["-c", script]).output().unwrap());
    assert!(ran.exit == 2 && !ran.err.is_empty(), "{ran:?}");
}
