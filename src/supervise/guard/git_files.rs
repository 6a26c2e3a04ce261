//! The files that tell git what to run and where to go: how they were, and putting them back.

use super::{
    config::{Circumstances, Config},
    displaced::Displaced,
    files::{self, Content, Originals},
    git::Git,
    tree::{Findings, Tree, is_git_folder},
};
use serde::{Deserialize, Serialize};
use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
};
use walkdir::WalkDir;

const CONFIGS: [&str; 2] = ["config", "config.worktree"];
/// In a git folder, these stay as they are. `remotes` and `branches` are old ways to give a remote an address.
const FIXED: [&str; 3] = ["hooks", "remotes", "branches"];

/// Git's files, as they were at the start.
#[derive(Serialize, Deserialize)]
pub struct GitFiles {
    originals: Originals,
    /// The git folders that there were.
    folders: BTreeSet<PathBuf>,
    /// Those of them that the box cannot remove.
    pinned: BTreeSet<PathBuf>,
    /// The hooks and included files that settings or links name, whether or not they exist.
    named: BTreeSet<PathBuf>,
}

/// One pass over git's files.
pub struct Check<'a> {
    pub files: &'a GitFiles,
    pub tree: &'a Tree,
    pub git: &'a Git,
    pub displaced: &'a mut Displaced,
    /// Each changed config as it was when it last passed, which spares parsing it again.
    pub passed: &'a mut BTreeMap<PathBuf, Content>,
    /// Whether the box has ended.
    pub is_over: bool,
}

/// A path and all under it, but for git's sample hooks and what was set aside, which never run.
fn all_under(path: &Path) -> Vec<PathBuf> {
    if files::read(path) != Content::Folder {
        return vec![path.into()];
    }
    let paths = WalkDir::new(path)
        .into_iter()
        .flatten()
        .map(|entry| entry.into_path());
    paths
        .filter(|path| {
            !path
                .file_name()
                .is_some_and(|name| name.to_string_lossy().starts_with(files::ASIDE))
        })
        .filter(|path| path.extension().is_none_or(|ending| ending != "sample"))
        .collect()
}

/// Where the hooks that are links lead.
pub fn linked_hooks(hooks: &Path) -> Vec<PathBuf> {
    let links = all_under(hooks)
        .into_iter()
        .filter(|path| path.is_symlink());
    links.filter_map(|link| link.canonicalize().ok()).collect()
}

impl GitFiles {
    /// Notes how they are now.
    pub fn note(found: &Findings, pinned: BTreeSet<PathBuf>, named: BTreeSet<PathBuf>) -> Self {
        let mut paths = found.pointers.clone();
        for folder in &found.git_folders {
            paths.extend(
                CONFIGS
                    .iter()
                    .chain(&["commondir"])
                    .map(|name| folder.join(name)),
            );
            paths.extend(FIXED.iter().flat_map(|name| all_under(&folder.join(name))));
        }
        for path in &named {
            paths.extend(all_under(path));
            paths.extend(
                path.ancestors()
                    .filter(|above| above.is_symlink())
                    .map(PathBuf::from),
            );
        }
        let mut originals = Originals::default();
        for path in &paths {
            originals.note(path);
        }
        Self {
            originals,
            folders: found.git_folders.clone(),
            pinned,
            named,
        }
    }

    /// Whether a change at this path calls for a check.
    pub fn is_touched_by(&self, path: &Path) -> bool {
        let is_guarded_name = |name: &str| {
            CONFIGS.contains(&name)
                || FIXED.contains(&name)
                || matches!(name, ".git" | "commondir" | "HEAD")
        };
        path.iter()
            .rev()
            .take(2)
            .filter_map(|name| name.to_str())
            .any(is_guarded_name)
            || self
                .named
                .iter()
                .any(|named| path.starts_with(named) || named.starts_with(path))
    }
}

impl Check<'_> {
    /// Puts back all that may not stay.
    pub fn mend(&mut self, found: &Findings) {
        for folder in found
            .git_folders
            .iter()
            .filter(|folder| is_git_folder(folder))
        {
            // A repository that is being deleted does not get its files back, one by one.
            let restores_missing = self.is_over || self.files.pinned.contains(folder);
            self.mend_commondir(folder, restores_missing);
            for name in CONFIGS {
                self.mend_config(folder, &folder.join(name), restores_missing);
            }
            for name in FIXED {
                self.mend_fixed(&folder.join(name), restores_missing);
            }
        }
        for pointer in &found.pointers {
            self.mend_pointer(pointer);
        }
        for path in &self.files.named {
            for above in path.ancestors().skip(1) {
                let was_link = matches!(self.files.originals.at(above), Content::Link(_));
                if self.tree.holds(above) && (was_link || above.is_symlink()) {
                    self.restore(above, true);
                }
            }
            self.mend_fixed(path, true);
        }
    }

    fn restore(&mut self, path: &Path, restores_missing: bool) {
        let (found, original) = (files::read(path), self.files.originals.at(path));
        let holds_nothing =
            |content: &Content| matches!(content, Content::Missing | Content::Folder);
        let is_same = found == *original || (holds_nothing(&found) && holds_nothing(original));
        if !is_same && (restores_missing || found != Content::Missing) && self.tree.holds(path) {
            self.displaced.put_back(path, &found, original, &[]);
        }
    }

    fn mend_fixed(&mut self, top: &Path, restores_missing: bool) {
        if files::read(top) == Content::Folder
            && top
                .read_dir()
                .is_err_and(|error| error.kind() == std::io::ErrorKind::PermissionDenied)
        {
            // Git runs a hook in a folder that cannot be listed.
            return self
                .displaced
                .put_back(top, &Content::Folder, &Content::Missing, &[]);
        }
        let originals = self
            .files
            .originals
            .0
            .keys()
            .filter(|path| path.starts_with(top));
        let paths: BTreeSet<PathBuf> = originals.cloned().chain(all_under(top)).collect();
        for path in paths {
            self.restore(&path, restores_missing);
        }
    }

    /// A new worktree's may lead to the repository that holds it. An empty one is being written, and git refuses it.
    fn mend_commondir(&mut self, folder: &Path, restores_missing: bool) {
        let path = folder.join("commondir");
        let holder = folder
            .parent()
            .filter(|all| all.ends_with("worktrees"))
            .and_then(Path::parent);
        let is_new_worktrees = !self.files.folders.contains(folder)
            && holder.is_some_and(|holder| self.tree.holds(holder) && is_git_folder(holder))
            && matches!(files::read(&path).bytes(), Some(b"../..\n" | b""));
        if !is_new_worktrees {
            self.restore(&path, restores_missing);
        }
    }

    /// A `.git` file may lead to a folder that is guarded too.
    fn mend_pointer(&mut self, path: &Path) {
        let found = files::read(path);
        let leads_inside = || {
            let written = str::from_utf8(found.bytes()?)
                .ok()?
                .strip_prefix("gitdir: ")?;
            let target = files::leads_to(path.parent()?, written.trim_end_matches(['\n', '\r']))?;
            Some(self.tree.holds(&target))
        };
        let is_harmless =
            matches!(found, Content::Missing | Content::Folder) || found.bytes() == Some(b"");
        if !is_harmless && leads_inside() != Some(true) {
            self.restore(path, false);
        }
    }

    fn mend_config(&mut self, folder: &Path, path: &Path, restores_missing: bool) {
        let (found, original) = (files::read(path), self.files.originals.at(path));
        if found == *original || self.passed.get(path) == Some(&found) {
            return;
        }
        let parse = |bytes| Config::parse(self.git, bytes).ok();
        let before = parse(original.bytes().unwrap_or_default());
        let (Some(before), Some(after)) = (before, found.bytes().and_then(parse)) else {
            return self.restore(path, restores_missing);
        };
        let circumstances = Circumstances {
            is_new: !self.files.folders.contains(folder),
            is_over: self.is_over,
            is_inside: &|place| {
                files::leads_to(folder, place).is_some_and(|place| self.tree.holds(&place))
            },
        };
        let (allowed, refused) = before.with_allowed_changes(&after, &circumstances);
        if refused.is_empty() {
            self.passed.insert(path.into(), found);
        } else if allowed == before {
            self.displaced.put_back(path, &found, original, &refused);
        } else {
            let wanted = Content::File {
                bytes: allowed.to_bytes(),
                mode: 0o600,
            };
            self.displaced.put_back(path, &found, &wanted, &refused);
        }
    }
}
