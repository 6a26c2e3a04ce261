//! `audit witness`: what this machine remembers of a server's log.

use crate::{
    cli::invocation::{Exit, Invocation},
    model::Code,
};
use serde_json::json;

#[derive(clap::Args)]
pub struct Witness {
    /// Forget it, and so accept the server's log as it is now; for use after a restore
    #[arg(long)]
    forget: bool,
}

impl Witness {
    pub(super) fn run(self, invocation: &mut Invocation) -> Exit {
        let Some(witness) = invocation.client.witness() else {
            let cause = "only a server's client keeps a checkpoint";
            return Err(Code::Invalid.because(cause, "set DELEGATION_URL, outside any run"));
        };
        let seen = if self.forget {
            let readable = witness.recall().unwrap_or_default();
            witness.forget()?;
            readable
        } else {
            witness.recall()?
        };
        let checkpoint = seen.as_ref().map(|seen| seen.checkpoint.to_string());
        let document = json!({
            "schema": "delegation.witness/v1",
            "ledger_id": seen.as_ref().map(|seen| &seen.ledger_id),
            "checkpoint": checkpoint,
            "forgotten": self.forget,
        });
        invocation.show(&document, checkpoint.as_deref(), |_| {
            match (&seen, self.forget) {
                (Some(seen), true) => format!("forgot {seen}"),
                (Some(seen), false) => format!("last saw {seen}"),
                (None, _) => "nothing is remembered of this server".into(),
            }
        })
    }
}
