//! The count that keeps a dead bearer from growing the log for ever.

use super::Tx;
use crate::model::{GrantId, Result};

/// How many entries the bearers of one grant can cause once it is revoked or has expired.
const MAX_ENTRIES: u32 = 32;

impl Tx<'_> {
    /// Counts one more entry against a dead grant. False if it has had all of them.
    pub fn count_dead_bearer_entry(&self, grant_id: &GrantId) -> Result<bool> {
        let sql = "INSERT INTO dead_bearer_entries VALUES (?1, 1)
            ON CONFLICT DO UPDATE SET count = count + 1 WHERE count < ?2";
        let changed = self
            .sql
            .prepare_cached(sql)?
            .execute((&**grant_id, MAX_ENTRIES))?;
        Ok(changed == 1)
    }
}
