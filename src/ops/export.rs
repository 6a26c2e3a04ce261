//! Reading an export, with no ledger.

use crate::{
    decide::replay::failed,
    ledger::Feed,
    model::{Code, Explain, MAX_LINE_BYTES, Result},
};
use std::io::{BufRead, Read};

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();
/// The longest entry, with room for a byte-order mark and a line end.
const MAX_READ_BYTES: u64 = MAX_LINE_BYTES as u64 + 8;

/// Gives `feed` each line of an export. Blank lines, line ends and a byte-order mark are not part of any entry.
pub fn each_exported(mut export: impl BufRead, feed: Feed) -> Result<()> {
    let mut buffer = Vec::new();
    let mut seq = 1;
    while let Some(line) = read_line(&mut export, &mut buffer)? {
        if line.len() > MAX_LINE_BYTES {
            return Err(failed(Some(seq), format_args!("entry {seq} is over 1 MiB")));
        }
        if seq == 1 {
            check_encoding(line)?;
        }
        if !line.is_empty() {
            feed(line)?;
            seq += 1;
        }
    }
    Ok(())
}

/// The next line, trimmed, or None at the end.
fn read_line<'a>(export: &mut impl BufRead, buffer: &'a mut Vec<u8>) -> Result<Option<&'a [u8]>> {
    buffer.clear();
    let read = export.take(MAX_READ_BYTES).read_until(b'\n', buffer);
    if read.explain(Code::Invalid, "cannot read the export", "check the path")? == 0 {
        return Ok(None);
    }
    let line = buffer.strip_prefix(BYTE_ORDER_MARK).unwrap_or(buffer);
    Ok(Some(line.trim_ascii_end()))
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
