//! Free text, which is kept beside the log under its digest, so that it can be erased without breaking the chain.
//!
//! A row's `holder` says what it is, and so how long it stays:
//!
//! | `holder` | Text | Kept |
//! | --- | --- | --- |
//! | empty | a label, a reason or a context value | for good |
//! | `command` | a judged command, with its secrets hidden | until it is erased, by age or by hand |
//! | a proposal's id | the exact command that the proposal is about, or its push's preview | while the proposal waits |

use super::{columns::int, log::refuse_secrets, transaction::Tx};
use crate::model::{Digest, Error, ProposalId, Result, Time};
use rusqlite::OptionalExtension;
use std::collections::HashSet;

/// Selects the rows that a proposal holds. Their ids sort after every other holder.
const HELD_BY_PROPOSAL: &str = "holder >= 'prop_'";

impl Tx<'_> {
    /// Returns the digest that stands for the text in the log. With a `holder`, it is kept only while that waits.
    pub fn keep_text(&self, text: &str, holder: Option<&ProposalId>) -> Result<Digest> {
        refuse_secrets(text)?;
        let digest = Digest::of(text);
        let sql = "INSERT OR IGNORE INTO texts (sha256, holder, text) VALUES (?, ?, ?)";
        self.sql
            .prepare_cached(sql)?
            .execute([&*digest, holder.map_or("", |id| id), text])?;
        Ok(digest)
    }

    /// A text that is kept for good, or that `holder` holds.
    pub fn text(
        &self,
        digest: Option<&Digest>,
        holder: Option<&ProposalId>,
    ) -> Result<Option<String>> {
        match digest {
            Some(digest) => self.text_held_by(holder.map_or("", |id| id), digest),
            None => Ok(None),
        }
    }

    /// The command, label or reason that an entry names by this digest, unless it has been erased.
    pub fn text_of_entry(&self, digest: &Digest) -> Result<Option<String>> {
        self.text_held_by("command", digest)
    }

    fn text_held_by(&self, holder: &str, digest: &Digest) -> Result<Option<String>> {
        let sql = "SELECT text FROM texts WHERE sha256 = ? AND holder IN ('', ?)";
        let mut select = self.sql.prepare_cached(sql)?;
        Ok(select
            .query_row([&**digest, holder], |row| row.get(0))
            .optional()?)
    }

    /// A waiting proposal that holds the text with this digest, if any does.
    pub fn proposal_holding(&self, digest: &Digest) -> Result<Option<String>> {
        let sql = format!("SELECT holder FROM texts WHERE {HELD_BY_PROPOSAL} AND sha256 = ?");
        let mut select = self.sql.prepare_cached(&sql)?;
        Ok(select.query_row([&**digest], |row| row.get(0)).optional()?)
    }

    /// Erases what was kept for proposals that no longer wait.
    pub(super) fn release_texts(&self) -> Result<()> {
        let sql = format!(
            "DELETE FROM texts WHERE {HELD_BY_PROPOSAL}
            AND (SELECT status FROM proposals WHERE proposal_id = holder) != 'waiting_approval'"
        );
        self.sql.prepare_cached(&sql)?.execute([])?;
        Ok(())
    }

    /// Keeps a command that was judged at `now`. One that is kept already has its age reset.
    pub fn keep_command(&self, text: &str, now: Time) -> Result<Digest> {
        refuse_secrets(text)?;
        let digest = Digest::of(text);
        let sql =
            "INSERT INTO texts (sha256, holder, text, last_judged) VALUES (?1, 'command', ?2, ?3)
            ON CONFLICT DO UPDATE SET last_judged = ?3";
        self.sql
            .prepare_cached(sql)?
            .execute([&*digest, text, &now.to_string()])?;
        Ok(digest)
    }

    /// The digests of the commands that `is_wanted` picks. None if there are more than `most`.
    pub fn find_commands(
        &self,
        most: usize,
        is_wanted: impl Fn(&str) -> bool,
    ) -> Result<Option<HashSet<Digest>>> {
        let sql = "SELECT sha256, text FROM texts WHERE holder = 'command'";
        let mut select = self.sql.prepare_cached(sql)?;
        let mut rows = select.query([])?;
        let mut found = HashSet::new();
        while let Some(row) = rows.next()? {
            if is_wanted(row.get_ref(1)?.as_str().map_err(Error::damaged)?) {
                found.insert(Digest::try_from(row.get::<_, String>(0)?).map_err(Error::damaged)?);
            }
            if found.len() > most {
                return Ok(None);
            }
        }
        Ok(Some(found))
    }

    /// When the oldest command that is kept was last judged.
    pub fn oldest_command(&self) -> Result<Option<Time>> {
        let sql = "SELECT last_judged FROM texts INDEXED BY texts_by_age
            WHERE last_judged IS NOT NULL ORDER BY last_judged LIMIT 1";
        let mut select = self.sql.prepare_cached(sql)?;
        let oldest: Option<String> = select.query_row([], |row| row.get(0)).optional()?;
        oldest
            .map(|time| time.parse().map_err(Error::damaged))
            .transpose()
    }

    /// Erases one command. Returns how many that was: none, if it was not kept.
    pub fn erase_command(&self, digest: &Digest) -> Result<u64> {
        self.erase(
            "DELETE FROM texts WHERE holder = 'command' AND sha256 = ?",
            [&**digest],
        )
    }

    /// Erases up to `most` of the commands that were last judged at or before `cutoff`, and returns how many.
    pub fn erase_commands_until(&self, cutoff: Time, most: u64) -> Result<u64> {
        let sql = "DELETE FROM texts WHERE holder = 'command' AND sha256 IN (
            SELECT sha256 FROM texts INDEXED BY texts_by_age WHERE last_judged <= ? ORDER BY last_judged LIMIT ?)";
        self.erase(sql, (cutoff.to_string(), int(most)))
    }

    fn erase(&self, sql: &str, values: impl rusqlite::Params) -> Result<u64> {
        let count = self.sql.prepare_cached(sql)?.execute(values)?;
        if count > 0 {
            self.has_erased.set(true);
        }
        Ok(count as u64)
    }
}
