//! Reading a ledger whose file or folder cannot be written, as an auditor's copy cannot.

use super::{
    Ledger, Source,
    file::{self, Handle, Stamp, cannot_use},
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
    pub fn at(path: &Path) -> Self {
        Self([Stamp::at(path), Stamp::at(&file::wal_path(path))])
    }
}

pub fn is_read_only(path: &Path) -> bool {
    let refuses_writes = |path: &Path| {
        matches!(
            rustix::fs::access(path, Access::WRITE_OK),
            Err(Errno::ACCESS | Errno::ROFS | Errno::PERM)
        )
    };
    refuses_writes(path) || path.parent().is_some_and(refuses_writes)
}

pub fn refusal(path: &Path) -> Error {
    Code::Unavailable.because(
        format_args!("{} or its folder is read-only, so nothing can be recorded or allowed", path.display()),
        "check that you can write to the file and its folder; `audit verify`, `list` and `export` work as it is",
    )
}

pub fn open(path: &Path, patience: Duration) -> Result<Ledger> {
    for _ in 0..COPY_ATTEMPTS {
        let original = Original::at(path);
        let connection = connect(path, patience);
        if Original::at(path) == original {
            return Ledger::new(connection?, path, patience, Source::ReadOnly(original));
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
        if super::known_format(&connection, path)? == FORMAT {
            return Ok(connection);
        }
    }
    // Folding a write-ahead log and migrating both write, so they are done to a private copy.
    let (cause, hint) = (
        "cannot make a private copy of the read-only ledger",
        "set TMPDIR to a folder with room for it",
    );
    let folder = tempfile::tempdir().explain(Code::Unavailable, cause, hint)?;
    let copy = folder.path().join("ledger.db");
    handle
        .copy_to(&copy, Some(&wal))
        .explain(Code::Unavailable, cause, hint)?;
    Ledger::open_writable(&copy, patience)?.close_whole()?;
    // The connection keeps the copy readable after its folder is removed, so a kill leaves nothing behind.
    connect_immutable(&copy)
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
