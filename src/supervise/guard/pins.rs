//! The mounts that give a box git's data, and keep it from git's hooks and pointers.

use super::tree::{Findings, is_git_folder};
use crate::{
    host::worktrees,
    supervise::sandbox::{Mount, Mounts},
};
use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

/// The git folder that a linked worktree shares with others, if git would take it for one.
pub fn common_folder(worktree: &Path) -> Option<PathBuf> {
    worktrees::shared_repository(worktree).filter(|common| is_git_folder(common))
}

/// Makes something read-only, if it exists and the box could change it. A mount would follow a link, so a link is left to the watch.
pub fn make_read_only(mounts: &mut Mounts, path: &Path) {
    if mounts.can_change(path) && path.canonicalize().is_ok_and(|real| real == path) {
        mounts.cover(path, Mount::ReadOnly(path.into()));
    }
}

/// Pins the git folders of these checkouts, with those of their submodules and worktrees, and says which they are.
pub fn pin(
    mounts: &mut Mounts,
    checkouts: &BTreeSet<PathBuf>,
    found: &Findings,
) -> BTreeSet<PathBuf> {
    let mut outermost = Vec::new();
    for checkout in checkouts {
        let entry = checkout.join(".git");
        if found.pointers.contains(&entry) {
            make_read_only(mounts, &entry);
        }
        outermost.extend(common_folder(checkout).or_else(|| worktrees::pointer(&entry)));
        outermost.push(entry);
    }
    let is_ours = |folder: &&PathBuf| outermost.iter().any(|outer| folder.starts_with(outer));
    let pinned: BTreeSet<PathBuf> = found.git_folders.iter().filter(is_ours).cloned().collect();
    for folder in &pinned {
        if !mounts.can_change(folder) {
            continue;
        }
        let is_of_a_worktree = folder
            .parent()
            .is_some_and(|all| all.ends_with("worktrees"));
        let pointer = worktrees::pointer(&folder.join("gitdir"));
        let checkout = pointer.as_deref().and_then(Path::parent);
        if is_of_a_worktree && !checkout.is_some_and(|top| mounts.can_change(top)) {
            // In the box this worktree seems to be gone, and git would prune its data.
            make_read_only(mounts, folder);
            continue;
        }
        mounts.cover(folder, Mount::Writable(folder.clone()));
        for name in ["hooks", "commondir", "gitdir"] {
            make_read_only(mounts, &folder.join(name));
        }
        if let Some(pointer) = pointer.filter(|pointer| found.pointers.contains(pointer)) {
            make_read_only(mounts, &pointer);
        }
    }
    pinned
}
