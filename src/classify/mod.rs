//! From a command line to the actions on it. What cannot be told is `shell.unknown`, never harmless.
//!
//! `walk` follows the syntax and `expand` the words. `programs/` says what each program does, `table` reads that, and
//! `effects` carries it out. Files are seen only through `Machine`.

#[cfg(any(test, fuzzing))]
pub mod bare;
mod braces;
mod commands;
mod dialects;
mod effects;
mod escapes;
mod expand;
mod git_config;
mod guard;
mod home;
mod inline;
mod limits;
mod migrations;
mod options;
mod paths;
mod push;
mod push_options;
mod scripts;
mod special;
mod table;
mod walk;
mod wildcards;

pub use git_config::GitConfig;
pub use guard::{guard, guard_configured, steers_an_agent};
pub use special::patched_files;

use crate::model::{
    AbsolutePath, Act, ActionId, Code, CommandPattern, MAX_ACTS, MAX_COMMAND_BYTES, Result,
};
use std::{
    collections::BTreeMap,
    ffi::OsString,
    path::{Path, PathBuf},
};

pub trait Machine {
    /// The act at this absolute path, with links followed.
    fn locate(&self, act: Act, path: &Path) -> Result<Act>;
    fn read(&self, file: &Path) -> Option<String>;
    /// The start of a file that exists, but that `read` cannot give: it is too large, not UTF-8 or closed to us.
    fn unreadable_start(&self, file: &Path) -> Option<String>;
    /// The names in a folder. None if it is not one.
    fn list(&self, folder: &Path) -> Option<Vec<OsString>>;
    fn is_folder(&self, path: &Path) -> bool;
    /// The top of the checkout that holds a folder.
    fn checkout(&self, folder: &Path) -> Option<PathBuf>;
    /// The home that the system records for this user, or else for the one who runs us.
    fn account_home(&self, user: Option<&str>) -> Option<PathBuf>;
    /// The folders to which variables have moved harnesses' settings.
    fn harness_folders(&self) -> Vec<AbsolutePath>;
    /// The hooks and the files of settings that a checkout's settings point to.
    fn git_steering_paths(&self, checkout: &Path) -> Vec<AbsolutePath>;
    fn git_config(&self, folder: &Path) -> GitConfig;
    /// The branch that is checked out.
    fn branch(&self, folder: &Path) -> Option<String>;
    /// The full name of a branch or tag that exists.
    fn full_ref(&self, folder: &Path, name: &str) -> Option<String>;
    /// Where a push from `folder` to this remote or URL goes.
    fn push_urls(&self, folder: &Path, remote: &str) -> Vec<String>;
}

pub struct Setting<'a> {
    pub machine: &'a dyn Machine,
    pub cwd: &'a Path,
    pub home: Option<&'a Path>,
    /// Where delegation keeps its ledgers and key.
    pub own: &'a [AbsolutePath],
    /// The org's own commands.
    pub taught: &'a BTreeMap<CommandPattern, ActionId>,
}

pub fn classify(line: &str, setting: &Setting) -> Result<Vec<Act>> {
    let cause = format_args!("a command is at most {} KiB", MAX_COMMAND_BYTES >> 10);
    Code::Invalid.unless(
        line.len() <= MAX_COMMAND_BYTES,
        cause,
        "put it in a file, or split it",
    )?;
    let mut walker = walk::Walker::new(setting);
    walker.source_text(line);
    let acts = walker.finish();
    let cause = format_args!("the command holds over {MAX_ACTS} actions");
    Code::Invalid.unless(acts.len() <= MAX_ACTS, cause, "split it")?;
    Ok(guard_configured(
        guard(acts, setting.own),
        setting.machine,
        setting.cwd,
    ))
}

#[cfg(test)]
mod tests;
