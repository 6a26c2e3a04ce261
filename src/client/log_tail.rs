//! Reading on from a place in the log, and noticing if the log was cut or rewritten meanwhile.

use super::{connection::Client, whole_log};
use crate::{
    model::{Checkpoint, Code, Digest, Error, Result},
    ops::Feed,
};
use serde::Deserialize;
use std::str::FromStr;

const PAGE: u64 = 1000;

/// The last entry that a reader has. Written `SEQ`, or `SEQ:HASH` to have that entry checked too.
#[derive(Clone, Default)]
pub struct Tail {
    seq: u64,
    hash: Option<Digest>,
}

/// What ties an entry to the one before it.
#[derive(Deserialize)]
struct Link {
    seq: u64,
    prev: Digest,
}

impl FromStr for Tail {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        if let Ok(Checkpoint { seq, hash }) = text.parse() {
            return Ok(Self {
                seq,
                hash: Some(hash),
            });
        }
        let seq = text
            .trim()
            .parse()
            .map_err(|_| "expected SEQ or SEQ:HASH")?;
        Ok(Self { seq, hash: None })
    }
}

impl Tail {
    /// Gives `feed` each later line, up to the log's present end. After an error it can be called again, and repeats nothing.
    pub fn catch_up(&mut self, client: &mut Client, feed: Feed) -> Result<()> {
        if client.is_remote() {
            whole_log::check_may_read(client)?;
        }
        loop {
            // Each page begins with the entry that was read last, which shows that the log still holds it.
            let page = whole_log::page_after(client, self.seq.saturating_sub(1), PAGE)?;
            let mut lines = page.iter().map(|line| line.get());
            if self.seq > 0 {
                self.check_still_held(lines.next())?;
            }
            for line in lines {
                self.check_follows(line)?;
                feed(line.as_bytes())?;
                self.seq += 1;
                self.hash = Some(Digest::of(line));
            }
            if (page.len() as u64) < PAGE {
                return Ok(());
            }
        }
    }

    fn check_still_held(&mut self, line: Option<&str>) -> Result<()> {
        let Some(line) = line else {
            return Err(broken(
                self.seq,
                "is not in the log, which was cut or never came so far",
            ));
        };
        let hash = Digest::of(line);
        let is_in_place = serde_json::from_str::<Link>(line).is_ok_and(|link| link.seq == self.seq);
        if !is_in_place || self.hash.as_ref().is_some_and(|known| *known != hash) {
            return Err(broken(self.seq, "has changed, so the log was rewritten"));
        }
        self.hash = Some(hash);
        Ok(())
    }

    fn check_follows(&self, line: &str) -> Result<()> {
        let next = self.seq.saturating_add(1);
        let follows = serde_json::from_str::<Link>(line).is_ok_and(|link| {
            link.seq == next && self.hash.as_ref().is_none_or(|hash| link.prev == *hash)
        });
        if !follows {
            return Err(broken(next, "does not follow from the one before it"));
        }
        Ok(())
    }
}

fn broken(seq: u64, what: &str) -> Error {
    let hint = "keep what was collected; if the ledger was restored on purpose, export it afresh with --after 0";
    Error {
        seq: Some(seq),
        ..Code::VerificationFailed.because(format_args!("entry {seq} {what}"), hint)
    }
}
