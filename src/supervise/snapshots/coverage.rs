//! Whether a snapshot holds all that an act could destroy.

use super::{
    asset::Snapshot,
    layout::Layout,
    listing::{Item, is_at_or_under},
    walk::Gap,
};
use crate::{
    host::{
        entries_of, paths,
        worktrees::{git_folder, pointer, shared_repository},
    },
    model::{Act, text},
};
use std::path::Path;

/// Refuses, with the reason, an act at `path` in this asset that the snapshot could not undo.
pub fn check(layout: &Layout, snapshot: &Snapshot, act: &Act, path: &Path) -> Result<(), String> {
    let target = layout.key(path).ok_or("it is outside the run's assets")?;
    let is_discard = &*act.action == "git.discard";
    if is_discard {
        check_repository(layout, path)?;
    }
    for (key, gap) in &snapshot.gaps {
        let Some(loss) = gap.loss() else {
            continue;
        };
        let is_inside = is_at_or_under(&target, key);
        let is_reached = match is_discard {
            true => discard_may_reach(layout, act, key, *gap),
            false => is_at_or_under(key, &target),
        };
        if is_inside || is_reached {
            return Err(format!("no snapshot holds {} ({loss})", layout.shown(key)));
        }
    }
    Ok(())
}

/// Data that no snapshot holds could have been moved into a build product, where it would not be seen. So once such
/// data has left its place, an act that may reach a build product is refused.
pub fn check_moved_data(
    layout: &Layout,
    first: &Snapshot,
    latest: &Snapshot,
    act: &Act,
    path: &Path,
) -> Result<(), String> {
    let is_git_clean = &*act.action == "git.discard" && act.recursive;
    let mut products = latest
        .gaps
        .iter()
        .filter(|(_, gap)| *gap == Gap::BuildProduct)
        .map(|(key, _)| layout.path(key));
    if !products
        .any(|product| is_git_clean || product.starts_with(path) || path.starts_with(product))
    {
        return Ok(());
    }
    let is_in_place = |key| {
        latest
            .listing
            .get(key)
            .is_some_and(|entry| entry.item == Item::Unstored)
    };
    match first
        .gaps
        .iter()
        .find(|(key, gap)| gap.loss().is_some() && !is_in_place(key))
    {
        Some((key, _)) => Err(format!(
            "no snapshot holds {}, which may have been moved there",
            layout.shown(key)
        )),
        None => Ok(()),
    }
}

/// A discard can reach the whole checkout from any folder in it. Only a recursive one, such as `git clean`, removes
/// ignored files or a worktree that it does not name. `git submodule deinit` also removes a submodule's ignored files.
fn discard_may_reach(layout: &Layout, act: &Act, key: &[u8], gap: Gap) -> bool {
    match gap {
        Gap::LargeIgnored | Gap::TooMuchIgnored => {
            act.recursive || paths::checkout(&layout.path(key)) != Some(layout.top())
        }
        Gap::OtherWorktree => act.recursive,
        Gap::Large | Gap::Unreadable | Gap::LedgerHome => true,
        Gap::BuildProduct | Gap::Special => false,
    }
}

/// A discard can drop refs, stashes and history, so the snapshot must hold the repository that it works on.
fn check_repository(layout: &Layout, path: &Path) -> Result<(), String> {
    let repository =
        paths::checkout(path).and_then(|top| shared_repository(top).or_else(|| git_folder(top)));
    let Some(repository) = repository.filter(|repository| layout.key(repository).is_some()) else {
        return Err("no snapshot holds its repository".into());
    };
    // `git worktree remove` finds a worktree by the end of its path, wherever that worktree is.
    for folder in entries_of(&repository.join("worktrees")) {
        let dot_git = pointer(&folder.join("gitdir"));
        if let Some(worktree) = dot_git.as_deref().and_then(Path::parent)
            && worktree != layout.top()
            && worktree.file_name() == path.file_name()
        {
            return Err(format!(
                "no snapshot holds {} (another worktree)",
                text::visible(worktree.display())
            ));
        }
    }
    Ok(())
}
