//! Reads and writes whole lines on the relay's streams.

use crate::host::streams::{has_hung_up, is_readable_within};
use std::{
    fs::File,
    io::{self, BufRead, BufReader, Read, Write},
    os::fd::OwnedFd,
    time::Duration,
};

/// How often a silent stream is asked whether it is over.
const TICK: Duration = Duration::from_millis(100);

/// A stream that also ends once it is empty and `is_over`, since another process may hold its far end open.
struct Watched<'a> {
    file: File,
    is_over: &'a dyn Fn() -> bool,
}

impl Read for Watched<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let is_over = (self.is_over)();
            let patience = if is_over { Duration::ZERO } else { TICK };
            if is_readable_within(&self.file, patience) {
                return self.file.read(buffer);
            }
            if is_over {
                return Ok(0);
            }
        }
    }
}

/// What was read.
pub enum Line {
    /// It ends with a line feed.
    Whole(Vec<u8>),
    /// The start of one that is past the limit. The rest has not been read.
    TooLong(Vec<u8>),
}

/// One side's output.
pub struct Lines<'a>(BufReader<Watched<'a>>);

impl<'a> Lines<'a> {
    /// `is_over` is asked before each read, and now and then while the stream is silent.
    pub fn new(stream: OwnedFd, is_over: &'a dyn Fn() -> bool) -> Self {
        let file = stream.into();
        Self(BufReader::with_capacity(
            64 << 10,
            Watched { file, is_over },
        ))
    }

    /// The next line, or None once the stream has ended or failed.
    pub fn next(&mut self, max_bytes: u64) -> Option<Line> {
        let mut line = Vec::new();
        let mut limited = (&mut self.0).take(max_bytes + 1);
        if limited.read_until(b'\n', &mut line).ok()? == 0 {
            return None;
        }
        if !line.ends_with(b"\n") {
            if limited.limit() == 0 {
                return Some(Line::TooLong(line));
            }
            line.push(b'\n');
        }
        Some(Line::Whole(line))
    }

    /// What is left of a line that was too long.
    pub fn rest_of_line(&mut self) -> impl Read {
        RestOfLine {
            stream: &mut self.0,
            has_ended: false,
        }
    }
}

struct RestOfLine<R> {
    stream: R,
    has_ended: bool,
}

impl<R: BufRead> Read for RestOfLine<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.has_ended {
            return Ok(0);
        }
        let mut piece = Vec::new();
        (&mut self.stream)
            .take(buffer.len() as u64)
            .read_until(b'\n', &mut piece)?;
        self.has_ended = piece.ends_with(b"\n");
        piece.as_slice().read(buffer)
    }
}

/// One side's input.
pub struct Sink(Option<File>);

impl Sink {
    /// An open one.
    pub fn new(stream: OwnedFd) -> Self {
        Self(Some(stream.into()))
    }

    /// Writes a line. After a failure nothing more is written, so half a line is never joined to another.
    pub fn send(&mut self, line: &[u8]) {
        if let Some(file) = &mut self.0
            && file.write_all(line).is_err()
        {
            self.close();
        }
    }

    /// Whether a line could still be written.
    pub fn is_open(&self) -> bool {
        self.0.is_some()
    }

    /// Whether anybody still has the far end.
    pub fn has_reader(&self) -> bool {
        self.0.as_ref().is_some_and(|file| !has_hung_up(file))
    }

    /// Tells the reader that nothing more will come.
    pub fn close(&mut self) {
        if let Some(file) = self.0.take() {
            // A socket may be open elsewhere for reading. For a pipe this fails, and closing is enough.
            let _ = rustix::net::shutdown(file, rustix::net::Shutdown::Write);
        }
    }
}
