//! What follows by itself, from time, the stop file, a revocation or a spent budget, in that same transaction.

use super::{Access, Cx};
use crate::{
    decide::{approval::FOUNDING_SEQ, budget, chain::Chain, runs},
    ledger::{Selection, Timer},
    model::{
        Budget, Cause, Event, Grant, Halt, InRun, Intent, KILL_SWITCH, Outcome, Proposal,
        ProposalRef, Result, Run, RunChange, RunDetails, RunId, RunState, State, Time, is_default,
    },
};

/// What has come due.
pub struct Due {
    proposals: Vec<Proposal>,
    intents: Vec<Intent>,
    timers: Vec<Timer>,
    latch: bool,
}

impl Due {
    pub fn is_empty(&self) -> bool {
        self.proposals.is_empty()
            && self.intents.is_empty()
            && self.timers.is_empty()
            && !self.latch
    }
}

impl Cx<'_, '_> {
    pub(super) fn due(&self, access: Access) -> Result<Due> {
        // `stop` latches by itself, with its reason, and a ledger that is being founded has nothing to halt.
        let unseen = self.gate.halted && access != Access::Stop && self.tx.head.seq > FOUNDING_SEQ;
        Ok(Due {
            proposals: self.tx.all(Selection::Overdue(self.now))?,
            intents: self.tx.all(Selection::Expired(self.now))?,
            timers: self.tx.timers_due(self.now)?,
            latch: unseen && self.tx.get::<Halt>(KILL_SWITCH)?.is_none(),
        })
    }

    pub(super) fn settle(&mut self, due: Due) -> Result<()> {
        for Proposal {
            proposal_id, terms, ..
        } in due.proposals
        {
            self.log(Event::Expired {
                about: ProposalRef::new(&proposal_id, &terms),
            })?;
        }
        due.intents
            .iter()
            .try_for_each(|intent| self.give_up(intent))?;
        for Timer {
            run_id,
            lease_expires_at,
        } in due.timers
        {
            let (mut times, now) = (self.times(&run_id, lease_expires_at)?, self.now);
            times.retain(|(time, _)| *time <= now);
            for (due_at, cause) in times {
                self.come_due(&run_id, cause, due_at)?;
            }
            self.retime(&run_id, self.tx.lease_expiry(&run_id)?)?;
        }
        if due.latch {
            self.log(Event::Halted {
                by: None,
                reason_sha256: None,
            })?;
        }
        Ok(())
    }

    /// Ends a run's work as of `due_at`, however much later this is noticed.
    fn come_due(&mut self, run_id: &RunId, cause: Cause, due_at: Time) -> Result<()> {
        let was_active = self.tx.need::<Run>(run_id)?.state == RunState::Active;
        if cause == Cause::Lapsed {
            self.end_lease(run_id)?;
        }
        let budget = (cause == Cause::BudgetReached).then_some(Budget::Duration);
        self.change(
            run_id,
            cause,
            RunDetails {
                budget,
                due_at: was_active.then_some(due_at),
                ..RunDetails::default()
            },
        )
    }

    /// Logs an event, and then what it does to runs.
    pub(super) fn log(&mut self, event: Event) -> Result<u64> {
        let (halts, revokes) = (matches!(event, Event::Halted { .. }), event.revokes());
        let seq = self.tx.append(self.now, event)?;
        if halts {
            for Timer { run_id, .. } in self.tx.leases()? {
                self.change(&run_id, Cause::KillSwitch, RunDetails::default())?;
            }
        }
        if revokes {
            for run in self.tx.all::<Run>(Selection::Unmarked)? {
                if let Some((at, revoked_by)) = Chain::load(self.tx, &run.grant_id)?.revocation() {
                    self.change(
                        &run.run_id,
                        Cause::Revoked,
                        RunDetails {
                            revoked_at: Some(at),
                            revoked_by,
                            ..RunDetails::default()
                        },
                    )?;
                }
            }
        }
        Ok(seq)
    }

    /// Takes a run one step. A step that changes nothing and tells nothing is not logged.
    pub(super) fn change(
        &mut self,
        run_id: &RunId,
        cause: Cause,
        details: RunDetails,
    ) -> Result<()> {
        let run = self.tx.need::<Run>(run_id)?;
        let (state, reason) = runs::after(&run, cause, details.budget)?;
        if (state, &reason) == (run.state, &run.reason) && is_default(&details) {
            return Ok(());
        }
        let (grant_id, principal_ref) = (run.grant_id.clone(), run.principal_ref.clone());
        let change = Box::new(RunChange {
            run_id: run_id.clone(),
            grant_id,
            principal_ref,
            cause,
            state,
            reason,
            details,
        });
        self.log(match cause {
            Cause::Revoked => Event::RunRevoked(change),
            Cause::BudgetReached => Event::BudgetReached(change),
            _ => Event::RunChanged(change),
        })?;
        self.retime(run_id, self.tx.lease_expiry(run_id)?)
    }

    /// Gives each of these budgets its one entry. The first gives the run's reason.
    pub(super) fn reach(
        &mut self,
        run_id: &RunId,
        budgets: impl IntoIterator<Item = Budget>,
    ) -> Result<()> {
        let run = self.tx.need::<Run>(run_id)?;
        let mut new = budgets
            .into_iter()
            .filter(|budget| !run.reached.contains(budget) && !run.state.is_final());
        new.try_for_each(|budget| {
            self.change(
                run_id,
                Cause::BudgetReached,
                RunDetails {
                    budget: Some(budget),
                    ..RunDetails::default()
                },
            )
        })
    }

    /// Fails each of these runs that has nothing left of a budget, once its actions have ended.
    pub(super) fn reach_used_up(&mut self, within: &InRun) -> Result<()> {
        for run_id in within.ids() {
            let used_up = budget::used_up(&*self.tx.need(run_id)?);
            if !used_up.is_empty() && !self.tx.has_action_under_way(run_id)? {
                self.reach(run_id, used_up)?;
            }
        }
        Ok(())
    }

    /// When each thing that can end a run's work will, earliest first.
    fn times(&self, run_id: &RunId, lease_expires_at: Option<Time>) -> Result<Vec<(Time, Cause)>> {
        let run = self.tx.need::<Run>(run_id)?;
        let expiry = Some(self.tx.need::<Grant>(&run.grant_id)?.expires_at)
            .filter(|_| run.state == RunState::Active);
        let deadline = run
            .deadline()
            .filter(|_| !run.reached.contains(&Budget::Duration));
        let times = [
            (lease_expires_at, Cause::Lapsed),
            (expiry, Cause::Expired),
            (deadline, Cause::BudgetReached),
        ];
        let mut times: Vec<_> = times
            .into_iter()
            .filter_map(|(time, cause)| Some((time?, cause)))
            .collect();
        times.retain(|_| !run.state.is_final());
        times.sort();
        Ok(times)
    }

    fn retime(&self, run_id: &RunId, lease_expires_at: Option<Time>) -> Result<()> {
        let due_at = self
            .times(run_id, lease_expires_at)?
            .first()
            .map(|(time, _)| *time);
        self.tx.set_timer(run_id, lease_expires_at, due_at)
    }

    pub(super) fn renew_lease(&self, run_id: &RunId) -> Result<()> {
        self.retime(
            run_id,
            Some(self.now.plus(self.tx.need::<Run>(run_id)?.lease_seconds)),
        )
    }

    /// What was begun under a lease and has not ended with it has an unknown outcome.
    pub(super) fn end_lease(&mut self, run_id: &RunId) -> Result<()> {
        self.open_intents(run_id)?
            .iter()
            .try_for_each(|intent| self.give_up(intent))?;
        self.retime(run_id, None)
    }

    pub(super) fn open_intents(&self, run_id: &RunId) -> Result<Vec<Intent>> {
        Ok(self
            .tx
            .all::<Intent>(Selection::With("run_id", run_id))?
            .into_iter()
            .filter(|intent| !intent.unknown)
            .collect())
    }

    fn give_up(&mut self, intent: &Intent) -> Result<()> {
        let outcome = if intent.call_sha256.is_some() {
            Outcome::Unreported
        } else {
            Outcome::Unknown
        };
        self.finish(intent, outcome, None, None).map(drop)
    }

    pub(super) fn finish(
        &mut self,
        intent: &Intent,
        outcome: Outcome,
        exit_status: Option<u8>,
        by: Option<String>,
    ) -> Result<u64> {
        let Intent {
            intent_id,
            grant_id,
            within,
            outward,
            ..
        } = intent.clone();
        let principal_ref = self.tx.need::<Grant>(&grant_id)?.principal_ref.clone();
        let finished = Event::Finished {
            intent_id,
            grant_id,
            principal_ref,
            within: within.clone(),
            outcome,
            exit_status,
            by,
        };
        let seq = self.log(finished)?;
        for run_id in within.run_id.iter().filter(|_| outcome == Outcome::Unknown) {
            if !self.tx.need::<Run>(run_id)?.state.is_final() {
                self.change(
                    run_id,
                    if outward {
                        Cause::ExternalUnknown
                    } else {
                        Cause::Unknown
                    },
                    RunDetails::default(),
                )?;
            }
        }
        self.reach_used_up(&within)?;
        Ok(seq)
    }
}
