//! Claude Code takes the hook in `--settings`, which outranks the user's and the project's settings.

use super::{
    hook_table::{self, EventHook},
    hooked::Hooked,
    refusals,
    settings_file::{self, Table},
};
use crate::{
    host::harness::Harness,
    model::{Code, Result},
};
use serde_json::json;
use std::{
    ffi::{OsStr, OsString},
    os::unix::ffi::OsStrExt,
    path::Path,
};

const SETTINGS: &str = "--settings";

/// Claude Code's arguments with the hook. Ours come first, where they are neither a flag's value nor a subcommand's.
pub fn hand_over(
    arguments: &[OsString],
    hooks: &[EventHook],
    folder: &Path,
    is_boxed: bool,
) -> Result<Hooked> {
    let (given, others) = take_settings(arguments)?;
    let mut settings = match given {
        Some(value) => read_given(value)?,
        None => Table::new(),
    };
    hook_table::add_to(&mut settings, hooks)?;
    keep_hooks_on(&mut settings)?;
    if is_boxed {
        settings_file::table_at(&mut settings, "sandbox")?.insert("enabled".into(), json!(false));
    }
    let file = folder.join("claude-settings.json");
    settings_file::create(&file, settings)?;

    let mut words = vec![SETTINGS.into(), file.into()];
    words.extend(others);
    Ok(Hooked::by_words(words))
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

/// A project's settings can turn hooks off, directly or through `env`, unless these say otherwise.
fn keep_hooks_on(settings: &mut Table) -> Result<()> {
    let skips_hooks = refusals::skips_hooks(Harness::Claude);
    let given = settings.insert("disableAllHooks".into(), json!(false));
    if given.is_some_and(|value| value != false) {
        return Err(refusals::of_argument("disableAllHooks", &skips_hooks));
    }
    let variables = settings_file::table_at(settings, "env")?;
    let ways_around = &Harness::Claude.facts().ways_around;
    for name in ways_around.variables_that_skip_hooks.split_whitespace() {
        let given = variables.insert(name.into(), json!(""));
        if given.is_some_and(|value| value.as_str().is_none_or(refusals::is_on)) {
            return Err(refusals::of_argument(name, &skips_hooks));
        }
    }
    Ok(())
}
