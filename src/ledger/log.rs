//! Appending to the log and searching it.

use super::{Page, Paging, Tx, rows};
use crate::{
    decide::apply::apply,
    model::{
        CLOCK_RESET, Checkpoint, Code, Digest, Entry, Error, Event, LedgerId, MAX_LINE_BYTES,
        Result, Tag, Tenant, Time, contains_secret, sha256, text,
    },
};
use rusqlite::{Connection, OptionalExtension, params, params_from_iter};
use serde::Deserialize;

/// Which ledger this is, and where its log ends.
#[derive(Clone, Deserialize)]
pub struct Head {
    pub ledger_id: LedgerId,
    pub vault_id: Tenant,
    pub seq: u64,
    pub hash: Digest,
    pub at: Time,
}

impl Head {
    pub(super) fn load(sql: &Connection) -> Result<Self> {
        let mut select = sql.prepare_cached("SELECT * FROM head")?;
        select
            .query([])?
            .next()?
            .map_or_else(|| Err(Error::damaged("it has no head")), rows::decode)
    }

    pub(super) fn store(&self, sql: &Connection) -> Result<()> {
        let mut update =
            sql.prepare_cached("UPDATE head SET seq = ?1, hash = ?2, at = ?3 WHERE seq != ?1")?;
        update.execute(params![int(self.seq), &*self.hash, self.at.to_string()])?;
        Ok(())
    }

    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint {
            seq: self.seq,
            hash: self.hash.clone(),
        }
    }
}

pub(super) fn int(number: u64) -> i64 {
    i64::try_from(number).unwrap_or(i64::MAX)
}

pub(super) fn tag_number((tag, value): (Tag, &str)) -> i64 {
    let [a, b, c, d, e, f, g, h, ..] = sha256([&[tag as u8], value.as_bytes()].concat());
    i64::from_be_bytes([a, b, c, d, e, f, g, h])
}

pub(super) fn refuse_secrets(text: &str) -> Result<()> {
    Code::Invalid.unless(
        !contains_secret(text),
        "a bearer or token cannot be written to the ledger",
        "leave it out",
    )
}

#[derive(Default)]
pub struct Search<'a> {
    /// All must match. The rarest should come first.
    pub tags: Vec<(Tag, &'a str)>,
    pub since: Option<Time>,
    pub until: Option<Time>,
    /// Reads forward from this entry, where a search otherwise reads back from the end.
    pub after: Option<u64>,
}

impl Tx<'_> {
    /// Logs an event and applies it. Nothing else changes a state table.
    pub fn append(&mut self, at: Time, event: Event) -> Result<u64> {
        let entry = Entry {
            seq: self.head.seq.saturating_add(1),
            prev: self.head.hash.clone(),
            at,
            event,
        };
        let line = text::json(&entry)?;
        refuse_secrets(&line)?;
        Code::Invalid.unless(
            line.len() <= MAX_LINE_BYTES,
            "a log entry is at most 1 MiB",
            "make the request smaller",
        )?;
        self.sql
            .prepare_cached("INSERT INTO log VALUES (?, ?)")?
            .execute(params![int(entry.seq), line])?;
        for tag in entry.event.tags() {
            let mut insert = self
                .sql
                .prepare_cached("INSERT OR IGNORE INTO log_tags VALUES (?, ?)")?;
            insert.execute([tag_number(tag), int(entry.seq)])?;
        }
        apply(&mut rows::Applying(self), &entry)?;
        if matches!(
            entry.event,
            Event::Approved { .. } | Event::Rejected { .. } | Event::Expired { .. }
        ) {
            self.release_texts()?;
        }
        (self.head.seq, self.head.hash, self.head.at) = (entry.seq, Digest::of(&line), at);
        Ok(entry.seq)
    }

    pub fn line(&self, seq: u64) -> Result<Option<String>> {
        let mut select = self
            .sql
            .prepare_cached("SELECT line FROM log WHERE seq = ?")?;
        Ok(select.query_row([int(seq)], |row| row.get(0)).optional()?)
    }

    pub fn entry(&self, seq: u64) -> Result<Option<Entry>> {
        Ok(self
            .line(seq)?
            .map(|line| Entry::read(line.as_bytes()))
            .transpose()?)
    }

    /// Visits every line in order, with the number that it is stored under.
    pub fn each_line(&self, mut visit: impl FnMut(i64, &[u8]) -> Result<()>) -> Result<()> {
        let mut select = self.sql.prepare("SELECT seq, line FROM log ORDER BY seq")?;
        let mut lines = select.query([])?;
        while let Some(row) = lines.next()? {
            visit(row.get(0)?, row.get_ref(1)?.as_bytes().unwrap_or_default())?;
        }
        Ok(())
    }

    /// Visits every line with this tag, in order.
    pub fn each_tagged(
        &self,
        tag: (Tag, &str),
        mut visit: impl FnMut(String) -> Result<()>,
    ) -> Result<()> {
        let mut select = self
            .sql
            .prepare("SELECT line FROM log_tags JOIN log USING (seq) WHERE tag = ? ORDER BY seq")?;
        select
            .query_map([tag_number(tag)], |row| row.get(0))?
            .try_for_each(|line| visit(line?))
    }

    /// The first entry at or after `time`. Times fall along the log only where the clock was reset.
    fn first_at(&self, time: Time) -> Result<u64> {
        let (mut low, mut high) = (1, self.head.seq.saturating_add(1));
        while low < high {
            let middle = low.midpoint(high);
            if self.entry(middle)?.is_some_and(|entry| entry.at < time) {
                low = middle + 1
            } else {
                high = middle
            }
        }
        Ok(low)
    }

    pub fn search(&self, search: &Search, paging: &Paging) -> Result<Page<String>> {
        self.search_where(search, paging, |_| Ok(true))
    }

    /// A search among the lines that `is_wanted` picks.
    pub fn search_where(
        &self,
        search: &Search,
        paging: &Paging,
        is_wanted: impl Fn(&str) -> Result<bool>,
    ) -> Result<Page<String>> {
        let mut resets = self
            .sql
            .prepare_cached("SELECT 1 FROM log_tags WHERE tag = ?")?;
        let ordered = !resets.exists([tag_number((Tag::Action, CLOCK_RESET))])?;
        let first_at = |time: Option<Time>| {
            time.filter(|_| ordered)
                .map(|time| self.first_at(time))
                .transpose()
        };
        let (since, until) = (first_at(search.since)?, first_at(search.until)?);
        let from = since
            .unwrap_or(0)
            .max(search.after.map_or(0, |seq| seq.saturating_add(1)));
        let before = until.unwrap_or(u64::MAX).min(paging.before());
        let mut sql = match search.tags.len() {
            0 => "SELECT seq, line FROM log t WHERE 1".to_owned(),
            _ => {
                "SELECT seq, (SELECT line FROM log WHERE seq = t.seq) FROM log_tags t WHERE tag = ?"
                    .to_owned()
            }
        };
        for _ in search.tags.iter().skip(1) {
            sql += " AND EXISTS (SELECT 1 FROM log_tags WHERE tag = ? AND seq = t.seq)";
        }
        sql += " AND seq >= ? AND seq < ? ORDER BY seq";
        sql += if search.after.is_some() { "" } else { " DESC" };
        let values = search
            .tags
            .iter()
            .copied()
            .map(tag_number)
            .chain([int(from), int(before)]);
        let mut select = self.sql.prepare_cached(&sql)?;
        let page = paging.collect(select.query(params_from_iter(values))?, |row| {
            let line: String = row.get(1)?;
            if !is_wanted(&line)? {
                return Ok(None);
            }
            let timely = |at| {
                search.since.is_none_or(|since| since <= at)
                    && search.until.is_none_or(|end| at < end)
            };
            Ok((ordered || timely(Entry::read(line.as_bytes())?.at)).then_some(line))
        })?;
        Ok(if search.after.is_some() {
            Page {
                items: page.items.into_iter().rev().collect(),
                next_cursor: None,
            }
        } else {
            page
        })
    }
}
