//! Refuses the flags, subcommands and variables under which a harness would work without the hook.

use crate::{
    host,
    model::{Code, Error, Result},
};
use std::ffi::{OsStr, OsString};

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
pub fn refuse_flags(arguments: &[OsString], flags: &[&str], effect: &str) -> Result<()> {
    for flag in flags {
        if arguments.iter().any(|word| is_flag(word, flag)) {
            return Err(of_argument(flag, effect));
        }
    }
    Ok(())
}

/// Refuses any of these subcommands. Which flags take a value changes with each release of a harness, so the word counts
/// wherever it stands before `--`.
pub fn refuse_subcommands(arguments: &[OsString], subcommands: &[&str]) -> Result<()> {
    let arguments = before_separator(arguments);
    for name in subcommands {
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
pub fn refuse_variables(names: &[&str], effect: &str) -> Result<()> {
    for name in names {
        if host::variable(name).is_some_and(|value| is_on(&value)) {
            return Err(Code::Invalid.because(format!("{name} {effect}"), format!("unset {name}")));
        }
    }
    Ok(())
}
