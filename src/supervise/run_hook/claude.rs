//! Claude Code takes the hook in `--settings`, which outranks the user's and the project's settings.

use super::{
    hook_table::EventHook,
    hooked::Hooked,
    refusals,
    settings_file::{self, Table},
};
use crate::model::{Code, Result};
use serde_json::json;
use std::{
    ffi::{OsStr, OsString},
    os::unix::ffi::OsStrExt,
    path::Path,
};

const SETTINGS: &str = "--settings";
const SKIPS_HOOKS: &str = "makes Claude Code skip or replace the hook";

const FLAGS_THAT_SKIP_HOOKS: [&str; 3] = ["--bare", "--safe-mode", "--managed-settings"];
const FLAGS_THAT_LEAVE_THE_RUN: [&str; 7] = [
    "--bg",
    "--background",
    "--cloud",
    "--remote",
    "--environment",
    "--desktop",
    "--tmux",
];
const SUBCOMMANDS_THAT_LEAVE_THE_RUN: [&str; 5] = [
    "agents",
    "attach",
    "respawn",
    "remote-control",
    "ultrareview",
];

/// The last of these names a program that Claude Code runs in place of each hook's command.
const VARIABLES_THAT_SKIP_HOOKS: [&str; 3] = [
    "CLAUDE_CODE_SIMPLE",
    "CLAUDE_CODE_SAFE_MODE",
    "CLAUDE_CODE_SHELL_PREFIX",
];

/// Claude Code's arguments with the hook. Ours come first, where they are neither a flag's value nor a subcommand's.
pub fn hand_over(
    arguments: &[OsString],
    hooks: &[EventHook],
    folder: &Path,
    is_boxed: bool,
) -> Result<Hooked> {
    refuse_ways_around(arguments)?;
    let (given, others) = take_settings(arguments)?;
    let mut settings = match given {
        Some(value) => read_given(value)?,
        None => Table::new(),
    };
    add_hooks(&mut settings, hooks)?;
    keep_hooks_on(&mut settings)?;
    if is_boxed {
        settings_file::table_at(&mut settings, "sandbox")?.insert("enabled".into(), json!(false));
    }
    let file = folder.join("claude-settings.json");
    settings_file::create(&file, settings)?;

    let mut words = vec![SETTINGS.into(), file.into()];
    words.extend(others);
    Ok(Hooked {
        words,
        variables: Vec::new(),
        notes: vec!["Claude Code reads an @path in your prompt without the hook".into()],
    })
}

/// Flags count after `--` too, since Claude Code takes a `--` that follows a flag as that flag's value.
fn refuse_ways_around(arguments: &[OsString]) -> Result<()> {
    refusals::refuse_flags(arguments, &FLAGS_THAT_SKIP_HOOKS, SKIPS_HOOKS)?;
    refusals::refuse_flags(
        arguments,
        &FLAGS_THAT_LEAVE_THE_RUN,
        "moves the session out of this run, and away from its hook",
    )?;
    refusals::refuse_subcommands(arguments, &SUBCOMMANDS_THAT_LEAVE_THE_RUN)?;
    refusals::refuse_variables(&VARIABLES_THAT_SKIP_HOOKS, SKIPS_HOOKS)
}

/// Parts the value of the last `--settings`, which is the one that Claude Code would use, from the other arguments.
fn take_settings(arguments: &[OsString]) -> Result<(Option<&OsStr>, Vec<OsString>)> {
    let (mut given, mut others) = (None, Vec::new());
    let mut words = arguments.iter();
    while let Some(word) = words.next() {
        if !refusals::is_flag(word, SETTINGS) {
            others.push(word.clone());
            continue;
        }
        if others.iter().any(|earlier| earlier == "--") {
            return Err(Code::Invalid.because(
                "`--settings` after `--` could replace the hook",
                "put it before `--`",
            ));
        }
        let attached = word.as_bytes().strip_prefix(b"--settings=");
        given = match attached {
            Some(value) => Some(OsStr::from_bytes(value)),
            None => words.next().map(OsString::as_os_str),
        };
        if given.is_none() {
            return Err(
                Code::Invalid.because("`--settings` has no value", "give it a file or JSON")
            );
        }
    }
    Ok((given, others))
}

fn read_given(value: &OsStr) -> Result<Table> {
    match value.to_str() {
        Some(text) if text.trim_start().starts_with('{') => settings_file::parse(text, SETTINGS),
        _ => settings_file::read(Path::new(value)),
    }
}

fn add_hooks(settings: &mut Table, hooks: &[EventHook]) -> Result<()> {
    let table = settings_file::table_at(settings, "hooks")?;
    for hook in hooks {
        let (command, seconds) = (&hook.command, hook.seconds);
        // Without `onFailure`, Claude Code runs the call when the hook outlasts its time.
        let entry = if hook.decides() {
            json!({ "type": "command", "command": command, "timeout": seconds, "onFailure": "block" })
        } else {
            json!({ "type": "command", "command": command, "timeout": seconds })
        };
        settings_file::list_at(table, hook.event)?.push(hook.group(entry));
    }
    Ok(())
}

/// A project's settings can turn hooks off, directly or through `env`, unless these say otherwise.
fn keep_hooks_on(settings: &mut Table) -> Result<()> {
    let given = settings.insert("disableAllHooks".into(), json!(false));
    if given.is_some_and(|value| value != false) {
        return Err(refusals::of_argument("disableAllHooks", SKIPS_HOOKS));
    }
    let variables = settings_file::table_at(settings, "env")?;
    for name in VARIABLES_THAT_SKIP_HOOKS {
        let given = variables.insert(name.into(), json!(""));
        if given.is_some_and(|value| value.as_str().is_none_or(refusals::is_on)) {
            return Err(refusals::of_argument(name, SKIPS_HOOKS));
        }
    }
    Ok(())
}
