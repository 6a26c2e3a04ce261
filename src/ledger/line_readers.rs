//! Parsing, hashing and signatures need no state, so other threads do them ahead of the replay.

use crate::{
    decide::replay::Line,
    model::{Code, Error, Result},
};
use std::{
    collections::VecDeque,
    fmt::Display,
    mem,
    sync::{
        Arc,
        mpsc::{Receiver, Sender, channel},
    },
    thread,
};

const CHUNK_BYTES: usize = 512 << 10;
const MAX_THREADS: usize = 4;
/// How many chunks the threads may be ahead, between them.
const MAX_AHEAD: usize = 8;

/// Takes each line once it has been read.
type Take<'a> = &'a mut dyn FnMut(&Line) -> Result<()>;

/// Threads that read chunks of lines in turn. The lines come back in the order in which they went in.
pub struct LineReaders {
    readers: Vec<Reader>,
    filling: Chunk,
    chunks_sent: usize,
    /// The reader of each chunk that has not come back yet, oldest first.
    pending: VecDeque<usize>,
}

struct Reader {
    chunks: Sender<Chunk>,
    lines: Receiver<Arc<Vec<Line>>>,
}

/// Lines side by side, and where each ends.
#[derive(Default)]
struct Chunk {
    bytes: Vec<u8>,
    ends: Vec<usize>,
}

impl LineReaders {
    /// Starts the threads. They end when this is dropped.
    pub fn start() -> Result<Self> {
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let mut readers = Vec::new();
        for _ in 0..cores.min(MAX_THREADS) {
            readers.push(Reader::start()?);
        }
        Ok(Self {
            readers,
            filling: Chunk::default(),
            chunks_sent: 0,
            pending: VecDeque::new(),
        })
    }

    /// Adds a line. If the threads are far enough ahead, earlier lines are given to `take`.
    pub fn push(&mut self, line: &[u8], take: Take) -> Result<()> {
        self.filling.push(line);
        if self.filling.is_full() {
            self.send_chunk()?;
            self.receive_all_but(MAX_AHEAD, take)?;
        }
        Ok(())
    }

    /// Gives all the remaining lines to `take`.
    pub fn finish(mut self, take: Take) -> Result<()> {
        self.send_chunk()?;
        self.receive_all_but(0, take)
    }

    fn send_chunk(&mut self) -> Result<()> {
        let index = self.chunks_sent % self.readers.len();
        let chunk = mem::take(&mut self.filling);
        self.reader(index)?.chunks.send(chunk).map_err(lost)?;
        self.chunks_sent += 1;
        self.pending.push_back(index);
        Ok(())
    }

    fn receive_all_but(&mut self, chunks: usize, take: Take) -> Result<()> {
        while self.pending.len() > chunks
            && let Some(index) = self.pending.pop_front()
        {
            let lines = self.reader(index)?.lines.recv().map_err(lost)?;
            for line in lines.iter() {
                take(line)?;
            }
        }
        Ok(())
    }

    fn reader(&self, index: usize) -> Result<&Reader> {
        self.readers.get(index).ok_or_else(|| lost("there is none"))
    }
}

impl Reader {
    fn start() -> Result<Self> {
        let (chunks, to_read) = channel();
        let (read, lines) = channel();
        thread::Builder::new()
            .spawn(move || read_chunks(to_read, read))
            .map_err(lost)?;
        Ok(Self { chunks, lines })
    }
}

fn read_chunks(chunks: Receiver<Chunk>, replay: Sender<Arc<Vec<Line>>>) {
    // Memory is freed far faster by the thread that took it, so this one keeps its lines until the replay is done with them.
    let mut lent: Vec<Arc<Vec<Line>>> = Vec::new();
    for chunk in chunks {
        lent.retain(|lines| Arc::strong_count(lines) > 1);
        let lines = Arc::new(chunk.read());
        lent.push(lines.clone());
        if replay.send(lines).is_err() {
            return;
        }
    }
}

impl Chunk {
    fn push(&mut self, line: &[u8]) {
        self.bytes.extend_from_slice(line);
        self.ends.push(self.bytes.len());
    }

    /// Even an empty line takes memory once it has been read.
    fn is_full(&self) -> bool {
        self.bytes.len() + self.ends.len() * size_of::<Line>() >= CHUNK_BYTES
    }

    fn read(&self) -> Vec<Line> {
        let mut lines = Vec::with_capacity(self.ends.len());
        let mut start = 0;
        for &end in &self.ends {
            lines.push(Line::read(self.bytes.get(start..end).unwrap_or_default()));
            start = end;
        }
        lines
    }
}

fn lost(error: impl Display) -> Error {
    Code::Unavailable.because(
        format_args!("a thread of the replay failed: {error}"),
        "try again",
    )
}
