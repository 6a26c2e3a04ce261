//! What a client has seen of a server's log.

use super::{Checkpoint, Code, Error, LedgerId};
use std::{fmt, str::FromStr};

/// A ledger, and the last entry that was seen of it. Written `LEDGER_ID SEQ:HASH`.
#[derive(Clone, Debug, PartialEq)]
pub struct Sighting {
    pub ledger_id: LedgerId,
    pub checkpoint: Checkpoint,
}

impl Sighting {
    /// Refuses a head that cannot have come after this one. Only the log itself shows that a later head did.
    pub fn check_precedes(&self, head: &Self) -> Result<(), Error> {
        let (seen, end) = (&self.checkpoint, &head.checkpoint);
        if head.ledger_id != self.ledger_id {
            return Err(self.contradicted(format_args!("has another ledger, {}", head.ledger_id)));
        }
        if end.seq < seen.seq {
            return Err(self.contradicted(format_args!(
                "has a log that was cut to {} entries",
                end.seq
            )));
        }
        if end.seq == seen.seq && end.hash != seen.hash {
            return Err(self.rewritten());
        }
        Ok(())
    }

    /// The refusal of a log that has another entry in the place of the one that was seen.
    pub fn rewritten(&self) -> Error {
        self.contradicted("has a log that was rewritten")
    }

    /// The refusal of a server of which `what` is true.
    pub fn contradicted(&self, what: impl fmt::Display) -> Error {
        Code::VerificationFailed.because(
            format_args!("the server {what}; this machine last saw {self}"),
            "ask its admin, since what was revoked may be live again; if it was restored on purpose, run: delegation audit witness --forget",
        )
    }
}

impl FromStr for Sighting {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const FORM: &str = "expected LEDGER_ID SEQ:HASH";
        let (ledger_id, checkpoint) = text.trim().split_once(' ').ok_or(FORM)?;
        Ok(Self {
            ledger_id: ledger_id.parse().map_err(|_| FORM)?,
            checkpoint: checkpoint.parse().map_err(|_| FORM)?,
        })
    }
}

impl fmt::Display for Sighting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.ledger_id, self.checkpoint)
    }
}
