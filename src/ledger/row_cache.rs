//! The rows that a connection has read or written lately. Parsing them again would be much of a decision's time.

use crate::model::{Proposal, Result, Row};
use rusqlite::Connection;
use std::{
    any::Any,
    cell::{Cell, RefCell},
    collections::HashMap,
    sync::Arc,
};

const MOST_ROWS: usize = 1024;

/// A row, or None where there is known to be no such row.
type Known = Option<Arc<dyn Any + Send + Sync>>;

/// Every write goes to the file as well, so it can be emptied at any time.
#[derive(Default)]
pub(super) struct RowCache {
    /// By table and key.
    rows: RefCell<HashMap<(&'static str, String), Known>>,
    /// The file's `data_version` when the rows were read. SQLite changes that when another connection commits.
    version: Cell<Option<i64>>,
    has_uncommitted: Cell<bool>,
}

impl RowCache {
    /// Empties it, unless it still agrees with the file. The transaction must have read something, and so have its snapshot.
    pub fn begin(&self, transaction: &Connection) -> Result<()> {
        let mut pragma = transaction.prepare_cached("PRAGMA data_version")?;
        let version = Some(pragma.query_row([], |row| row.get(0))?);
        let has_another_written = self.version.replace(version) != version;
        let was_undone = self.has_uncommitted.replace(false);
        if has_another_written || was_undone {
            self.clear();
        }
        Ok(())
    }

    /// Notes that what was written stands.
    pub fn committed(&self) {
        self.has_uncommitted.set(false);
    }

    pub fn clear(&self) {
        self.rows.borrow_mut().clear();
    }

    /// The row with this key, or that there is none. The outer None means that the file has to be asked.
    pub fn get<R: Row>(&self, key: &str) -> Option<Option<Arc<R>>> {
        match self.rows.borrow().get(&(R::TABLE, key.to_owned()))? {
            Some(row) => Some(Some(row.clone().downcast().ok()?)),
            None => Some(None),
        }
    }

    pub fn note_read<R: Row>(&self, key: &str, row: Option<Arc<R>>) {
        // An agent can make a proposal as large as an entry, and so could fill the memory with them.
        if R::TABLE == Proposal::TABLE {
            return;
        }
        if self.rows.borrow().len() >= MOST_ROWS {
            self.clear();
        }
        let known: Known = row.map(|row| row as _);
        self.rows
            .borrow_mut()
            .insert((R::TABLE, key.to_owned()), known);
    }

    /// None stands for a row that was removed.
    pub fn note_written<R: Row>(&self, key: &str, row: Option<Arc<R>>) {
        self.has_uncommitted.set(true);
        self.note_read(key, row);
    }
}

#[cfg(test)]
mod tests {
    use super::RowCache;
    use crate::model::Halt;
    use rusqlite::Connection;

    #[test]
    fn a_row_outlives_its_transaction_unless_that_was_undone_or_another_has_written() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let (ours, other) = (Connection::open(&file), Connection::open(&file));
        let (ours, other, cache) = (ours.unwrap(), other.unwrap(), RowCache::default());
        let is_known_next_time = || {
            cache.begin(&ours).unwrap();
            cache.get::<Halt>("key").is_some()
        };
        assert!(!is_known_next_time());

        cache.note_read::<Halt>("key", None);
        assert!(is_known_next_time());
        other.execute_batch("CREATE TABLE t (c)").unwrap();
        assert!(!is_known_next_time());

        cache.note_written::<Halt>("key", None);
        assert!(!is_known_next_time());

        cache.note_written::<Halt>("key", None);
        ours.execute_batch("INSERT INTO t VALUES (1)").unwrap();
        cache.committed();
        assert!(is_known_next_time());
    }
}
