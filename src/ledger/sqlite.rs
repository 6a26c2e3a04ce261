//! How SQLite is set up and asked about its own file, and what its errors mean to a user.

use crate::model::{Code, Error, Result};
use rusqlite::{Connection, ErrorCode, OpenFlags};
use std::{os::unix::ffi::OsStrExt, path::Path, time::Duration};

/// Connects to an existing file. A commit is on disk when it returns, and what is deleted is overwritten.
pub fn connect(path: &Path, patience: Duration) -> Result<Connection> {
    let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    let connection = Connection::open_with_flags(path, flags)?;
    connection.busy_timeout(patience)?;
    connection.execute_batch(
        "PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY",
    )?;
    // `LiveFile` folds the write-ahead log, in step with the file's mark.
    connection.pragma_update(None, "wal_autocheckpoint", 0)?;
    Ok(connection)
}

/// Whether the file is in write-ahead mode.
pub fn has_write_ahead_log(connection: &Connection) -> Result<bool> {
    let mode: String = connection.pragma_query_value(None, "journal_mode", |row| row.get(0))?;
    Ok(mode == "wal")
}

/// Puts the file in write-ahead mode, and opens that log.
pub fn use_write_ahead_log(connection: &Connection) -> Result<()> {
    connection.execute_batch("PRAGMA journal_mode = WAL")?;
    // SQLite opens the write-ahead log at the next read.
    page_count(connection)?;
    Ok(())
}

/// The size of each of the file's pages, in bytes.
pub fn page_size(connection: &Connection) -> Result<u64> {
    let bytes: u32 = connection.pragma_query_value(None, "page_size", |row| row.get(0))?;
    Ok(bytes.into())
}

/// How many pages the file has, with its write-ahead log folded in.
pub fn page_count(connection: &Connection) -> Result<u64> {
    let mut pragma = connection.prepare_cached("PRAGMA page_count")?;
    let pages: u32 = pragma.query_row([], |row| row.get(0))?;
    Ok(pages.into())
}

/// Refuses a file whose pages or indexes are damaged.
pub fn check_integrity(connection: &Connection) -> Result<()> {
    let finding: String =
        connection.query_row("PRAGMA integrity_check(1)", [], |row| row.get(0))?;
    if finding != "ok" {
        return Err(Error::damaged(finding));
    }
    Ok(())
}

/// Writes a consistent copy, which needs no write-ahead log, into the empty file at `target`.
pub fn copy_into(connection: &Connection, target: &Path) -> Result<()> {
    // The path goes as bytes, since it need not be UTF-8.
    let target = target.as_os_str().as_bytes();
    connection.execute("VACUUM INTO CAST(? AS TEXT)", [target])?;
    Ok(())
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

/// SQLite zeroes what is deleted, but the write-ahead log still has the pages as they were. If a long reader keeps it from
/// being emptied, they stay until it is written over or the ledger is closed.
pub fn empty_write_ahead_log(connection: &Connection, usual_patience: Duration) {
    // What was erased is committed already, so a failure here must not be reported as its failure.
    let _ = connection.busy_timeout(Duration::from_millis(250));
    let _ = connection.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |_| Ok(()));
    let _ = connection.busy_timeout(usual_patience);
}
