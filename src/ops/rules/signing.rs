//! Making a standing rule from a waiting action.

use crate::{
    decide::rule_draft,
    model::{Code, Result, RuleTerms, Span, Terms},
    ops::{
        Access, Operation, approvals::Approve, callers::Anybody, context::Cx,
        proposals::ProposalView, signatures,
    },
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The terms of the rule that this proposal can have, for `lasts` or else 30 days. The error says why it can have none.
pub fn terms_for(proposal: &ProposalView, lasts: Option<Span>) -> Result<Terms> {
    if let Some(refusal) = &proposal.no_rule {
        return Err(refusal.clone());
    }
    let Some(draft) = &proposal.rule else {
        return Err(rule_draft::not_a_waiting_action(
            &proposal.about.proposal_id,
        ));
    };
    let ttl_seconds = lasts.map_or(draft.ttl_seconds, |lasts| lasts.0);
    rule_draft::check_length(ttl_seconds)?;
    Ok(Terms::StandingRule(Box::new(RuleTerms {
        ttl_seconds,
        ..draft.clone()
    })))
}

/// Makes a standing rule, and approves the waiting action that it comes from.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Create {
    /// Terms with the intent `standing_rule`.
    pub terms: Terms,
    #[serde(flatten)]
    pub approval: Approve,
}

impl Operation for Create {
    type Caller = Anybody;
    type Output = ProposalView;
    const ACCESS: Access = Access::Sign;

    fn run(self, cx: &mut Cx, _: Anybody) -> Result<ProposalView> {
        let is_a_rule = matches!(self.terms, Terms::StandingRule(_));
        Code::Waiting.unless(
            is_a_rule && self.terms.phrase()? == self.approval.confirm,
            "that is not the phrase for these terms",
            "delegation proposal approve ID --always",
        )?;
        let enacted = signatures::enact(cx, self.terms, self.approval.signed)?;
        Ok(enacted.proposal)
    }
}
