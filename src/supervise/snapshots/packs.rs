//! Merging a store's small packs. Each snapshot adds one, and git opens them all whenever it starts.

use super::store::{Store, run};
use crate::host::file_with;
use anyhow::Result;
use std::{
    fs::{self, File},
    path::Path,
};

/// Larger packs are left alone, so that no call waits while much is copied.
const SMALL_PACK_BYTES: u64 = 1 << 20;
const PACKS_TO_MERGE: usize = 32;

/// Puts every object of the small packs into one, if there are many. None is removed before that one is on disk.
pub fn merge_if_many(store: &Store) -> Result<()> {
    let folder = store.folder.join("objects/pack");
    // Two runs in one asset must not each remove what the other has just written.
    let turn = File::open(&folder)?;
    if turn.try_lock().is_err() {
        return Ok(());
    }
    let small = small_packs(&folder)?;
    if small.len() < PACKS_TO_MERGE {
        return Ok(());
    }

    let names = file_with((small.join("\n") + "\n").as_bytes())?;
    let mut git = store.git(&[
        "-c",
        "pack.writeReverseIndex=false",
        "pack-objects",
        "--quiet",
        "--stdin-packs",
        "objects/pack/pack",
    ]);
    let id = String::from_utf8(run(git.stdin(names))?)?;
    let merged = format!("pack-{}.pack", id.trim());
    File::open(folder.join(&merged))?.sync_all()?;
    turn.sync_all()?;

    // A pack is named by its contents. After an interrupted merge, the new one can be among the old.
    for name in small.iter().filter(|name| **name != merged) {
        let pack = folder.join(name);
        fs::remove_file(pack.with_extension("idx"))?;
        fs::remove_file(&pack)?;
    }
    Ok(())
}

/// The names of the small packs. One that git is still writing has no index yet, or has a `.keep` file.
fn small_packs(folder: &Path) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let pack = entry.path();
        let is_small = pack.extension().is_some_and(|it| it == "pack")
            && entry.metadata()?.len() < SMALL_PACK_BYTES;
        if is_small && pack.with_extension("idx").exists() && !pack.with_extension("keep").exists()
        {
            names.push(entry.file_name().to_string_lossy().into_owned());
        }
    }
    Ok(names)
}
