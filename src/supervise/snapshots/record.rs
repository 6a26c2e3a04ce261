//! The file that says which snapshots are one run's.

use super::{layout::Layout, store::snapshots_folder};
use crate::{
    host::{Durability, home::Home, paths, replace_private, worktrees},
    model::{AbsolutePath, Code, Explain, Result, RunId},
};
use serde::{Deserialize, Serialize};
use std::{
    fs,
    path::{Path, PathBuf},
    time::SystemTime,
};

/// One run's snapshots.
#[derive(Serialize, Deserialize)]
pub struct Record {
    pub run_id: RunId,
    pub began: SystemTime,
    pub assets: Vec<History>,
}

/// The snapshots of one asset in one run, each as the id of its tree.
#[derive(Serialize, Deserialize)]
pub struct History {
    pub layout: Layout,
    /// Those taken while the run was live, oldest first. There are none if the first failed.
    pub trees: Vec<String>,
    /// The one taken as the run ended.
    pub last: Option<String>,
    /// Those taken before each undo. If the run has no last snapshot, the first of these stands in for it.
    pub before_undo: Vec<String>,
    /// Those taken before each redo.
    pub before_redo: Vec<String>,
}

impl History {
    /// Every tree that it names.
    pub fn all_trees(&self) -> impl Iterator<Item = &String> {
        self.trees
            .iter()
            .chain(&self.last)
            .chain(&self.before_undo)
            .chain(&self.before_redo)
    }

    /// The tree that counts as the end of the run, once there is one.
    pub fn end(&self) -> Option<&String> {
        self.last.as_ref().or(self.before_undo.first())
    }
}

fn folder(home: &Home) -> PathBuf {
    snapshots_folder(home).join("runs")
}

fn file_of(home: &Home, run_id: &RunId) -> PathBuf {
    folder(home).join(format!("{run_id}.json"))
}

/// The file of each run that has snapshots.
pub fn files(home: &Home) -> std::io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder(home))? {
        files.push(entry?.path());
    }
    files.retain(|file| {
        file.extension()
            .is_some_and(|extension| extension == "json")
    });
    Ok(files)
}

impl Record {
    /// Reads one of `files`. It grows with each snapshot, so its size has no limit.
    pub fn read(file: &Path) -> anyhow::Result<Self> {
        Ok(serde_json::from_slice(&fs::read(file)?)?)
    }

    /// The named run's record, or else that of the latest run in the working directory.
    pub fn find(home: &Home, run_id: Option<&RunId>) -> Result<Self> {
        const HINT: &str = "only runs of `delegation start` have snapshots, for 14 days; see `delegation run list`";
        if let Some(run_id) = run_id {
            let file = file_of(home, run_id);
            Code::UnknownRun.unless(
                file.exists(),
                format!("{run_id} has no snapshots on this machine"),
                HINT,
            )?;
            return Self::read(&file).explain(
                Code::Unavailable,
                file.display(),
                "see docs/undo.md for reading a store by hand",
            );
        }
        let here = paths::resolve(&paths::working_directory()?)?;
        let latest = Self::all_in(home, &here).max_by_key(|record| record.began);
        latest.ok_or_else(|| {
            Code::UnknownRun.because(format!("no run has snapshots of {here}"), HINT)
        })
    }

    /// The latest run in the working directory that began before this one.
    pub fn run_before(&self, home: &Home) -> Result<Option<RunId>> {
        let here = paths::resolve(&paths::working_directory()?)?;
        let earlier = Self::all_in(home, &here).filter(|record| record.began < self.began);
        let latest = earlier.max_by_key(|record| record.began);
        Ok(latest.map(|record| record.run_id))
    }

    fn all_in(home: &Home, folder: &AbsolutePath) -> impl Iterator<Item = Self> {
        let files = files(home).unwrap_or_default();
        let records = files.into_iter().filter_map(|file| Self::read(&file).ok());
        records.filter(|record| {
            record
                .assets
                .iter()
                .any(|history| is_in_checkout(folder, &history.layout.asset))
        })
    }

    /// The run's assets.
    pub fn asset_paths(&self) -> Vec<AbsolutePath> {
        self.assets
            .iter()
            .map(|history| history.layout.asset.clone())
            .collect()
    }

    /// Replaces the file at one stroke. It is on disk before anything relies on it.
    pub fn save(&self, home: &Home) -> anyhow::Result<()> {
        let file = file_of(home, &self.run_id);
        Ok(replace_private(
            &file,
            serde_json::to_vec(self)?,
            Durability::Synced,
        )?)
    }
}

/// Whether a folder lies in an asset, and not in another worktree there.
fn is_in_checkout(here: &AbsolutePath, asset: &AbsolutePath) -> bool {
    let mut between = here
        .as_path()
        .ancestors()
        .take_while(|folder| *folder != asset.as_path());
    asset.encloses(here) && !between.any(|folder| worktrees::main_checkout(folder).is_some())
}
