//! The SQLite file: all SQL, the chain of lines, and the format's versions.

mod dead_bearers;
mod file;
mod live;
mod lock;
mod log;
mod queries;
mod read_only;
mod replacement;
mod replay_state;
mod rows;
mod texts;
mod timers;
mod verifier;
mod verify;

pub use lock::Priority;
pub use log::{Head, Search};
pub use queries::{Page, Paging, Selection};
pub use replacement::{Replacement, clear_leftovers};
pub use replay_state::ReplayState;
pub use timers::Timer;
pub use verifier::{Feed, Verifier};

use crate::model::{Code, Digest, Error, Event, FORMAT, LedgerId, Result, Tenant, Time};
use file::Handle;
use live::LiveFile;
use rusqlite::{Connection, ErrorCode, OpenFlags, TransactionBehavior, ffi};
use std::{
    fs::File,
    path::{Path, PathBuf},
    time::Duration,
};

const APPLICATION_ID: u32 = u32::from_be_bytes(*b"DLGN");

/// Step n takes a ledger from format n to n + 1. A released step is never edited: a change adds one.
const MIGRATIONS: [&str; FORMAT as usize] =
    [include_str!("format1.sql"), include_str!("format2.sql")];

/// How long a process that is closing the ledger waits for a lock.
const CLOSING_PATIENCE: Duration = Duration::from_millis(500);

pub struct Ledger {
    connection: Connection,
    path: PathBuf,
    /// How long to wait for other writers.
    patience: Duration,
    /// Fields drop in order, so this is held while the connection closes.
    closing: Option<File>,
    source: Source,
    page_size: u64,
}

/// What the connection reads.
enum Source {
    Live(LiveFile),
    ReadOnly(read_only::Original),
    /// Nothing: the file went away, and no other could be opened in its place.
    Lost,
}

/// One transaction. Dropping it uncommitted undoes it.
pub struct Tx<'a> {
    sql: rusqlite::Transaction<'a>,
    cache: rows::Cache,
    pub head: Head,
    ledger: &'a Ledger,
    turn: Option<(File, Priority)>,
    /// Whether it has erased a text, whose bytes must then leave the write-ahead log too.
    has_erased: std::cell::Cell<bool>,
}

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        let unavailable = |hint| {
            Code::Unavailable.because(format_args!("the ledger is unavailable: {error}"), hint)
        };
        match error.sqlite_error_code() {
            Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => {
                unavailable("close the program that holds it, and try again")
            }
            Some(ErrorCode::DiskFull | ErrorCode::SystemIoFailure) => {
                unavailable("check the disk and its free space")
            }
            Some(ErrorCode::ReadOnly | ErrorCode::CannotOpen | ErrorCode::PermissionDenied) => {
                unavailable("check that you can write to the file and its folder")
            }
            _ => Self::damaged(error),
        }
    }
}

/// The format of a file that is ours, and not from a newer version.
fn known_format(connection: &Connection, path: &Path) -> Result<u32> {
    let pragma = |name| connection.pragma_query_value(None, name, |row| row.get::<_, u32>(0));
    let (application_id, format) = (pragma("application_id")?, pragma("user_version")?);
    if application_id != APPLICATION_ID || format == 0 {
        return Err(Error::damaged(format_args!(
            "{} is not a delegation ledger",
            path.display()
        )));
    }
    Code::Unavailable.unless(
        format <= FORMAT,
        format_args!(
            "the ledger has format {format}, from a newer version; this one reads up to {FORMAT}"
        ),
        "upgrade delegation; the file was left as it is",
    )?;
    Ok(format)
}

/// Opens the file itself, if it belongs with the write-ahead log that lies beside it.
fn matching_handle(path: &Path, patience: Duration) -> Result<Handle> {
    let open = || Handle::open(path, true).map_err(|error| file::cannot_use(path, &error));
    let handle = open()?;
    if handle.mismatch(path).is_none() && !file::replaced_flag(path).exists() {
        return Ok(handle);
    }
    let _turn = lock::write_turn(path, Priority::Ordinary, patience)?;
    let handle = open()?;
    if let Some(mismatch) = handle.mismatch(path) {
        return Err(mismatch.error(path));
    }
    if handle.is_back_in_place(path) {
        std::fs::remove_file(file::replaced_flag(path))
            .map_err(|error| file::cannot_use(path, &error))?;
    }
    Ok(handle)
}

impl Ledger {
    /// Opens an existing ledger. Nothing is written to a file until it is known to be ours and of a known format.
    pub fn open(path: &Path, patience: Duration) -> Result<Self> {
        if read_only::is_read_only(path) {
            read_only::open(path, patience)
        } else {
            Self::open_writable(path, patience)
        }
    }

    fn open_writable(path: &Path, patience: Duration) -> Result<Self> {
        let handle = matching_handle(path, patience)?;
        let mut ledger = Self::connect(path, patience)?;
        let format = known_format(&ledger.connection, path)?;
        // A backup, or a ledger just made, is not yet in write-ahead mode.
        let mode: String = ledger
            .connection
            .pragma_query_value(None, "journal_mode", |row| row.get(0))?;
        if mode != "wal" || format < FORMAT {
            let _turn = lock::write_turn(path, Priority::Ordinary, patience)?;
            let in_place = file::Stamp::at(path).is_some_and(|found| found.id == handle.id);
            Code::Unavailable.unless(
                in_place,
                "the ledger was replaced while it was being opened",
                "try again",
            )?;
            ledger
                .connection
                .execute_batch("PRAGMA journal_mode = WAL")?;
            ledger.migrate()?;
        }
        ledger.source = Source::Live(LiveFile::new(path, handle));
        Ok(ledger)
    }

    fn connect(path: &Path, patience: Duration) -> Result<Self> {
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let connection = Connection::open_with_flags(path, flags)?;
        connection.busy_timeout(patience)?;
        connection.execute_batch(
            "PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY",
        )?;
        // `LiveFile` folds the write-ahead log, in step with the file's mark.
        connection.pragma_update(None, "wal_autocheckpoint", 0)?;
        Self::new(connection, path, patience, Source::Lost)
    }

    fn new(
        connection: Connection,
        path: &Path,
        patience: Duration,
        source: Source,
    ) -> Result<Self> {
        connection.set_prepared_statement_cache_capacity(64);
        let page_size = connection
            .pragma_query_value(None, "page_size", |row| row.get::<_, u32>(0))?
            .into();
        Ok(Self {
            connection,
            path: path.to_owned(),
            patience,
            closing: None,
            source,
            page_size,
        })
    }

    fn pragma(&self, name: &str) -> Result<u32> {
        Ok(self
            .connection
            .pragma_query_value(None, name, |row| row.get(0))?)
    }

    fn migrate(&self) -> Result<()> {
        let sql = rusqlite::Transaction::new_unchecked(
            &self.connection,
            rusqlite::TransactionBehavior::Immediate,
        )?;
        for (step, format) in MIGRATIONS
            .iter()
            .zip(1u32..)
            .skip(self.pragma("user_version")? as usize)
        {
            sql.execute_batch(step)?;
            sql.pragma_update(None, "user_version", format)?;
        }
        sql.pragma_update(None, "application_id", APPLICATION_ID)?;
        Ok(sql.commit()?)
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
        let mut ledger = Self::connect(path, patience)?;
        ledger.migrate()?;
        ledger.source = Source::Live(LiveFile::new(path, handle));
        let sql = "INSERT INTO head VALUES (?, ?, 0, ?, ?)";
        ledger.connection.execute(
            sql,
            [
                &*ledger_id,
                &*vault_id,
                &*Digest::from([0; 32]),
                &now.to_string(),
            ],
        )?;
        let mut tx = ledger.write(Priority::Ordinary, patience)?;
        tx.append(
            now,
            Event::Created {
                ledger_id,
                vault_id,
                format: FORMAT,
            },
        )?;
        tx.commit()?;
        Ok(ledger)
    }

    /// A snapshot, which holds up no writer.
    pub fn read(&mut self) -> Result<Tx<'_>> {
        if self.is_stale() {
            self.reopen()?;
        }
        Tx::new(self, TransactionBehavior::Deferred, None)
    }

    /// Waits for its turn and takes the write lock at once: a lock upgraded later fails under contention.
    pub fn write(&mut self, priority: Priority, patience: Duration) -> Result<Tx<'_>> {
        if self.is_stale() {
            self.reopen()?;
        }
        self.writable()?;
        let turn = lock::write_turn(&self.path, priority, patience)?;
        // A restore may have had its turn before ours.
        if self.is_stale() {
            drop(turn);
            return self.write(priority, patience);
        }
        self.connection.busy_timeout(patience)?;
        Tx::new(self, TransactionBehavior::Immediate, Some((turn, priority)))
    }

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
        Code::Unavailable.unless(
            self.path.exists(),
            format_args!("{} was deleted or moved while in use", self.path.display()),
            "put it back, or run: delegation restore BACKUP",
        )?;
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
    fn close_whole(self) -> Result<()> {
        let wal = file::wal_path(&self.path);
        drop(self);
        let cause = format_args!("{} could not be folded into its ledger", wal.display());
        Code::Unavailable.unless(!wal.exists(), cause, "check the disk and its free space")
    }

    /// How large the ledger is, with its write-ahead log folded in.
    pub fn bytes(&self) -> Result<u64> {
        let pages: u32 = self
            .connection
            .prepare_cached("PRAGMA page_count")?
            .query_row([], |row| row.get(0))?;
        Ok(u64::from(pages) * self.page_size)
    }

    /// Writes a consistent copy into the empty file at `target`.
    pub fn copy_to(&self, target: &Path) -> Result<()> {
        self.connection
            .execute("VACUUM INTO ?", [target.to_string_lossy()])?;
        Ok(())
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

impl<'a> Tx<'a> {
    fn new(
        ledger: &'a Ledger,
        behavior: TransactionBehavior,
        turn: Option<(File, Priority)>,
    ) -> Result<Self> {
        let sql = rusqlite::Transaction::new_unchecked(&ledger.connection, behavior)?;
        Ok(Self {
            head: Head::load(&sql)?,
            sql,
            cache: rows::Cache::default(),
            ledger,
            turn,
            has_erased: false.into(),
        })
    }

    /// Runs `work`, and undoes its writes if it fails. The outer error means that the transaction itself is lost.
    pub fn attempt<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<Result<T>> {
        let head = self.head.clone();
        self.sql.prepare_cached("SAVEPOINT attempt")?.execute([])?;
        let result = work(self);
        if let Err(error) = &result {
            if self.sql.is_autocommit() {
                return Err(error.clone());
            }
            self.sql
                .prepare_cached("ROLLBACK TO attempt")?
                .execute([])?;
            self.cache.take();
            self.head = head;
        }
        self.sql.prepare_cached("RELEASE attempt")?.execute([])?;
        Ok(result)
    }

    /// Returns once the transaction is on disk, and a copy of the file alone would be whole or refused.
    pub fn commit(self) -> Result<()> {
        self.head.store(&self.sql)?;
        let page_bytes = self.ledger.bytes()?;
        self.sql
            .commit()
            .map_err(|error| match error.sqlite_extended_error_code() {
                // A commit that was not written whole is never read back. One that failed later may be.
                Some(ffi::SQLITE_FULL | ffi::SQLITE_IOERR_WRITE | ffi::SQLITE_BUSY) => error.into(),
                _ => Code::CommittedStateUnknown.because(
                    format_args!(
                        "the disk did not confirm the commit, so it may or may not stand: {error}"
                    ),
                    "check the disk, then see `delegation audit list`; no action was started",
                ),
            })?;
        if let (Source::Live(live), Some((_, priority))) = (&self.ledger.source, &self.turn) {
            live.mark_after_commit(&self.ledger.connection, page_bytes)
                .map_err(|error| {
                    Code::CommittedStateUnknown.because(
                        format_args!("the commit was written, but not completed: {error}"),
                        "check the disk, then see `delegation audit list`; no action was started",
                    )
                })?;
            if self.has_erased.get() {
                self.ledger.forget_erased_pages();
                live.mark_after_commit(&self.ledger.connection, page_bytes)?;
            }
            if *priority == Priority::Urgent {
                live.sync_mark();
            }
        }
        Ok(())
    }
}
