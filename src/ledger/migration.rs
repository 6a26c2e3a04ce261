//! Taking a ledger of an older format to the present one.
//!
//! 1. Get the file alone. An older version checks the format only when it opens the file, so one that had it open
//!    would go on writing by the old rules. One that opens it later refuses it.
//! 2. Put a whole copy beside it, and wait until that is on disk.
//! 3. Change the format, in one transaction. No line of the log is touched.
//!
//! A kill or a full disk at any point leaves the old format or the new one, and the next process starts again.

use super::{
    file::{self, Handle, Stamp, sync_folder_of},
    format::{self, APPLICATION_ID},
    lock::{self, Priority},
    sqlite,
};
use crate::model::{Code, Error, FORMAT, Result};
use rusqlite::{Connection, ErrorCode};
use std::{
    fs::{self, File},
    io::{self, BufRead, BufReader},
    path::{Path, PathBuf},
    thread,
    time::{Duration, Instant},
};

/// How long other processes are given to close the file. A command takes a moment, and a server never does.
const CLOSING_TIME: Duration = Duration::from_secs(3);
const RETRY_INTERVAL: Duration = Duration::from_millis(40);

enum Attempt {
    UpToDate,
    /// Another process has the file open, in this format.
    InUse(u32),
}

/// Migrates the ledger at `path`, unless another process does so first.
///
/// The caller must have no connection to it. Processes that waited here with one would keep each other out for good.
pub fn migrate(path: &Path, handle: &Handle, patience: Duration) -> Result<()> {
    let mut first_refused = None;
    loop {
        let Attempt::InUse(format) = attempt(path, handle, patience)? else {
            return Ok(());
        };
        if first_refused.get_or_insert_with(Instant::now).elapsed() >= CLOSING_TIME {
            return Err(in_use(path, handle, format));
        }
        // The write lock is free meanwhile, so an older server can still record a revoke.
        thread::sleep(RETRY_INTERVAL);
    }
}

fn attempt(path: &Path, handle: &Handle, patience: Duration) -> Result<Attempt> {
    let _turn = lock::write_turn(path, Priority::Ordinary, patience)?;
    handle.check_still_at(path)?;
    let connection = sqlite::connect(path, patience)?;
    let format = format::known_format(&connection, path)?;
    if format == FORMAT {
        return Ok(Attempt::UpToDate);
    }
    if !try_lock_out_others(&connection)? {
        return Ok(Attempt::InUse(format));
    }
    keep_copy(&connection, path, format).map_err(|error| not_migrated(format, error))?;
    sqlite::use_write_ahead_log(&connection)?;
    format::bring_up_to_date(&connection)?;
    Ok(Attempt::UpToDate)
}

/// Takes SQLite's lock on the whole file, and keeps it until the connection closes. False if another has the file open.
///
/// A connection in write-ahead mode holds a shared lock from its first read until it closes, even while it is idle.
fn try_lock_out_others(connection: &Connection) -> Result<bool> {
    connection.busy_timeout(Duration::ZERO)?;
    match connection.execute_batch("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT") {
        Ok(()) => Ok(true),
        Err(error) if error.sqlite_error_code() == Some(ErrorCode::DatabaseBusy) => Ok(false),
        Err(error) => Err(error.into()),
    }
}

/// The copy is written in a folder of its own, so that it has its name only once it is whole.
fn keep_copy(connection: &Connection, ledger: &Path, format: u32) -> Result<()> {
    let folder = ledger.with_file_name("migrating");
    let kept = write_and_name_copy(connection, &folder, ledger, format);
    // A draft that cannot be removed does no harm, and the next attempt tries again.
    let _ = fs::remove_dir_all(&folder);
    kept
}

fn write_and_name_copy(
    connection: &Connection,
    folder: &Path,
    ledger: &Path,
    format: u32,
) -> Result<()> {
    let draft = folder.join("ledger.db");
    let cannot_write = |error: io::Error| file::cannot_use(&draft, &error);
    file::make_empty_private_folder(folder).map_err(cannot_write)?;
    let draft_file = file::create_private(&draft).map_err(cannot_write)?;
    sqlite::copy_into(connection, &draft)?;
    draft_file.sync_all().map_err(cannot_write)?;
    name_copy(&draft, ledger, format).map_err(cannot_write)
}

/// Gives the draft the first free name, unless an attempt that was cut short has left the very same copy.
fn name_copy(draft: &Path, ledger: &Path, format: u32) -> io::Result<()> {
    let mut number = 1;
    loop {
        let name = copy_name(ledger, format, number);
        match name.symlink_metadata() {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                fs::rename(draft, &name)?;
                break;
            }
            Err(error) => return Err(error),
            Ok(found) if found.is_file() && is_same_copy(&name, draft, ledger)? => break,
            Ok(_) => number += 1,
        }
    }
    sync_folder_of(ledger)
}

/// `ledger.format1.db`, then `ledger.format1.2.db`, and so on.
fn copy_name(ledger: &Path, format: u32, number: u64) -> PathBuf {
    if number == 1 {
        ledger.with_extension(format!("format{format}.db"))
    } else {
        ledger.with_extension(format!("format{format}.{number}.db"))
    }
}

fn is_same_copy(found: &Path, draft: &Path, ledger: &Path) -> io::Result<bool> {
    // Another name for the ledger itself is no copy, and closing it here would drop our lock.
    let id_of = |path| Stamp::at(path).map(|stamp| stamp.id);
    if id_of(found) == id_of(ledger) {
        return Ok(false);
    }
    let Ok(found) = File::open(found) else {
        return Ok(false);
    };
    have_same_bytes(found, File::open(draft)?)
}

fn have_same_bytes(one: File, other: File) -> io::Result<bool> {
    let mut one = BufReader::new(one);
    let mut other = BufReader::new(other);
    loop {
        let block = one.fill_buf()?;
        if block != other.fill_buf()? {
            return Ok(false);
        }
        let length = block.len();
        if length == 0 {
            return Ok(true);
        }
        one.consume(length);
        other.consume(length);
    }
}

/// Refuses to replace a ledger that an older version has open, which would go on answering from the old file.
pub fn check_no_older_version_uses(path: &Path) -> Result<()> {
    // A ledger that is missing or unreadable can always be replaced.
    if let Ok(handle) = Handle::open(path, false)
        && let Some(header) = handle.header()
        && header.application_id == APPLICATION_ID
        && header.format < FORMAT
        && handle.other_user().is_some()
    {
        return Err(in_use(path, &handle, header.format));
    }
    Ok(())
}

fn in_use(path: &Path, handle: &Handle, format: u32) -> Error {
    let user = match handle.other_user().and_then(|lock| lock.pid) {
        Some(pid) => format!("process {}", pid.as_raw_nonzero()),
        None => "another process".into(),
    };
    Code::Unavailable.because(
        format_args!(
            "{} has format {format}, and cannot move to format {FORMAT} while {user} has it open",
            path.display()
        ),
        "end the older `delegation serve`, run or other program that has it open, then try again; `delegation stop` works meanwhile",
    )
}

fn not_migrated(format: u32, mut error: Error) -> Error {
    error.error = format!(
        "the ledger stays in format {format}, because no copy of it could be kept: {}",
        error.error
    );
    error
}
