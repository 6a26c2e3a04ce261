//! How `mcp wrap` has its calls decided: on the local ledger, by a server, or by a run's supervisor.

use super::relay::Authority;
use crate::{
    client::{
        Client, POLL,
        supervisor_socket::{Message, Ruling},
    },
    host::{lock, terminal},
    model::{Code, Disposition, ProposalId, Result, Span},
    ops::{actions::Decision, proposals, routes::Routed},
    request::{Attempt, Purpose, Subject, Surroundings, mcp_call::WrappedCall},
};
use std::{
    sync::{Mutex, MutexGuard},
    thread,
    time::{Duration, Instant},
};

/// How long the ledger stays open after its last use.
const IDLE: Duration = Duration::from_secs(1);

/// The way to the ledger, which the relay's threads share. None holds it while it waits for a person.
pub struct Ledger<'a> {
    client: Mutex<&'a mut Client>,
    last_used: Mutex<Instant>,
    /// How long a call waits for approval.
    wait: Option<Span>,
}

impl<'a> Ledger<'a> {
    /// It calls with the bearer in the environment.
    pub fn new(client: &'a mut Client, wait: Option<Span>) -> Self {
        Self {
            client: Mutex::new(client),
            last_used: Mutex::new(Instant::now()),
            wait,
        }
    }

    fn client(&self) -> MutexGuard<'_, &'a mut Client> {
        *lock(&self.last_used) = Instant::now();
        lock(&self.client)
    }

    /// Leaves the ledger's file whole.
    pub fn close(&self) {
        lock(&self.client).close();
    }

    /// Closing costs more than a call does, so it waits for a pause.
    pub fn close_if_idle(&self) {
        let is_idle = lock(&self.last_used).elapsed() >= IDLE;
        if is_idle {
            self.close();
        }
    }

    fn judge_at_once(&self, call: WrappedCall) -> Result<Decision> {
        let purpose = Purpose::of_wrapped_call(None)?;
        Ok(self
            .client()
            .judge(Subject::Wrapped(call), purpose)?
            .decision)
    }

    /// Whether the proposal is settled in time, while the call is still wanted.
    fn is_settled_within(&self, id: &ProposalId, wait: Span, has_gone: &dyn Fn() -> bool) -> bool {
        terminal::tell(
            "waiting",
            format!("up to {wait} for: delegation proposal approve {id}"),
        );
        let started = Instant::now();
        while !has_gone() && started.elapsed() < wait.into() {
            thread::sleep(POLL);
            let shown = self.call(proposals::Show {
                proposal_id: id.clone(),
            });
            let still_waits = match shown {
                Ok(proposal) => proposal.awaits_answer(),
                // A server may be restarting.
                Err(error) => error.code == Code::Unavailable,
            };
            if !still_waits {
                return !has_gone();
            }
        }
        false
    }
}

impl Authority for Ledger<'_> {
    fn judge(&self, call: WrappedCall, has_gone: &dyn Fn() -> bool) -> Result<Decision> {
        let supervisor = self.client().supervisor().cloned();
        if let Some(supervisor) = supervisor {
            let bearer = self.client().presented_bearer()?;
            let message = Message::Judge(Attempt {
                subject: Subject::Wrapped(call),
                surroundings: Surroundings::here()?,
                purpose: Purpose::of_wrapped_call(self.wait)?,
            });
            let ruling: Ruling = supervisor.send_until(bearer, message, has_gone)?;
            return Ok(ruling.decision);
        }

        let decision = self.judge_at_once(call.clone())?;
        if decision.answer.decision == Disposition::Propose
            && let (Some(proposal_id), Some(wait)) = (&decision.proposal_id, self.wait)
            && self.is_settled_within(proposal_id, wait, has_gone)
        {
            // It is resolved afresh, since a link may have changed meanwhile.
            return self.judge_at_once(call);
        }
        Ok(decision)
    }

    fn call<O: Routed>(&self, operation: O) -> Result<O::Output> {
        self.client().call(operation)
    }
}
