//! What follows from time passing or from the stop file. It is logged before any operation runs.

use super::{context::Cx, intents, logging::log, operation::Access, run_changes, run_timers};
use crate::{
    decide::approval::FOUNDING_SEQ,
    ledger::{Selection, Timer},
    model::{
        Budget, Cause, Event, Halt, Intent, KILL_SWITCH, Proposal, ProposalRef, Result, Run,
        RunDetails, RunId, RunState, State, Time,
    },
};

/// What has come due and has not been logged.
pub struct Due {
    overdue_proposals: Vec<Proposal>,
    expired_intents: Vec<Intent>,
    timers: Vec<Timer>,
    has_unlatched_stop: bool,
}

impl Due {
    /// Finds what is due before an operation with this access. It writes nothing.
    pub fn find(cx: &Cx, access: Access) -> Result<Self> {
        Ok(Self {
            overdue_proposals: cx.tx.all(Selection::Overdue(cx.now))?,
            expired_intents: cx.tx.all(Selection::Expired(cx.now))?,
            timers: cx.tx.timers_due(cx.now)?,
            has_unlatched_stop: has_unlatched_stop(cx, access)?,
        })
    }

    /// Whether there is nothing to log.
    pub fn is_empty(&self) -> bool {
        self.overdue_proposals.is_empty()
            && self.expired_intents.is_empty()
            && self.timers.is_empty()
            && !self.has_unlatched_stop
    }

    /// Logs all of it.
    pub fn settle(self, cx: &mut Cx) -> Result<()> {
        for proposal in &self.overdue_proposals {
            expire_proposal(cx, proposal)?;
        }
        for intent in &self.expired_intents {
            intents::give_up(cx, intent)?;
        }
        for timer in &self.timers {
            settle_timer(cx, timer)?;
        }
        if self.has_unlatched_stop {
            log(
                cx,
                Event::Halted {
                    by: None,
                    reason_sha256: None,
                },
            )?;
        }
        Ok(())
    }
}

/// Logs that a proposal can no longer be approved.
pub fn expire_proposal(cx: &mut Cx, proposal: &Proposal) -> Result<()> {
    let about = ProposalRef::new(&proposal.proposal_id, &proposal.terms);
    log(cx, Event::Expired { about })?;
    Ok(())
}

fn has_unlatched_stop(cx: &Cx, access: Access) -> Result<bool> {
    // `stop` latches by itself, with its reason, and a ledger that is being founded has nothing to halt.
    let is_founded = cx.tx.head.seq > FOUNDING_SEQ;
    if !cx.gate.halted || access == Access::Stop || !is_founded {
        return Ok(false);
    }
    Ok(cx.tx.get::<Halt>(KILL_SWITCH)?.is_none())
}

fn settle_timer(cx: &mut Cx, timer: &Timer) -> Result<()> {
    let run_id = &timer.run_id;
    for (due_at, cause) in run_timers::deadlines(cx, run_id, timer.lease_expires_at)? {
        if due_at <= cx.now {
            pass_deadline(cx, run_id, cause, due_at)?;
        }
    }
    run_timers::refresh(cx, run_id)
}

/// Ends a run's work as of `due_at`, however much later this is noticed.
fn pass_deadline(cx: &mut Cx, run_id: &RunId, cause: Cause, due_at: Time) -> Result<()> {
    let was_active = cx.tx.need::<Run>(run_id)?.state == RunState::Active;
    if cause == Cause::Lapsed {
        intents::end_lease(cx, run_id)?;
    }
    let details = RunDetails {
        budget: (cause == Cause::BudgetReached).then_some(Budget::Duration),
        due_at: was_active.then_some(due_at),
        ..RunDetails::default()
    };
    run_changes::change_with(cx, run_id, cause, details)
}
