//! Looking up what was so earlier in the log.

use super::{Tx, columns::int, log::tag_number};
use crate::model::{
    ConsentId, Entry, Error, Event, PrincipalRef, Proposal, ProposalId, Result, Tag, Terms,
};
use rusqlite::OptionalExtension;
use std::ops::Range;

impl Tx<'_> {
    /// The entry in which a proposal was approved, was rejected or expired. None while it waits.
    pub fn entry_that_settled(&self, proposal: &Proposal) -> Result<Option<Entry>> {
        match proposal.settled_seq {
            Some(seq) => self.entry(seq),
            None => Ok(None),
        }
    }

    /// The entry of the decision that needed an action's proposal. It is logged directly after the filing.
    pub fn decision_that_filed(&self, proposal: &Proposal) -> Result<Option<Entry>> {
        if !matches!(proposal.terms, Terms::Action { .. }) {
            return Ok(None);
        }
        let waits_on_it = |entry: &Entry| match &entry.event {
            Event::Decided(decided) => decided.proposal_id.as_ref() == Some(&proposal.proposal_id),
            _ => false,
        };
        Ok(self.entry(proposal.filed_seq + 1)?.filter(waits_on_it))
    }

    /// Offers `pick` each entry in `seqs` that has this tag, in order, and returns the first thing that it picks.
    /// Lines without `text` in them are skipped unparsed.
    pub fn first_tagged<T>(
        &self,
        (tag, value): (Tag, &str),
        seqs: Range<u64>,
        text: &str,
        pick: impl Fn(Entry) -> Option<T>,
    ) -> Result<Option<T>> {
        let sql = "SELECT line FROM log_tags JOIN log USING (seq)
            WHERE tag = ? AND seq >= ? AND seq < ? AND instr(line, ?) ORDER BY seq";
        let mut select = self.sql.prepare_cached(sql)?;
        let values = (tag_number(tag, value), int(seqs.start), int(seqs.end), text);
        for line in select.query_map(values, |row| row.get::<_, String>(0))? {
            if let Some(picked) = pick(Entry::read(line?.as_bytes())?) {
                return Ok(Some(picked));
            }
        }
        Ok(None)
    }

    /// The last change to a member's policy, or to the org's, that was approved before the entry `seq`.
    pub fn last_policy_change(
        &self,
        member: Option<&PrincipalRef>,
        seq: u64,
    ) -> Result<Option<ProposalId>> {
        let sql = "SELECT proposal_id FROM proposals
            WHERE status = 'approved' AND json_extract(terms, '$.intent') = 'policy_change'
            AND subject_id IS ? AND settled_seq < ? ORDER BY settled_seq DESC LIMIT 1";
        let values = (member.map(|member| &**member), int(seq));
        let mut select = self.sql.prepare_cached(sql)?;
        let found: Option<String> = select.query_row(values, |row| row.get(0)).optional()?;
        found
            .map(|id| id.parse().map_err(Error::damaged))
            .transpose()
    }

    /// The id of every grant that was ever issued under a consent.
    pub fn grants_under(&self, consent_id: &ConsentId) -> Result<Vec<String>> {
        let sql = "SELECT grant_id FROM grants WHERE json_extract(terms, '$.consent_id') = ?";
        let mut select = self.sql.prepare_cached(sql)?;
        let ids = select.query_map([&**consent_id], |row| row.get(0))?;
        Ok(ids.collect::<Result<_, _>>()?)
    }
}
