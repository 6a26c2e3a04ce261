//! Free text, which is kept beside the log under its digest.

use super::{Tx, log::refuse_secrets};
use crate::model::{Digest, ProposalId, Result};
use rusqlite::OptionalExtension;

impl Tx<'_> {
    /// Returns the digest that stands for the text in the log. With a `holder`, it is kept only while that waits.
    pub fn keep_text(&self, text: &str, holder: Option<&ProposalId>) -> Result<Digest> {
        refuse_secrets(text)?;
        let (digest, holder) = (Digest::of(text), holder.map_or("", |id| id));
        self.sql
            .prepare_cached("INSERT OR IGNORE INTO texts VALUES (?, ?, ?)")?
            .execute([&*digest, holder, text])?;
        Ok(digest)
    }

    pub fn text(
        &self,
        digest: Option<&Digest>,
        holder: Option<&ProposalId>,
    ) -> Result<Option<String>> {
        let Some(digest) = digest else {
            return Ok(None);
        };
        let mut select = self
            .sql
            .prepare_cached("SELECT text FROM texts WHERE sha256 = ? AND holder IN ('', ?)")?;
        Ok(select
            .query_row([&**digest, holder.map_or("", |id| id)], |row| row.get(0))
            .optional()?)
    }

    /// Erases what was kept for proposals that no longer wait.
    pub(super) fn release_texts(&self) -> Result<()> {
        let settled =
            "(SELECT status FROM proposals WHERE proposal_id = holder) != 'waiting_approval'";
        self.sql
            .prepare_cached(&format!(
                "DELETE FROM texts WHERE holder > '' AND {settled}"
            ))?
            .execute([])?;
        Ok(())
    }
}
