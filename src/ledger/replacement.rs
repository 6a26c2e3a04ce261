//! Putting another file in the ledger's place, and keeping what was there.

use super::{
    Ledger, Priority,
    file::{self, Handle, Mismatch, cannot_use, ignore_absent, sync_folder_of},
    lock, migration,
};
use crate::model::{Code, Explain, Result, Time};
use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
    time::Duration,
};

/// What SQLite may leave beside a ledger. Any of them would damage another file that took the ledger's name.
const COMPANIONS: [&str; 3] = ["-wal", "-shm", "-journal"];

/// A private copy of a file, in a folder beside the ledger, on its way to becoming the ledger.
pub struct Replacement {
    ledger: PathBuf,
    folder: PathBuf,
    patience: Duration,
    _only_restore: File,
}

impl Replacement {
    /// Copies `source`, which is only read. With `incomplete`, one that lacks its write-ahead log is taken as it is.
    pub fn stage(
        source: &Path,
        incomplete: bool,
        ledger: &Path,
        patience: Duration,
    ) -> Result<Self> {
        let handle = Handle::open(source, false).explain(
            Code::Invalid,
            source.display(),
            "check the path",
        )?;
        let wal = match handle.mismatch(source) {
            None => Some(file::wal_path(source)),
            Some(Mismatch::ForeignWal) => None,
            Some(Mismatch::LacksWal) if incomplete => None,
            Some(Mismatch::LacksWal) => {
                return Err(Code::VerificationFailed.because(
                    Mismatch::LacksWal.error(source),
                    "put its -wal file beside it; if that is lost, pass --incomplete to do without those entries",
                ));
            }
        };
        migration::check_no_older_version_uses(ledger)?;
        let only_restore = lock::take(&ledger.with_file_name("restore.lock"), patience)?;
        let folder = ledger.with_file_name("restoring");
        let staged = Self {
            ledger: ledger.to_owned(),
            folder,
            patience,
            _only_restore: only_restore,
        };
        staged
            .fill(&handle, wal.as_deref())
            .map_err(|error| cannot_use(&staged.draft(), &error))?;
        Ok(staged)
    }

    fn draft(&self) -> PathBuf {
        self.folder.join("ledger.db")
    }

    fn fill(&self, source: &Handle, wal: Option<&Path>) -> io::Result<()> {
        file::make_empty_private_folder(&self.folder)?;
        source.copy_to(&self.draft(), wal)
    }

    /// Opens the copy, once SQLite has found its pages and indexes sound.
    pub fn open(&self) -> Result<Ledger> {
        let ledger = Ledger::open_private_copy(&self.draft(), self.patience)?;
        ledger.check_integrity()?;
        Ok(ledger)
    }

    /// Makes the copy the ledger. Returns the folder that keeps what it replaced, if there was anything.
    pub fn install(self, draft: Ledger, now: Time) -> Result<Option<PathBuf>> {
        draft.close_whole()?;
        let _turn = lock::write_turn(&self.ledger, Priority::Urgent, self.patience)?;
        // A process that is closing the old file removes the write-ahead log by name, and must not find the new one.
        let _closing = lock::take(&self.ledger.with_file_name("close.lock"), self.patience)?;
        // An older server may have opened the ledger while the copy was being verified.
        migration::check_no_older_version_uses(&self.ledger)?;
        self.swap(now).explain(
            Code::Unavailable,
            format_args!("cannot replace {}", self.ledger.display()),
            "check its folder and the free space, then run this again",
        )
    }

    /// The flag stands from before the first change until after the last, so a kill leaves a ledger that refuses.
    fn swap(&self, now: Time) -> io::Result<Option<PathBuf>> {
        let flag = file::replaced_flag(&self.ledger);
        File::open(self.draft())?.sync_all()?;
        File::create(&flag)?;
        sync_folder_of(&self.ledger)?;
        let kept = keep_aside(&self.ledger, now)?;
        fs::rename(self.draft(), &self.ledger)?;
        sync_folder_of(&self.ledger)?;
        fs::remove_file(flag)?;
        sync_folder_of(&self.ledger)?;
        Ok(kept)
    }
}

impl Drop for Replacement {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.folder);
    }
}

/// Moves away what a deleted ledger left behind, so that a new one can take its name.
pub fn clear_leftovers(ledger: &Path, now: Time, patience: Duration) -> Result<()> {
    let _turn = lock::write_turn(ledger, Priority::Ordinary, patience)?;
    if ledger.symlink_metadata().is_ok() {
        return Ok(());
    }
    keep_aside(ledger, now).map_err(|error| cannot_use(ledger, &error))?;
    ignore_absent(fs::remove_file(file::replaced_flag(ledger)))
        .map_err(|error| cannot_use(ledger, &error))
}

/// Gives the ledger a second name in a new folder, and moves its companions there.
fn keep_aside(ledger: &Path, now: Time) -> io::Result<Option<PathBuf>> {
    let is_there = |path: &Path| path.symlink_metadata().is_ok();
    if !is_there(ledger)
        && !COMPANIONS
            .iter()
            .any(|suffix| is_there(&file::with_suffix(ledger, suffix)))
    {
        return Ok(None);
    }
    let prefix = now
        .timestamp()
        .strftime("replaced-%Y%m%dT%H%M%SZ-")
        .to_string();
    let folder = tempfile::Builder::new()
        .prefix(&prefix)
        .tempdir_in(ledger.parent().unwrap_or(ledger))?
        .keep();
    let kept = folder.join("ledger.db");
    // A link leaves no instant at which the tenant has no ledger, but some file systems have none.
    if fs::hard_link(ledger, &kept).is_err() {
        ignore_absent(fs::rename(ledger, &kept))?;
    }
    for suffix in COMPANIONS {
        ignore_absent(fs::rename(
            file::with_suffix(ledger, suffix),
            file::with_suffix(&kept, suffix),
        ))?;
    }
    sync_folder_of(&kept)?;
    sync_folder_of(ledger)?;
    Ok(Some(folder))
}
