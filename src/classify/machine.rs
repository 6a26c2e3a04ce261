//! All that the classifier is told about the world outside the line.

use super::git::config::GitConfig;
use crate::model::{AbsolutePath, Act, ActionId, CommandPattern, Result};
use std::{
    collections::BTreeMap,
    ffi::OsString,
    path::{Path, PathBuf},
};

/// The files and repositories of the machine that the line would run on. No method changes them.
pub trait Machine {
    /// The act at this absolute path, with links followed.
    fn locate(&self, act: Act, path: &Path) -> Result<Act>;
    /// The whole text of a regular file.
    fn read(&self, file: &Path) -> Option<String>;
    /// The start of a file that exists, but that `read` cannot give: it is too large, not UTF-8 or
    /// closed to us.
    fn unreadable_start(&self, file: &Path) -> Option<String>;
    /// The names in a folder. None if it is not one.
    fn list(&self, folder: &Path) -> Option<Vec<OsString>>;
    /// Whether there is a file, folder or link at the path.
    fn exists(&self, path: &Path) -> bool;
    /// Whether the path leads to a folder.
    fn is_folder(&self, path: &Path) -> bool;
    /// The top of the checkout that holds a folder.
    fn checkout(&self, folder: &Path) -> Option<PathBuf>;
    /// The home that the system records for this user, or else for the one who runs us.
    fn account_home(&self, user: Option<&str>) -> Option<PathBuf>;
    /// The folders to which variables have moved harnesses' settings.
    fn harness_folders(&self) -> Vec<AbsolutePath>;
    /// The hooks and the files of settings that a checkout's settings point to.
    fn git_steering_paths(&self, checkout: &Path) -> Vec<AbsolutePath>;
    /// The settings that git would use in a folder.
    fn git_config(&self, folder: &Path) -> GitConfig;
    /// The branch that is checked out.
    fn branch(&self, folder: &Path) -> Option<String>;
    /// The full name of a branch or tag that exists.
    fn full_ref(&self, folder: &Path, name: &str) -> Option<String>;
    /// Where a push from `folder` to this remote or URL goes.
    fn push_urls(&self, folder: &Path, remote: &str) -> Vec<String>;
}

/// Where, and for whom, a line would run.
pub struct Setting<'a> {
    /// The machine's files and repositories.
    pub machine: &'a dyn Machine,
    /// The folder that the line starts in.
    pub cwd: &'a Path,
    /// The value of `HOME` when the line starts.
    pub home: Option<&'a Path>,
    /// The value of `TMPDIR` when the line starts.
    pub temporary: Option<&'a Path>,
    /// Where delegation keeps its ledgers and key.
    pub own: &'a [AbsolutePath],
    /// The org's own commands.
    pub taught: &'a BTreeMap<CommandPattern, ActionId>,
}
