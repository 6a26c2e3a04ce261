//! Closing intents. An intent is an action that was allowed and begun, and whose end has not been recorded.

use super::{context::Cx, logging::log, run_changes, run_timers};
use crate::{
    ledger::Selection,
    model::{Cause, Event, Grant, Intent, Outcome, Result, Run, RunId, State},
};

/// The run's intents that have not been given up on.
pub fn open_in(cx: &Cx, run_id: &RunId) -> Result<Vec<Intent>> {
    let mut intents = cx.tx.all::<Intent>(Selection::With("run_id", run_id))?;
    intents.retain(|intent| !intent.unknown);
    Ok(intents)
}

/// Ends a run's lease, and gives up on whatever was begun under it and has not ended.
pub fn end_lease(cx: &mut Cx, run_id: &RunId) -> Result<()> {
    for intent in open_in(cx, run_id)? {
        give_up(cx, &intent)?;
    }
    run_timers::clear_lease(cx, run_id)
}

/// Records that nobody said how an action ended. A harness often does not, so for its calls that fails nothing.
pub fn give_up(cx: &mut Cx, intent: &Intent) -> Result<()> {
    let outcome = match intent.call_sha256 {
        Some(_) => Outcome::Unreported,
        None => Outcome::Unknown,
    };
    finish(cx, intent, outcome, None, None)?;
    Ok(())
}

/// Logs an action's outcome and what follows for its runs. Returns the outcome's entry.
pub fn finish(
    cx: &mut Cx,
    intent: &Intent,
    outcome: Outcome,
    exit_status: Option<u8>,
    by: Option<String>,
) -> Result<u64> {
    let grant = cx.tx.need::<Grant>(&intent.grant_id)?;
    let finished = Event::Finished {
        intent_id: intent.intent_id.clone(),
        grant_id: intent.grant_id.clone(),
        principal_ref: grant.principal_ref.clone(),
        within: intent.within.clone(),
        outcome,
        exit_status,
        by,
    };
    let seq = log(cx, finished)?;
    if outcome == Outcome::Unknown {
        tell_run_of_unknown_outcome(cx, intent)?;
    }
    run_changes::reach_used_up_budgets(cx, &intent.within)?;
    Ok(seq)
}

fn tell_run_of_unknown_outcome(cx: &mut Cx, intent: &Intent) -> Result<()> {
    let Some(run_id) = &intent.within.run_id else {
        return Ok(());
    };
    if cx.tx.need::<Run>(run_id)?.state.is_final() {
        return Ok(());
    }
    let cause = if intent.outward {
        Cause::ExternalUnknown
    } else {
        Cause::Unknown
    };
    run_changes::change(cx, run_id, cause)
}
