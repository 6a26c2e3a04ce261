//! From a command line to the actions on it. What cannot be told is `shell.unknown`, never harmless.
//!
//! `walk` follows the syntax and `expand` the words. `programs/` says what each program does, `table` reads that, and
//! `effects` carries it out. Files are seen only through `Machine`.

#[cfg(any(test, fuzzing))]
pub mod bare;
mod commands;
mod dialects;
mod effects;
mod expand;
mod guard;
mod options;
mod paths;
mod scripts;
mod special;
mod table;
mod walk;

pub use guard::guard;
pub use special::patched_files;

use crate::model::*;
use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

/// How deep syntax, wrappers and scripts may nest, and how many steps one line may take, before the rest is unknown.
const MAX_DEPTH: usize = 200;
const MAX_STEPS: usize = 50_000;

pub trait Machine {
    /// The act at this absolute path, with links followed.
    fn locate(&self, act: Act, path: &Path) -> Result<Act>;
    fn read(&self, file: &Path) -> Option<String>;
    /// The names in a folder. None if it is not one.
    fn list(&self, folder: &Path) -> Option<Vec<String>>;
    fn is_folder(&self, path: &Path) -> bool;
    /// The top of the checkout that holds a folder.
    fn checkout(&self, folder: &Path) -> Option<PathBuf>;
    /// Where a push from `folder` goes, to this remote or URL, or else to the branch's own remote.
    fn push_urls(&self, folder: &Path, remote: Option<&str>) -> Vec<String>;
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
    Code::Invalid.unless(line.len() <= MAX_COMMAND_BYTES, cause, "put it in a file, or split it")?;
    let mut walker = walk::Walker::new(setting);
    walker.line(line);
    let acts = walker.finish();
    let cause = format_args!("the command holds over {MAX_ACTS} actions");
    Code::Invalid.unless(acts.len() <= MAX_ACTS, cause, "split it")?;
    Ok(guard(acts, setting.own))
}

#[cfg(test)]
mod tests;
