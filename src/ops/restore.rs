//! Putting a copy in the ledger's place: verify it, halt it, and only then let anybody see it.

use super::{Credentials, Service, Verifier, halt::Stop, service::PATIENCE};
use crate::{
    decide::replay::{Anchors, Verified},
    host::{self, home::Home},
    ledger::{Ledger, Replacement},
    model::{Code, Entry, Error, Explain, Result, Tenant},
};
use std::path::{Path, PathBuf};

/// A copy that has been checked, and is not yet the ledger.
pub struct VerifiedCopy {
    service: Service,
    replacement: Replacement,
    home: Home,
    /// What its replay found.
    pub verified: Verified,
}

impl VerifiedCopy {
    /// Verifies a private copy of `file`, so that what is installed is what was verified. `seen` hears of each entry.
    pub fn of(
        file: &Path,
        incomplete: bool,
        anchors: Anchors,
        home: &Home,
        seen: &mut dyn FnMut(&Entry),
    ) -> Result<Self> {
        if !home.folder().exists() {
            home.create()?;
        }
        let replacement = Replacement::stage(file, incomplete, &home.ledger(), PATIENCE)?;
        let mut ledger = replacement.open().map_err(|error| unusable(file, error))?;
        let checked = verify(&mut ledger, Verifier::new(anchors, seen));
        let (verified, tenant) = checked.map_err(|error| unusable(file, error))?;
        Code::Invalid.unless(
            tenant == home.tenant,
            format_args!(
                "{} is the ledger of tenant `{tenant}`, not of `{}`",
                file.display(),
                home.tenant
            ),
            format_args!("pass --tenant {tenant}"),
        )?;
        Ok(Self {
            service: Service::over(ledger, home),
            replacement,
            home: home.clone(),
            verified,
        })
    }

    /// Returns what was verified, and the folder that keeps what was replaced. The copy is halted first, because it
    /// knows of no revocation that came after it.
    pub fn install(mut self, credentials: &Credentials) -> Result<(Verified, Option<PathBuf>)> {
        let last_entry = self.verified.entries;
        let reason = format!("restored from a copy that ends at entry {last_entry}")
            .parse()
            .explain(Code::Invalid, "the reason for the halt", "try again")?;
        let stop = Stop {
            reason: Some(reason),
        };
        self.service.call(credentials, stop)?;
        host::lease_file::LeaseFile::wake_supervisors(&self.home);
        let kept = self
            .replacement
            .install(self.service.into_ledger(), host::now())?;
        Ok((self.verified, kept))
    }
}

/// What a replay of the ledger finds, and whose ledger it is.
fn verify(ledger: &mut Ledger, mut verifier: Verifier) -> Result<(Verified, Tenant)> {
    let snapshot = ledger.read()?;
    let verified = snapshot.verify(&mut verifier)?;
    Ok((verified, snapshot.head.vault_id.clone()))
}

/// Damage in the copy is no news about the ledger, and the error has to say so.
fn unusable(file: &Path, error: Error) -> Error {
    if !error.is_damage() && error.code != Code::VerificationFailed {
        return error;
    }
    let cause = format_args!("{} does not verify: {error}", file.display());
    let hint = "the ledger was left as it is; restore another copy made by `delegation backup`";
    Error {
        seq: error.seq,
        ..Code::VerificationFailed.because(cause, hint)
    }
}
