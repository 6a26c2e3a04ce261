//! Removing the snapshots of runs that are over 14 days old.

use super::{
    index,
    record::{self, Record},
    store::{self, Store, run},
};
use crate::host::{file_with, home::Home, lease_file::LeaseFile};
use anyhow::Result;
use std::{collections::BTreeSet, fs, io::Write, path::Path, time::Duration};

const DAY: Duration = Duration::from_secs(24 * 60 * 60);
const DAYS_KEPT: u32 = 14;

/// Prunes, unless that was done within a day. A record that cannot be read stops it, since it may name any tree.
pub fn if_due(home: &Home, git: &Path) -> Result<()> {
    let folder = store::snapshots_folder(home);
    let marker = folder.join("pruned");
    if age(&marker).is_some_and(|age| age < DAY) {
        return Ok(());
    }
    store::make_private(&folder)?;
    fs::write(
        &marker,
        "The time of this file is that of the last pruning.\n",
    )?;
    for file in record::files(home)? {
        if age(&file).is_some_and(|age| age > DAY * DAYS_KEPT) && !is_live(home, &file) {
            fs::remove_file(file)?;
        }
    }
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.extension().is_some_and(|extension| extension == "git")
            && let Some(store) = Store::open_alone(&path, git)
        {
            prune_store(&store, &trees_in_use(home, &store)?)?;
        }
    }
    Ok(())
}

fn age(file: &Path) -> Option<Duration> {
    file.metadata().ok()?.modified().ok()?.elapsed().ok()
}

fn is_live(home: &Home, file: &Path) -> bool {
    Record::read(file).is_ok_and(|record| LeaseFile::of(home, &record.run_id).is_claimed())
}

/// The records are read while the store is locked, so no run can add a tree meanwhile.
fn trees_in_use(home: &Home, store: &Store) -> Result<BTreeSet<String>> {
    let mut trees = BTreeSet::new();
    for file in record::files(home)? {
        for history in Record::read(&file)?.assets {
            if store::folder_of(home, &history.layout.asset) == store.folder {
                trees.extend(history.all_trees().cloned());
            }
        }
    }
    Ok(trees)
}

fn prune_store(store: &Store, in_use: &BTreeSet<String>) -> Result<()> {
    if index::read(store).is_none_or(|(tree, _)| !in_use.contains(&tree)) {
        index::forget(store);
    }
    if in_use.is_empty() {
        return Ok(fs::remove_dir_all(&store.folder)?);
    }
    let refs = String::from_utf8(run(
        &mut store.git(&["for-each-ref", "--format=%(tree) %(refname)"])
    )?)?;
    let mut deletions = Vec::new();
    for (tree, name) in refs.lines().filter_map(|line| line.split_once(' ')) {
        if !in_use.contains(tree) {
            writeln!(deletions, "delete {name}")?;
        }
    }
    let deletions = file_with(&deletions)?;
    run(store.git(&["update-ref", "--stdin"]).stdin(deletions))?;
    run(&mut store.git(&["gc", "--quiet", "--prune=now"]))?;
    Ok(())
}
