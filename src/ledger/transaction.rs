//! One transaction on the ledger. The files beside this one give it its queries.

use super::{head::Head, live_file::LiveFile, lock::Priority, row_cache::RowCache, sqlite};
use crate::model::{Code, Error, Result};
use rusqlite::{Connection, Transaction, TransactionBehavior, ffi};
use std::{cell::Cell, fmt::Display, fs::File, time::Duration};

/// One transaction. Dropping it uncommitted undoes it.
pub struct Tx<'a> {
    pub(super) sql: Transaction<'a>,
    pub(super) cache: &'a RowCache,
    /// Where the log ends, with what this transaction has appended.
    pub head: Head,
    /// Whether it has erased a text, whose bytes must then leave the write-ahead log too.
    pub(super) has_erased: Cell<bool>,
    connection: &'a Connection,
    /// Fields drop in order, so the write lock is held until the transaction has ended.
    writer: Option<Writer<'a>>,
}

/// What a transaction that writes has, and a snapshot has not.
pub(super) struct Writer<'a> {
    pub file: &'a LiveFile,
    pub page_size: u64,
    pub priority: Priority,
    /// How long the connection waits for other writers.
    pub patience: Duration,
    pub _turn: File,
}

/// Work inside a transaction that can still be undone by itself.
#[must_use]
pub struct Attempt {
    head_before: Head,
}

impl<'a> Tx<'a> {
    /// A writer takes SQLite's write lock at once, because a lock that is upgraded later fails under contention.
    pub(super) fn begin(
        connection: &'a Connection,
        cache: &'a RowCache,
        writer: Option<Writer<'a>>,
    ) -> Result<Self> {
        let behavior = match writer {
            Some(_) => TransactionBehavior::Immediate,
            None => TransactionBehavior::Deferred,
        };
        let sql = Transaction::new_unchecked(connection, behavior)?;
        let head = Head::load(&sql)?;
        cache.begin(&sql)?;
        Ok(Self {
            head,
            sql,
            cache,
            has_erased: Cell::new(false),
            connection,
            writer,
        })
    }

    /// Marks the place to go back to, if the work that follows fails.
    pub fn begin_attempt(&mut self) -> Result<Attempt> {
        self.sql.prepare_cached("SAVEPOINT attempt")?.execute([])?;
        Ok(Attempt {
            head_before: self.head.clone(),
        })
    }

    /// Keeps the attempt's writes, or undoes them after a `failure`. An error means that the transaction itself is lost.
    pub fn end_attempt(&mut self, attempt: Attempt, failure: Option<&Error>) -> Result<()> {
        if let Some(error) = failure {
            // After some errors, such as a full disk, SQLite has undone the whole transaction by itself.
            if self.sql.is_autocommit() {
                return Err(error.clone());
            }
            self.sql
                .prepare_cached("ROLLBACK TO attempt")?
                .execute([])?;
            self.cache.clear();
            self.head = attempt.head_before;
        }
        self.sql.prepare_cached("RELEASE attempt")?.execute([])?;
        Ok(())
    }

    /// Returns once the transaction is on disk, and a copy of the file alone would be whole or refused.
    pub fn commit(self) -> Result<()> {
        self.head.store(&self.sql)?;
        let pages = sqlite::page_count(&self.sql)?;
        self.sql.commit().map_err(failed_commit)?;
        self.cache.committed();

        let Some(writer) = &self.writer else {
            return Ok(());
        };
        if self.has_erased.get() {
            sqlite::empty_write_ahead_log(self.connection, writer.patience);
        }
        let marked = writer
            .file
            .mark_after_commit(self.connection, pages * writer.page_size);
        if let Err(error) = marked {
            return Err(state_unknown(format_args!(
                "the commit was written, but not completed: {error}"
            )));
        }
        if writer.priority == Priority::Urgent {
            writer.file.sync_mark();
        }
        Ok(())
    }
}

/// A commit that was not written whole is never read back. One that failed later may be.
fn failed_commit(error: rusqlite::Error) -> Error {
    match error.sqlite_extended_error_code() {
        Some(ffi::SQLITE_FULL | ffi::SQLITE_IOERR_WRITE | ffi::SQLITE_BUSY) => error.into(),
        _ => state_unknown(format_args!(
            "the disk did not confirm the commit, so it may or may not stand: {error}"
        )),
    }
}

fn state_unknown(cause: impl Display) -> Error {
    Code::CommittedStateUnknown.because(
        cause,
        "check the disk, then see `delegation audit list`; no action was started",
    )
}
