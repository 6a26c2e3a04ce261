//! An open ledger: opening or making its file, beginning transactions, and following the file if it is replaced.

use super::{
    file::{self, Handle},
    format,
    head::Head,
    live_file::LiveFile,
    lock::{self, Priority},
    migration, read_only,
    row_cache::RowCache,
    sqlite,
    transaction::{Tx, Writer},
};
use crate::model::{Code, Event, FORMAT, LedgerId, Result, Tenant, Time};
use rusqlite::Connection;
use std::{
    fs::{self, File},
    path::{Path, PathBuf},
    time::Duration,
};

/// How long a process that is closing the ledger waits for a lock.
const CLOSING_PATIENCE: Duration = Duration::from_millis(500);

/// A tenant's ledger, open in this process.
pub struct Ledger {
    connection: Connection,
    path: PathBuf,
    /// How long to wait for other writers.
    patience: Duration,
    /// Fields drop in order, so this is held while the connection closes.
    closing: Option<File>,
    source: Source,
    page_size: u64,
    row_cache: RowCache,
}

/// What the connection reads.
enum Source {
    Live(LiveFile),
    ReadOnly(read_only::Original),
    /// Nothing: the file went away, and no other could be opened in its place.
    Lost,
}

/// Opens the file itself, if it belongs with the write-ahead log that lies beside it.
fn matching_handle(path: &Path, patience: Duration) -> Result<Handle> {
    let cannot_use = |error| file::cannot_use(path, &error);
    let handle = Handle::open(path, true).map_err(cannot_use)?;
    if handle.mismatch(path).is_none() && !file::replaced_flag(path).exists() {
        return Ok(handle);
    }
    // A writer at work can look like a mismatch, so look again while there is none.
    let _turn = lock::write_turn(path, Priority::Ordinary, patience)?;
    let handle = Handle::open(path, true).map_err(cannot_use)?;
    if let Some(mismatch) = handle.mismatch(path) {
        return Err(mismatch.error(path));
    }
    if handle.is_back_in_place(path) {
        fs::remove_file(file::replaced_flag(path)).map_err(cannot_use)?;
    }
    Ok(handle)
}

impl Ledger {
    /// Opens an existing ledger. Nothing is written to a file until it is known to be ours and of a known format.
    pub fn open(path: &Path, patience: Duration) -> Result<Self> {
        if read_only::is_read_only(path) {
            let (connection, original) = read_only::open(path, patience)?;
            return Self::new(connection, path, patience, Source::ReadOnly(original));
        }
        let handle = matching_handle(path, patience)?;
        let mut connection = sqlite::connect(path, patience)?;
        if format::known_format(&connection, path)? < FORMAT {
            drop(connection);
            migration::migrate(path, &handle, patience)?;
            connection = sqlite::connect(path, patience)?;
            format::known_format(&connection, path)?;
        }
        Self::live(connection, handle, path, patience)
    }

    /// Opens a copy that no other process knows of. Its original is kept, so an older format is simply changed.
    pub(super) fn open_private_copy(path: &Path, patience: Duration) -> Result<Self> {
        let handle = matching_handle(path, patience)?;
        let connection = sqlite::connect(path, patience)?;
        format::known_format(&connection, path)?;
        format::bring_up_to_date(&connection)?;
        Self::live(connection, handle, path, patience)
    }

    fn live(
        connection: Connection,
        handle: Handle,
        path: &Path,
        patience: Duration,
    ) -> Result<Self> {
        // A backup, or a ledger just made, is not yet in write-ahead mode.
        if !sqlite::has_write_ahead_log(&connection)? {
            let _turn = lock::write_turn(path, Priority::Ordinary, patience)?;
            handle.check_still_at(path)?;
            sqlite::use_write_ahead_log(&connection)?;
        }
        let source = Source::Live(LiveFile::new(path, handle));
        Self::new(connection, path, patience, source)
    }

    fn new(
        connection: Connection,
        path: &Path,
        patience: Duration,
        source: Source,
    ) -> Result<Self> {
        connection.set_prepared_statement_cache_capacity(64);
        Ok(Self {
            page_size: sqlite::page_size(&connection)?,
            connection,
            path: path.to_owned(),
            patience,
            closing: None,
            row_cache: RowCache::default(),
            source,
        })
    }

    /// Makes a ledger in the empty file at `path`.
    pub fn create(
        path: &Path,
        ledger_id: LedgerId,
        vault_id: Tenant,
        now: Time,
        patience: Duration,
    ) -> Result<Self> {
        let handle = matching_handle(path, patience)?;
        let connection = sqlite::connect(path, patience)?;
        format::bring_up_to_date(&connection)?;
        Head::create(&connection, &ledger_id, &vault_id, now)?;
        let source = Source::Live(LiveFile::new(path, handle));
        let mut ledger = Self::new(connection, path, patience, source)?;

        let created = Event::Created {
            ledger_id,
            vault_id,
            format: FORMAT,
        };
        let mut tx = ledger.write(Priority::Ordinary, patience)?;
        tx.append(now, created)?;
        tx.commit()?;
        Ok(ledger)
    }

    /// A snapshot, which holds up no writer.
    pub fn read(&mut self) -> Result<Tx<'_>> {
        if self.is_stale() {
            self.reopen()?;
        }
        Tx::begin(&self.connection, &self.row_cache, None)
    }

    /// Waits for its turn, and begins a transaction that can write.
    pub fn write(&mut self, priority: Priority, patience: Duration) -> Result<Tx<'_>> {
        let turn = self.wait_for_turn(priority, patience)?;
        let Source::Live(file) = &self.source else {
            return Err(read_only::refusal(&self.path));
        };
        self.connection.busy_timeout(patience)?;
        let writer = Writer {
            file,
            page_size: self.page_size,
            priority,
            patience: self.patience,
            _turn: turn,
        };
        Tx::begin(&self.connection, &self.row_cache, Some(writer))
    }

    /// Takes the write lock, with the connection on the file that is at the ledger's path.
    fn wait_for_turn(&mut self, priority: Priority, patience: Duration) -> Result<File> {
        loop {
            if self.is_stale() {
                self.reopen()?;
            }
            self.writable()?;
            let turn = lock::write_turn(&self.path, priority, patience)?;
            // A restore may have had its turn before ours.
            if !self.is_stale() {
                return Ok(turn);
            }
        }
    }

    /// Refuses a ledger that can only be read.
    pub fn writable(&self) -> Result<()> {
        match self.source {
            Source::ReadOnly(_) => Err(read_only::refusal(&self.path)),
            Source::Live(_) | Source::Lost => Ok(()),
        }
    }

    /// Whether the connection reads something other than what is at the ledger's path now.
    fn is_stale(&self) -> bool {
        match &self.source {
            Source::Live(live) => live.is_stale(&self.connection),
            Source::ReadOnly(original) => {
                *original != read_only::Original::at(&self.path)
                    || !read_only::is_read_only(&self.path)
            }
            Source::Lost => true,
        }
    }

    fn reopen(&mut self) -> Result<()> {
        self.disown(self.patience);
        // The old connection is closed first, because closing it would drop locks that the new one had taken.
        self.connection = Connection::open_in_memory()?;
        self.source = Source::Lost;
        if !self.path.exists() {
            return Err(Code::Unavailable.because(
                format_args!("{} was deleted or moved while in use", self.path.display()),
                "put it back, or run: delegation restore BACKUP",
            ));
        }
        *self = Self::open(&self.path, self.patience)?;
        Ok(())
    }

    fn disown(&self, patience: Duration) {
        if let Source::Live(live) = &self.source {
            // The write-ahead log must be kept from the other file even if the lock cannot be had.
            let _turn = lock::write_turn(&self.path, Priority::Ordinary, patience);
            live.disown(&self.connection);
        }
    }

    /// Closes a ledger that nobody else has open, and makes sure that its file holds everything.
    pub(super) fn close_whole(self) -> Result<()> {
        let path = self.path.clone();
        drop(self);
        file::check_is_whole(&path)
    }

    /// Refuses a file whose pages or indexes are damaged. Verifying the log does not look at those.
    pub(super) fn check_integrity(&self) -> Result<()> {
        sqlite::check_integrity(&self.connection)
    }

    /// How large the ledger is, with its write-ahead log folded in.
    pub fn bytes(&self) -> Result<u64> {
        Ok(sqlite::page_count(&self.connection)? * self.page_size)
    }

    /// Writes a consistent copy into the empty file at `target`.
    pub fn copy_to(&self, target: &Path) -> Result<()> {
        sqlite::copy_into(&self.connection, target)
    }
}

impl Drop for Ledger {
    /// The last connection to close folds the write-ahead log into the file. Two that closed together would each
    /// leave that to the other, and a copy of the file would then lack entries, so they close in turn.
    fn drop(&mut self) {
        if !matches!(self.source, Source::Live(_)) {
            return;
        }
        if self.is_stale() {
            self.disown(CLOSING_PATIENCE);
        }
        self.closing = lock::take(&self.path.with_file_name("close.lock"), CLOSING_PATIENCE).ok();
    }
}
