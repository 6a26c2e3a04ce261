//! Holds the ledger's tables to a replay of its log, in one snapshot.

use super::{
    Feed, ReplayState, Tx, Verifier,
    columns::{self, int},
    log::tag_number,
};
use crate::{
    decide::replay::{Verified, failed},
    model::{Digest, EachTable, Error, Result, Row, State, each_table},
};
use std::hash::{BuildHasher, RandomState};

impl Tx<'_> {
    /// Replays the log, and refuses unless every table holds what the log says that it should.
    pub fn verify(&self, verifier: &mut Verifier) -> Result<Verified> {
        let mut replayed_tags = TagSum::default();
        verifier.feed(
            |feed| self.feed_lines(feed),
            |entry| {
                for (tag, value) in entry.event.tags() {
                    replayed_tags.add(tag_number(tag, value), int(entry.seq));
                }
            },
        )?;
        let verified = verifier.replay.finish(true)?;
        self.check_head(&verified)?;
        each_table(&mut Comparison {
            tx: self,
            replayed: &verifier.replay.state,
        })?;
        self.check_tags(replayed_tags)?;
        self.check_texts()?;
        Ok(verified)
    }

    fn feed_lines(&self, feed: Feed) -> Result<()> {
        let mut seq = 0;
        self.each_line(|stored_as, line| {
            feed(line)?;
            seq += 1;
            if stored_as != int(seq) {
                return Err(failed(
                    Some(seq),
                    format_args!("entry {seq} is stored as {stored_as}"),
                ));
            }
            Ok(())
        })
    }

    fn check_head(&self, verified: &Verified) -> Result<()> {
        let found = verified.entries;
        let recorded = self.head.seq;
        if found < recorded {
            let next = found + 1;
            let what = format!("entry {next} is missing: the log had reached {recorded}");
            return Err(failed(Some(next), what));
        }
        if verified.head != self.head.checkpoint() || verified.ledger_id != self.head.ledger_id {
            let what = format!("entry {found} is not the one that the table `head` records");
            return Err(failed(Some(found), what));
        }
        Ok(())
    }

    fn check_tags(&self, replayed: TagSum) -> Result<()> {
        let mut stored = TagSum {
            hasher: replayed.hasher,
            sum: 0,
        };
        let mut select = self.sql.prepare("SELECT tag, seq FROM log_tags")?;
        let mut rows = select.query([])?;
        while let Some(row) = rows.next()? {
            stored.add(row.get(0)?, row.get(1)?);
        }
        if stored.sum != replayed.sum {
            let what = "the table `log_tags`, which finds entries, does not match the log";
            return Err(failed(None, what));
        }
        Ok(())
    }

    fn check_texts(&self) -> Result<()> {
        let mut select = self.sql.prepare("SELECT sha256, text FROM texts")?;
        let mut rows = select.query([])?;
        while let Some(row) = rows.next()? {
            let digest: String = row.get(0)?;
            let text: String = row.get(1)?;
            if *Digest::of(text) != digest {
                return Err(failed(
                    None,
                    format_args!("row {digest} of the table `texts` was altered"),
                ));
            }
        }
        Ok(())
    }
}

/// The tags are stored in another order than the log's, so the two are compared as sums of hashes.
#[derive(Default)]
struct TagSum {
    /// Its key is fresh each time, so nobody can craft rows that cancel out.
    hasher: RandomState,
    sum: u64,
}

impl TagSum {
    fn add(&mut self, tag: i64, seq: i64) {
        self.sum = self.sum.wrapping_add(self.hasher.hash_one((tag, seq)));
    }
}

/// Compares each state table with the replay's.
struct Comparison<'a> {
    tx: &'a Tx<'a>,
    replayed: &'a ReplayState,
}

impl EachTable for Comparison<'_> {
    fn visit<R: Row>(&mut self) -> Result<()> {
        let mut select = self
            .tx
            .sql
            .prepare(&format!("SELECT * FROM {}", R::TABLE))?;
        let mut rows = select.query([])?;
        let mut count = 0;
        while let Some(row) = rows.next()? {
            self.check_row::<R>(row)?;
            count += 1;
        }
        // Each stored row is in the replay, so one can be missing only if the counts differ.
        if count != self.replayed.keys::<R>().count() {
            self.check_none_is_missing::<R>()?;
        }
        Ok(())
    }
}

impl Comparison<'_> {
    fn check_row<R: Row>(&self, row: &rusqlite::Row) -> Result<()> {
        let key: String = row.get(R::KEY).unwrap_or_default();
        let Some(replayed) = self.replayed.get::<R>(&key)? else {
            return Err(bad_row::<R>(&key, "has no entry in the log"));
        };
        let Ok(stored) = columns::fields_in(row) else {
            return Err(bad_row::<R>(&key, "cannot be read"));
        };
        let replayed = columns::fields_of(&*replayed)?;
        if let Some(column) = columns::differences(&stored, &replayed).next() {
            return Err(bad_row::<R>(
                &key,
                &format!("differs from the log in `{column}`"),
            ));
        }
        Ok(())
    }

    fn check_none_is_missing<R: Row>(&self) -> Result<()> {
        for key in self.replayed.keys::<R>() {
            if self.tx.get::<R>(key)?.is_none() {
                return Err(bad_row::<R>(key, "is missing"));
            }
        }
        Ok(())
    }
}

fn bad_row<R: Row>(key: &str, fault: &str) -> Error {
    failed(
        None,
        format_args!("row {key} of the table `{}` {fault}", R::TABLE),
    )
}
