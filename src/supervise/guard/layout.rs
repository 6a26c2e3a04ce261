//! Fits the guard to a box's plan: which folders it answers for, and what git needs there.

use super::{
    git_files, pins, skip_worktree,
    tree::{Findings, Tree},
};
use crate::{
    host::{self, paths, view::View},
    supervise::sandbox::{Confined, Mounts},
};
use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
};

/// Shows each linked worktree's common git folder, as writable as the worktree is.
pub fn show_common_folders(mounts: &mut Mounts, granted: &[PathBuf]) -> Vec<PathBuf> {
    let mut shown = Vec::new();
    for top in granted {
        let Some(common) = pins::common_folder(top) else {
            continue;
        };
        if mounts.can_change(top) {
            mounts.writable(&common);
        } else {
            mounts.read_only(&common);
        }
        shown.push(common);
    }
    shown
}

/// Those of the folders that the box can change, and what in them it cannot see.
pub fn writable_tree<'a>(mounts: &Mounts, folders: impl Iterator<Item = &'a PathBuf>) -> Tree {
    let mut tree = Tree::default();
    for folder in folders
        .filter(|folder| mounts.can_change(folder))
        .collect::<BTreeSet<_>>()
    {
        if !tree.holds(folder) {
            tree.roots.push(folder.clone());
        }
    }
    let mounted = mounts.in_order().into_iter().map(|(at, _)| at);
    tree.hidden = mounted
        .filter(|at| tree.holds(at) && !mounts.shows(at))
        .map(PathBuf::from)
        .collect();
    tree
}

/// The hooks and included files that git's settings or links name, as they are spelled and where they really are.
pub fn named_by_settings(tree: &Tree, granted: &[PathBuf], found: &Findings) -> BTreeSet<PathBuf> {
    let entries = found
        .git_folders
        .iter()
        .chain(&found.pointers)
        .filter(|path| path.ends_with(".git"));
    let mut checkouts: BTreeSet<&Path> = entries.filter_map(|entry| entry.parent()).collect();
    checkouts.extend(granted.iter().filter_map(|path| paths::checkout(path)));
    let git = host::Git::new(View::default());
    let mut named = BTreeSet::new();
    for path in checkouts
        .into_iter()
        .flat_map(|top| git.steering_paths(top))
    {
        named.extend(paths::both_names(&path).map(|name| name.as_path().to_owned()));
    }
    let hooks: Vec<PathBuf> = found
        .git_folders
        .iter()
        .map(|folder| folder.join("hooks"))
        .chain(named.clone())
        .collect();
    named.extend(
        hooks
            .iter()
            .flat_map(|hooks| git_files::linked_hooks(hooks)),
    );
    named.retain(|path| tree.holds(path) && !tree.roots.contains(path));
    named
}

/// Has the git in the box ignore these paths.
pub fn ignore_masks(confined: &mut Confined, masked: &[&PathBuf]) -> std::io::Result<()> {
    if masked.is_empty() {
        return Ok(());
    }
    let file = confined.places.settings.join("masked");
    fs::create_dir_all(&confined.places.settings)?;
    fs::write(&file, skip_worktree::ignore_file(masked))?;
    confined.plan.set("GIT_CONFIG_COUNT", "1");
    confined.plan.set("GIT_CONFIG_KEY_0", "core.excludesFile");
    confined.plan.set("GIT_CONFIG_VALUE_0", file);
    Ok(())
}
