//! Which changes to a repository's config a box may keep. Git itself parses the file, so the two cannot disagree.

use super::git::Git;
use crate::{host::git_config, model::covers};
use anyhow::{Result, ensure};
use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
};

/// Keys that start no program and name no place.
const HARMLESS: &str = "user.name user.email branch.*.merge branch.*.rebase branch.*.description branch.*.vscode-merge-base \
    branch.autosetupmerge branch.autosetuprebase pull.rebase pull.ff push.default push.autosetupremote fetch.prune \
    merge.conflictstyle merge.ff rebase.autosquash rebase.autostash rebase.updaterefs rerere.enabled init.defaultbranch \
    core.autocrlf core.eol core.filemode core.ignorecase core.quotepath advice.* color.ui gc.auto submodule.*.active \
    core.sparsecheckout core.sparsecheckoutcone index.sparse extensions.worktreeconfig lfs.repositoryformatversion";
/// Keys whose value is a remote's name, or else an address.
const NAMING_A_REMOTE: &str = "branch.*.remote branch.*.pushremote remote.pushdefault";
/// What git writes when it makes a repository.
const OF_A_NEW_REPOSITORY: &str = "core.repositoryformatversion core.bare core.logallrefupdates core.symlinks \
    core.precomposeunicode extensions.objectformat extensions.refstorage remote.*.fetch remote.*.tagopt";

/// A config's keys and values, in order. A key may stand alone, and may come more than once.
#[derive(Default, PartialEq)]
pub struct Config(Vec<(String, Option<String>)>);

/// What bears on whether a change may stay.
pub struct Circumstances<'a> {
    /// Whether the repository was made during the run.
    pub is_new: bool,
    /// Whether the box has ended.
    pub is_over: bool,
    /// Whether a value of `core.worktree` leads to a place that the box can write anyway.
    pub is_inside: &'a dyn Fn(&str) -> bool,
}

impl Config {
    /// Parses a file's bytes, without following its includes.
    pub fn parse(git: &Git, bytes: &[u8]) -> Result<Self> {
        if bytes.is_empty() {
            return Ok(Self::default());
        }
        ensure!(!bytes.contains(&0), "git would cut a key short at a NUL");
        let arguments = ["config", "--file", "-", "--no-includes", "--null", "--list"];
        let listing = git.text(Path::new("/"), &arguments, bytes)?;
        let entries =
            git_config::entries(&listing).map(|(key, value)| (key.into(), value.map(String::from)));
        Ok(Self(entries.collect()))
    }

    fn by_key(&self) -> BTreeMap<&str, Vec<Option<&str>>> {
        let mut values: BTreeMap<&str, Vec<_>> = BTreeMap::new();
        for (key, value) in &self.0 {
            values.entry(key).or_default().push(value.as_deref());
        }
        values
    }

    /// The original with those of `changed`'s changes that may stay, and the keys whose changes may not.
    pub fn with_allowed_changes(
        &self,
        changed: &Self,
        circumstances: &Circumstances,
    ) -> (Self, Vec<String>) {
        let (before, after) = (self.by_key(), changed.by_key());
        let has_address = |name: &str| {
            let key = format!("remote.{name}.url");
            let may_stay = |values: &Vec<Option<&str>>| {
                values
                    .iter()
                    .all(|value| is_clones_address(&key, *value, circumstances))
            };
            before.contains_key(&*key) || after.get(&*key).is_some_and(may_stay)
        };
        let (mut allowed, mut refused) = (BTreeSet::new(), Vec::new());
        for key in before
            .keys()
            .chain(after.keys())
            .copied()
            .collect::<BTreeSet<_>>()
        {
            if before.get(key) == after.get(key) {
                continue;
            }
            let mut values = after.get(key).into_iter().flatten().copied();
            let may_stay = if is_among(NAMING_A_REMOTE, key) {
                values.all(|name| name.is_some_and(|name| name == "." || has_address(name)))
            } else if circumstances.is_new && key == "core.worktree" {
                values.all(|place| place.is_some_and(circumstances.is_inside))
            } else if circumstances.is_new && is_among("remote.*.url", key) {
                values.all(|address| is_clones_address(key, address, circumstances))
            } else {
                is_among(HARMLESS, key)
                    || (circumstances.is_new && is_among(OF_A_NEW_REPOSITORY, key))
            };
            if may_stay {
                allowed.insert(key);
            } else {
                refused.push(key.to_owned());
            }
        }
        let kept = self.0.iter().filter(|(key, _)| !allowed.contains(&**key));
        let taken = changed.0.iter().filter(|(key, _)| allowed.contains(&**key));
        (Self(kept.chain(taken).cloned().collect()), refused)
    }

    /// The file that has these keys and values.
    pub fn to_bytes(&self) -> Vec<u8> {
        let entries = self.0.iter().map(|(key, value)| (&**key, value.as_deref()));
        git_config::text(entries).into_bytes()
    }
}

/// `git clone` reads back the address that it has written, so a new repository keeps a plain one until the box ends.
fn is_clones_address(key: &str, address: Option<&str>, circumstances: &Circumstances) -> bool {
    let is_plain = |address: &str| {
        address.starts_with("https://")
            || address.starts_with("http://")
            || address.starts_with('/')
    };
    circumstances.is_new
        && !circumstances.is_over
        && key.ends_with(".url")
        && address.is_some_and(is_plain)
}

fn is_among(patterns: &str, key: &str) -> bool {
    patterns
        .split_whitespace()
        .any(|pattern| covers(pattern, key))
}
