//! The flags of the commands that verify a log.

use crate::{
    client::whole_log::Verification,
    decide::replay::Anchors,
    host::keys::Key,
    model::{Checkpoint, Result},
    present::Output,
};
use std::path::PathBuf;

// A doc comment here would replace the help of `audit verify`.
#[derive(clap::Args)]
pub struct Verifying {
    /// A checkpoint that was kept elsewhere; without one, a cut tail or a full rewrite passes
    #[arg(long, value_name = "SEQ:HASH")]
    checkpoint: Option<Checkpoint>,
    /// Verify an export instead; this needs no ledger
    #[arg(long, value_name = "EXPORT")]
    pub file: Option<PathBuf>,
    /// Require the first admin to have signed with this public key
    #[arg(long, value_name = "KEY.pub")]
    trust: Vec<PathBuf>,
}

impl Verifying {
    /// What the flags ask to have verified.
    pub fn verification(&self, output: Output) -> Result<Verification<'_>> {
        Ok(Verification {
            export: self.file.as_deref(),
            anchors: anchors(self.checkpoint.clone(), &self.trust)?,
            shows_progress: !output.quiet,
            keeps_texts: false,
        })
    }
}

/// What a log is held to: a checkpoint, and the public keys of which one must be its first admin's.
pub fn anchors(checkpoint: Option<Checkpoint>, key_files: &[PathBuf]) -> Result<Anchors> {
    let trusted = key_files
        .iter()
        .map(|file| Ok(Key::read_public(file)?.public.id()));
    Ok(Anchors {
        checkpoint,
        trusted: trusted.collect::<Result<_>>()?,
    })
}
