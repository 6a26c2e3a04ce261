//! Remembering the last checkpoint that this machine saw of a server, so that a log which loses entries is noticed.

use crate::{
    host::{self, Durability, home::Home},
    model::{Code, Digest, Explain, Result, Sighting},
};
use std::path::PathBuf;

const IF_UNREADABLE: &str = "delegation audit witness --forget";

/// This machine's memory of one server.
pub struct Witness {
    file: PathBuf,
}

impl Witness {
    /// The memory of the server at this address.
    pub fn of(home: &Home, address: &str) -> Self {
        let name = format!("seen-{:.16}", Digest::of(address.trim_end_matches('/')));
        Self {
            file: home.folder().join(name),
        }
    }

    /// What was last seen, if anything was.
    pub fn recall(&self) -> Result<Option<Sighting>> {
        if !self.file.exists() {
            return Ok(None);
        }
        let (code, file) = (Code::VerificationFailed, self.file.display());
        let text = host::read_text(&self.file).explain(
            code,
            "the server's last checkpoint",
            IF_UNREADABLE,
        )?;
        // The file is not synced, so a power cut can leave it empty.
        if text.trim().is_empty() {
            return Ok(None);
        }
        text.parse().map(Some).explain(code, file, IF_UNREADABLE)
    }

    /// Takes the head that came with an answer. A server gives one only if its log still holds what was `seen`.
    pub(super) fn observe(&self, seen: Option<&Sighting>, head: Option<Sighting>) -> Result<()> {
        let head = match (seen, head) {
            // An older server gives none, and there is nothing to hold it to.
            (None, None) => return Ok(()),
            (None, Some(head)) => head,
            (Some(seen), None) => {
                return Err(seen.contradicted("no longer says where its log ends"));
            }
            (Some(seen), Some(head)) => {
                seen.check_precedes(&head)?;
                head
            }
        };
        // Another process may have seen further meanwhile.
        let latest = self.recall()?;
        if latest.is_none_or(|latest| latest.checkpoint.seq < head.checkpoint.seq) {
            // A machine whose home cannot be written is no witness, and can still work.
            let _ = host::replace_private(&self.file, format!("{head}\n"), Durability::Unsynced);
        }
        Ok(())
    }

    /// Lets the next answer be taken as it comes.
    pub fn forget(&self) -> Result<()> {
        if !host::is_present(&self.file) {
            return Ok(());
        }
        std::fs::remove_file(&self.file).explain(
            Code::Unavailable,
            self.file.display(),
            "remove it by hand",
        )
    }
}
