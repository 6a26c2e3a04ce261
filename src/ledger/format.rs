//! The versions of the file's format: telling which one a file has, and the SQL that leads from each to the next.

use super::daily_spend;
use crate::model::{Code, Error, FORMAT, Result};
use rusqlite::{Connection, Transaction, TransactionBehavior};
use std::path::Path;

/// What SQLite's header holds in a file that is a ledger.
pub const APPLICATION_ID: u32 = u32::from_be_bytes(*b"DLGN");

/// Step n takes a ledger from format n to n + 1. A released step is never edited: a change adds one.
const STEPS: [&str; FORMAT as usize] = [include_str!("format1.sql"), include_str!("format2.sql")];

/// The format of a file that is ours, and not from a newer version. Any other file is refused.
pub fn known_format(connection: &Connection, path: &Path) -> Result<u32> {
    let application_id = pragma(connection, "application_id")?;
    let format = pragma(connection, "user_version")?;
    if application_id != APPLICATION_ID || format == 0 {
        let what = format!("{} is not a delegation ledger", path.display());
        return Err(Error::damaged(what));
    }
    if format > FORMAT {
        return Err(Code::Unavailable.because(
            format_args!(
                "the ledger has format {format}, from a newer version; this one reads up to {FORMAT}"
            ),
            "upgrade delegation; the file was left as it is",
        ));
    }
    Ok(format)
}

/// Takes each step that the file lacks, all in one transaction. An empty file lacks them all.
pub fn bring_up_to_date(connection: &Connection) -> Result<()> {
    let transaction = Transaction::new_unchecked(connection, TransactionBehavior::Immediate)?;
    let found = pragma(&transaction, "user_version")?;
    if found >= FORMAT {
        return Ok(());
    }
    for step in STEPS.iter().skip(found as usize) {
        transaction.execute_batch(step)?;
    }
    if found == 1 {
        daily_spend::fill_from_log(&transaction)?;
    }
    transaction.pragma_update(None, "user_version", FORMAT)?;
    transaction.pragma_update(None, "application_id", APPLICATION_ID)?;
    Ok(transaction.commit()?)
}

fn pragma(connection: &Connection, name: &str) -> Result<u32> {
    Ok(connection.pragma_query_value(None, name, |row| row.get(0))?)
}
