//! Writing one snapshot into a store, through one `git fast-import`, which takes bytes exactly as they are.

use super::{
    listing::{Listing, ObjectId, differing},
    store::{Store, succeeded},
    tree,
};
use crate::{host, model::Digest};
use anyhow::{Context, Result, ensure};
use std::{
    io::{self, BufRead, BufReader, BufWriter, Read, Write},
    process::{Child, ChildStdin, ChildStdout, Stdio},
};

/// So many ids fit in any pipe, so git never waits to write while we wait to write to it.
const IDS_AT_ONCE: usize = 90;

/// A snapshot that is being written. Git records none of it unless `commit` is reached.
pub struct Import {
    input: BufWriter<ChildStdin>,
    answers: BufReader<ChildStdout>,
    blobs: usize,
}

/// Starts git, lets `write` feed it, and waits until the objects are on disk.
pub fn run<T>(store: &Store, write: impl FnOnce(&mut Import) -> Result<T>) -> Result<T> {
    let mut command = store.git(&["fast-import", "--quiet", "--done", "--depth=0"]);
    // Otherwise glibc returns zlib's memory to the system after each object, which costs more than the work.
    command.env("MALLOC_TRIM_THRESHOLD_", "16777216");
    let mut git = command
        .stdin(Stdio::piped())
        .spawn()
        .context("cannot start git")?;
    let written = Import::through(&mut git).and_then(|mut import| write(&mut import));
    // If git stopped first, as on a full disk, its complaint says more than our broken pipe does.
    succeeded(git.wait_with_output()?)?;
    written
}

impl Import {
    fn through(git: &mut Child) -> Result<Self> {
        Ok(Self {
            input: BufWriter::with_capacity(1 << 16, git.stdin.take().context("git has no input")?),
            answers: BufReader::new(git.stdout.take().context("git has no output")?),
            blobs: 0,
        })
    }

    /// Stores `size` bytes as the next blob, and says whether there were that many. If not, the blob must not be used.
    pub fn add_blob(&mut self, size: u64, contents: impl Read) -> Result<bool> {
        self.blobs += 1;
        write!(self.input, "blob\nmark :{}\ndata {size}\n", self.blobs)?;
        let copied = io::copy(&mut contents.take(size), &mut self.input)?;
        io::copy(&mut io::repeat(0).take(size - copied), &mut self.input)?;
        Ok(copied == size)
    }

    /// The id of each blob, in the order in which they were added.
    pub fn blob_ids(&mut self) -> Result<Vec<ObjectId>> {
        let marks: Vec<_> = (1..=self.blobs).collect();
        let mut ids = Vec::new();
        for marks in marks.chunks(IDS_AT_ONCE) {
            for mark in marks {
                writeln!(self.input, "get-mark :{mark}")?;
            }
            for _ in marks {
                ids.push(ObjectId::try_from(self.answer()?.as_bytes())?);
            }
        }
        Ok(ids)
    }

    /// Writes `listing` as a change to an earlier tree, and gives the new tree's id. The commit has no parent, so that
    /// each snapshot can be pruned by itself.
    pub fn commit(
        &mut self,
        earlier_tree: Option<&str>,
        earlier: &Listing,
        listing: &Listing,
    ) -> Result<String> {
        let name = Digest::from(host::random()?);
        write!(
            self.input,
            "commit refs/snapshots/{name}\ncommitter delegation <> 0 +0000\ndata 0\n"
        )?;
        if let Some(tree) = earlier_tree {
            writeln!(self.input, "M 040000 {tree} \"\"")?;
        }
        let changed = differing(earlier, listing);
        for key in &changed {
            if earlier
                .get(*key)
                .is_some_and(|entry| entry.item.blob().is_some())
            {
                writeln!(self.input, "D {}", quoted(&tree::escaped(key)))?;
            }
        }
        for key in changed {
            if let Some(entry) = listing.get(key)
                && let (Some(mode), Some(blob)) = (tree::git_mode(entry.item), entry.item.blob())
            {
                writeln!(
                    self.input,
                    "M {mode} {} {}",
                    str::from_utf8(&blob)?,
                    quoted(&tree::escaped(key))
                )?;
            }
        }
        let notes = tree::notes(listing);
        write!(
            self.input,
            "M 100644 inline {}\ndata {}\n",
            quoted(tree::NOTES),
            notes.len()
        )?;
        self.input.write_all(&notes)?;
        writeln!(self.input, "ls \"\"")?;
        let answer = self.answer()?;
        let tree = answer
            .strip_prefix("040000 tree ")
            .context("git wrote no tree")?;
        write!(self.input, "\ndone\n")?;
        self.input.flush()?;
        Ok(tree.to_owned())
    }

    fn answer(&mut self) -> Result<String> {
        self.input.flush()?;
        let mut line = String::new();
        ensure!(self.answers.read_line(&mut line)? > 0, "git stopped early");
        Ok(line.trim_end().to_owned())
    }
}

/// A path in the quotes of C, so that no name can pass for a command.
fn quoted(path: &[u8]) -> String {
    let mut text = String::from('"');
    for &byte in path {
        if byte.is_ascii_alphanumeric() || b"/._-".contains(&byte) {
            text.push(char::from(byte));
        } else {
            text.push_str(&format!("\\{byte:03o}"));
        }
    }
    text + "\""
}
