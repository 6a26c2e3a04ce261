//! A ledger that is open for writing: marking its file after a commit, and noticing when that file is no longer its own.

use super::file::{self, FileId, Handle, Stamp};
use crate::model::Result;
use rusqlite::{Connection, config::DbConfig};
use std::{
    cell::Cell,
    fs,
    os::unix::fs::FileExt,
    path::{Path, PathBuf},
    time::Duration,
};

/// The write-ahead log is folded into the file once it has this many pages.
const FOLD_AT_FRAMES: i64 = 1000;
const WAL_SALT_OFFSET: u64 = 16;
/// Another program's fold looks like an overwrite until it has ended. It is given this long.
const FOREIGN_FOLD_TIME: Duration = Duration::from_millis(250);

/// The file that a connection writes to.
pub struct LiveFile {
    path: PathBuf,
    handle: Handle,
    wal: Option<FileId>,
    after_last_commit: Cell<Option<Observed>>,
}

/// How many pages the write-ahead log holds, and how many of them the file has too.
#[derive(Clone, Copy, PartialEq)]
struct Frames {
    written: i64,
    folded: i64,
}

/// The file and its write-ahead log at one moment.
#[derive(Clone, Copy)]
struct Observed {
    file: Option<Stamp>,
    wal: Option<Stamp>,
    wal_generation: Option<[u8; 8]>,
    frames: Frames,
}

impl Frames {
    fn count(connection: &Connection) -> Result<Self> {
        Self::after(connection, "PRAGMA wal_checkpoint(NOOP)")
    }

    /// Folds as much as no reader stands in the way of, and waits for none.
    fn fold(connection: &Connection) -> Result<Self> {
        Self::after(connection, "PRAGMA wal_checkpoint(PASSIVE)")
    }

    fn after(connection: &Connection, pragma: &str) -> Result<Self> {
        let mut statement = connection.prepare_cached(pragma)?;
        Ok(statement.query_row([], |row| {
            Ok(Self {
                written: row.get(1)?,
                folded: row.get(2)?,
            })
        })?)
    }
}

/// The salt in a write-ahead log's header, which changes whenever the log starts again from its beginning.
fn generation(wal: &Path) -> Option<[u8; 8]> {
    let mut salt = [0; 8];
    fs::File::open(wal)
        .ok()?
        .read_exact_at(&mut salt, WAL_SALT_OFFSET)
        .ok()?;
    Some(salt)
}

impl LiveFile {
    /// The connection must have read from the file already, which is when SQLite opens the write-ahead log.
    pub fn new(path: &Path, handle: Handle) -> Self {
        let wal = Stamp::at(&file::wal_path(path)).map(|wal| wal.id);
        Self {
            path: path.to_owned(),
            handle,
            wal,
            after_last_commit: Cell::new(None),
        }
    }

    /// Runs after a commit, under the write lock, and before anybody is told of the commit. Folds happen only here and
    /// at the last close, so none can cut off a mark that is still needed.
    pub fn mark_after_commit(&self, connection: &Connection, page_bytes: u64) -> Result<()> {
        let mut frames = Frames::count(connection)?;
        // With nothing to fold, nothing would ever take the mark off again.
        if frames.written > frames.folded {
            self.handle
                .mark(page_bytes)
                .map_err(|error| file::cannot_use(&self.path, &error))?;
        }
        // A fold that fails loses nothing, and is tried again after the next commit.
        if frames.written >= FOLD_AT_FRAMES && Frames::fold(connection).is_ok() {
            frames = Frames::count(connection)?;
        }
        let wal = file::wal_path(&self.path);
        let observed = Observed {
            file: self.handle.stamp(),
            wal: Stamp::at(&wal),
            wal_generation: generation(&wal),
            frames,
        };
        // A look that failed must not be compared with a later one, since the file would seem to have changed.
        let was_seen = observed.file.is_some();
        self.after_last_commit.set(was_seen.then_some(observed));
        Ok(())
    }

    /// Makes the mark outlast a power cut too. The commit is on disk already, so a failure here undoes nothing.
    pub fn sync_mark(&self) {
        let _ = self.handle.sync();
    }

    /// Whether the file has been moved, replaced or overwritten since it was opened.
    pub fn is_stale(&self, connection: &Connection) -> bool {
        self.has_moved()
            || file::replaced_flag(&self.path).exists()
            || self.seems_overwritten(connection)
    }

    fn has_moved(&self) -> bool {
        Stamp::at(&self.path).is_none_or(|found| found.id != self.handle.id)
    }

    /// Whether the file has changed since our last commit in a way that no writer of the ledger would change it.
    fn seems_overwritten(&self, connection: &Connection) -> bool {
        let Some(before) = self.after_last_commit.get() else {
            return false;
        };
        if self.handle.stamp() == before.file {
            return false;
        }
        let Ok(frames) = Frames::count(connection) else {
            return true;
        };
        let wal = file::wal_path(&self.path);
        // A writer changes the write-ahead log before it changes the file.
        let changed_alone = frames == before.frames && Stamp::at(&wal) == before.wal;
        // Only a fold takes the mark off.
        let was_marked = before.frames.written > before.frames.folded;
        let not_folded_since =
            frames.folded == before.frames.folded && generation(&wal) == before.wal_generation;
        changed_alone || (was_marked && not_folded_since && !self.handle.is_marked())
    }

    /// Keeps our write-ahead log from being folded into a file that is not its own, by this process or by a later one.
    /// The caller holds the write lock, so a restore is not half done.
    pub fn disown(&self, connection: &Connection) {
        let _ = connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true);
        let flag = file::replaced_flag(&self.path);
        let wal_is_still_there =
            Stamp::at(&file::wal_path(&self.path)).is_some_and(|wal| Some(wal.id) == self.wal);
        if !wal_is_still_there || flag.exists() {
            return;
        }
        // Where no flag can be made, no write-ahead log can be written either.
        if self.has_moved() {
            let _ = self.handle.flag_as_moved(&self.path);
            return;
        }
        std::thread::sleep(FOREIGN_FOLD_TIME);
        if self.seems_overwritten(connection) {
            let _ = fs::write(flag, "");
        }
    }
}
