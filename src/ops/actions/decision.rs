//! The answer that a caller gets.

use super::{case::Case, record::Recorded};
use crate::{
    decide::{
        answer::Answer,
        permit::Permit,
        verdict::{Finding, Verdict},
    },
    model::{
        AbsolutePath, ActionId, Class, Containment, Destination, Disposition, GrantId, Level,
        ProposalId, Rating, RunId, Status, Time, TraceId,
    },
    ops::grants::GrantScope,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

/// Whether a request may go ahead, why, and under which grant.
#[skip_serializing_none]
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Decision {
    pub schema: String,
    #[serde(flatten)]
    pub answer: Answer,
    pub action: ActionId,
    #[serde(flatten)]
    pub rating: Rating,
    pub destination: Option<Destination>,
    /// The path of the act that decided it.
    pub path: Option<AbsolutePath>,
    /// What contains that act, if it is in a run that does.
    pub contained: Option<Containment>,
    #[serialize_always]
    pub grant_id: Option<GrantId>,
    pub trace_id: TraceId,
    /// The decision's entry. There is none without a ledger, or for a dead bearer that has had 32 refusals logged.
    #[serialize_always]
    pub seq: Option<u64>,
    pub run_id: Option<RunId>,
    /// The action that was begun. Only an allowed one is.
    #[serde(rename = "intent_id")]
    pub permit: Option<Permit>,
    pub proposal_id: Option<ProposalId>,
    pub level: Option<Level>,
    pub scope: Option<GrantScope>,
    pub expires_at: Option<Time>,
    pub grant_status: Option<Status>,
    pub layers: Option<Vec<Finding>>,
}

impl Decision {
    /// Whether a push would ask, and is neither filed nor logged until it comes again with its preview.
    pub fn wants_push_preview(&self) -> bool {
        self.answer.decision == Disposition::Propose && self.seq.is_none()
    }

    /// The class of what the command does by itself. What it does through a door is another action, with an outcome of its own.
    pub fn own_class(&self) -> Class {
        match self.contained {
            Some(Containment::Door) => Class::Local,
            _ => self.rating.class,
        }
    }

    pub(super) fn new(case: &Case, verdict: Verdict, recorded: Recorded) -> Self {
        let chain = case.bearer();
        let grant = chain.map(|chain| &chain.grant);
        Self {
            schema: "delegation.decision/v1".into(),
            answer: verdict.answer,
            action: verdict.act.action,
            rating: verdict.rating,
            destination: verdict.act.destination,
            path: verdict.act.path,
            contained: verdict.act.contained,
            grant_id: grant.map(|grant| grant.grant_id.clone()),
            trace_id: case.trace_id.clone(),
            seq: recorded.seq,
            run_id: chain.and_then(|chain| chain.within().run_id),
            permit: recorded.permit,
            proposal_id: verdict.proposal_id,
            level: grant.map(|grant| grant.terms.level),
            scope: grant.map(|grant| GrantScope::from(&grant.terms)),
            expires_at: grant.map(|grant| grant.expires_at),
            grant_status: chain.map(|chain| chain.status(case.facts.gate.now())),
            layers: case.explain.then_some(verdict.layers),
        }
    }
}
