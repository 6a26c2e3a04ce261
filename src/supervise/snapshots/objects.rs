//! Reading blobs from a store, through one git process.

use super::{listing::ObjectId, store::Store};
use anyhow::{Context, Result, ensure};
use std::{
    io::{self, BufRead, BufReader, Read, Write},
    process::{Child, ChildStdout, Stdio},
};

/// A reader of one store's blobs.
pub struct Objects {
    git: Child,
    answers: BufReader<ChildStdout>,
}

impl Objects {
    /// Starts reading.
    pub fn of(store: &Store) -> Result<Self> {
        let mut command = store.git(&["cat-file", "--batch"]);
        let mut git = command
            .stdin(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .context("cannot start git")?;
        let answers = BufReader::new(git.stdout.take().context("git has no output")?);
        Ok(Self { git, answers })
    }

    /// A blob's bytes.
    pub fn read(&mut self, blob: ObjectId) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.copy(blob, &mut bytes)?;
        Ok(bytes)
    }

    /// Writes out a blob. After an error the reader must not be used again.
    pub fn copy(&mut self, blob: ObjectId, to: &mut impl Write) -> Result<()> {
        let questions = self.git.stdin.as_mut().context("git has no input")?;
        questions.write_all(&[&blob[..], b"\n"].concat())?;
        let mut head = String::new();
        self.answers.read_line(&mut head)?;
        let id = String::from_utf8_lossy(&blob);
        let size = head
            .trim_end()
            .strip_prefix(&format!("{id} blob "))
            .and_then(|size| size.parse().ok());
        let size: u64 = size.with_context(|| format!("the store lacks the object {id}"))?;
        let copied = io::copy(&mut self.answers.by_ref().take(size), to)?;
        ensure!(copied == size, "the store's object {id} is cut short");
        self.answers.read_exact(&mut [0])?;
        Ok(())
    }
}

impl Drop for Objects {
    fn drop(&mut self) {
        // It only reads, so ending it at any point is safe.
        let _ = self.git.kill();
        let _ = self.git.wait();
    }
}
