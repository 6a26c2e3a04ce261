//! Keeping a lease alive.

use super::acquire::check_asset_is_free;
use crate::{
    decide::{chain::Chain, runs},
    model::{Cause, Result},
    ops::{
        Access, Operation,
        callers::{HeldLease, LeaseHolder, UnderLease, check_can_work},
        context::Cx,
        run_changes, run_timers,
        runs::RunView,
    },
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Renews the presented lease. A heartbeat is not an entry in the log.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Heartbeat(pub HeldLease);

impl UnderLease for Heartbeat {
    fn lease(&self) -> &HeldLease {
        &self.0
    }
}

impl Operation for Heartbeat {
    type Caller = LeaseHolder;
    type Output = RunView;
    const ACCESS: Access = Access::Act;

    fn run(self, cx: &mut Cx, holder: LeaseHolder) -> Result<RunView> {
        let run_id = &holder.run.run_id;
        // A supervisor goes on vouching for its child while the run waits, so that actions under way can end.
        if self.0.supervisor.is_some() {
            retake_if_lapsed(cx, &holder)?;
        } else {
            check_can_work(cx, &holder.chain)?;
        }
        if cx.tx.lease_expiry(run_id)?.is_some() {
            run_timers::renew_lease(cx, run_id)?;
        }
        RunView::load(cx, run_id)
    }
}

/// A supervisor that slept takes its own lease again, if nothing else has happened to the run.
pub fn retake_if_lapsed(cx: &mut Cx, LeaseHolder { run, chain }: &LeaseHolder) -> Result<()> {
    if !run.lapsed() {
        return Ok(());
    }
    cx.gate.open()?;
    // The lapsed lease is the first, and only those of the runs around it still have to be good.
    let without_own_lease = Chain {
        runs: chain.runs.iter().skip(1).cloned().collect(),
        ..chain.clone()
    };
    runs::can_go_on(run, &without_own_lease, cx.now)?;
    check_asset_is_free(cx, run, chain)?;
    run_changes::change(cx, &run.run_id, Cause::Retaken)?;
    run_timers::renew_lease(cx, &run.run_id)
}
