//! The operations by which a principal approves a proposal.

pub use super::signatures::Signed;

use super::{
    Access, Operation,
    callers::{Anybody, Viewer},
    context::Cx,
    proposals::ProposalView,
    signatures::{self, Approver},
};
use crate::{
    decide::auditor,
    model::{Checkpoint, Code, LedgerId, PrincipalRef, Proposal, Result, State, Terms},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

/// Asks for what a signature has to cover besides the proposal.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct GetCheckpoint {}

/// Which ledger this is, and where its log ends.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct LogHead {
    #[serde(default)]
    pub schema: String,
    pub ledger_id: LedgerId,
    pub checkpoint: Checkpoint,
}

impl Operation for GetCheckpoint {
    type Caller = Anybody;
    type Output = LogHead;
    const ACCESS: Access = Access::Public;

    fn run(self, cx: &mut Cx, _: Anybody) -> Result<LogHead> {
        Ok(LogHead {
            schema: "delegation.checkpoint/v1".into(),
            ledger_id: cx.tx.head.ledger_id.clone(),
            checkpoint: cx.tx.head.checkpoint(),
        })
    }
}

/// Approves a waiting proposal, by a signature over its terms.
#[skip_serializing_none]
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Approve {
    #[serde(flatten)]
    pub signed: Signed,
    /// The typed phrase, where the proposal has one.
    pub confirm: Option<String>,
}

impl Operation for Approve {
    type Caller = Anybody;
    type Output = ProposalView;
    const ACCESS: Access = Access::Sign;

    fn is_own_upkeep(&self, cx: &Cx, _: &Viewer, caller: &PrincipalRef) -> Result<bool> {
        let proposal = cx.tx.get::<Proposal>(&self.signed.proposal_id)?;
        Ok(proposal.is_some_and(|proposal| auditor::is_own_upkeep(&proposal.terms, caller)))
    }

    fn run(self, cx: &mut Cx, _: Anybody) -> Result<ProposalView> {
        let id = self.signed.proposal_id.clone();
        // Until a signature has been checked, the answer must not tell whether the proposal exists.
        let proposal = cx
            .tx
            .get::<Proposal>(&id)?
            .ok_or_else(|| self.signed.refusal())?;
        let approver = Approver::by_signature(cx, &proposal.terms, self.signed)?;
        let approved = signatures::approve(cx, &id, approver)?;
        // The phrase comes last, so that only somebody who may approve hears about it. Failing undoes the approval.
        Code::Waiting.unless(
            approved.confirmation.is_none() || approved.confirmation == self.confirm,
            format_args!("{id} still waits: that is not its phrase"),
            format_args!("delegation proposal approve {id}"),
        )?;
        Ok(approved)
    }
}

/// Approves a waiting action and more like it.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Similar {
    /// Terms with the intent `similar_actions`.
    pub terms: Terms,
    #[serde(flatten)]
    pub approval: Approve,
}

impl Operation for Similar {
    type Caller = Anybody;
    type Output = ProposalView;
    const ACCESS: Access = Access::Sign;

    fn run(self, cx: &mut Cx, _: Anybody) -> Result<ProposalView> {
        let are_similar_actions = matches!(self.terms, Terms::SimilarActions { .. });
        Code::Waiting.unless(
            are_similar_actions && self.terms.phrase()? == self.approval.confirm,
            "that is not the phrase for these terms",
            "delegation proposal approve ID --similar",
        )?;
        let enacted = signatures::enact(cx, self.terms, self.approval.signed)?;
        Ok(enacted.proposal)
    }
}
