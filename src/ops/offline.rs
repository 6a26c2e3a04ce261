//! Reading an export, with no ledger.

use crate::{
    decide::replay::failed,
    ledger::Feed,
    model::{Code, Explain, MAX_LINE_BYTES, Result},
};
use std::io::{BufRead, Read};

/// Blank lines, line ends and a byte-order mark are not part of any entry.
pub fn each_exported(mut export: impl BufRead, feed: Feed) -> Result<()> {
    let (mut line, mut seq) = (Vec::new(), 1);
    loop {
        line.clear();
        let read = export
            .by_ref()
            .take(MAX_LINE_BYTES as u64 + 8)
            .read_until(b'\n', &mut line);
        if read.explain(Code::Invalid, "cannot read the export", "check the path")? == 0 {
            return Ok(());
        }
        let entry = line
            .strip_prefix("\u{feff}".as_bytes())
            .unwrap_or(&line)
            .trim_ascii_end();
        if entry.len() > MAX_LINE_BYTES {
            return Err(failed(Some(seq), format_args!("entry {seq} is over 1 MiB")));
        }
        if seq == 1 {
            let hint = "give the text that `delegation audit export` prints, in UTF-8";
            str::from_utf8(entry).explain(
                Code::VerificationFailed,
                "the export is not UTF-8",
                hint,
            )?;
        }
        if !entry.is_empty() {
            feed(entry)?;
            seq += 1;
        }
    }
}
