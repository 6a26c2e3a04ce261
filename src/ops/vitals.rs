//! The few numbers about a ledger that a monitoring system reads.

use super::{
    Access, Operation,
    callers::{Admin, ForAdmins},
    context::Cx,
};
use crate::{
    ledger::Selection,
    model::{Grant, Proposal, Result},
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

impl ForAdmins for ShowVitals {
    const REFUSAL: &str =
        "metrics count everybody's records, so they take a token that may read them all";
    const HINT: &str = "use an auditor's token, or an admin's";
}

impl Operation for ShowVitals {
    type Caller = Admin;
    type Output = Vitals;
    const ACCESS: Access = Access::Read;

    fn run(self, cx: &mut Cx, _: Admin) -> Result<Vitals> {
        Ok(Vitals {
            entries: cx.tx.head.seq,
            halted: cx.is_work_stopped(),
            waiting_proposals: cx.tx.count::<Proposal>(Selection::Waiting)?,
            live_grants: cx.tx.count::<Grant>(Selection::Foremost(cx.now))?,
        })
    }
}
