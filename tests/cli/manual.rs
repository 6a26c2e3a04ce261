//! The docs, examples and generated reference are true of this binary.

use crate::{start_terminal::Typing, world::*};
use std::{collections::BTreeMap, fs, path::Path};

fn files(folder: &Path) -> BTreeMap<String, String> {
    let read = |file: fs::DirEntry| {
        (
            file.file_name().into_string().unwrap(),
            fs::read_to_string(file.path()).unwrap(),
        )
    };
    fs::read_dir(folder)
        .unwrap()
        .map(|file| read(file.unwrap()))
        .collect()
}

#[test]
fn the_reference_is_fresh() {
    let world = World::empty();
    world.sh("mkdir man completions && delegation man man && cd completions
        delegation completions bash > delegation.bash; delegation completions zsh > _delegation
        delegation completions fish > delegation.fish; delegation completions powershell > _delegation.ps1");
    for folder in ["man", "completions"] {
        if std::env::var_os("UPDATE").is_some() {
            world.with("PROJECT", PROJECT).sh(&format!(
                "rm -rf \"$PROJECT/{folder}\" && cp -R {folder} \"$PROJECT\""
            ));
        }
        let fresh = files(&world.cwd.join(folder)) == files(&Path::new(PROJECT).join(folder));
        assert!(
            fresh,
            "{folder}/ is stale: run `UPDATE=1 cargo test reference`"
        );
    }
}

#[test]
fn every_command_has_an_example_that_fits_a_terminal() {
    let (world, mut lines) = (World::empty().with("COLUMNS", 80), vec![String::new()]);
    while let Some(line) = lines.pop() {
        let help = world.ok(&format!("{line} --help"));
        assert!(help.lines().all(|row| row.chars().count() <= 80), "{help}");
        let example = help.split("Example:").nth(1).unwrap_or_default();
        assert!(
            line.is_empty() || example.contains(&format!("delegation{line}")),
            "{help}"
        );
        lines.extend(listed_commands(&help).map(|name| format!("{line} {name}")));
    }
}

fn listed_commands(help: &str) -> impl Iterator<Item = &str> {
    let before_flags = help.split("Options:").next().unwrap();
    before_flags
        .lines()
        .filter_map(|row| row.strip_prefix("  "))
        .filter(|row| row.starts_with(|first: char| first.is_ascii_lowercase()))
        .map(|row| row.split(' ').next().unwrap())
}

/// There is a man page for each command that is not hidden.
#[test]
fn every_command_is_in_one_group_of_the_help() {
    let world = World::empty();
    let pages = world.sh("delegation man . && ls");
    let mut commands: Vec<_> = pages
        .lines()
        .filter_map(|page| page.strip_prefix("delegation-")?.strip_suffix(".1"))
        .filter(|name| !name.contains('-'))
        .collect();
    let help = world.ok("help");
    let mut grouped: Vec<_> = listed_commands(&help).collect();
    assert_eq!(grouped[..5], ["start", "run", "status", "console", "stop"]);
    commands.sort_unstable();
    grouped.sort_unstable();
    assert_eq!(grouped, commands, "see GROUPS in src/cli/help.rs");
    assert_eq!(world.ok("help run undo"), world.ok("run undo --help"));
}

const QUICKSTART: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/quickstart.sh");

/// The script checks its own claims, and fails if one is false.
#[test_with::executable(bwrap)]
#[test]
fn the_quickstart_shows_the_box_a_question_an_undo_and_the_log() {
    let world = World::empty().with("DELEGATION", BINARY);
    let told = world.sh(&format!("sh '{QUICKSTART}' 2>&1"));
    for part in [
        "ok: in the box, the agent could not read the secret",
        "ok: nothing is pushed while the question waits",
        "ok: the approved push reached the remote",
        "ok: the draft is back",
        "the checkpoint vouches",
    ] {
        assert!(told.contains(part), "`{part}` is not in: {told}");
    }
    assert_eq!(world.sh("find .. -type f"), "");
}

#[test]
fn the_quickstart_goes_on_without_a_box_and_says_so() {
    let world = World::empty().with("DELEGATION", BINARY);
    world.write(
        "site/bin/bwrap",
        "#!/bin/sh\necho 'no namespaces' >&2; exit 1\n",
    );
    let told = world.sh(&format!(
        "chmod +x bin/bwrap; PATH=$PWD/bin:$PATH sh '{QUICKSTART}' 2>&1"
    ));
    for part in [
        "the agent runs UNCONFINED",
        "ok: with no box, the agent read the secret",
        "ok: the draft is back",
    ] {
        assert!(told.contains(part), "`{part}` is not in: {told}");
    }
}

#[test_with::executable("jq", "ssh-keygen", "sha256sum")]
#[test]
fn other_tools_confirm_a_link_and_an_approval_by_the_documented_steps() {
    let page = fs::read_to_string(format!("{PROJECT}/docs/log-format.md")).unwrap();
    let steps: String = page
        .split("```sh\n")
        .skip(1)
        .map(|rest| rest.split("```").next().unwrap())
        .collect();
    let told = World::new().sh(&steps);
    assert!(
        told.contains("linked") && told.contains("Good \"delegation\" signature"),
        "{told}"
    );
}

/// Runs each `sh` block in one shell, at a terminal. Each `text` block has to be part of what the block before it printed.
#[test_with::executable(bwrap)]
#[test]
fn the_tutorial_runs_and_prints_what_it_shows() {
    let world = World::empty();
    let page = fs::read_to_string(format!("{PROJECT}/docs/tutorial.md")).unwrap();
    let (mut script, mut shown) = (String::new(), Vec::new());
    for block in page.split("```").skip(1).step_by(2) {
        match block.split_once('\n').unwrap() {
            ("sh", commands) => {
                script += &format!("{commands}echo '<end of block>'\n");
                shown.push("");
            }
            ("text", output) => *shown.last_mut().unwrap() = output,
            (other, _) => panic!("a block of {other} is neither run nor checked"),
        }
    }
    let mut shell = world.with("TMPDIR", world.path("user")).program("sh");
    shell.env("TERM", "xterm").args(["-c", &script]);
    let mut terminal = rexpect::session::spawn_command(shell, Some(60_000)).unwrap();
    let printed = terminal.answer("y") + &terminal.exp_eof().unwrap();
    let printed = console::strip_ansi_codes(&printed);
    let blocks: Vec<_> = printed.split("<end of block>").collect();
    assert_eq!(blocks.len(), shown.len() + 1, "{printed}");
    for (printed, shown) in blocks.into_iter().zip(shown) {
        assert!(!printed.contains("error:"), "{printed}");
        let printed = words(printed);
        // An ellipsis stands for what differs each time.
        for part in words(shown).split('…') {
            assert!(
                printed.contains(part.trim()),
                "`{part}` is not in: {printed}"
            );
        }
    }
}

fn words(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn the_policy_in_the_docs_is_valid() {
    let (world, page) = (
        World::empty(),
        fs::read_to_string(format!("{PROJECT}/docs/policy.md")).unwrap(),
    );
    let policy: String = page
        .split("```toml\n")
        .skip(1)
        .map(|rest| rest.split("```").next().unwrap())
        .collect();
    assert_eq!(
        world.json(&format!(
            "policy check {}",
            world.write("policy.toml", policy)
        ))["notices"],
        json!([])
    );
}
