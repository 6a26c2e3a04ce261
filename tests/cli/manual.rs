//! The docs, examples and generated reference are true of this binary.

use crate::world::*;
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
        let listed = help
            .split("Commands:\n")
            .nth(1)
            .and_then(|rest| rest.split("\n\n").next())
            .unwrap_or_default();
        let names = listed.lines().filter(|row| !row.starts_with("   "));
        lines.extend(names.map(|row| format!("{line} {}", row.split_whitespace().next().unwrap())));
    }
}

#[test]
fn the_quickstart_runs() {
    let told = World::empty()
        .with("DELEGATION", BINARY)
        .sh(&format!("sh '{PROJECT}/examples/quickstart.sh' 2>&1"));
    assert!(
        [
            "[needs_approval]",
            "main -> main",
            "[revoked]",
            "the checkpoint vouches"
        ]
        .iter()
        .all(|part| told.contains(part)),
        "{told}"
    );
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

/// Runs each `sh` block in one shell. Each `text` block has to be part of what the block before it printed.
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
    let printed = world
        .with("TMPDIR", world.path("user"))
        .sh(&format!("exec 2>&1; set +e\n{script}"));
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
