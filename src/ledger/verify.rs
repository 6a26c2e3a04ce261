//! Holds the ledger's tables to a replay of its log, in one snapshot.

use super::{
    ReplayState, Tx, Verifier,
    log::{int, tag_number},
    rows,
};
use crate::{
    decide::replay::{Verified, failed},
    model::{Digest, EachTable, Result, Row, State, each_table},
};
use std::hash::{BuildHasher, RandomState};

impl Tx<'_> {
    pub fn verify(&self, verifier: &mut Verifier) -> Result<Verified> {
        // The index is stored in another order than the log, so they are compared as sums of hashes. The key is
        // fresh each time, so nobody can craft rows that cancel out.
        let (hasher, mut tags, mut seq) = (RandomState::new(), 0u64, 0);
        let lines = |feed: super::Feed| {
            self.each_line(|stored, line| {
                feed(line)?;
                seq += 1;
                let misplaced =
                    || failed(Some(seq), format_args!("entry {seq} is stored as {stored}"));
                (stored == int(seq)).then_some(()).ok_or_else(misplaced)
            })
        };
        verifier.feed(lines, |entry| {
            for tag in entry.event.tags() {
                tags = tags.wrapping_add(hasher.hash_one((tag_number(tag), int(entry.seq))));
            }
        })?;
        let verified = verifier.replay.finish(true)?;
        if verified.head != self.head.checkpoint() || verified.ledger_id != self.head.ledger_id {
            let (found, recorded) = (verified.entries, self.head.seq);
            return Err(if found < recorded {
                failed(
                    Some(found + 1),
                    format_args!(
                        "entry {} is missing: the log had reached {recorded}",
                        found + 1
                    ),
                )
            } else {
                failed(
                    Some(found),
                    format_args!("entry {found} is not the one that the table `head` records"),
                )
            });
        }
        each_table(&mut Comparison {
            tx: self,
            replayed: &verifier.replay.state,
        })?;
        let mut select = self.sql.prepare("SELECT tag, seq FROM log_tags")?;
        for row in select.query_map([], |row| Ok((row.get::<_, i64>(0)?, row.get::<_, i64>(1)?)))? {
            tags = tags.wrapping_sub(hasher.hash_one(row?));
        }
        if tags != 0 {
            return Err(failed(
                None,
                "the table `log_tags`, which finds entries, does not match the log",
            ));
        }
        let mut select = self.sql.prepare("SELECT sha256, text FROM texts")?;
        for row in select.query_map([], |row| {
            Ok((row.get::<_, String>(0)?, row.get::<_, String>(1)?))
        })? {
            let (digest, text) = row?;
            if *Digest::of(text) != digest {
                return Err(failed(
                    None,
                    format_args!("row {digest} of the table `texts` was altered"),
                ));
            }
        }
        Ok(verified)
    }
}

struct Comparison<'a> {
    tx: &'a Tx<'a>,
    replayed: &'a ReplayState,
}

impl EachTable for Comparison<'_> {
    fn visit<R: Row>(&mut self) -> Result<()> {
        let differs = |key: &str, how: &str| {
            failed(
                None,
                format_args!("row {key} of the table `{}` {how}", R::TABLE),
            )
        };
        let mut select = self
            .tx
            .sql
            .prepare(&format!("SELECT * FROM {}", R::TABLE))?;
        let (mut stored_rows, mut count) = (select.query([])?, 0);
        while let Some(row) = stored_rows.next()? {
            let key: String = row.get(R::KEY).unwrap_or_default();
            let replayed = self
                .replayed
                .get::<R>(&key)?
                .ok_or_else(|| differs(&key, "has no entry in the log"))?;
            let stored = rows::fields_in(row).map_err(|_| differs(&key, "cannot be read"))?;
            if let Some(column) = rows::differences(&stored, &rows::fields_of(&*replayed)?).next() {
                return Err(differs(
                    &key,
                    &format!("differs from the log in `{column}`"),
                ));
            }
            count += 1;
        }
        let lacks_some = self.replayed.keys::<R>().count() != count;
        for key in self.replayed.keys::<R>().take_while(|_| lacks_some) {
            self.tx
                .get::<R>(key)?
                .ok_or_else(|| differs(key, "is missing"))?;
        }
        Ok(())
    }
}
