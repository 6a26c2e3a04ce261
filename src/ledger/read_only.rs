//! Reading a ledger whose file or folder cannot be written, as an auditor's copy cannot.

use super::{
    file::{self, Handle, Stamp, cannot_use},
    format, sqlite,
};
use crate::model::{Code, Error, Explain, FORMAT, Result};
use rusqlite::{Connection, OpenFlags};
use rustix::{fs::Access, io::Errno};
use std::{path::Path, time::Duration};

/// A ledger that is being written while it is copied is copied again, this many times at most.
const COPY_ATTEMPTS: usize = 3;

/// The file and its write-ahead log, as they were when they were read.
#[derive(PartialEq)]
pub struct Original([Option<Stamp>; 2]);

impl Original {
    /// How they are now.
    pub fn at(path: &Path) -> Self {
        Self([Stamp::at(path), Stamp::at(&file::wal_path(path))])
    }
}

/// Whether this user cannot write the ledger, or cannot make files beside it.
pub fn is_read_only(path: &Path) -> bool {
    let refuses_writes = |path: &Path| {
        matches!(
            rustix::fs::access(path, Access::WRITE_OK),
            Err(Errno::ACCESS | Errno::ROFS | Errno::PERM)
        )
    };
    refuses_writes(path) || path.parent().is_some_and(refuses_writes)
}

/// The refusal of any write to such a ledger.
pub fn refusal(path: &Path) -> Error {
    Code::Unavailable.because(
        format_args!("{} or its folder is read-only, so nothing can be recorded or allowed", path.display()),
        "check that you can write to the file and its folder; `audit verify`, `list` and `export` work as it is",
    )
}

/// A connection that writes nothing, and the state of the files that it shows.
pub fn open(path: &Path, patience: Duration) -> Result<(Connection, Original)> {
    for _ in 0..COPY_ATTEMPTS {
        let original = Original::at(path);
        let connection = connect(path, patience);
        if Original::at(path) == original {
            return Ok((connection?, original));
        }
    }
    Err(Code::Unavailable.because(
        format_args!(
            "{} is read-only to you, and somebody else keeps writing it",
            path.display()
        ),
        "read a copy that they make with `delegation backup`",
    ))
}

fn connect(path: &Path, patience: Duration) -> Result<Connection> {
    let handle = Handle::open(path, false).map_err(|error| cannot_use(path, &error))?;
    if let Some(mismatch) = handle.mismatch(path) {
        return Err(mismatch.error(path));
    }
    let wal = file::wal_path(path);
    if !wal.exists() {
        let connection = connect_immutable(path)?;
        if format::known_format(&connection, path)? == FORMAT {
            return Ok(connection);
        }
    }
    // Folding a write-ahead log and migrating both write, so they are done to a private copy.
    let cause = "cannot make a private copy of the read-only ledger";
    let hint = "set TMPDIR to a folder with room for it";
    let folder = tempfile::tempdir().explain(Code::Unavailable, cause, hint)?;
    let copy = folder.path().join("ledger.db");
    handle
        .copy_to(&copy, Some(&wal))
        .explain(Code::Unavailable, cause, hint)?;
    fold_and_migrate(&copy, patience)?;
    // The connection keeps the copy readable after its folder is removed, so a kill leaves nothing behind.
    connect_immutable(&copy)
}

fn fold_and_migrate(copy: &Path, patience: Duration) -> Result<()> {
    let connection = sqlite::connect(copy, patience)?;
    format::known_format(&connection, copy)?;
    format::bring_up_to_date(&connection)?;
    // The last connection to close folds the write-ahead log.
    drop(connection);
    file::check_is_whole(copy)
}

/// Takes no locks, and makes no files beside the ledger.
fn connect_immutable(path: &Path) -> Result<Connection> {
    let not_absolute =
        |()| Code::Invalid.because("the ledger's path is not absolute", "check DELEGATION_HOME");
    let absolute = std::path::absolute(path).map_err(|error| cannot_use(path, &error))?;
    let url = url::Url::from_file_path(absolute).map_err(not_absolute)?;
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY
        | OpenFlags::SQLITE_OPEN_URI
        | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    let connection = Connection::open_with_flags(format!("{url}?immutable=1"), flags)?;
    connection.execute_batch("PRAGMA temp_store = MEMORY")?;
    Ok(connection)
}
