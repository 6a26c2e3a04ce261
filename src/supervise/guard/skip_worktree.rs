//! Keeps git from taking a masked file for one that was emptied, deleted or added.

use super::{git::Git, tree};
use crate::host::worktrees;
use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};
use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
};

/// For each checkout, the tracked files that are masked, from its top.
#[derive(Default, Serialize, Deserialize)]
pub struct Skipped(BTreeMap<PathBuf, Vec<String>>);

impl Skipped {
    /// Finds those that git does not skip already, and lists all that are tracked.
    pub fn find(git: &Git, masked: &[&PathBuf]) -> (Self, Vec<String>) {
        let mut by_checkout: BTreeMap<&Path, Vec<&str>> = BTreeMap::new();
        for (top, path) in masked.iter().filter_map(|path| tree::in_checkout(path)) {
            by_checkout.entry(top).or_default().push(path);
        }
        let (mut skipped, mut tracked) = (Self::default(), Vec::new());
        for (top, paths) in by_checkout {
            // A checkout that git cannot read has no changes to show either.
            let listing = git
                .run(
                    top,
                    &[&["ls-files", "-z", "-t", "--"], &*paths].concat(),
                    b"",
                )
                .unwrap_or_default();
            for entry in listing.split(|byte| *byte == 0) {
                let Some((tag, path)) = str::from_utf8(entry)
                    .ok()
                    .and_then(|entry| entry.split_once(' '))
                else {
                    continue;
                };
                tracked.push(path.to_owned());
                if tag == "H" {
                    skipped.0.entry(top.into()).or_default().push(path.into());
                }
            }
        }
        (skipped, tracked)
    }

    /// Has git skip them.
    pub fn set(&self, git: &Git) -> Result<()> {
        for (top, paths) in &self.0 {
            git.run(
                top,
                &["update-index", "--skip-worktree", "-z", "--stdin"],
                paths.join("\0").as_bytes(),
            )?;
        }
        Ok(())
    }

    /// Has git look at them again, if it still tracks them.
    pub fn clear(&self, git: &Git) -> Result<()> {
        for (top, paths) in self.0.iter().filter(|(top, _)| top.exists()) {
            let entry = top.join(".git");
            let index = worktrees::pointer(&entry).unwrap_or(entry).join("index");
            // Git would write through a link.
            ensure!(!index.is_symlink(), "{} is a link", index.display());
            let listing = git.run(top, &["ls-files", "-z"], b"")?;
            let tracked: BTreeSet<&[u8]> = listing.split(|byte| *byte == 0).collect();
            let still: Vec<&str> = paths
                .iter()
                .map(|path| &**path)
                .filter(|path| tracked.contains(path.as_bytes()))
                .collect();
            git.run(
                top,
                &["update-index", "--no-skip-worktree", "-z", "--stdin"],
                still.join("\0").as_bytes(),
            )?;
        }
        Ok(())
    }
}

/// An ignore file that names the masked paths, so that `git add -A` adds no mask.
pub fn ignore_file(masked: &[&PathBuf]) -> String {
    let mut text = String::new();
    for (_, path) in masked.iter().filter_map(|path| tree::in_checkout(path)) {
        text.push('/');
        for letter in path.chars() {
            match letter {
                '\n' | '\r' => text.push('?'),
                '\\' | '*' | '?' | '[' | ' ' => text.extend(['\\', letter]),
                _ => text.push(letter),
            }
        }
        text.push('\n');
    }
    text
}
