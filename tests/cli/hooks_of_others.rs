//! The hook for Copilot CLI, opencode and Cursor.
//!
//! Copilot CLI's payloads are as 1.0.102 sent them, and opencode's plugin is called as 1.19.5 called it.
//! Cursor's payloads are from its documentation.

use crate::{
    hooks::hook,
    world::{Text, Value, World, json},
};
use std::fs;

fn from_copilot(world: &World, event: &str, tool: &str, input: Value) -> Value {
    json!({
        "hook_event_name": event,
        "session_id": "67feea41-8c7d-45f3-a384-7130de185361",
        "timestamp": "2026-12-30T00:51:00.926Z",
        "cwd": world.cwd,
        "tool_name": tool,
        "tool_input": input,
    })
}

fn from_cursor(world: &World, event: &str, tool: &str, input: Value) -> Value {
    json!({
        "hook_event_name": event,
        "cursor_version": "3.18.25",
        "conversation_id": "c",
        "workspace_roots": [world.cwd],
        "cwd": "",
        "tool_use_id": "abc123",
        "tool_name": tool,
        "tool_input": input,
    })
}

/// The reason for a denial, or nothing for a call that passes. Each has to be in the sender's own shape.
#[track_caller]
fn reason(world: &World, installed_for: &str, payload: &Value) -> String {
    let ran = hook(world, installed_for, &payload.to_string());
    assert_eq!(ran.exit, 0, "{ran:?}");
    let (decision, reason, passage) = match payload.get("cursor_version") {
        Some(_) => ("permission", "agent_message", r#"{"permission":"allow"}"#),
        None => ("permissionDecision", "permissionDecisionReason", ""),
    };
    if ran.out.trim() == passage {
        return String::new();
    }
    assert_eq!(ran.json()[decision], "deny", "{ran:?}");
    ran.json()[reason].text()
}

#[track_caller]
fn assert_reason(reason: &str, expected: &str) {
    let is_right = reason.contains(expected) && reason.is_empty() == expected.is_empty();
    assert!(is_right, "expected '{expected}', got '{reason}'");
}

fn decisions(world: &World) -> usize {
    let log = world.log();
    log.iter().filter(|it| it["decision"].is_string()).count()
}

#[test]
fn copilots_calls_are_judged_by_the_fields_that_it_reads() {
    let agent = World::new().mint("");
    let patch = |file| {
        json!(format!(
            "*** Begin Patch\n*** Add File: {file}\n+a\n*** End Patch\n"
        ))
    };
    let key = agent.path("home/key");
    for (tool, input, expected) in [
        (
            "Bash",
            json!({ "command": "cargo test", "description": "x" }),
            "",
        ),
        (
            "Bash",
            json!({ "command": "touch ../a", "workdir": "sub" }),
            "outside_asset",
        ),
        (
            "Write",
            json!({ "path": agent.path("site/a"), "file_text": "hi" }),
            "",
        ),
        (
            "Write",
            json!({ "path": agent.path("user/.copilot/session-state/1/plan.md") }),
            "",
        ),
        (
            "Write",
            json!({ "path": ".github/extensions/a.mjs" }),
            "holding agent.modify",
        ),
        ("Edit", patch("a"), ""),
        ("Edit", patch("AGENTS.md"), "holding agent.modify"),
        (
            "Read",
            json!({ "file_path": "a", "path": key }),
            "delegation.admin",
        ),
        (
            "Grep",
            json!({ "pattern": "a", "paths": ["sub", key] }),
            "delegation.admin",
        ),
        (
            "Grep",
            json!({ "pattern": "a", "paths": format!("sub {key}") }),
            "delegation.admin",
        ),
        (
            "my-fs-list_directory",
            json!({ "path": "." }),
            "holding mcp.my-fs.list_directory",
        ),
        ("read_bash", json!({ "shellId": "1", "delay": 0 }), ""),
        ("tracker_create", json!({}), "holding shell.unknown"),
    ] {
        let call = from_copilot(&agent, "PreToolUse", tool, input);
        assert_reason(&reason(&agent, "copilot", &call), expected);
    }
    // Copilot CLI shows the agent only what is on stdout.
    let unreadable = from_copilot(&agent, "PreToolUse", "Read", json!({}));
    let ran = hook(&agent, "copilot", &unreadable.to_string());
    assert_eq!(ran.exit, 2);
    assert_reason(
        &ran.json()["permissionDecisionReason"].text(),
        "Read lacks path",
    );
}

#[test]
fn cursors_calls_are_judged_in_its_workspace_wherever_the_hook_runs() {
    let agent = World::new().mint("");
    for (tool, input, expected) in [
        ("Shell", json!({ "command": "touch a", "cwd": "" }), ""),
        (
            "Shell",
            json!({ "command": "touch a", "working_directory": "/" }),
            "outside_asset",
        ),
        (
            "Delete",
            json!({ "file_path": ".cursor/hooks.json" }),
            "holding agent.modify",
        ),
        ("MCP:send", json!({}), "holding mcp.cursor.send"),
        ("Task", json!({}), ""),
    ] {
        let call = from_cursor(&agent, "preToolUse", tool, input);
        assert_reason(
            &reason(&agent.within("user/.cursor"), "cursor", &call),
            expected,
        );
    }
    let greeting = hook(&agent, "cursor", r#"{"hook_event_name":"sessionStart"}"#).json();
    assert_reason(&greeting["additional_context"].text(), &agent.grant);
}

#[test]
fn a_commands_status_is_read_from_each_ones_own_report() {
    let agent = World::new().mint("");
    let input = json!({ "command": "cargo test" });
    let of_copilot = |text: &str| {
        let mut after = from_copilot(&agent, "PostToolUse", "Bash", input.clone());
        after["tool_result"] = json!({ "result_type": "success", "text_result_for_llm": text });
        (
            "copilot",
            from_copilot(&agent, "PreToolUse", "Bash", input.clone()),
            after,
        )
    };
    let of_cursor = |event, output: &str| {
        let mut after = from_cursor(&agent, event, "Shell", input.clone());
        after["tool_output"] = json!(output);
        (
            "cursor",
            from_cursor(&agent, "preToolUse", "Shell", input.clone()),
            after,
        )
    };
    for ((harness, before, after), outcome) in [
        (
            of_copilot("ok\n<shellId: 1 completed with exit code 0>"),
            "succeeded",
        ),
        (
            of_copilot("\n<shellId: 0 completed with exit code 1>"),
            "failed",
        ),
        (
            of_copilot("<command started in background with shellId: s>"),
            "unreported",
        ),
        (of_cursor("postToolUse", r#"{"exitCode":0}"#), "succeeded"),
        (of_cursor("postToolUse", r#"{"exitCode":1}"#), "failed"),
        (of_cursor("postToolUseFailure", ""), "failed"),
    ] {
        assert_reason(&reason(&agent, harness, &before), "");
        assert_eq!(hook(&agent, harness, &after.to_string()).exit, 0);
        assert_eq!(agent.log().last().unwrap()["outcome"], outcome, "{after}");
    }
}

#[test]
fn claudes_hook_serves_another_harness_only_while_that_has_none_of_its_own() {
    let agent = World::new().mint("");
    let deploy = json!({ "command": "terraform apply" });
    for (harness, call) in [
        (
            "copilot",
            from_copilot(&agent, "PreToolUse", "Bash", deploy.clone()),
        ),
        (
            "cursor",
            from_cursor(&agent, "preToolUse", "Shell", deploy.clone()),
        ),
    ] {
        assert_reason(&reason(&agent, "claude", &call), "holding");
        agent.ok(&format!("hook install {harness}"));
        let before = decisions(&agent);
        assert_reason(&reason(&agent, "claude", &call), "");
        assert_eq!(decisions(&agent), before);
        assert_reason(&reason(&agent, harness, &call), "holding");
    }
}

#[test]
fn each_is_set_up_checked_and_removed_without_a_trace() {
    let world = World::empty();
    world.sh("git init -q");
    for (harness, file) in [
        ("copilot", ".github/hooks/delegation.local.json"),
        ("opencode", ".opencode/plugins/delegation.js"),
        ("cursor", ".cursor/hooks.json"),
    ] {
        world.ok(&format!("setup {harness} --no-passphrase"));
        world.ok(&format!("hook install {harness}"));
        assert!(world.ok("doctor --json").contains(file), "{harness}");
        let is_kept_out_of_commits = world.sh("git status --porcelain").is_empty();
        assert_eq!(is_kept_out_of_commits, harness == "copilot");
        world.ok(&format!("hook uninstall {harness}"));
        assert!(!world.cwd.join(file).exists(), "{harness}");
    }
}

#[test]
fn what_is_not_ours_is_kept_and_what_would_stop_the_hook_is_reported() {
    let world = World::new();
    let theirs = "{\r\n  \"version\": 1,\r\n  \"hooks\": {\r\n    \"preToolUse\": [\r\n      { \"command\": \"lint\" }\r\n    ]\r\n  }\r\n}\r\n";
    let file = world.write("site/.cursor/hooks.json", theirs);
    world.ok("hook install cursor");
    world.ok("hook uninstall cursor");
    assert_eq!(fs::read_to_string(file).unwrap(), theirs);

    let plugin = "site/.opencode/plugins/delegation.js";
    let file = world.write(plugin, "// Mine.");
    world.refused("hook install opencode", "invalid_input");
    world.ok("hook uninstall opencode");
    assert_eq!(fs::read_to_string(&file).unwrap(), "// Mine.");

    fs::remove_file(&file).unwrap();
    world.ok("hook install opencode");
    let text = fs::read_to_string(&file).unwrap();
    world.write(plugin, text.replace('\n', "\r\n"));
    world.ok("doctor");
    world.write(plugin, text.replace("tool.execute.before", "never"));
    world.ok("hook install copilot");
    world.write(
        "user/.copilot/settings.json",
        r#"{"disableAllHooks": true}"#,
    );
    let report = world.exits("doctor", 2).to_string();
    assert!(
        report.contains("hook install opencode") && report.contains("turns hooks off"),
        "{report}"
    );
}

/// Loads the plugin as opencode does, makes the calls in its argument, and prints what became of each.
const OPENCODE: &str = r#"
import { Delegation } from "./plugin.mjs";
const hooks = await Delegation({ directory: process.cwd() });
await hooks.config({ mcp: { "my.fs": {} } });
for (const [callID, [tool, args, exit]] of Object.entries(JSON.parse(process.argv[2]))) {
  const call = { tool, sessionID: "ses_1", callID };
  try {
    await hooks["tool.execute.before"](call, { args });
    await hooks["tool.execute.after"](call, { output: "", metadata: { exit } });
    console.log("ran");
  } catch (error) {
    console.log(JSON.stringify(error.message));
  }
}
"#;

#[test_with::executable(node)]
#[test]
fn opencodes_plugin_lets_a_call_run_only_if_the_hook_does() {
    let agent = World::new().mint("");
    agent.ok("hook install opencode");
    let plugin = fs::read_to_string(agent.cwd.join(".opencode/plugins/delegation.js")).unwrap();
    let driver = agent.write("driver.mjs", OPENCODE);
    let answers = |plugin: &str, calls: Value| {
        agent.write("plugin.mjs", plugin);
        let mut node = agent.program("node");
        let output = node.args([&driver, &calls.to_string()]).output().unwrap();
        String::from_utf8(output.stdout).unwrap()
    };
    let patch = "*** Begin Patch\n*** Add File: opencode.json\n+{}\n*** End Patch";
    let (calls, expected): (Vec<_>, Vec<_>) = [
        (json!(["write", { "filePath": "a", "content": "" }]), "ran"),
        (json!(["bash", { "command": "false" }, 1]), "ran"),
        (
            json!(["bash", { "command": "touch a", "workdir": ".." }]),
            "outside_asset",
        ),
        (
            json!(["apply_patch", { "patchText": patch }]),
            "holding agent.modify",
        ),
        (
            json!(["my_fs_list_directory", {}]),
            "holding mcp.my_fs.list_directory",
        ),
        (json!(["read", {}]), "read lacks filePath"),
    ]
    .into_iter()
    .unzip();
    let printed = answers(&plugin, calls.into());
    assert_eq!(printed.lines().count(), expected.len(), "{printed}");
    for (line, expected) in printed.lines().zip(expected) {
        assert_reason(line, expected);
    }
    let ends = agent.entries("action.finished");
    assert_eq!(
        [&ends[0]["outcome"], &ends[1]["outcome"]],
        ["succeeded", "failed"]
    );

    for fault in ["kill -9 $$; ", "exit 1; ", "echo nonsense; exit; "] {
        let broken = plugin.replace("COMMAND = \"", &format!("COMMAND = \"{fault}"));
        let printed = answers(&broken, json!([["todowrite", {}]]));
        assert!(printed.starts_with('"'), "{fault}: {printed}");
    }
}
