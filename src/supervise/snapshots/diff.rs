//! What changed between a run's first snapshot and its last.

use super::{
    asset::Asset,
    layout::{FILES, Layout},
    listing::{Item, Key, Listing, differing, item_at, join, name},
    objects::Objects,
    record::{History, Record},
    repository::{self, Repository},
    scope::{chosen_assets, end_of, is_chosen, without_snapshots},
    store::{IF_STORE_FAILS, find_git, succeeded},
    tree,
    walk::is_work,
};
use crate::{
    host::home::Home,
    model::{self, Code, Explain, RunId},
    present::{
        changes::{AssetChanges, Change, FileChange, RefChange},
        undo::Diff,
    },
};
use anyhow::{Context, Result};
use std::{collections::BTreeSet, ffi::OsStr, io::Read, os::unix::ffi::OsStrExt, path::PathBuf};

/// What changed in a run, under `only` if that names any paths. A run with no last snapshot is compared with the present.
pub fn diff(
    home: &Home,
    run_id: Option<&RunId>,
    only: &[PathBuf],
    with_patch: bool,
) -> model::Result<Diff> {
    diff_up_to(home, run_id, only, with_patch.then_some(u64::MAX))
}

/// The same, with no more than `patch_bytes` of each asset's patch.
pub fn diff_up_to(
    home: &Home,
    run_id: Option<&RunId>,
    only: &[PathBuf],
    patch_bytes: Option<u64>,
) -> model::Result<Diff> {
    let record = Record::find(home, run_id)?;
    let mut diff = Diff::new(record.run_id.clone(), end_of(home, &record));
    for (position, only) in chosen_assets(&record, only)? {
        if let Some(history) = record.assets.get(position) {
            let changes = diff_asset(home, &record, history, &only, patch_bytes);
            diff.add(changes.explain(Code::Unavailable, &history.layout.asset, IF_STORE_FAILS)?);
        }
    }
    diff.without_snapshots = without_snapshots(&record);
    Ok(diff)
}

fn diff_asset(
    home: &Home,
    record: &Record,
    history: &History,
    only: &[Key],
    patch_bytes: Option<u64>,
) -> Result<AssetChanges> {
    let mut asset = Asset::open(
        home,
        history.layout.clone(),
        &find_git(&record.asset_paths())?,
    )?;
    let first_tree = history.trees.first().cloned().unwrap_or_default();
    let last_tree = match history.end() {
        Some(tree) => tree.clone(),
        None => asset.snapshot(false)?.tree,
    };
    let mut objects = Objects::of(&asset.store)?;
    let first = tree::read(&asset.store, &mut objects, &first_tree)?;
    let last = tree::read(&asset.store, &mut objects, &last_tree)?;
    let mut changes = compare(&asset, &first, &last, only)?;
    if let Some(max_bytes) = patch_bytes {
        changes.patch = Some(patch(&asset, [&first_tree, &last_tree], only, max_bytes)?);
    }
    Ok(changes)
}

/// The files and refs that differ between two snapshots.
pub fn compare(
    asset: &Asset,
    first: &Listing,
    last: &Listing,
    only: &[Key],
) -> Result<AssetChanges> {
    let mut changes = AssetChanges::new(asset.layout.asset.clone());
    let keys = differing(first, last);
    for key in keys.iter().filter(|key| is_chosen(only, key)) {
        changes.files.extend(file_change(
            &asset.layout,
            key,
            item_at(first, key),
            item_at(last, key),
        ));
    }
    if keys.iter().all(|key| is_work(key)) {
        return Ok(changes);
    }
    let mut objects = Objects::of(&asset.store)?;
    for folder in repository::folders(first).union(&repository::folders(last)) {
        let repository = Repository::read(&asset.layout, folder, &mut objects, &[first, last])?;
        let (before, after) = (
            repository.refs(&mut objects, first)?,
            repository.refs(&mut objects, last)?,
        );
        for name in before.keys().chain(after.keys()).collect::<BTreeSet<_>>() {
            if before.get(name) != after.get(name) && is_chosen(only, &join(folder, name)) {
                changes.refs.push(RefChange {
                    repository: asset.layout.name(folder),
                    name: String::from_utf8_lossy(name).into_owned(),
                    from: before.get(name).cloned(),
                    to: after.get(name).cloned(),
                });
            }
        }
    }
    Ok(changes)
}

/// How a person is told of a change at a path. Folders are not listed, and a repository is listed only as a whole.
pub fn file_change(
    layout: &Layout,
    key: &[u8],
    before: Option<Item>,
    after: Option<Item>,
) -> Option<FileChange> {
    let is_repository = name(key) == b".git";
    if !is_work(key) && !is_repository && key != FILES {
        return None;
    }
    let is_listed = |item: Option<Item>| {
        item.is_some_and(|item| item.blob().is_some() || (is_repository && item.is_folder()))
    };
    let change = match (is_listed(before), is_listed(after)) {
        (false, false) => return None,
        (false, true) if before != Some(Item::Unstored) => Change::Added,
        (true, false) if after != Some(Item::Unstored) => Change::Deleted,
        _ => Change::Changed,
    };
    Some(FileChange {
        path: layout.name(key),
        change,
    })
}

fn patch(asset: &Asset, [first, last]: [&str; 2], only: &[Key], max_bytes: u64) -> Result<String> {
    let mut git = asset.store.git(&[
        "diff-tree",
        "-p",
        "--no-ext-diff",
        "--no-textconv",
        "--relative=files/",
        "--end-of-options",
        first,
        last,
        "--",
    ]);
    git.args([":(exclude,glob)**/%.git/**", ":(exclude,glob)**/%.git"]);
    if only.is_empty() {
        git.arg(OsStr::from_bytes(FILES));
    }
    for key in only {
        git.arg(OsStr::from_bytes(
            &[b":(literal)", &tree::escaped(key)[..]].concat(),
        ));
    }
    let mut git = git.spawn().context("cannot start git")?;
    let mut patch = Vec::new();
    // Closing the pipe ends a git that has more to say.
    let read = git
        .stdout
        .take()
        .map(|out| out.take(max_bytes).read_to_end(&mut patch));
    let ended = git.wait_with_output()?;
    read.transpose()?;
    if (patch.len() as u64) < max_bytes {
        succeeded(ended)?;
    }
    Ok(String::from_utf8_lossy(&patch).into_owned())
}
