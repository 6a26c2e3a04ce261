//! Waiting for somebody else to answer a proposal.

use super::connection::Client;
use crate::{
    host::terminal,
    model::{Code, ProposalId, Result, Span},
    ops::proposals::{self, ProposalView},
};
use std::time::{Duration, Instant};

/// How often a command that waits or watches looks at the ledger.
pub const POLL: Duration = Duration::from_millis(200);

impl Client {
    /// The proposal once it is settled or cannot be approved, or as it stands when the time is up.
    pub fn await_answer(&mut self, proposal_id: &ProposalId, wait: Span) -> Result<ProposalView> {
        terminal::tell(
            "waiting",
            format!("up to {wait} for: delegation proposal approve {proposal_id}"),
        );
        let started = Instant::now();
        loop {
            let shown = self.call(proposals::Show {
                proposal_id: proposal_id.clone(),
            });
            let still_waits = match &shown {
                Ok(proposal) => proposal.awaits_answer(),
                // A server may be restarting.
                Err(error) => error.code == Code::Unavailable && self.is_remote(),
            };
            if !still_waits || started.elapsed() >= wait.into() {
                return shown;
            }
            std::thread::sleep(POLL);
        }
    }
}
