//! The mounts that give a box git's data, and keep it from git's hooks and pointers.

use super::{
    files,
    tree::{Findings, is_git_folder},
};
use crate::supervise::sandbox::{Mount, Mounts};
use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

/// Where a file such as `.git`, `gitdir` or `commondir` really points.
pub fn target_of(pointer: &Path) -> Option<PathBuf> {
    let content = files::read(pointer);
    let text = str::from_utf8(content.bytes()?).ok()?;
    pointer
        .parent()?
        .join(text.trim_end().trim_start_matches("gitdir: "))
        .canonicalize()
        .ok()
}

/// The common git folder of a linked worktree. It must point back, or any folder could claim any repository.
pub fn common_folder(worktree: &Path) -> Option<PathBuf> {
    let own = target_of(&worktree.join(".git"))?;
    let all = own.parent().filter(|all| all.ends_with("worktrees"))?;
    let common = all.parent().filter(|common| is_git_folder(common))?;
    let points_back = target_of(&own.join("gitdir"))? == worktree.join(".git");
    (points_back && target_of(&own.join("commondir"))? == common).then(|| common.into())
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
        outermost.extend(common_folder(checkout).or_else(|| target_of(&entry)));
        outermost.push(entry);
    }
    let is_ours = |folder: &&PathBuf| outermost.iter().any(|outer| folder.starts_with(outer));
    let pinned: BTreeSet<PathBuf> = found.git_folders.iter().filter(is_ours).cloned().collect();
    for folder in &pinned {
        if !mounts.can_change(folder) {
            continue;
        }
        let is_worktrees = folder
            .parent()
            .is_some_and(|all| all.ends_with("worktrees"));
        let pointer = target_of(&folder.join("gitdir"));
        if is_worktrees
            && !pointer
                .as_ref()
                .and_then(|pointer| pointer.parent())
                .is_some_and(|top| mounts.can_change(top))
        {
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
