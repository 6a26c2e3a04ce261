//! Going through the whole log: a ledger's, a server's or an export's.

use super::connection::Client;
use crate::{
    decide::replay::{Anchors, Verified},
    host::terminal,
    model::{Code, Digest, Entry, Explain, Result, Role},
    ops::{
        self, Credentials, ExportedText, Feed, Paging, Verifier, approvals::GetCheckpoint, audit,
        principals::Whoami,
    },
};
use serde_json::value::RawValue;
use std::{collections::HashMap, fs::File, io::BufReader, path::Path};

const BUFFER_BYTES: usize = 1 << 18;
const PAGE: u64 = 2000;

/// Gives each line of the log to `feed`, in order.
pub fn each_line(client: &mut Client, feed: Feed) -> Result<()> {
    if !client.is_remote() {
        return client.service()?.export(feed);
    }
    check_may_read(client)?;
    each_line_of_server(client, feed)
}

/// Refuses a caller to whom a server would give only a part of its log.
pub(super) fn check_may_read(client: &mut Client) -> Result<()> {
    if client.token.is_none() || client.call(Whoami {})?.role == Role::Member {
        let cause = "a server gives its whole log only to an admin's token, or an auditor's";
        return Err(Code::PrincipalMismatch.because(cause, "delegation audit list"));
    }
    Ok(())
}

fn each_line_of_server(client: &mut Client, feed: Feed) -> Result<()> {
    let mut after = 0;
    loop {
        let page = page_after(client, after, PAGE)?;
        for line in &page {
            feed(line.get().as_bytes())?;
        }
        if (page.len() as u64) < PAGE {
            return Ok(());
        }
        after += PAGE;
    }
}

/// Up to `count` lines of the log, from the one after entry `after`.
pub(super) fn page_after(
    client: &mut Client,
    after: u64,
    count: u64,
) -> Result<Vec<Box<RawValue>>> {
    let list = audit::List {
        after: Some(after),
        paging: Paging::newest(count),
        ..Default::default()
    };
    let page = if client.is_remote() {
        client.call(list)?
    } else {
        // As in a whole export, a token in the environment hides nothing from somebody who has the file.
        client.service()?.call(&Credentials::of_the_file(), list)?
    };
    Ok(page.entries)
}

/// How many entries the log has, if that can be told.
pub fn length(client: &mut Client) -> Option<u64> {
    Some(client.call(GetCheckpoint {}).ok()?.checkpoint.seq)
}

/// What to verify, and against what.
#[derive(Default)]
pub struct Verification<'a> {
    /// An export to verify, in place of the ledger.
    pub export: Option<&'a Path>,
    pub anchors: Anchors,
    pub shows_progress: bool,
    /// Whether to keep an export's texts.
    pub keeps_texts: bool,
}

/// What a replay found.
pub struct Replayed {
    pub verified: Result<Verified>,
    /// Whether no trusted key vouched for it, so that none of the entries that were shown can be relied on.
    pub is_distrusted: bool,
    /// An export's texts, by their digests, if they were asked for.
    pub texts: HashMap<Digest, String>,
}

impl Verification<'_> {
    /// Replays the log, and shows each entry that passes to `seen`. A server's log is verified here, without taking its word.
    pub fn replay(self, client: &mut Client, mut seen: impl FnMut(&Entry)) -> Result<Replayed> {
        let export = match self.export {
            Some(path) => {
                Some(File::open(path).explain(Code::Invalid, path.display(), "check the path")?)
            }
            None => None,
        };
        // An export's progress is counted in bytes, and a ledger's in entries.
        let progress = terminal::progress(self.shows_progress, "verifying", || match &export {
            Some(file) => Some(file.metadata().ok()?.len()),
            None => length(client),
        });
        let mut count_and_show = |entry: &Entry| {
            if export.is_none() {
                progress.inc(1);
            }
            seen(entry);
        };
        let mut verifier = Verifier::new(self.anchors, &mut count_and_show);
        let mut texts = HashMap::new();
        let verified = if let Some(file) = &export {
            let lines = BufReader::with_capacity(BUFFER_BYTES, progress.wrap_read(file));
            ops::verify_export(&mut verifier, lines, |ExportedText { sha256, text }| {
                if self.keeps_texts {
                    texts.insert(sha256, text);
                }
            })
        } else if client.is_remote() {
            verifier.lines(|feed| each_line(client, feed))
        } else {
            client.service()?.verify(&mut verifier)
        };
        // Distrust is known only when the replay ends, and then none of the log was good, whatever else is wrong in it.
        if verified
            .as_ref()
            .is_err_and(|error| error.code == Code::VerificationFailed)
            && let Err(distrust) = verifier.replay.check_trust()
        {
            return Ok(Replayed {
                verified: Err(distrust),
                is_distrusted: true,
                texts: HashMap::new(),
            });
        }
        Ok(Replayed {
            verified,
            is_distrusted: false,
            texts,
        })
    }

    /// Replays the log, for the result alone.
    pub fn verify(self, client: &mut Client) -> Result<Verified> {
        self.replay(client, |_| {})?.verified
    }
}
