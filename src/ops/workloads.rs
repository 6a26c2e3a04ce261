//! What the server and the views ask about CI jobs. `mint/for_job.rs` makes their grants.

use super::{Access, Operation, callers::Anybody, context::Cx};
use crate::{
    decide::{chain::Chain, workloads},
    model::{Issuer, Proposal, Result, State, Terms, WorkloadIdentity},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Refuses an issuer that the policy does not list. It has no route: the server asks before it fetches any keys.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct CheckIssuer {
    pub issuer: Issuer,
}

impl Operation for CheckIssuer {
    type Caller = Anybody;
    type Output = ();
    const ACCESS: Access = Access::Public;

    fn run(self, cx: &mut Cx, _: Anybody) -> Result<()> {
        workloads::check_issuer(cx.tx, &self.issuer)
    }
}

/// The job that asked for the topmost grant of this chain, if one did.
pub(super) fn behind_grant(cx: &Cx, chain: &Chain) -> Result<Option<WorkloadIdentity>> {
    let Some(proposal_id) = &chain.root().grant.proposal_id else {
        return Ok(None);
    };
    Ok(cx.tx.need::<Proposal>(proposal_id)?.terms.job().cloned())
}

/// The job that asks for this grant, or whose grant asks for this action.
pub(super) fn behind_terms(cx: &Cx, terms: &Terms) -> Result<Option<WorkloadIdentity>> {
    if let Terms::Action { grant_id, .. } = terms {
        return behind_grant(cx, &Chain::load(cx.tx, grant_id)?);
    }
    Ok(terms.job().cloned())
}
