//! Feeds lines to a replay. Parsing, hashing and signatures need no state, so other threads do them ahead of it.

use super::replay_state::ReplayState;
use crate::{
    decide::replay::{Anchors, Line, Replay, Verified},
    model::{Code, Entry, Error, Result},
};
use std::{
    collections::VecDeque,
    sync::{
        Arc,
        mpsc::{Receiver, Sender, channel},
    },
    thread,
};

const CHUNK_BYTES: usize = 512 << 10;
const MAX_THREADS: usize = 4;
/// How many chunks the threads may be ahead, between them.
const AHEAD: usize = 8;

/// Takes one line after another.
pub type Feed<'a> = &'a mut dyn FnMut(&[u8]) -> Result<()>;

pub struct Verifier<'a> {
    pub replay: Replay<ReplayState>,
    /// Hears of each entry that has passed.
    pub(super) seen: &'a mut dyn FnMut(&Entry),
}

/// Lines side by side, and where each ends.
#[derive(Default)]
struct Chunk(Vec<u8>, Vec<usize>);

type Reader = (Sender<Chunk>, Receiver<Arc<Vec<Line>>>);

fn lost(error: impl std::fmt::Display) -> Error {
    Code::Unavailable.because(
        format_args!("a thread of the replay failed: {error}"),
        "try again",
    )
}

fn start_reader() -> Result<Reader> {
    let ((ask, chunks), (answer, answers)) = (channel::<Chunk>(), channel());
    let read = |Chunk(bytes, ends): Chunk| {
        let starts = [0].into_iter().chain(ends.iter().copied());
        starts
            .zip(&ends)
            .map(|(start, end)| Line::read(bytes.get(start..*end).unwrap_or_default()))
            .collect()
    };
    // Memory is freed far faster by the thread that took it, so each keeps its lines until the replay has done with them.
    let mut lent = Vec::new();
    let lend = move |chunk| {
        lent.retain(|lines| Arc::strong_count(lines) > 1);
        let lines: Arc<Vec<Line>> = Arc::new(read(chunk));
        lent.push(lines.clone());
        answer.send(lines).ok()
    };
    let work = move || chunks.into_iter().try_for_each(lend);
    thread::Builder::new()
        .spawn(work)
        .map(|_| (ask, answers))
        .map_err(lost)
}

impl<'a> Verifier<'a> {
    pub fn new(anchors: Anchors, seen: &'a mut dyn FnMut(&Entry)) -> Self {
        Self {
            replay: Replay::new(anchors, ReplayState::default()),
            seen,
        }
    }

    /// Verifies a log that has no tables to compare.
    pub fn lines(&mut self, source: impl FnOnce(Feed) -> Result<()>) -> Result<Verified> {
        self.feed(source, |_| {})
            .and_then(|()| self.replay.finish(false))
    }

    /// Replays the lines of `source`. `also` hears of each entry that has passed.
    pub fn feed(
        &mut self,
        source: impl FnOnce(Feed) -> Result<()>,
        mut also: impl FnMut(&Entry),
    ) -> Result<()> {
        let threads = thread::available_parallelism()
            .map_or(1, usize::from)
            .min(MAX_THREADS);
        let readers = (0..threads)
            .map(|_| start_reader())
            .collect::<Result<Vec<_>>>()?;
        let (mut turns, mut pending) = (readers.iter().cycle(), VecDeque::new());
        let mut hand_out = |chunk: Chunk, ahead: usize| {
            let (ask, answers) = turns.next().ok_or_else(|| lost("there is none"))?;
            ask.send(chunk).map_err(lost)?;
            pending.push_back(answers);
            while let Some(answers) = (pending.len() > ahead)
                .then(|| pending.pop_front())
                .flatten()
            {
                for line in &*answers.recv().map_err(lost)? {
                    let entry = self.replay.feed(line)?;
                    also(entry);
                    (self.seen)(entry);
                }
            }
            Ok::<_, Error>(())
        };
        let (mut chunk, mut replayed) = (Chunk::default(), Ok(()));
        let sourced = source(&mut |line| {
            chunk.0.extend_from_slice(line);
            chunk.1.push(chunk.0.len());
            if chunk.0.len() + chunk.1.len() * size_of::<Line>() >= CHUNK_BYTES {
                replayed = hand_out(std::mem::take(&mut chunk), AHEAD);
            }
            replayed.clone()
        });
        // A fault in the lines that the source did give comes before its own.
        replayed.and_then(|()| hand_out(chunk, 0)).and(sourced)
    }
}
