//! `restore`: puts a verified copy in the ledger's place.

use crate::{
    cli::{
        invocation::{Exit, Invocation},
        verifying,
    },
    decide::replay::Verified,
    host::terminal,
    model::{Checkpoint, Entry, Result},
    ops::{Credentials, Local, restore::VerifiedCopy},
    present::Card,
};
use serde::Serialize;
use std::path::PathBuf;

const NEXT: &str = "whatever was revoked or spent after this copy was made is live again; look through \
    `delegation status`, revoke again what has to stay ended, and then run `delegation resume`";

#[derive(clap::Args)]
pub struct Restore {
    /// A copy made by `delegation backup`; it is only read
    file: PathBuf,
    /// A checkpoint that the copy must hold; without one, a cut tail or a full rewrite passes
    #[arg(long, value_name = "SEQ:HASH")]
    checkpoint: Option<Checkpoint>,
    /// Require the first admin to be this public key
    #[arg(long, value_name = "KEY.pub")]
    trust: Vec<PathBuf>,
    /// Take a copy whose -wal file is lost, without the entries that were in it
    #[arg(long)]
    incomplete: bool,
}

#[serde_with::skip_serializing_none]
#[derive(Serialize)]
struct Restored {
    schema: &'static str,
    file: String,
    verification: Verified,
    /// The folder that holds what was replaced.
    kept: Option<String>,
    halted: bool,
    next: &'static str,
}

impl Restore {
    pub(super) fn run(self, invocation: &mut Invocation) -> Exit {
        invocation.client.require_local()?;
        let copy = self.verify(invocation)?;
        // Like `stop`, this takes no key. One that is at hand only names who did it.
        let local = Local {
            key: invocation.signer.key().ok().map(|key| key.public.id()),
        };
        let (verification, kept) = copy.install(&Credentials {
            local: Some(local),
            ..Credentials::default()
        })?;
        let restored = Restored {
            schema: "delegation.restore/v1",
            file: self.file.display().to_string(),
            verification,
            kept: kept.map(|folder| folder.display().to_string()),
            halted: true,
            next: NEXT,
        };
        invocation
            .output
            .result(&restored, None, || restored.card())?;
        Ok(0)
    }

    fn verify(&self, invocation: &Invocation) -> Result<VerifiedCopy> {
        let anchors = verifying::anchors(self.checkpoint.clone(), &self.trust)?;
        let counter = terminal::counter(!invocation.output.quiet, "entries verified:");
        VerifiedCopy::of(
            &self.file,
            self.incomplete,
            anchors,
            &invocation.client.home,
            &mut |_: &Entry| counter.inc(1),
        )
    }
}

impl Restored {
    fn card(&self) -> Card {
        let Verified {
            ledger_id,
            entries,
            anchored_to,
            ..
        } = &self.verification;
        let anchor = match anchored_to {
            Some(seq) => format!("the checkpoint vouches for entries 1 to {seq}"),
            None => "none: a cut tail or a full rewrite would have passed".into(),
        };
        Card::new(format!("Restored {ledger_id}, and halted all work"))
            .line(
                "From",
                format!("{}, whose {entries} entries verify", self.file),
            )
            .line("Anchor", anchor)
            .list(
                "Kept",
                self.kept
                    .iter()
                    .map(|folder| format!("what it replaced, in {folder}")),
            )
            .line("Next", self.next)
    }
}
