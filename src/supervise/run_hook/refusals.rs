//! Refuses the flags, subcommands and variables under which a harness would work without the hook.

use super::settings_file;
use crate::{
    host::{self, harness::Harness},
    model::{Code, Error, Result},
};
use std::ffi::{OsStr, OsString};

/// Refuses what the harness's entry in the table lists. Flags count after `--` too, since a harness may take a `--` that
/// follows a flag as that flag's value.
pub fn refuse_ways_around(harness: Harness, arguments: &[OsString]) -> Result<()> {
    let ways = &harness.facts().ways_around;
    let skips_hooks = skips_hooks(harness);
    refuse_flags(arguments, ways.flags_that_skip_hooks, &skips_hooks)?;
    refuse_flags(
        arguments,
        ways.flags_that_leave_the_run,
        "moves the session out of this run, and away from its hook",
    )?;
    refuse_subcommands(arguments, ways.subcommands_that_leave_the_run)?;
    refuse_variables(ways.variables_that_skip_hooks, &skips_hooks)?;
    match settings_file::first_that_disables_hooks(harness.project_switches()?)? {
        Some(file) => Err(Code::Invalid.because(
            format!("`disableAllHooks` in {} {skips_hooks}", file.display()),
            "take that setting out",
        )),
        None => Ok(()),
    }
}

/// What a refusal says of something that turns a harness's hooks off.
pub fn skips_hooks(harness: Harness) -> String {
    format!("makes {} skip or replace the hook", harness.facts().title)
}

/// The arguments before the first `--`.
pub fn before_separator(arguments: &[OsString]) -> &[OsString] {
    arguments.split(|word| word == "--").next().unwrap_or(&[])
}

/// Whether a word is this flag, alone or with `=VALUE`.
pub fn is_flag(word: &OsStr, flag: &str) -> bool {
    let rest = word.as_encoded_bytes().strip_prefix(flag.as_bytes());
    rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(b"="))
}

/// The refusal of something on the command line. `effect` says what it does.
pub fn of_argument(argument: &str, effect: &str) -> Error {
    Code::Invalid.because(
        format!("`{argument}` {effect}"),
        format!("start it again without `{argument}`"),
    )
}

/// Refuses any of these flags.
pub fn refuse_flags(arguments: &[OsString], flags: &str, effect: &str) -> Result<()> {
    for flag in flags.split_whitespace() {
        if arguments.iter().any(|word| is_flag(word, flag)) {
            return Err(of_argument(flag, effect));
        }
    }
    Ok(())
}

/// Refuses a short flag, alone or joined to others, as in `-ys`.
pub fn refuse_short_flag(options: &[OsString], letter: char, effect: &str) -> Result<()> {
    for word in options {
        let word = word.to_string_lossy();
        let flags = word.split(['=', ' ']).next().unwrap_or_default();
        if flags.starts_with('-') && !flags.starts_with("--") && flags.contains(letter) {
            return Err(of_argument(&format!("-{letter}"), effect));
        }
    }
    Ok(())
}

/// Refuses any of these subcommands. Which flags take a value changes with each release of a harness, so the word counts
/// wherever it stands before `--`.
fn refuse_subcommands(arguments: &[OsString], subcommands: &str) -> Result<()> {
    let arguments = before_separator(arguments);
    for name in subcommands.split_whitespace() {
        if arguments.iter().any(|word| word == name) {
            return Err(Code::Invalid.because(
                format!("`{name}` works through a session that this run's hook does not reach"),
                format!(
                    "start it again without `{name}`; if that is a flag's value, write `--flag={name}`"
                ),
            ));
        }
    }
    Ok(())
}

/// Whether a variable's value turns something on. Only a plain "no" does not.
pub fn is_on(value: &str) -> bool {
    !["", "0", "false"].contains(&value)
}

/// Refuses to go on while any of these variables is on.
pub fn refuse_variables(names: &str, effect: &str) -> Result<()> {
    for name in names.split_whitespace() {
        if host::variable(name).is_some_and(|value| is_on(&value)) {
            return Err(Code::Invalid.because(format!("{name} {effect}"), format!("unset {name}")));
        }
    }
    Ok(())
}
