//! `audit export` and `audit evidence`: documents that may be too long to hold, and are printed as they are read.

use crate::{
    cli::invocation::{Exit, Invocation},
    client::{Client, POLL, log_tail::Tail, whole_log},
    host::terminal::{self, Reader},
    model::{Code, Entry, GrantId, Result, text},
    ops::{
        ExportedText, NamedTexts,
        evidence::{FetchEvidence, GatherEvidence},
    },
};
use std::io::{self, BufWriter, IsTerminal, StdoutLock, Write};

const BUFFER_BYTES: usize = 1 << 18;

/// Prints items between an opening and a close, for as long as anybody reads them.
struct Stream {
    stdout: BufWriter<StdoutLock<'static>>,
    reader: Reader,
    /// What comes before the next item: the opening, and after that the separator.
    before_next: String,
    separator: &'static str,
    is_empty: bool,
}

impl Stream {
    fn new(opening: String, separator: &'static str) -> Self {
        let stdout = BufWriter::with_capacity(BUFFER_BYTES, io::stdout().lock());
        Self {
            stdout,
            reader: Reader::Present,
            before_next: opening,
            separator,
            is_empty: true,
        }
    }

    fn push(&mut self, item: &[u8]) -> Result<()> {
        if self.reader == Reader::Present {
            let written = self
                .stdout
                .write_all(self.before_next.as_bytes())
                .and_then(|()| self.stdout.write_all(item));
            self.reader = terminal::reader_after(written)?;
        }
        self.separator.clone_into(&mut self.before_next);
        self.is_empty = false;
        Ok(())
    }

    fn open_next_list(&mut self, opening: &str) {
        self.before_next = opening.into();
        self.is_empty = true;
    }

    fn close(mut self, close: &str) -> Exit {
        let opening = if self.is_empty {
            &*self.before_next
        } else {
            ""
        };
        terminal::reader_after(
            writeln!(self.stdout, "{opening}{close}").and_then(|()| self.stdout.flush()),
        )?;
        Ok(0)
    }
}

/// Prints the whole log. With `--json`, the same lines are the items of one list, and the texts those of another.
pub(super) fn log(
    Invocation { client, output, .. }: &mut Invocation,
    with_texts: bool,
    after: Option<Tail>,
) -> Exit {
    let (mut stream, close) = if output.json {
        (
            Stream::new(
                r#"{"schema":"delegation.export/v1","entries":["#.into(),
                ",",
            ),
            "]}",
        )
    } else {
        (Stream::new(String::new(), "\n"), "")
    };
    let shows_progress = !output.quiet && !io::stdout().is_terminal();
    let progress = terminal::progress(shows_progress, "exporting", || whole_log::length(client));
    let mut named = NamedTexts::default();
    let mut print = |line: &[u8]| {
        if with_texts {
            named.add(&Entry::read(line)?);
        }
        progress.inc(1);
        stream.push(line)
    };
    match after {
        Some(mut tail) => tail.catch_up(client, &mut print)?,
        None => whole_log::each_line(client, &mut print)?,
    }
    // Nothing new is no output, so that it can be appended to an earlier export.
    if stream.is_empty && !output.json {
        return Ok(0);
    }
    if with_texts && output.json {
        stream.open_next_list(r#"],"texts":["#);
    }
    while stream.reader == Reader::Present
        && let Some(request) = named.take_request()
    {
        for (sha256, text) in client.call(request)?.texts {
            stream.push(text::json(&ExportedText { sha256, text })?.as_bytes())?;
        }
    }
    stream.close(close)
}

/// Prints each entry after `tail` as it is written, until nobody reads. A server that is away is waited for.
pub(super) fn follow(client: &mut Client, mut tail: Tail) -> Exit {
    let mut reader = Reader::Present;
    let mut was_away = false;
    while reader == Reader::Present {
        let mut cannot_print = false;
        let caught_up = tail.catch_up(client, &mut |line| {
            let printed = terminal::print_line(line);
            cannot_print = printed.is_err();
            reader = printed?;
            Ok(())
        });
        match caught_up {
            Ok(()) => was_away = false,
            Err(error) if cannot_print || !client.is_remote() => return Err(error),
            Err(error) if error.code != Code::Unavailable || error.is_damage() => {
                return Err(error);
            }
            Err(error) => {
                if !was_away {
                    terminal::tell("waiting", error);
                }
                was_away = true;
            }
        }
        std::thread::sleep(POLL);
    }
    Ok(0)
}

/// Prints a grant's bundle with its entries last, a page at a time, so that a long life takes little memory.
pub(super) fn evidence(client: &mut Client, grant_id: &GrantId) -> Exit {
    let mut bundle = client.call(GatherEvidence {
        grant_id: grant_id.clone(),
        by_number: true,
    })?;
    let seqs = bundle.entry_seqs.take().unwrap_or_default();
    let json = text::json(&bundle)?;
    let mut stream = Stream::new(
        format!("{},\"entries\":[", json.strip_suffix('}').unwrap_or(&json)),
        ",",
    );
    let mut printed = 0;
    while printed < seqs.len() && stream.reader == Reader::Present {
        let wanted = seqs
            .iter()
            .skip(printed)
            .take(FetchEvidence::MAX_ENTRIES)
            .copied()
            .collect();
        let page = client
            .call(FetchEvidence {
                grant_id: grant_id.clone(),
                seqs: wanted,
            })?
            .entries;
        if page.is_empty() {
            return Err(Code::Unavailable.because("the server sent no entries", "try again"));
        }
        printed += page.len();
        for line in page {
            stream.push(line.get().as_bytes())?;
        }
    }
    stream.close("]}")
}
