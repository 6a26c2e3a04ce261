//! Ending one attempt at a run.

use super::renew::retake_if_lapsed;
use crate::{
    decide::{chain::Chain, runs},
    ledger::{Paging, Search},
    model::{
        Budget, Cause, Code, Disposition, Entry, Event, EvidenceRef, Result, Run, RunDetails,
        RunId, RunState, State, Tag,
    },
    ops::{
        Access, Operation,
        callers::{HeldLease, LeaseHolder, UnderLease, check_can_work},
        context::Cx,
        intents, run_changes, run_timers,
        runs::RunView,
    },
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

/// Gives up the presented lease, so that another worker can take the run.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Release(pub HeldLease);

impl UnderLease for Release {
    fn lease(&self) -> &HeldLease {
        &self.0
    }
}

impl Operation for Release {
    type Caller = LeaseHolder;
    type Output = RunView;
    const ACCESS: Access = Access::Act;

    fn run(self, cx: &mut Cx, LeaseHolder { run, .. }: LeaseHolder) -> Result<RunView> {
        let run_id = &run.run_id;
        runs::check_lease(&run, run.generation)?;
        intents::end_lease(cx, run_id)?;
        fail_if_out_of_attempts(cx, &run)?;
        if is_active(cx, run_id)? {
            run_changes::change(cx, run_id, Cause::Released)?;
        }
        RunView::load(cx, run_id)
    }
}

/// Ends an attempt. The run stays active only if `auto` is to take another turn.
#[skip_serializing_none]
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Conclude {
    #[serde(flatten)]
    pub holding: HeldLease,
    pub exit_status: u8,
    /// What shows that the work is done, if it is.
    pub evidence: Option<EvidenceRef>,
    pub again: bool,
}

impl UnderLease for Conclude {
    fn lease(&self) -> &HeldLease {
        &self.holding
    }
}

impl Operation for Conclude {
    type Caller = LeaseHolder;
    type Output = RunView;
    const ACCESS: Access = Access::Act;

    fn run(self, cx: &mut Cx, holder: LeaseHolder) -> Result<RunView> {
        let run_id = &holder.run.run_id;
        // If the lease cannot be taken again, the run stays lapsed and is reported so. Only a failing ledger is an error.
        if let Err(error) = retake_if_lapsed(cx, &holder)
            && error.code == Code::Unavailable
        {
            return Err(error);
        }
        intents::end_lease(cx, run_id)?;

        let details = RunDetails {
            exit_status: Some(self.exit_status),
            ..RunDetails::default()
        };
        let wants_another_turn = self.again && self.evidence.is_none();
        if wants_another_turn && is_active(cx, run_id)? {
            stop_if_stuck(cx, &holder.run)?;
        }
        if wants_another_turn && can_take_turn(cx, run_id, &holder.chain)? {
            run_changes::change_with(cx, run_id, Cause::Turn, details)?;
            run_timers::renew_lease(cx, run_id)?;
        } else {
            record_end(cx, run_id, self.evidence, details)?;
        }
        RunView::load(cx, run_id)
    }
}

/// Stops a run that another turn would not help: it was refused something, needs a person, or has no attempt left.
fn stop_if_stuck(cx: &mut Cx, run: &Run) -> Result<()> {
    let run_id = &run.run_id;
    if was_answered(cx, run_id, Disposition::Deny)? {
        run_changes::change(cx, run_id, Cause::Denied)?;
    }
    if was_answered(cx, run_id, Disposition::Propose)? {
        run_changes::change(cx, run_id, Cause::ApprovalRequired)?;
    }
    fail_if_out_of_attempts(cx, run)
}

fn can_take_turn(cx: &Cx, run_id: &RunId, chain: &Chain) -> Result<bool> {
    if !is_active(cx, run_id)? {
        return Ok(false);
    }
    // The chain was read before this operation changed the run, so its runs are read again.
    let mut present = chain.clone();
    for (run, _) in &mut present.runs {
        *run = cx.tx.need::<Run>(&run.run_id)?;
    }
    Ok(check_can_work(cx, &present).is_ok())
}

fn record_end(
    cx: &mut Cx,
    run_id: &RunId,
    evidence: Option<EvidenceRef>,
    mut details: RunDetails,
) -> Result<()> {
    let state = cx.tx.need::<Run>(run_id)?.state;
    if state.is_final() {
        return Ok(());
    }
    let cause = match evidence {
        None => Cause::CommandFailed,
        Some(evidence) if state == RunState::Active => {
            details.evidence_refs = Some(vec![evidence]);
            Cause::Completed
        }
        // The command succeeded, but something else had stopped the run first.
        Some(_) => Cause::CommandEnded,
    };
    run_changes::change_with(cx, run_id, cause, details)
}

fn fail_if_out_of_attempts(cx: &mut Cx, run: &Run) -> Result<()> {
    let max_attempts = run.terms.budget.max_attempts;
    if max_attempts.is_some_and(|cap| run.attempts >= cap) {
        run_changes::reach_budgets(cx, &run.run_id, [Budget::Attempts])?;
    }
    Ok(())
}

/// Whether a request from within the run had this answer.
fn was_answered(cx: &Cx, run_id: &RunId, decision: Disposition) -> Result<bool> {
    let search = Search {
        tags: vec![(Tag::Run, run_id), (Tag::Decision, decision.as_str())],
        ..Search::default()
    };
    let is_from_within = |line: &str| {
        let event = Entry::read(line.as_bytes())?.event;
        Ok(matches!(event, Event::Decided(decided) if decided.within.includes(run_id)))
    };
    let found = cx
        .tx
        .search_where(&search, &Paging::newest(1), is_from_within)?;
    Ok(!found.items.is_empty())
}

fn is_active(cx: &Cx, run_id: &RunId) -> Result<bool> {
    Ok(cx.tx.need::<Run>(run_id)?.state == RunState::Active)
}
