//! The files and refs that changed in one asset.

use crate::model::{
    AbsolutePath,
    text::{count, visible},
};
use serde::Serialize;
use std::fmt::{self, Display};

/// How many files and refs changed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Changes {
    pub added: u64,
    pub changed: u64,
    pub deleted: u64,
    pub refs: u64,
}

/// What happened to a file.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Change {
    Added,
    Changed,
    Deleted,
}

/// One file that changed, by its path from the asset's top.
#[derive(Serialize)]
pub struct FileChange {
    pub path: String,
    pub change: Change,
}

/// One ref that was made, moved or deleted.
#[derive(Serialize)]
pub struct RefChange {
    pub repository: String,
    pub name: String,
    pub from: Option<String>,
    pub to: Option<String>,
}

/// Why an undo left a path as it is.
#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    ChangedSince,
    NotStored,
    InTheWay,
    RepositoryGone,
}

/// One path that an undo left.
#[derive(Serialize)]
pub struct Left {
    pub path: String,
    pub reason: Reason,
}

/// The changes in one asset.
#[derive(Serialize)]
pub struct AssetChanges {
    pub asset: AbsolutePath,
    pub files: Vec<FileChange>,
    pub refs: Vec<RefChange>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub left: Vec<Left>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub patch: Option<String>,
}

impl Changes {
    /// Adds one asset's changes.
    pub fn count(&mut self, asset: &AssetChanges) {
        self.refs += asset.refs.len() as u64;
        for file in &asset.files {
            match file.change {
                Change::Added => self.added += 1,
                Change::Changed => self.changed += 1,
                Change::Deleted => self.deleted += 1,
            }
        }
    }
}

impl Display for Changes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            added,
            changed,
            deleted,
            refs,
        } = *self;
        write!(
            f,
            "{added} added, {changed} changed, {deleted} deleted, {}",
            count(refs, "ref")
        )
    }
}

impl AssetChanges {
    /// No changes yet.
    pub fn new(asset: AbsolutePath) -> Self {
        Self {
            asset,
            files: Vec::new(),
            refs: Vec::new(),
            left: Vec::new(),
            patch: None,
        }
    }

    /// One line for each path and ref, with these words for added, changed and deleted.
    pub fn lines(&self, [added, changed, deleted]: [&str; 3]) -> Vec<String> {
        let mut lines = Vec::new();
        for file in &self.files {
            let word = match file.change {
                Change::Added => added,
                Change::Changed => changed,
                Change::Deleted => deleted,
            };
            lines.push(format!("  {word:9} {}", visible(&file.path)));
        }
        for RefChange {
            repository,
            name,
            from,
            to,
        } in &self.refs
        {
            let place = if repository == ".git" {
                String::new()
            } else {
                format!(" in {repository}")
            };
            lines.push(visible(format!(
                "  {:9} {name}{place}: {} -> {}",
                "ref",
                short(from.as_deref()),
                short(to.as_deref())
            )));
        }
        for Left { path, reason } in &self.left {
            let why = match reason {
                Reason::ChangedSince => "it has changed since",
                Reason::NotStored => "a snapshot could not hold it",
                Reason::InTheWay => "something else is in its way",
                Reason::RepositoryGone => "the repository has been removed since",
            };
            lines.push(format!("  {:9} {}: {why}", "left", visible(path)));
        }
        if !lines.is_empty() {
            lines.insert(0, visible(&self.asset));
        }
        lines
    }
}

fn short(value: Option<&str>) -> String {
    let value = value.unwrap_or("none");
    value
        .strip_prefix("ref: ")
        .map_or_else(|| value.chars().take(10).collect(), str::to_owned)
}
