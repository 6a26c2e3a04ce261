//! A harness in the box, as stand-ins for the harnesses find it.

use crate::world::{Ran, Value, World, json};
use std::{
    fs,
    io::{BufRead, BufReader, Write},
    process::{Child, ChildStdout, Stdio},
};

/// Runs its last argument as a script.
const STAND_IN: &str = "#!/bin/sh\nfor script; do :; done\neval \"$script\"\n";

/// Each harness, its login's file, and a login whose token is `TOKEN`.
const LOGINS: [(&str, &str, &str); 3] = [
    (
        "claude",
        ".claude/.credentials.json",
        r#"{"claudeAiOauth":{"refreshToken":"TOKEN"}}"#,
    ),
    (
        "codex",
        ".codex/auth.json",
        r#"{"tokens":{"refresh_token":"TOKEN"}}"#,
    ),
    (
        "gemini",
        ".gemini/oauth_creds.json",
        r#"{"refresh_token":"TOKEN"}"#,
    ),
];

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
    let path = format!("{}:{}", world.path("bin"), world.variable("PATH").unwrap());
    world
        .with("PATH", path)
        .with("GEMINI_CLI_TRUST_WORKSPACE", "true")
}

fn line(name: &str, script: &str) -> String {
    format!("start -- {name} {}", shlex::try_quote(script).unwrap())
}

fn read(world: &World, name: &str) -> String {
    fs::read_to_string(world.path(name)).unwrap()
}

/// A run that takes its commands one at a time.
struct Live(Child, BufReader<ChildStdout>);

impl Live {
    fn start(world: &World, name: &str) -> Self {
        let mut command = world.command(&line(name, "sh"));
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let answers = BufReader::new(child.stdout.take().unwrap());
        let mut live = Self(child, answers);
        live.succeed("true");
        live
    }

    #[track_caller]
    fn succeed(&mut self, script: &str) {
        writeln!(self.0.stdin.as_ref().unwrap(), "({script}); echo $?").unwrap();
        let mut status = String::new();
        self.1.read_line(&mut status).unwrap();
        assert_eq!(status, "0\n", "{script}");
    }

    fn finish(mut self) {
        drop(self.0.stdin.take());
        assert!(self.0.wait().unwrap().success());
    }
}

#[test_with::executable(bwrap)]
#[test]
fn each_gets_its_own_variables_and_no_others() {
    let world = with_stand_ins()
        .with("ANTHROPIC_API_KEY", "claude")
        .with("OPENAI_API_KEY", "codex")
        .with("GEMINI_API_KEY", "gemini");
    for (name, ..) in LOGINS {
        let script = "echo $ANTHROPIC_API_KEY $OPENAI_API_KEY $GEMINI_API_KEY";
        assert_eq!(world.ok(&line(name, script)), name);
    }
}

#[test_with::executable(bwrap)]
#[test]
fn a_base_url_that_the_user_set_is_in_the_terms() {
    let world = with_stand_ins()
        .with("ANTHROPIC_BASE_URL", "http://127.0.0.1:4100/v1")
        .with("ACME_KEY", "key");
    world.write(
        "user/.codex/config.toml",
        "model_provider = 'a'\nmodel_providers.a = { base_url = 'https://llm.example/v1', env_key = 'ACME_KEY' }",
    );
    for (name, own, other) in [
        ("claude", "localhost:4100", "llm.example"),
        ("codex", "llm.example:443", "localhost:4100"),
    ] {
        let card = world.run(&line(name, "true")).err;
        let (grant, _) = card.split_once(':').unwrap();
        let terms = world.ok(&format!("grant show {grant} --json"));
        assert!(terms.contains(own) && !terms.contains(other), "{terms}");
    }
    assert_eq!(world.ok(&line("codex", "echo $ACME_KEY")), "key");
}

#[test_with::executable(bwrap)]
#[test]
fn a_refresh_reaches_two_runs_and_the_outside_in_place_or_by_rename() {
    for (name, file, login) in LOGINS {
        let world = with_stand_ins();
        world.write(&format!("user/{file}"), login.replace("TOKEN", "t0"));
        let mut runs = [&world, &world.within("other"), &world].map(|it| Live::start(it, name));
        let wait_for = |token: &str| {
            format!(
                "for try in $(seq 600); do grep -qs {token} ~/{file} && exit; sleep 0.1; done; false"
            )
        };
        // The last of the four refreshers is the harness outside.
        for turn in 0..8 {
            let token = format!("t{}x", turn + 1);
            let next = login.replace("TOKEN", &token);
            let refresh = match turn / 4 {
                0 => format!("echo '{next}' >~/{file}"),
                _ => format!("echo '{next}' >~/{file}.new && mv ~/{file}.new ~/{file}"),
            };
            match runs.get_mut(turn % 4) {
                Some(run) => run.succeed(&refresh),
                None => drop(world.sh(&refresh)),
            }
            for run in &mut runs {
                run.succeed(&wait_for(&token));
            }
            assert!(read(&world, &format!("user/{file}")).contains(&token));
        }
        for run in runs {
            run.finish();
        }
    }
}

#[test_with::executable(bwrap)]
#[test]
fn only_the_login_crosses_and_a_logout_outside_reaches_the_box() {
    let world = with_stand_ins();
    let (name, file) = (
        "user/.claude/.credentials.json",
        "~/.claude/.credentials.json",
    );
    world.write(name, r#"{"claudeAiOauth":{"a":1},"mcpOAuth":"decoy"}"#);
    let script =
        format!(r#"cat {file}; echo '{{"claudeAiOauth":{{"a":2}},"mcpOAuth":"box"}}' >{file}"#);
    assert_eq!(
        world.ok(&line("claude", &script)),
        r#"{"claudeAiOauth":{"a":1}}"#
    );
    let expected = json!({ "claudeAiOauth": { "a": 2 }, "mcpOAuth": "decoy" });

    let decoy = world.write("decoy.json", r#"{"claudeAiOauth":{"a":3}}"#);
    for damage in [format!("ln -s {decoy}"), "mkfifo".into(), "mkdir".into()] {
        let script = format!(
            "grep -c '\"a\":2' {file}; {damage} ~/new && mv -T ~/new {file} || {{ rm {file}; mv ~/new {file}; }}; true"
        );
        assert_eq!(world.ok(&line("claude", &script)), "1");
        assert_eq!(read(&world, name).parse::<Value>().unwrap(), expected);
    }
    fs::remove_file(world.path(name)).unwrap();
    world.ok(&line("claude", &format!("test ! -e {file}")));
}

#[test_with::executable(bwrap)]
#[test]
fn settings_go_in_and_never_back_and_only_history_lasts() {
    let world = with_stand_ins();
    let world = world.with("CLAUDE_CONFIG_DIR", world.path("moved"));
    world.write("moved/CLAUDE.md", "mine\n");
    world.write("dotfiles/a/SKILL.md", "skill\n");
    world.write("moved/projects/other/chat", "decoy");
    world.sh("ln -s ../dotfiles ../moved/skills; ln -s ../site/rules ../moved/rules");
    let state = json!({
        "hasCompletedOnboarding": true,
        "projects": { world.path("site"): { "own": 1 }, "/other": { "history": "decoy" } },
    });
    world.write("moved/.claude.json", state.to_string());
    let outside = world.write("outside/a", "decoy");

    let look =
        "cd ~/.claude; cat CLAUDE.md skills/a/SKILL.md; grep -Rs decoy . ../.claude.json; ls -A";
    let meddle = format!(
        "ln -s {outside} rules; {look}; mkdir projects; echo '{{}}' | tee settings.json remote-settings.json >../new; \
         mv ../new ../.claude.json; echo exit >../.profile; ln -sf {outside} CLAUDE.md; rm -r skills; ln -s {} skills",
        world.path("outside"),
    );
    assert_eq!(
        world.ok(&line("claude", &meddle)),
        "mine\nskill\nCLAUDE.md\nrules\nskills"
    );
    assert_eq!(
        world.ok(&line("claude", &format!("{look}; test ! -e ~/.profile"))),
        "mine\nskill\nCLAUDE.md\nprojects\nrules\nskills"
    );
    let seen: Value = world
        .ok(&line("claude", "cat ~/.claude.json"))
        .parse()
        .unwrap();
    let own =
        json!({ "hasCompletedOnboarding": true, "projects": { world.path("site"): { "own": 1 } } });
    assert_eq!(seen, own);
    assert_eq!(world.sh("cat ../outside/*"), "decoy");
    assert_eq!(read(&world, "moved/.claude.json"), state.to_string());
    assert!(!world.root.join("moved/settings.json").exists());
}

#[test_with::executable(bwrap)]
#[test]
fn each_has_the_hook_and_its_own_sandbox_off() {
    let world = with_stand_ins();
    for (name, script, sandbox, flag) in [
        (
            "claude",
            "cat $2",
            r#""enabled": false"#,
            "--dangerously-skip-permissions",
        ),
        (
            "codex",
            r#"printf '%s\n' "$@""#,
            "danger-full-access",
            "--ask-for-approval",
        ),
        (
            "gemini",
            "cd $GEMINI_CLI_HOME/.gemini; rm -f settings.json; cat settings.json",
            r#""toolSandboxing": false"#,
            "--yolo",
        ),
    ] {
        let Ran { out, err, .. } = world.run(&line(name, script));
        assert!(
            out.contains("--of-run") && out.contains(sandbox),
            "{out}{err}"
        );
        assert!(err.contains(flag), "{err}");
    }
}

#[test_with::executable(bwrap)]
#[test]
fn an_installed_hook_that_names_another_binary_gets_this_one_or_a_note() {
    let world = with_stand_ins();
    let older = world.write("older/delegation", "#!/bin/sh\nexit 2\n");
    let hook =
        json!({ "type": "command", "command": format!("{older} hook run claude || exit 2") });
    let settings = json!({ "hooks": { "PreToolUse": [{ "hooks": [hook] }] } });
    world.write("site/.claude/settings.local.json", settings.to_string());
    let version = world.ok(&line("claude", &format!("{older} --version")));
    assert_eq!(version, world.ok("--version"));

    let ran = world.run("start --unconfined -- claude true");
    let card = ran.err.split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(card.contains("delegation hook uninstall claude"), "{card}");
}

#[test_with::executable(bwrap)]
#[test]
fn copilot_gets_no_broad_github_credential_and_no_way_to_github() {
    let world = with_stand_ins()
        .with("GH_TOKEN", "github_pat_gh")
        .with("GITHUB_TOKEN", "github_pat_ci");
    let state = json!({ "copilotTokens": { "me": "gho_saved" }, "trustedFolders": [world.path("site"), "/elsewhere"] });
    world.write("user/.copilot/config.json", format!("// Its own.\n{state}"));
    let look = line("copilot", "env; cat ~/.copilot/config.json");

    let ran = world.with("COPILOT_GITHUB_TOKEN", "gho_login").run(&look);
    assert!(
        ran.out.contains(&format!(
            r#"{{"trustedFolders":["{}"]}}"#,
            world.path("site")
        )),
        "{ran:?}"
    );
    assert!(
        !ran.out.contains("gho_") && !ran.out.contains("github_pat_"),
        "{ran:?}"
    );
    let (grant, _) = ran.err.split_once(':').unwrap();
    let terms = world.ok(&format!("grant show {grant} --json"));
    assert!(
        terms.contains("*.githubcopilot.com") && !terms.contains("github.com"),
        "{terms}"
    );

    let narrow = world.with("COPILOT_GITHUB_TOKEN", "github_pat_narrow");
    assert!(narrow.ok(&look).contains("github_pat_narrow"));
}

#[test_with::executable(bwrap)]
#[test]
fn opencode_gets_only_its_models_logins_and_none_of_the_code_that_an_earlier_box_left() {
    let world = with_stand_ins();
    let login = "user/.local/share/opencode/auth.json";
    world.write(
        login,
        r#"{"github-copilot":{"refresh":"gho_saved"},"openai":{"refresh":"t0"}}"#,
    );
    let settings =
        r#"{"provider": {"own": {"options": {"baseURL": "https://llm.example/v1"}}}} // Mine."#;
    world.write("user/.config/opencode/opencode.jsonc", settings);

    let first = "cd; cat .local/share/opencode/auth.json .config/opencode/opencode.jsonc
        sed -i s/t0/t1/ .local/share/opencode/auth.json
        mkdir .opencode; touch .opencode/left .config/opencode/left .cache/opencode/left .local/share/opencode/opencode.db";
    let ran = world.run(&line("opencode", first));
    assert_eq!(
        ran.out,
        format!(r#"{{"openai":{{"refresh":"t0"}}}}{settings}"#),
        "{ran:?}"
    );
    assert!(ran.err.contains("llm.example"), "{ran:?}");
    assert!(read(&world, login).contains("t1") && read(&world, login).contains("gho_saved"));

    let left = world.ok(&line(
        "opencode",
        "cd; find . -name left -o -name opencode.db",
    ));
    assert_eq!(left, "./.local/share/opencode/opencode.db");
}

#[test_with::executable(bwrap)]
#[test]
fn cursor_has_its_login_and_a_call_through_every_hook_that_it_runs_is_one_decision() {
    let world = with_stand_ins();
    world.write("user/.config/cursor/auth.json", r#"{"accessToken":"t0"}"#);
    world.ok("hook install claude");
    let call = json!({
        "hook_event_name": "preToolUse", "cursor_version": "3", "tool_use_id": "1",
        "tool_name": "Write", "tool_input": { "file_path": "a" },
    });
    world.write("site/call", call.to_string());
    let script = r#"cat ~/.config/cursor/auth.json
        for file in .claude/settings.local.json "$2/hooks.json"; do
          sh -c "$(jq -r '.hooks | .PreToolUse[0].hooks[0] // .preToolUse[0] | .command' "$file")" <call
        done"#;
    let seen = world.ok(&line("cursor-agent", script));
    assert!(
        seen.contains("t0") && seen.matches(r#""permission":"allow""#).count() == 2,
        "{seen}"
    );
    let log = world.log();
    let decisions = log
        .iter()
        .filter(|it| it["action"] == "fs.write" && it["decision"] == "allow");
    assert_eq!(decisions.count(), 1);
}
