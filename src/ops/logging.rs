//! Appending an event to the log, together with what it does to runs.

use super::{context::Cx, run_changes};
use crate::{
    decide::chain::Chain,
    ledger::Selection,
    model::{Cause, Event, Result, Run, RunDetails},
};

/// Logs an event, and returns its entry's number. A halt or a revocation reaches runs in this same transaction.
pub fn log(cx: &mut Cx, event: Event) -> Result<u64> {
    let halts = matches!(event, Event::Halted { .. });
    let revokes = event.revokes();
    let seq = cx.tx.append(cx.now, event)?;
    if halts {
        halt_leased_runs(cx)?;
    }
    if revokes {
        mark_revoked_runs(cx)?;
    }
    Ok(seq)
}

fn halt_leased_runs(cx: &mut Cx) -> Result<()> {
    for lease in cx.tx.leases()? {
        run_changes::change(cx, &lease.run_id, Cause::KillSwitch)?;
    }
    Ok(())
}

/// Logs, once for each run, that its grant has been revoked.
pub fn mark_revoked_runs(cx: &mut Cx) -> Result<()> {
    for run in cx.tx.all::<Run>(Selection::Unmarked)? {
        let Some((revoked_at, revoked_by)) = Chain::load(cx.tx, &run.grant_id)?.revocation() else {
            continue;
        };
        let details = RunDetails {
            revoked_at: Some(revoked_at),
            revoked_by,
            ..RunDetails::default()
        };
        run_changes::change_with(cx, &run.run_id, Cause::Revoked, details)?;
    }
    Ok(())
}
