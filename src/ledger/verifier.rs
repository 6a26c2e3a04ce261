//! Feeds the lines of a log to a replay.

use super::{line_readers::LineReaders, replay_state::ReplayState};
use crate::{
    decide::replay::{Anchors, Line, Replay, Verified},
    model::{Entry, Result},
};

/// Takes one line after another.
pub type Feed<'a> = &'a mut dyn FnMut(&[u8]) -> Result<()>;

/// A replay of a whole log, from a ledger or from an export.
pub struct Verifier<'a> {
    pub replay: Replay<ReplayState>,
    /// Hears of each entry that has passed.
    pub(super) seen: &'a mut dyn FnMut(&Entry),
}

impl<'a> Verifier<'a> {
    /// `seen` hears of each entry that has passed.
    pub fn new(anchors: Anchors, seen: &'a mut dyn FnMut(&Entry)) -> Self {
        Self {
            replay: Replay::new(anchors, ReplayState::default()),
            seen,
        }
    }

    /// Verifies a log that has no tables to compare.
    pub fn lines(&mut self, source: impl FnOnce(Feed) -> Result<()>) -> Result<Verified> {
        self.feed(source, |_| {})?;
        self.replay.finish(false)
    }

    /// Replays each line that `source` gives. `also` hears of each entry before `seen` does.
    pub fn feed(
        &mut self,
        source: impl FnOnce(Feed) -> Result<()>,
        mut also: impl FnMut(&Entry),
    ) -> Result<()> {
        let mut readers = LineReaders::start()?;
        let mut replay = |line: &Line| {
            let entry = self.replay.feed(line)?;
            also(entry);
            (self.seen)(entry);
            Ok(())
        };
        let mut replayed = Ok(());
        let sourced = source(&mut |line| {
            if replayed.is_ok() {
                replayed = readers.push(line, &mut replay);
            }
            replayed.clone()
        });
        // A fault in the lines that the source did give comes before the source's own.
        replayed?;
        readers.finish(&mut replay)?;
        sourced
    }
}
