//! Appending to the log and searching it.

use super::{Page, Paging, Tx, columns::int, rows};
use crate::{
    decide::apply::apply,
    model::{
        CLOCK_RESET, Checkpoint, Code, Digest, Entry, Event, MAX_LINE_BYTES, Result, Tag, Time,
        contains_secret, sha256, text,
    },
};
use rusqlite::{OptionalExtension, params, params_from_iter, types::Value as Sql};
use std::time::Instant;

/// The number under which `log_tags` keeps a tag with this value.
pub(super) fn tag_number(tag: Tag, value: &str) -> i64 {
    let [a, b, c, d, e, f, g, h, ..] = sha256([&[tag as u8], value.as_bytes()].concat());
    i64::from_be_bytes([a, b, c, d, e, f, g, h])
}

/// Refuses text that holds a bearer or a token. Everything that is written passes here.
pub(super) fn refuse_secrets(text: &str) -> Result<()> {
    if contains_secret(text) {
        let cause = "a bearer or token cannot be written to the ledger";
        return Err(Code::Invalid.because(cause, "leave it out"));
    }
    Ok(())
}

/// Which entries to find.
#[derive(Default)]
pub struct Search<'a> {
    /// All must match. The rarest should come first.
    pub tags: Vec<(Tag, &'a str)>,
    /// If it is given, an entry has to be about one of these grants.
    pub any_grant: Option<Vec<String>>,
    pub since: Option<Time>,
    pub until: Option<Time>,
    /// Reads forward from this entry, where a search otherwise reads back from the end.
    pub after: Option<u64>,
    /// When a search that reads back stops, with a cursor, although its page is not full.
    pub deadline: Option<Instant>,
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
        if line.len() > MAX_LINE_BYTES {
            let cause = "a log entry is at most 1 MiB";
            return Err(Code::Invalid.because(cause, "make the request smaller"));
        }
        self.insert_line(&entry, &line)?;
        apply(&mut rows::Applying(self), &entry)?;
        if matches!(
            entry.event,
            Event::Approved { .. } | Event::Rejected { .. } | Event::Expired { .. }
        ) {
            self.release_texts()?;
        }
        self.head.seq = entry.seq;
        self.head.hash = Digest::of(&line);
        self.head.at = at;
        Ok(entry.seq)
    }

    fn insert_line(&self, entry: &Entry, line: &str) -> Result<()> {
        let seq = int(entry.seq);
        let mut into_log = self.sql.prepare_cached("INSERT INTO log VALUES (?, ?)")?;
        into_log.execute(params![seq, line])?;
        let mut into_tags = self
            .sql
            .prepare_cached("INSERT OR IGNORE INTO log_tags VALUES (?, ?)")?;
        for (tag, value) in entry.event.tags() {
            into_tags.execute([tag_number(tag, value), seq])?;
        }
        Ok(())
    }

    /// An entry's line, exactly as it was written.
    pub fn line(&self, seq: u64) -> Result<Option<String>> {
        let mut select = self
            .sql
            .prepare_cached("SELECT line FROM log WHERE seq = ?")?;
        Ok(select.query_row([int(seq)], |row| row.get(0)).optional()?)
    }

    /// Whether the log has this very entry.
    pub fn holds(&self, entry: &Checkpoint) -> Result<bool> {
        let line = self.line(entry.seq)?;
        Ok(line.is_some_and(|line| Digest::of(&line) == entry.hash))
    }

    /// The entry with this number, if the log has come so far.
    pub fn entry(&self, seq: u64) -> Result<Option<Entry>> {
        match self.line(seq)? {
            Some(line) => Ok(Some(Entry::read(line.as_bytes())?)),
            None => Ok(None),
        }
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
        let (tag, value) = tag;
        for line in select.query_map([tag_number(tag, value)], |row| row.get(0))? {
            visit(line?)?;
        }
        Ok(())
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

    /// Whether times never fall along the log, so that a time can be looked up by halving.
    fn is_in_time_order(&self) -> Result<bool> {
        let mut resets = self
            .sql
            .prepare_cached("SELECT 1 FROM log_tags WHERE tag = ?")?;
        Ok(!resets.exists([tag_number(Tag::Action, CLOCK_RESET)])?)
    }

    /// A page of the lines that match, oldest first.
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
        let mut from = search.after.map_or(0, |seq| seq.saturating_add(1));
        let mut before = paging.before();
        let in_time_order = self.is_in_time_order()?;
        if in_time_order && let Some(since) = search.since {
            from = from.max(self.first_at(since)?);
        }
        if in_time_order && let Some(until) = search.until {
            before = before.min(self.first_at(until)?);
        }

        let values = params_from_iter(search.values(from, before)?);
        let mut last_seq = None;
        let mut select = self.sql.prepare_cached(&search.sql())?;
        let deadline = search.deadline.filter(|_| search.after.is_none());
        let mut page = paging.collect_until(deadline, select.query(values)?, |row| {
            // An entry that is about two of the grants comes twice in a row.
            let seq: i64 = row.get(0)?;
            if last_seq.replace(seq) == Some(seq) {
                return Ok(None);
            }
            let Some(line) = row.get::<_, Option<String>>(1)? else {
                return Ok(None);
            };
            let is_timely = in_time_order || search.spans(Entry::read(line.as_bytes())?.at);
            Ok((is_timely && is_wanted(&line)?).then_some(line))
        })?;
        // Paging expects the newest first and turns that round, but these were read oldest first.
        if search.after.is_some() {
            page.items.reverse();
            page.next_cursor = None;
        }
        Ok(page)
    }
}

impl Search<'_> {
    fn spans(&self, at: Time) -> bool {
        self.since.is_none_or(|since| since <= at) && self.until.is_none_or(|until| at < until)
    }

    /// The two ends of a range of entries, the grants' tags if there are any, and then the number of each tag.
    fn values(&self, from: u64, before: u64) -> Result<Vec<Sql>> {
        let mut values = vec![int(from).into(), int(before).into()];
        if let Some(grant_ids) = &self.any_grant {
            let tags = grant_ids.iter().map(|id| tag_number(Tag::Grant, id));
            values.push(text::json(&Vec::from_iter(tags))?.into());
        }
        for (tag, value) in &self.tags {
            values.push(tag_number(*tag, value).into());
        }
        Ok(values)
    }

    /// Its parameters are those of `values`. An entry that lacks one of the later tags still gives a row, with no
    /// line, so that the reader can stop however seldom the tags come together.
    fn sql(&self) -> String {
        const IN_RANGE: &str = "seq >= ?1 AND seq < ?2";
        // The third parameter picks the rows, and each one after it is a tag that they must have too.
        let last = 2 + usize::from(self.any_grant.is_some()) + self.tags.len();
        let has_tag = |place| {
            format!(" AND EXISTS (SELECT 1 FROM log_tags WHERE tag = ?{place} AND seq = t.seq)")
        };
        let has_tags: String = (4..=last).map(has_tag).collect();
        let lines = format!(
            "SELECT seq, CASE WHEN true{has_tags} THEN (SELECT line FROM log WHERE seq = t.seq) END"
        );
        let (order, nearest, onward) = match self.after {
            Some(_) => ("ASC", "min", "seq > t.seq AND seq < ?2"),
            None => ("DESC", "max", "seq < t.seq AND seq >= ?1"),
        };
        if self.any_grant.is_some() {
            // The recursion's queue holds each grant's next entry, and gives them out in order. So the grants' entries
            // are merged as they are read, and a page costs one look-up for each grant and one for each entry.
            return format!(
                "WITH RECURSIVE t (tag, seq) AS (
                    SELECT value, (SELECT {nearest}(seq) FROM log_tags WHERE tag = value AND {IN_RANGE}) FROM json_each(?3)
                    UNION ALL
                    SELECT tag, (SELECT {nearest}(seq) FROM log_tags WHERE tag = t.tag AND {onward}) FROM t WHERE seq IS NOT NULL
                    ORDER BY 2 {order}
                ) {lines} FROM t WHERE seq IS NOT NULL"
            );
        }
        if self.tags.is_empty() {
            return format!("SELECT seq, line FROM log WHERE {IN_RANGE} ORDER BY seq {order}");
        }
        format!("{lines} FROM log_tags t WHERE {IN_RANGE} AND tag = ?3 ORDER BY seq {order}")
    }
}
