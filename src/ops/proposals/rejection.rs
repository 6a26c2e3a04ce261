//! Why a proposal has the status `rejected`.

use crate::{
    model::{Entry, Event, Proposal, ProposalStatus, Result, Withdrawal},
    ops::context::Cx,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

/// What the entry that rejected a proposal says of why.
#[skip_serializing_none]
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Rejection {
    /// The words of whoever rejected it.
    pub reason: Option<String>,
    /// Set if nobody turned it down, and it was withdrawn for this cause.
    pub withdrawn: Option<Withdrawal>,
}

impl Rejection {
    /// It says nothing for a proposal that has another status.
    pub(in crate::ops) fn of(cx: &Cx, proposal: &Proposal) -> Result<Self> {
        if proposal.status == ProposalStatus::Rejected
            && let Some(Entry { event, .. }) = cx.tx.entry_that_settled(proposal)?
            && let Event::Rejected {
                reason_sha256,
                withdrawn,
                ..
            } = event
        {
            let reason = cx.tx.text(reason_sha256.as_ref(), None)?;
            return Ok(Self { reason, withdrawn });
        }
        Ok(Self::default())
    }
}
