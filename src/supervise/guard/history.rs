//! The commits that a repository had at the start, and what a checkout of them brings.

use super::{files::Content, git::Git};
use anyhow::Result;
use serde::{Deserialize, Serialize};
use std::{
    os::unix::ffi::OsStrExt,
    path::{Path, PathBuf},
};

/// One checkout's history.
#[derive(Serialize, Deserialize)]
pub struct History {
    pub checkout: PathBuf,
    /// The commit of each ref, one on a line.
    tips: String,
}

impl History {
    /// The history that a checkout has now, if it has any.
    pub fn of(git: &Git, checkout: &Path) -> Option<Self> {
        let tips = git
            .text(checkout, &["rev-list", "--no-walk", "--all"], b"")
            .ok()?;
        (!tips.is_empty()).then(|| Self {
            checkout: checkout.into(),
            tips,
        })
    }

    /// Whether one of its commits has this content at this path.
    pub fn has(&self, git: &Git, path: &str, content: &Content) -> Result<bool> {
        let (mode, bytes) = match content {
            Content::File { bytes, .. } => ("100", &**bytes),
            Content::Link(text) => ("120", text.as_os_str().as_bytes()),
            Content::Missing | Content::Folder | Content::Opaque(..) => return Ok(false),
        };
        let id = git.text(
            &self.checkout,
            &["hash-object", "--stdin", "--no-filters"],
            bytes,
        )?;
        let arguments = ["rev-list", "--stdin", "--full-history", "--", path];
        let commits = git.run(&self.checkout, &arguments, self.tips.as_bytes())?;
        let arguments = [
            "diff-tree",
            "--stdin",
            "--root",
            "-m",
            "-r",
            "--raw",
            "--",
            path,
        ];
        let changes = git.text(&self.checkout, &arguments, &commits)?;
        Ok(changes.lines().any(|line| {
            matches!(*line.split(' ').collect::<Vec<_>>(), [_, new_mode, _, new_id, ..] if new_mode.starts_with(mode) && new_id == id.trim())
        }))
    }

    /// Whether the checkout now rests on commits of this history that all lack this path.
    pub fn rests_on_commits_without(&self, git: &Git, path: &str) -> Result<bool> {
        let old: String = self.tips.lines().map(|tip| format!("^{tip}\n")).collect();
        let new = git.text(
            &self.checkout,
            &["rev-list", "--boundary", "HEAD", "--stdin"],
            old.as_bytes(),
        )?;
        let mut bases: Vec<&str> = new
            .lines()
            .filter_map(|line| line.strip_prefix('-'))
            .collect();
        if new.is_empty() {
            bases.push("HEAD");
        }
        for base in &bases {
            if !git
                .run(&self.checkout, &["ls-tree", base, "--", path], b"")?
                .is_empty()
            {
                return Ok(false);
            }
        }
        Ok(!bases.is_empty())
    }
}
