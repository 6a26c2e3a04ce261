//! An export: the log's lines, and then, if they were asked for, a line for each kept text.

use super::audit::FetchTexts;
use crate::{
    decide::replay::{Verified, failed},
    ledger::{Feed, Verifier},
    model::{Code, Digest, Entry, Event, Explain, MAX_LINE_BYTES, Result},
};
use serde::{Deserialize, Serialize};
use std::{
    collections::BTreeSet,
    io::{BufRead, Read},
};

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();
/// The longest entry, with room for a byte-order mark and a line end.
const MAX_READ_BYTES: u64 = MAX_LINE_BYTES as u64 + 8;
/// How a text's line begins, and no entry's does.
const TEXT_LINE_START: &[u8] = br#"{"sha256":"#;

/// One text, as a line of an export.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ExportedText {
    pub sha256: Digest,
    pub text: String,
}

/// The texts that some entries name. There can be a million, so each digest is held as its 32 bytes.
#[derive(Default)]
pub struct NamedTexts(BTreeSet<[u8; 32]>);

impl NamedTexts {
    /// Adds the texts that this entry names.
    pub fn add(&mut self, entry: &Entry) {
        self.0.extend(texts_named_by(entry));
    }

    /// The request for the next of the texts, which are then taken off the list. None once there are no more.
    pub fn take_request(&mut self) -> Option<FetchTexts> {
        let mut digests = Vec::new();
        while digests.len() < FetchTexts::MAX_TEXTS
            && let Some(bytes) = self.0.pop_first()
        {
            digests.push(Digest::from(bytes));
        }
        (!digests.is_empty()).then_some(FetchTexts { digests })
    }

    /// Reads a text's line, and takes it off the list. The text must have its digest, and an entry must name that.
    fn check_off(&mut self, line: &[u8]) -> Result<ExportedText> {
        let exported: ExportedText = serde_json::from_slice(line).map_err(|error| {
            failed(
                None,
                format_args!("a line after the entries is not a text: {error}"),
            )
        })?;
        let digest = &exported.sha256;
        if Digest::of(&exported.text) != *digest {
            return Err(failed(None, format_args!("text {digest} was altered")));
        }
        let was_named = self.0.remove(&bytes_of(digest));
        if !was_named {
            return Err(failed(
                None,
                format_args!("text {digest} belongs to no entry, or is given twice"),
            ));
        }
        Ok(exported)
    }
}

fn texts_named_by(entry: &Entry) -> impl Iterator<Item = [u8; 32]> {
    let objective = match &entry.event {
        Event::RunCreated { terms, .. } => terms.objective_sha256.as_ref(),
        _ => None,
    };
    let digests = entry.event.text_sha256().into_iter().chain(objective);
    digests.map(bytes_of)
}

fn bytes_of(digest: &Digest) -> [u8; 32] {
    let mut bytes = [0; 32];
    // A digest is 64 hex digits, so this cannot fail.
    let _ = base16ct::lower::decode(digest.as_bytes(), &mut bytes);
    bytes
}

/// Verifies an export, with no ledger. `seen_text` gets each text that has passed, after all the entries have.
pub fn verify_export(
    verifier: &mut Verifier,
    export: impl BufRead,
    mut seen_text: impl FnMut(ExportedText),
) -> Result<Verified> {
    let mut lines = Lines::start(export)?;
    let mut digests = Vec::new();
    verifier.feed(
        |feed| feed_entries(&mut lines, feed),
        |entry| digests.extend(texts_named_by(entry)),
    )?;
    let mut verified = verifier.replay.finish(false)?;

    // Most exports have no texts, and then the digests need not be sorted.
    if lines.current().is_none() {
        digests.clear();
    }
    let mut named = NamedTexts(BTreeSet::from_iter(digests));
    let mut count = 0;
    while let Some(line) = lines.current() {
        seen_text(named.check_off(line)?);
        count += 1;
        lines.advance()?;
    }
    verified.texts = Some(count);
    Ok(verified)
}

/// Gives `feed` each line up to the first text.
fn feed_entries(lines: &mut Lines<impl BufRead>, feed: Feed) -> Result<()> {
    let mut seq = 1;
    while let Some(line) = lines.current()
        && !line.starts_with(TEXT_LINE_START)
    {
        if line.len() > MAX_LINE_BYTES {
            return Err(failed(Some(seq), format_args!("entry {seq} is over 1 MiB")));
        }
        if seq == 1 {
            check_encoding(line)?;
        }
        feed(line)?;
        seq += 1;
        lines.advance()?;
    }
    Ok(())
}

/// Some shells redirect output as UTF-16. That deserves a better message than an entry that cannot be read.
fn check_encoding(first_line: &[u8]) -> Result<()> {
    str::from_utf8(first_line).explain(
        Code::VerificationFailed,
        "the export is not UTF-8",
        "give the text that `delegation audit export` prints, in UTF-8",
    )?;
    Ok(())
}

/// The lines of an export. Blank lines, line ends and a byte-order mark are not part of any.
struct Lines<R> {
    export: R,
    buffer: Vec<u8>,
}

impl<R: BufRead> Lines<R> {
    fn start(export: R) -> Result<Self> {
        let mut lines = Self {
            export,
            buffer: Vec::new(),
        };
        lines.advance()?;
        Ok(lines)
    }

    /// The line that was read last. None at the end.
    fn current(&self) -> Option<&[u8]> {
        let line = self
            .buffer
            .strip_prefix(BYTE_ORDER_MARK)
            .unwrap_or(&self.buffer);
        let line = line.trim_ascii_end();
        (!line.is_empty()).then_some(line)
    }

    fn advance(&mut self) -> Result<()> {
        loop {
            self.buffer.clear();
            let mut limited = self.export.by_ref().take(MAX_READ_BYTES);
            let read = limited.read_until(b'\n', &mut self.buffer);
            let bytes = read.explain(Code::Invalid, "cannot read the export", "check the path")?;
            if bytes == 0 || self.current().is_some() {
                return Ok(());
            }
        }
    }
}
