//! Going through the whole log: a ledger's, a server's or an export's.

use super::{
    session::Session,
    terminal::{progress, written},
};
use crate::{
    decide::replay::{Anchors, Verified},
    host::keys,
    model::{Checkpoint, Code, Entry, Explain, Result, Role, text},
    ops::{
        self, ExportedText, Feed, NamedTexts, Paging, ReplayState, Verifier,
        approvals::GetCheckpoint, audit, principals::Whoami,
    },
};
use std::{
    fs::File,
    io::{BufReader, BufWriter, Write},
    path::PathBuf,
};

const BUFFER_BYTES: usize = 1 << 18;
const PAGE: u64 = 2000;

/// A server gives its log to an admin, a page at a time.
fn each_line(session: &mut Session, feed: Feed) -> Result<()> {
    if session.server.is_none() {
        return session.service()?.export(feed);
    }
    let admin = session.token.is_some() && session.call(Whoami {})?.role == Role::Admin;
    Code::PrincipalMismatch.unless(
        admin,
        "a server gives its whole log only to an admin's token",
        "delegation audit list",
    )?;
    for after in (0..).step_by(PAGE as usize) {
        let page = session.call(audit::List {
            after: Some(after),
            paging: Paging::newest(PAGE),
            ..Default::default()
        })?;
        page.entries
            .iter()
            .try_for_each(|line| feed(line.get().as_bytes()))?;
        if (page.entries.len() as u64) < PAGE {
            break;
        }
    }
    Ok(())
}

fn entries(session: &mut Session) -> Option<u64> {
    session
        .call(GetCheckpoint {})
        .ok()
        .map(|position| position.checkpoint.seq)
}

/// With `--json`, the same lines are the items of one list, and the texts those of another.
pub fn export(session: &mut Session, with_texts: bool) -> Result<()> {
    let mut stdout = BufWriter::with_capacity(BUFFER_BYTES, std::io::stdout().lock());
    let (mut before, between, end): (&[u8], &[u8], &[u8]) = match session.out.json {
        true => (
            br#"{"schema":"delegation.export/v1","entries":["#,
            b",",
            b"]}\n",
        ),
        false => (b"", b"\n", b"\n"),
    };
    let (mut read, shown) = (
        true,
        !session.out.quiet && !std::io::IsTerminal::is_terminal(stdout.get_ref()),
    );
    let progress = progress(shown, "exporting", || entries(session));
    let mut named = NamedTexts::default();
    each_line(session, &mut |line| {
        if with_texts {
            named.add(&Entry::read(line)?);
        }
        read = read
            && written(
                stdout
                    .write_all(before)
                    .and_then(|()| stdout.write_all(line)),
            )?;
        before = between;
        progress.inc(1);
        Ok(())
    })?;
    if with_texts && session.out.json {
        read = read && written(stdout.write_all(br#"],"texts":["#))?;
        before = b"";
    }
    while read && let Some(request) = named.take_request() {
        for (sha256, text) in session.call(request)?.texts {
            let line = text::json(&ExportedText { sha256, text })?;
            read = read && written(stdout.write_all(&[before, line.as_bytes()].concat()))?;
            before = between;
        }
    }
    written(stdout.write_all(end).and_then(|()| stdout.flush())).map(drop)
}

#[derive(Default, clap::Args)]
pub struct Verifying {
    /// A checkpoint that was kept elsewhere; without one, a cut tail or a full rewrite passes
    #[arg(long, value_name = "SEQ:HASH")]
    checkpoint: Option<Checkpoint>,
    /// Verify an export instead; this needs no ledger
    #[arg(long, value_name = "EXPORT")]
    pub file: Option<PathBuf>,
    /// Require the first admin to be this public key
    #[arg(long, value_name = "KEY.pub")]
    trust: Vec<PathBuf>,
}

impl Verifying {
    pub fn verify(&self, session: &mut Session) -> Result<Verified> {
        self.replay(session, |_| {})?.0
    }

    /// The result, and the state as far as the log was good. A server's log is verified here, without taking its word.
    pub fn replay(
        &self,
        session: &mut Session,
        mut seen: impl FnMut(&Entry),
    ) -> Result<(Result<Verified>, ReplayState)> {
        let trusted = self
            .trust
            .iter()
            .map(|key| Ok(keys::read_public(key)?.principal()))
            .collect::<Result<_>>()?;
        let open = |path: &PathBuf| {
            File::open(path).explain(Code::Invalid, path.display(), "check the path")
        };
        let file = self.file.as_ref().map(open).transpose()?;
        let progress = progress(!session.out.quiet, "verifying", || match &file {
            Some(file) => Some(file.metadata().ok()?.len()),
            None => entries(session),
        });
        let mut seen = |entry: &Entry| {
            progress.inc(file.is_none().into());
            seen(entry);
        };
        let mut verifier = Verifier::new(
            Anchors {
                checkpoint: self.checkpoint.clone(),
                trusted,
            },
            &mut seen,
        );
        let verified = match (&file, &session.server) {
            (Some(file), _) => {
                let export = BufReader::with_capacity(BUFFER_BYTES, progress.wrap_read(file));
                ops::verify_export(&mut verifier, export, |_| {})
            }
            (None, Some(_)) => verifier.lines(|feed| each_line(session, feed)),
            (None, None) => session.service()?.verify(&mut verifier),
        };
        Ok((verified, verifier.replay.state))
    }
}
