//! Verifying an export, with no ledger.

use crate::{
    decide::replay::{Anchors, Replay, Verified, failed},
    model::*,
};
use std::io::{BufRead, Read};

/// Blank lines, line ends and a byte-order mark are not part of any entry.
pub fn verify_export(mut export: impl BufRead, anchors: Anchors) -> Result<Verified> {
    let (mut replay, mut line) = (Replay::new(anchors), Vec::new());
    loop {
        line.clear();
        let read = export.by_ref().take(MAX_LINE_BYTES as u64 + 8).read_until(b'\n', &mut line);
        if read.explain(Code::Invalid, "cannot read the export", "check the path")? == 0 {
            return replay.finish(false);
        }
        let seq = replay.entries() + 1;
        let entry = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line).trim_ascii_end();
        if entry.len() > MAX_LINE_BYTES {
            return Err(failed(Some(seq), format_args!("entry {seq} is over 1 MiB")));
        }
        if seq == 1 {
            str::from_utf8(entry).explain(Code::VerificationFailed, "the export is not UTF-8", "save it as UTF-8")?;
        }
        if !entry.is_empty() {
            replay.feed(entry)?;
        }
    }
}
