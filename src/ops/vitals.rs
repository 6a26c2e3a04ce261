//! The few numbers about a ledger that a monitoring system reads.

use super::{Access, Operation, callers::Viewer, context::Cx};
use crate::{
    ledger::Selection,
    model::{Code, Grant, Proposal, Result},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Counts what is live and what waits, over everybody's records.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct ShowVitals {}

/// How the ledger stands.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Vitals {
    pub entries: u64,
    pub halted: bool,
    pub waiting_proposals: u64,
    /// Grants that have neither expired nor been revoked themselves.
    pub live_grants: u64,
}

impl Operation for ShowVitals {
    type Caller = Viewer;
    type Output = Vitals;
    const ACCESS: Access = Access::Read;

    fn run(self, cx: &mut Cx, viewer: Viewer) -> Result<Vitals> {
        Code::PrincipalMismatch.unless(
            viewer.sees_all(),
            "metrics count everybody's records, so they take a token that may read them all",
            "use an auditor's token, or an admin's",
        )?;
        Ok(Vitals {
            entries: cx.tx.head.seq,
            halted: cx.gate.halted || cx.gate.on_time().is_err(),
            waiting_proposals: cx.tx.count::<Proposal>(Selection::Waiting)?,
            live_grants: cx.tx.count::<Grant>(Selection::Foremost(cx.now))?,
        })
    }
}
