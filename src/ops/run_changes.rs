//! Moving a run from one state to the next.

use super::{context::Cx, run_timers};
use crate::{
    decide::{budget, runs},
    model::{
        Budget, Cause, Event, InRun, Result, Run, RunChange, RunDetails, RunId, State, is_default,
    },
};

/// Takes a run one step, where the cause says all that there is to say.
pub fn change(cx: &mut Cx, run_id: &RunId, cause: Cause) -> Result<()> {
    change_with(cx, run_id, cause, RunDetails::default())
}

/// Takes a run one step. A step that changes nothing and has no details is not logged.
pub fn change_with(cx: &mut Cx, run_id: &RunId, cause: Cause, details: RunDetails) -> Result<()> {
    let run = cx.tx.need::<Run>(run_id)?;
    let (state, reason) = runs::after(&run, cause, details.budget)?;
    if state == run.state && reason == run.reason && is_default(&details) {
        return Ok(());
    }
    let change = Box::new(RunChange {
        run_id: run_id.clone(),
        grant_id: run.grant_id.clone(),
        principal_ref: run.principal_ref.clone(),
        cause,
        state,
        reason,
        details,
    });
    let event = match cause {
        Cause::Revoked => Event::RunRevoked(change),
        Cause::BudgetReached => Event::BudgetReached(change),
        _ => Event::RunChanged(change),
    };
    // These events neither halt nor revoke, so nothing further follows from them.
    cx.tx.append(cx.now, event)?;
    run_timers::refresh(cx, run_id)
}

/// Logs that a run has reached these budgets, each at most once in its life. The first gives the run's reason.
pub fn reach_budgets(
    cx: &mut Cx,
    run_id: &RunId,
    budgets: impl IntoIterator<Item = Budget>,
) -> Result<()> {
    let run = cx.tx.need::<Run>(run_id)?;
    if run.state.is_final() {
        return Ok(());
    }
    for budget in budgets {
        if !run.reached.contains(&budget) {
            let details = RunDetails {
                budget: Some(budget),
                ..RunDetails::default()
            };
            change_with(cx, run_id, Cause::BudgetReached, details)?;
        }
    }
    Ok(())
}

/// Fails each of these runs that has nothing left of a budget, once its actions have ended.
pub fn reach_used_up_budgets(cx: &mut Cx, within: &InRun) -> Result<()> {
    for run_id in within.ids() {
        let run = cx.tx.need::<Run>(run_id)?;
        let used_up = budget::used_up(&run);
        if !used_up.is_empty() && !cx.tx.has_action_under_way(run_id)? {
            reach_budgets(cx, run_id, used_up)?;
        }
    }
    Ok(())
}
