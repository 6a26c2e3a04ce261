//! From a command line to the actions on it. What cannot be told is `shell.unknown`, never
//! harmless.
//!
//! Start at `line.rs`. One `Walker` (`walker/`) is carried through these steps, and each file adds
//! the methods for its own step:
//!
//! 1. `shell/` follows the syntax and expands the words, down to a program and its arguments.
//! 2. `rules/` looks that program up in the tables of `programs/`.
//! 3. `verbs/`, `languages/` and `git/` do what a table cannot spell out.
//! 4. `record.rs` and `paths.rs` write down each action, with its place. `possible_reads.rs` adds
//!    the files that a command may read though no rule says so.
//! 5. `guard.rs` makes an action graver if its path steers an agent, or is delegation's own.
//!
//! Nothing here runs a command, and files are seen only through `Machine`.

#[cfg(any(test, fuzzing))]
pub mod fake_machine;
mod git;
mod guard;
mod languages;
mod line;
mod machine;
mod paths;
mod possible_reads;
mod record;
mod rules;
mod shell;
#[cfg(test)]
mod tests;
mod verbs;
mod walker;
mod word_lists;

pub use git::config::GitConfig;
pub use guard::{guard, guard_configured, steers_an_agent};
pub use languages::patch::patched_files;
pub use line::classify;
pub use machine::{Machine, Setting};
