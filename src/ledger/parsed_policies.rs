//! The policies that a connection has parsed. A large one takes far longer to parse than a decision takes.

use super::columns::decode;
use crate::model::{PolicyInForce, Result};
use rusqlite::{Connection, OptionalExtension};
use std::{cell::RefCell, collections::HashMap};

const MOST_KEPT: usize = 1024;

/// By whose they are. It outlives a transaction, so each use is first held against the table.
#[derive(Default)]
pub(super) struct ParsedPolicies(RefCell<HashMap<String, PolicyInForce>>);

impl ParsedPolicies {
    /// The policy in force. A proposal's terms never change, so a row with the same proposal and signer is the same row,
    /// whoever has written to the ledger meanwhile.
    pub fn in_force(&self, connection: &Connection, whose: &str) -> Result<Option<PolicyInForce>> {
        let sql = "SELECT proposal_id, signed_by FROM policies WHERE whose = ?";
        let mut select = connection.prepare_cached(sql)?;
        let found: Option<(String, String)> = select
            .query_row([whose], |row| Ok((row.get(0)?, row.get(1)?)))
            .optional()?;
        let Some((proposal_id, signed_by)) = found else {
            return Ok(None);
        };
        let mut parsed = self.0.borrow_mut();
        if let Some(kept) = parsed.get(whose)
            && *kept.proposal_id == proposal_id
            && *kept.signed_by == signed_by
        {
            return Ok(Some(kept.clone()));
        }

        let mut select = connection.prepare_cached("SELECT * FROM policies WHERE whose = ?")?;
        let row: Option<PolicyInForce> = select.query([whose])?.next()?.map(decode).transpose()?;
        if parsed.len() >= MOST_KEPT {
            parsed.clear();
        }
        parsed.extend(row.clone().map(|row| (whose.to_owned(), row)));
        Ok(row)
    }
}
