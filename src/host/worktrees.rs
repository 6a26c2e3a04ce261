//! The small files by which a checkout and its repository point at each other. An agent may have written any of them.

use super::reading::start_of_plain;
use std::path::{Path, PathBuf};

/// Where a file such as `.git`, `gitdir` or `commondir` really leads.
pub fn pointer(file: &Path) -> Option<PathBuf> {
    let text = start_of_plain(file)?;
    let written = text.trim().trim_start_matches("gitdir: ");
    file.parent()?.join(written).canonicalize().ok()
}

/// The folder that has a checkout's HEAD and index.
pub fn git_folder(checkout: &Path) -> Option<PathBuf> {
    let dot_git = checkout.join(".git");
    if dot_git.is_dir() {
        dot_git.canonicalize().ok()
    } else {
        pointer(&dot_git)
    }
}

/// The git folder that a linked worktree shares with others.
pub fn shared_repository(worktree: &Path) -> Option<PathBuf> {
    let (own, shared) = own_and_shared_folder(worktree)?;
    (pointer(&own.join("commondir"))? == shared).then_some(shared)
}

/// The main checkout of a linked worktree. One that was made from a bare repository has none.
pub fn main_checkout(worktree: &Path) -> Option<PathBuf> {
    let (_, shared) = own_and_shared_folder(worktree)?;
    let main = shared.parent().filter(|_| shared.ends_with(".git"))?;
    Some(main.into())
}

/// `SHARED/worktrees/NAME` and `SHARED`. The first must point back, or any folder could claim any repository.
fn own_and_shared_folder(worktree: &Path) -> Option<(PathBuf, PathBuf)> {
    let dot_git = worktree.join(".git");
    let own = pointer(&dot_git)?;
    let all = own.parent().filter(|all| all.ends_with("worktrees"))?;
    let shared = all.parent()?.to_owned();
    (pointer(&own.join("gitdir"))? == dot_git).then_some((own, shared))
}
