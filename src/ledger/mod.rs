//! The SQLite file: all SQL, the chain of lines, and the format's versions.

mod dead_bearers;
mod lock;
mod log;
mod queries;
mod rows;
mod scratch;
mod texts;
mod timers;
mod verifier;
mod verify;

pub use log::{Head, Search};
pub use queries::{Among, Page, Paging};
pub use scratch::Scratch;
pub use timers::Timer;
pub use verifier::{Feed, Verifier};

use crate::model::*;
use rusqlite::{Connection, ErrorCode, OpenFlags, ffi};
use std::{
    fs::File,
    path::{Path, PathBuf},
    time::Duration,
};

const APPLICATION_ID: u32 = u32::from_be_bytes(*b"DLGN");

/// Step n takes a ledger from format n to n + 1. A released step is never edited: a change adds one.
const MIGRATIONS: [&str; FORMAT as usize] = [include_str!("format1.sql"), include_str!("format2.sql")];

pub struct Ledger {
    connection: Connection,
    path: PathBuf,
    /// How long to wait for other writers.
    patience: Duration,
    /// Fields drop in order, so this is held while the connection closes.
    closing: Option<File>,
}

/// One transaction. Dropping it uncommitted undoes it.
pub struct Tx<'a> {
    sql: rusqlite::Transaction<'a>,
    cache: rows::Cache,
    pub head: Head,
    _turn: Option<File>,
}

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        let unavailable = |hint| Code::Unavailable.because(format_args!("the ledger is unavailable: {error}"), hint);
        match error.sqlite_error_code() {
            Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => {
                unavailable("close the program that holds it, and try again")
            }
            Some(ErrorCode::DiskFull | ErrorCode::SystemIoFailure) => unavailable("check the disk and its free space"),
            Some(ErrorCode::ReadOnly | ErrorCode::CannotOpen | ErrorCode::PermissionDenied) => {
                unavailable("check that you can write to the file and its folder")
            }
            _ => Self::damaged(error),
        }
    }
}

impl Ledger {
    /// Opens an existing ledger. Nothing is written to a file until it is known to be ours and of a known format.
    pub fn open(path: &Path, patience: Duration) -> Result<Self> {
        let ledger = Self::connect(path, patience)?;
        let (application_id, format) = (ledger.pragma("application_id")?, ledger.pragma("user_version")?);
        if application_id != APPLICATION_ID || format == 0 {
            return Err(Error::damaged(format_args!("{} is not a delegation ledger", path.display())));
        }
        Code::Unavailable.unless(
            format <= FORMAT,
            format_args!("the ledger has format {format}, from a newer version; this one reads up to {FORMAT}"),
            "upgrade delegation; the file was left as it is",
        )?;
        // A backup, or a ledger just made, is not yet in write-ahead mode.
        let mode: String = ledger.connection.pragma_query_value(None, "journal_mode", |row| row.get(0))?;
        if mode != "wal" || format < FORMAT {
            let _turn = ledger.turn()?;
            ledger.connection.execute_batch("PRAGMA journal_mode = WAL")?;
            ledger.migrate()?;
        }
        Ok(ledger)
    }

    fn connect(path: &Path, patience: Duration) -> Result<Self> {
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let connection = Connection::open_with_flags(path, flags)?;
        connection.busy_timeout(patience)?;
        connection.set_prepared_statement_cache_capacity(64);
        connection.execute_batch(
            "PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY",
        )?;
        Ok(Self { connection, path: path.to_owned(), patience, closing: None })
    }

    fn pragma(&self, name: &str) -> Result<u32> {
        Ok(self.connection.pragma_query_value(None, name, |row| row.get(0))?)
    }

    fn migrate(&self) -> Result<()> {
        let sql = rusqlite::Transaction::new_unchecked(&self.connection, rusqlite::TransactionBehavior::Immediate)?;
        for (step, format) in MIGRATIONS.iter().zip(1u32..).skip(self.pragma("user_version")? as usize) {
            sql.execute_batch(step)?;
            sql.pragma_update(None, "user_version", format)?;
        }
        sql.pragma_update(None, "application_id", APPLICATION_ID)?;
        Ok(sql.commit()?)
    }

    /// Makes a ledger in the empty file at `path`.
    pub fn create(path: &Path, ledger_id: LedgerId, vault_id: Tenant, now: Time, patience: Duration) -> Result<Self> {
        let mut ledger = Self::connect(path, patience)?;
        ledger.migrate()?;
        let sql = "INSERT INTO head VALUES (?, ?, 0, ?, ?)";
        ledger.connection.execute(sql, [&*ledger_id, &*vault_id, &*Digest::from([0; 32]), &now.to_string()])?;
        let mut tx = ledger.write()?;
        tx.append(now, Event::Created { ledger_id, vault_id, format: FORMAT })?;
        tx.commit()?;
        Ok(ledger)
    }

    /// A snapshot, which holds up no writer.
    pub fn read(&mut self) -> Result<Tx<'_>> {
        Tx::new(self.connection.transaction()?, None)
    }

    /// Waits for its turn and takes the write lock at once: a lock upgraded later fails under contention.
    pub fn write(&mut self) -> Result<Tx<'_>> {
        let turn = self.turn()?;
        Tx::new(self.connection.transaction_with_behavior(rusqlite::TransactionBehavior::Immediate)?, Some(turn))
    }

    fn turn(&self) -> Result<File> {
        lock::take(&self.path.with_file_name("write.lock"), self.patience)
    }

    /// Writes a consistent copy into the empty file at `target`.
    pub fn copy_to(&self, target: &Path) -> Result<()> {
        self.connection.execute("VACUUM INTO ?", [target.to_string_lossy()])?;
        Ok(())
    }
}

impl Drop for Ledger {
    /// The last connection to close folds the write-ahead log into the file. Two that closed together would each
    /// leave that to the other, and a copy of the file would then lack entries, so they close in turn.
    fn drop(&mut self) {
        self.closing = lock::take(&self.path.with_file_name("close.lock"), Duration::from_millis(500)).ok();
    }
}

impl<'a> Tx<'a> {
    fn new(sql: rusqlite::Transaction<'a>, turn: Option<File>) -> Result<Self> {
        Ok(Self { head: Head::load(&sql)?, sql, cache: rows::Cache::default(), _turn: turn })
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
            self.sql.prepare_cached("ROLLBACK TO attempt")?.execute([])?;
            self.cache.take();
            self.head = head;
        }
        self.sql.prepare_cached("RELEASE attempt")?.execute([])?;
        Ok(result)
    }

    /// Returns once the transaction is on disk.
    pub fn commit(self) -> Result<()> {
        self.head.store(&self.sql)?;
        self.sql.commit().map_err(|error| match error.sqlite_extended_error_code() {
            // A commit that was not written whole is never read back. One that failed later may be.
            Some(ffi::SQLITE_FULL | ffi::SQLITE_IOERR_WRITE | ffi::SQLITE_BUSY) => error.into(),
            _ => Code::CommittedStateUnknown.because(
                format_args!("the disk did not confirm the commit, so it may or may not stand: {error}"),
                "check the disk, then see `delegation audit list`; no action was started",
            ),
        })
    }
}
