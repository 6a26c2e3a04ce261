//! The one row that says which ledger this is, and where its log ends.

use super::columns::{decode, int};
use crate::model::{Checkpoint, Digest, Error, LedgerId, Result, Tenant, Time};
use rusqlite::{Connection, params};
use serde::Deserialize;

/// Which ledger this is, and the number, hash and time of its last entry.
#[derive(Clone, Deserialize)]
pub struct Head {
    pub ledger_id: LedgerId,
    pub vault_id: Tenant,
    pub seq: u64,
    pub hash: Digest,
    pub at: Time,
}

impl Head {
    /// Writes the head of an empty log.
    pub(super) fn create(
        sql: &Connection,
        ledger_id: &LedgerId,
        vault_id: &Tenant,
        now: Time,
    ) -> Result<()> {
        let no_hash = Digest::from([0; 32]);
        sql.execute(
            "INSERT INTO head VALUES (?, ?, 0, ?, ?)",
            params![&**ledger_id, &**vault_id, &*no_hash, now.to_string()],
        )?;
        Ok(())
    }

    pub(super) fn load(sql: &Connection) -> Result<Self> {
        let mut select = sql.prepare_cached("SELECT * FROM head")?;
        match select.query([])?.next()? {
            Some(row) => decode(row),
            None => Err(Error::damaged("it has no head")),
        }
    }

    /// Writes nothing if the log has not grown.
    pub(super) fn store(&self, sql: &Connection) -> Result<()> {
        let mut update =
            sql.prepare_cached("UPDATE head SET seq = ?1, hash = ?2, at = ?3 WHERE seq != ?1")?;
        update.execute(params![int(self.seq), &*self.hash, self.at.to_string()])?;
        Ok(())
    }

    /// The end of the log, in the form that people keep and sign.
    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint {
            seq: self.seq,
            hash: self.hash.clone(),
        }
    }
}
