//! All that the last check needs. It is written down before the box starts, so that another process can make that check.

use super::{
    displaced::{Displaced, Report},
    git::Git,
    git_files::{Check, GitFiles},
    skip_worktree::Skipped,
    steering::{Approved, Change, Steering},
    tree::Tree,
};
use crate::host::{self, home::Home};
use anyhow::Result;
use serde::{Deserialize, Serialize};
use std::{
    collections::{BTreeMap, BTreeSet},
    fs::{self, File},
    path::{Path, PathBuf},
};

/// How the guarded files were at the start.
#[derive(Serialize, Deserialize)]
pub struct Record {
    pub tree: Tree,
    pub git_files: GitFiles,
    pub steering: Steering,
    pub skipped: Skipped,
    /// The folders that could not be listed even then.
    pub unlisted: BTreeSet<PathBuf>,
}

/// The folder that has one run's record. It is locked for as long as a process answers for it.
pub struct RecordFolder {
    path: PathBuf,
    _lock: File,
}

impl RecordFolder {
    /// The folder that has them all.
    pub fn all(home: &Home) -> PathBuf {
        home.folder().join("guarded")
    }

    /// Makes a run's folder.
    pub fn create(home: &Home, run_id: &str) -> Result<Self> {
        let path = Self::all(home).join(run_id);
        host::make_private_folder(&path)?;
        let lock = File::open(&path)?;
        lock.lock()?;
        Ok(Self {
            path: path.canonicalize()?,
            _lock: lock,
        })
    }

    /// Takes over a folder, if it has a record and its supervisor is gone.
    pub fn take_over(path: &Path) -> Option<Self> {
        let lock = File::open(path).ok()?;
        lock.try_lock().ok()?;
        let path = path.canonicalize().ok()?;
        path.join("record")
            .exists()
            .then_some(Self { path, _lock: lock })
    }

    /// Writes the record.
    pub fn save(&self, record: &Record) -> Result<()> {
        Ok(host::replace_text(
            &self.path.join("record"),
            &serde_json::to_string(record)?,
        )?)
    }

    /// Writes the paths whose changes are approved.
    pub fn save_approved(&self, approved: &[Approved]) -> Result<()> {
        Ok(host::replace_text(
            &self.path.join("approved"),
            &serde_json::to_string(approved)?,
        )?)
    }

    /// Reads both.
    pub fn load(&self) -> Result<(Record, Vec<Approved>)> {
        let record = serde_json::from_slice(&fs::read(self.path.join("record"))?)?;
        let approved = fs::read(self.path.join("approved")).unwrap_or_default();
        Ok((
            record,
            serde_json::from_slice(&approved).unwrap_or_default(),
        ))
    }

    /// Where the run's displaced versions go. They outlast the record.
    pub fn displaced(&self) -> Displaced {
        let tenant = self.path.ancestors().nth(2).unwrap_or(&self.path);
        Displaced::in_folder(
            &tenant
                .join("displaced")
                .join(self.path.file_name().unwrap_or_default()),
        )
    }

    /// Removes it, once the last check has been made.
    pub fn remove(&self) -> std::io::Result<()> {
        fs::remove_dir_all(&self.path)
    }
}

impl Record {
    /// Checks everything, now that the box has ended. `keeps` says whether steering changes that nobody approved stay.
    pub fn last_check(
        &self,
        folder: &RecordFolder,
        displaced: &mut Displaced,
        approved: &[Approved],
        keeps: impl FnOnce(&[Change]) -> bool,
    ) -> Report {
        let git = Git::outside(&self.tree.roots);
        let found = self.tree.search(&mut |_| {});
        for path in found.unlisted.difference(&self.unlisted) {
            displaced.fail(format!(
                "{} cannot be listed, so it was not checked",
                path.display()
            ));
        }
        // Git's files come first, since the next steps run git.
        Check {
            files: &self.git_files,
            tree: &self.tree,
            git: &git,
            displaced,
            passed: &mut BTreeMap::new(),
            is_over: true,
        }
        .mend(&found);
        if let Err(error) = self.skipped.clear(&git) {
            displaced.fail(format!("git still skips excluded files ({error}); find them with `git ls-files -t`, and run `git update-index --no-skip-worktree` on each"));
        }
        let changes = self.steering.unapproved(&git, &found, approved);
        if !changes.is_empty() && !keeps(&changes) {
            for change in &changes {
                displaced.put_back(&change.path, &change.found, change.original, &[]);
            }
        }
        if let Err(error) = folder.remove() {
            displaced.fail(format!(
                "{} was not removed: {error}",
                folder.path.display()
            ));
        }
        std::mem::take(&mut displaced.report)
    }
}
