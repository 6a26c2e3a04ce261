//! The transaction that an operation runs in.

use crate::{
    decide::{chain::Chain, gate::Gate},
    host::home::Home,
    ledger::Tx,
    model::{Digest, Event, GrantId, Result, ShortText, Tenant, Time},
};

/// An open transaction, and the instant at which it takes place. It knows nothing of the caller.
pub struct Cx<'a, 'b> {
    pub(super) tx: &'a mut Tx<'b>,
    pub(super) home: &'a Home,
    pub(super) gate: Gate,
    pub(super) now: Time,
    refusal: Option<Refusal>,
}

impl<'a, 'b> Cx<'a, 'b> {
    pub(super) fn new(tx: &'a mut Tx<'b>, home: &'a Home, gate: Gate) -> Self {
        Self {
            tx,
            home,
            gate,
            now: gate.now(),
            refusal: None,
        }
    }

    /// The tenant whose ledger this is.
    pub(super) fn vault_id(&self) -> Tenant {
        self.tx.head.vault_id.clone()
    }

    /// Whether the kill switch, or a clock that is behind the log, stops all work.
    pub(super) fn is_work_stopped(&self) -> bool {
        self.gate.halted || self.gate.on_time().is_err()
    }

    /// Keeps a label or a reason beside the log, and returns the digest that stands for it there.
    pub(super) fn keep_note(&self, note: Option<&ShortText>) -> Result<Option<Digest>> {
        match note {
            Some(note) => Ok(Some(self.tx.keep_text(note, None)?)),
            None => Ok(None),
        }
    }

    /// Has `event` logged although the operation is about to fail and its other writes will be undone.
    pub(super) fn log_after_failure(&mut self, bearer: &Chain, event: Event) {
        let is_dead = bearer.is_dead(self.now);
        let dead_grant = is_dead.then(|| bearer.grant.grant_id.clone());
        self.refusal = Some(Refusal { event, dead_grant });
    }

    /// What `log_after_failure` was given, if it was called.
    pub(super) fn into_refusal(self) -> Option<Refusal> {
        self.refusal
    }
}

/// The entry for an operation that was refused.
pub(super) struct Refusal {
    event: Event,
    /// The grant to count the entry against, if the bearer was dead.
    dead_grant: Option<GrantId>,
}

impl Refusal {
    /// Logs it, unless a dead bearer has already caused as many entries as it may.
    pub(super) fn log(self, tx: &mut Tx, now: Time) -> Result<()> {
        let may_log = match &self.dead_grant {
            Some(grant_id) => tx.count_dead_bearer_entry(grant_id)?,
            None => true,
        };
        if may_log {
            tx.append(now, self.event)?;
        }
        Ok(())
    }
}
