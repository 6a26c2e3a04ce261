//! Each run's timer, which says when its lease ends and when it next needs looking at.

use super::context::Cx;
use crate::model::{Budget, Cause, Grant, Result, Run, RunId, RunState, State, Time};

/// Each time at which the run's work would end, and why, earliest first.
pub fn deadlines(
    cx: &Cx,
    run_id: &RunId,
    lease_expires_at: Option<Time>,
) -> Result<Vec<(Time, Cause)>> {
    let run = cx.tx.need::<Run>(run_id)?;
    let mut deadlines = Vec::new();
    if run.state.is_final() {
        return Ok(deadlines);
    }
    if let Some(expiry) = lease_expires_at {
        deadlines.push((expiry, Cause::Lapsed));
    }
    if run.state == RunState::Active {
        let grant = cx.tx.need::<Grant>(&run.grant_id)?;
        deadlines.push((grant.expires_at, Cause::Expired));
    }
    if let Some(deadline) = run.deadline()
        && !run.reached.contains(&Budget::Duration)
    {
        deadlines.push((deadline, Cause::BudgetReached));
    }
    deadlines.sort();
    Ok(deadlines)
}

/// Brings the timer into line with the run's state. The lease is left as it is.
pub fn refresh(cx: &Cx, run_id: &RunId) -> Result<()> {
    set(cx, run_id, cx.tx.lease_expiry(run_id)?)
}

/// Starts the lease's time again from now.
pub fn renew_lease(cx: &Cx, run_id: &RunId) -> Result<()> {
    let run = cx.tx.need::<Run>(run_id)?;
    set(cx, run_id, Some(cx.now.plus(run.lease_seconds)))
}

/// Notes that the run has no lease.
pub fn clear_lease(cx: &Cx, run_id: &RunId) -> Result<()> {
    set(cx, run_id, None)
}

fn set(cx: &Cx, run_id: &RunId, lease_expires_at: Option<Time>) -> Result<()> {
    let deadlines = deadlines(cx, run_id, lease_expires_at)?;
    let due_at = deadlines.first().map(|(time, _)| *time);
    cx.tx.set_timer(run_id, lease_expires_at, due_at)
}
