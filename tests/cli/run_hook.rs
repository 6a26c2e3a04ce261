//! The hook that `start` hands a harness for one run, as stand-ins for the harnesses receive it.

use crate::world::{Ran, Text, Value, World, json};
use std::fs;

/// Keeps its arguments and the settings that it was handed, which are gone after the run.
const STAND_IN: &str = r#"#!/bin/sh
printf '%s\0' "$@" >"$HOME/arguments"
case $0 in
  *claude) cp "$2" "$HOME/handed.json" ;;
  *copilot | *cursor-agent) cp "$2/hooks.json" "$HOME/handed.json"; cat "$2"/.*plugin/plugin.json >"$HOME/seen" ;;
  *opencode) echo "$OPENCODE_CONFIG_CONTENT" >"$HOME/handed.json" ;;
  *gemini)
    cd "$GEMINI_CLI_HOME/.gemini"
    cp settings.json "$HOME/handed.json"
    cat .env >"$HOME/seen"
    echo login >oauth_creds.json
    echo chat >tmp/chat
    echo "$GEMINI_CLI_TRUSTED_FOLDERS_PATH" >"$HOME/trust-file" ;;
esac
"#;

fn with_stand_ins() -> World {
    let world = World::new();
    for name in [
        "claude",
        "codex",
        "gemini",
        "copilot",
        "opencode",
        "cursor-agent",
    ] {
        let file = world.write(&format!("bin/{name}"), STAND_IN);
        world.sh(&format!("chmod +x {file}"));
    }
    let trust = json!({ world.path("site"): "TRUST_FOLDER" });
    world.write("user/.gemini/trustedFolders.json", trust.to_string());
    let path = format!("{}:{}", world.path("bin"), world.variable("PATH").unwrap());
    world.with("PATH", path)
}

fn read(world: &World, name: &str) -> String {
    fs::read_to_string(world.path(name)).unwrap()
}

/// Starts a command, and gives the arguments that the stand-in received.
#[track_caller]
fn start(world: &World, command: &str) -> Vec<String> {
    world.ok(&format!("start --unconfined -- {command}"));
    let arguments = read(world, "user/arguments");
    arguments.split_terminator('\0').map(Into::into).collect()
}

fn handed(world: &World) -> Value {
    serde_json::from_str(&read(world, "user/handed.json")).unwrap()
}

#[track_caller]
fn assert_refused(world: &World, command: &str, cause: &str) {
    let ran = world.run(&format!("start --unconfined -- {command}"));
    assert_eq!(ran.exit, 2, "{command}: {ran:?}");
    assert!(ran.err.contains(cause), "{command}: {ran:?}");
    assert!(!world.root.join("user/arguments").exists(), "{command} ran");
    assert_eq!(world.ok("grant list -q"), "", "{command} had a grant");
}

#[test]
fn claude_gets_a_hook_for_every_event_ahead_of_its_own_arguments() {
    let world = with_stand_ins();
    let arguments = start(&world, "claude mcp add x -- server -v");
    assert_eq!(arguments[0], "--settings");
    assert_eq!(arguments[2..], ["mcp", "add", "x", "--", "server", "-v"]);
    assert!(!fs::exists(&arguments[1]).unwrap());
    assert_eq!(world.sh("ls -A"), "");

    let settings = handed(&world);
    assert_eq!(settings["disableAllHooks"], false);
    assert_eq!(settings["env"]["CLAUDE_CODE_SHELL_PREFIX"], "");
    for event in ["PreToolUse", "PreSkillShellCommand"] {
        let hook = &settings["hooks"][event][0]["hooks"][0];
        assert_eq!(hook["onFailure"], "block");
        assert_eq!(hook["timeout"], 7 * 24 * 60 * 60);
    }
    for event in ["PostToolUse", "PostToolUseFailure", "SessionStart"] {
        let command = settings["hooks"][event][0]["hooks"][0]["command"].text();
        assert!(command.contains("hook run claude"), "{command}");
    }
}

#[test]
fn the_persons_own_claude_settings_are_kept_in_each_spelling() {
    let world = with_stand_ins();
    let own = r#"{"model":"opus","hooks":{"PreToolUse":[{"matcher":"Bash","hooks":[]}]}}"#;
    let file = world.write("own.json", own);
    for flags in [
        format!("--settings '{own}'"),
        format!("--settings={file}"),
        format!("--settings '{{}}' --settings {file}"),
    ] {
        let arguments = start(&world, &format!("claude -p {flags} Work"));
        assert_eq!(arguments[2..], ["-p", "Work"]);
        let settings = handed(&world);
        assert_eq!(settings["model"], "opus");
        assert_eq!(settings["hooks"]["PreToolUse"][0]["matcher"], "Bash");
        assert_eq!(settings["hooks"]["PreToolUse"][1]["matcher"], "*");
    }
}

#[test]
fn a_hook_that_cannot_decide_blocks_the_call_with_a_reason() {
    let world = with_stand_ins();
    start(&world, "claude");
    let command = handed(&world)["hooks"]["PreToolUse"][0]["hooks"][0]["command"].text();
    let missing = command.replace("delegation hook run", "gone hook run");
    assert_ne!(missing, command);
    let ran = Ran::from(world.program("sh").args(["-c", &missing]).output().unwrap());
    assert_eq!(ran.exit, 2, "{ran:?}");
    assert!(ran.err.contains("did not allow this call"), "{ran:?}");
}

#[test]
fn codex_gets_the_hook_beside_the_persons_last_override_and_trusts_only_that() {
    let world = with_stand_ins();
    let arguments = start(&world, "codex exec -c model=o3 -- '-c hooks'");
    assert_eq!(arguments[..3], ["--no-daemon", "exec", "-c"]);
    assert!(arguments.ends_with(&["-c", "model=o3", "--", "-c hooks"].map(String::from)));

    let ours = arguments[3..arguments.len() - 4].iter().step_by(2);
    let ours: toml::Table = ours
        .map(|line| format!("{line}\n"))
        .collect::<String>()
        .parse()
        .unwrap();
    assert_eq!(ours["features"]["hooks"].as_bool(), Some(true));
    for event in ["PreToolUse", "PostToolUse", "SessionStart"] {
        let command = ours["hooks"][event][0]["hooks"][0]["command"].as_str();
        assert!(command.unwrap().contains("hook run codex"));
    }
    let trusted: Vec<_> = ours["hooks"]["state"].as_table().unwrap().keys().collect();
    assert_eq!(trusted.len(), 3);
    assert!(trusted.iter().all(|it| it.starts_with("/<session-flags>/")));
    assert_eq!(world.sh("ls -A"), "");
}

#[test]
fn gemini_keeps_its_settings_and_one_store_for_the_login_and_history() {
    let world = with_stand_ins();
    let own = "// Mine.\n{\"ui\": {\"theme\": \"Ayu\"}, \"hooks\": {\"BeforeTool\": [{\"matcher\": \"x\"}]}}";
    world.write("user/.gemini/settings.json", own);
    world.write("user/.gemini/.env", "A=1");
    assert_eq!(start(&world, "gemini -p Work"), ["-p", "Work"]);

    let settings = handed(&world);
    assert_eq!(settings["ui"]["theme"], "Ayu");
    assert_eq!(settings["hooks"]["BeforeTool"][1]["matcher"], "x");
    for event in ["BeforeTool", "AfterTool", "SessionStart"] {
        let command = settings["hooks"][event][0]["hooks"][0]["command"].text();
        assert!(command.contains("hook run gemini"), "{command}");
    }
    assert_eq!(read(&world, "user/seen"), "A=1");
    assert_eq!(read(&world, "user/.gemini/oauth_creds.json"), "login\n");
    assert_eq!(read(&world, "user/.gemini/tmp/chat"), "chat\n");
    assert_eq!(read(&world, "user/.gemini/settings.json"), own);
    assert_eq!(
        world.written("../user/trust-file"),
        world.path("user/.gemini/trustedFolders.json")
    );
    assert_eq!(world.sh("ls -A"), "");
}

#[test]
fn arguments_that_skip_or_replace_the_hook_are_refused_before_anything_is_minted() {
    let world = with_stand_ins();
    for (command, cause) in [
        ("claude --bare", "--bare"),
        ("claude -p x --safe-mode", "--safe-mode"),
        ("claude --model -- --bare", "--bare"),
        ("claude --bg", "--bg"),
        ("claude --cloud=x", "--cloud"),
        ("claude attach 1", "attach"),
        ("claude --model -- --settings {}", "after `--`"),
        ("claude --settings", "no value"),
        ("claude --settings missing.json", "missing.json"),
        (r#"claude --settings '{"hooks":1}'"#, "not an object"),
        (
            r#"claude --settings '{"disableAllHooks":true}'"#,
            "disableAllHooks",
        ),
        (
            r#"claude --settings '{"env":{"CLAUDE_CODE_SIMPLE":"1"}}'"#,
            "CLAUDE_CODE_SIMPLE",
        ),
        ("codex --disable hooks", "--disable hooks"),
        ("codex exec --disable=codex_hooks", "--disable codex_hooks"),
        ("codex -c hooks.PreToolUse=[]", "hooks.PreToolUse"),
        ("codex -chooks={}", "-c hooks"),
        ("codex -c=features.hooks=false", "features.hooks"),
        (
            "codex exec --config ' features.hooks = false'",
            "features.hooks",
        ),
        ("codex --config=features={hooks=false}", "-c features"),
        ("codex --dangerously-bypass-hook-trust", "not trusted"),
        ("codex --remote unix://x", "--remote"),
        ("codex -m o3 queue", "queue"),
        ("gemini --sandbox", "--sandbox"),
        ("gemini -ys", "`-s`"),
    ] {
        assert_refused(&world, command, cause);
    }
}

#[test]
fn variables_that_skip_the_hook_are_refused_with_the_next_step() {
    let world = with_stand_ins();
    for (harness, name, value) in [
        ("claude", "CLAUDE_CODE_SIMPLE", "1"),
        ("claude", "CLAUDE_CODE_SAFE_MODE", "yes"),
        ("claude", "CLAUDE_CODE_SHELL_PREFIX", "true"),
        ("gemini", "GEMINI_SANDBOX", "docker"),
        ("gemini", "GEMINI_RESTRICTED_MODE", "true"),
        ("gemini", "GEMINI_CLI_TRUST_WORKSPACE", "false"),
    ] {
        assert_refused(&world.with(name, value), harness, &format!("unset {name}"));
    }
    let arguments = start(&world.with("CLAUDE_CODE_SIMPLE", "0"), "claude");
    assert_eq!(arguments[0], "--settings");
}

#[test]
fn a_project_setting_that_would_win_over_geminis_hook_is_refused() {
    let world = with_stand_ins();
    for (settings, cause) in [
        (
            r#"{"hooksConfig":{"enabled":false}}"#,
            "hooksConfig.enabled",
        ),
        (
            r#"{"hooksConfig":{"enabled":"$OFF"}}"#,
            "hooksConfig.enabled",
        ),
        (
            r#"{"hooksConfig":{"disabled":["delegation-run"]}}"#,
            "hooksConfig.disabled",
        ),
        (
            r#"{"hooksConfig":{"disabled":["${X:-a}"]}}"#,
            "hooksConfig.disabled",
        ),
        (r#"{"hooks":null}"#, "`hooks`"),
        (r#"{"hooks":{"BeforeTool":null}}"#, "hooks.BeforeTool"),
        ("{", "settings.json"),
    ] {
        world.write("site/.gemini/settings.json", settings);
        assert_refused(&world, "gemini", cause);
    }
    world.write(
        "site/.gemini/settings.json",
        r#"{"hooksConfig":{"disabled":["lint"]}}"#,
    );
    assert_eq!(start(&world, "gemini -y"), ["-y"]);
}

#[test]
fn gemini_is_refused_in_a_folder_that_it_does_not_trust() {
    let world = with_stand_ins();
    let rules = json!({ world.path(""): "TRUST_FOLDER", world.path("site"): "DO_NOT_TRUST" });
    for rules in [json!({}), rules] {
        world.write("user/.gemini/trustedFolders.json", rules.to_string());
        assert_refused(&world, "gemini", "does not trust this folder");
    }
    assert_eq!(start(&world, "gemini --skip-trust"), ["--skip-trust"]);
}

#[test]
fn copilot_and_cursor_get_the_hook_as_a_plugin_outside_the_project() {
    let world = with_stand_ins();
    for (program, event, setting, value) in [
        (
            "copilot",
            "PreToolUse",
            "timeoutSec",
            json!(7 * 24 * 60 * 60),
        ),
        ("cursor-agent", "preToolUse", "failClosed", json!(true)),
    ] {
        let arguments = start(&world, &format!("{program} -p Work"));
        assert_eq!(arguments[0], "--plugin-dir");
        assert_eq!(arguments[2..], ["-p", "Work"]);
        assert!(read(&world, "user/seen").contains("hooks.json"));
        assert_eq!(handed(&world)["hooks"][event][0][setting], value);
        assert!(!fs::exists(&arguments[1]).unwrap());
    }
    assert_eq!(world.sh("ls -A"), "");
}

#[test]
fn opencode_gets_its_plugin_after_the_persons_own() {
    let own = r#"{"model": "a/b", "plugin": ["mine"]}"#;
    let world = with_stand_ins().with("OPENCODE_CONFIG_CONTENT", own);
    assert_eq!(start(&world, "opencode run Work"), ["run", "Work"]);
    let settings = handed(&world);
    assert_eq!(
        [&settings["model"], &settings["plugin"][0]],
        ["a/b", "mine"]
    );
    assert!(settings["plugin"][1].text().starts_with("file:///"));
    assert_eq!(world.sh("ls -A"), "");
}

#[test]
fn ways_around_the_hook_of_copilot_opencode_and_cursor_are_refused() {
    let world = with_stand_ins();
    for (command, cause) in [
        ("copilot -sC ../other", "`-C`"),
        ("copilot --connect", "`--connect`"),
        ("opencode run --pure Work", "`--pure`"),
        ("opencode attach localhost", "`attach`"),
        ("cursor-agent --cloud", "`--cloud`"),
    ] {
        assert_refused(&world, command, cause);
    }
    assert_refused(
        &world.with("OPENCODE_PURE", "1"),
        "opencode",
        "OPENCODE_PURE",
    );
    world.write("site/.claude/settings.json", r#"{"disableAllHooks": true}"#);
    assert_refused(&world, "copilot", ".claude/settings.json");
}
