//! The story of one entry, as data: who allowed what, when and under which rule, and how it ended.

use crate::{
    model::{
        Act, ActKind, ActionPattern, AgentId, ConsentId, ContextKey, DestinationPattern,
        Disposition, GrantId, IntentId, Issuer, KeyId, Level, Outcome, PrincipalRef, ProposalId,
        RuleId, Time, TokenId,
    },
    ops::proposals::Rejection,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;
use std::collections::{BTreeMap, BTreeSet};

/// What led to an entry, and what came of it.
#[skip_serializing_none]
#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct Story {
    /// If the entry is about a request, the act that decided it.
    pub act: Option<Act>,
    /// The request's other acts.
    pub other_acts: Vec<Act>,
    /// The request's context values. One that was not kept is null.
    pub context: BTreeMap<ContextKey, Option<String>>,
    /// Oldest first.
    pub steps: Vec<Step>,
    /// How the request stands now.
    pub ending: Option<Ending>,
}

/// One entry of a story.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Step {
    pub seq: u64,
    pub at: Time,
    #[serde(flatten)]
    pub happening: Happening,
}

/// What happened in a step.
#[skip_serializing_none]
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(tag = "step", rename_all = "snake_case")]
pub enum Happening {
    /// A proposal took effect.
    Approved {
        proposal_id: ProposalId,
        gave: Given,
        /// In the order in which they signed.
        signers: Vec<Signer>,
        /// Each approval rule that they met, as the policy had it then.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        quorums: Vec<String>,
    },
    /// An agent made a narrower grant from its own, which nobody signs.
    Delegated {
        grant_id: GrantId,
        parent_grant_id: GrantId,
        level: Level,
    },
    /// The request was judged. It was begun only if there is an `intent_id`.
    Decided {
        decision: Disposition,
        reason: String,
        proposal_id: Option<ProposalId>,
        intent_id: Option<IntentId>,
    },
    Rejected {
        proposal_id: ProposalId,
        by: String,
        #[serde(flatten)]
        why: Rejection,
    },
    Expired {
        proposal_id: ProposalId,
    },
    Finished {
        outcome: Outcome,
        exit_status: Option<u8>,
    },
}

/// What an approval gave.
#[skip_serializing_none]
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Given {
    /// The org's policy, or a member's.
    Policy {
        member: Option<PrincipalRef>,
        deleted: bool,
    },
    Consent {
        consent_id: ConsentId,
        agent_id: AgentId,
        principal_ref: PrincipalRef,
    },
    Grant {
        grant_id: GrantId,
        level: Level,
        actions: BTreeSet<ActionPattern>,
        destinations: BTreeSet<DestinationPattern>,
        expires_at: Time,
    },
    StandingRule {
        rule_id: RuleId,
        covers: ActKind,
    },
    /// One request, once.
    Request {
        asks: BTreeSet<ActKind>,
    },
    SimilarActions {
        kinds: BTreeSet<ActKind>,
        max: u32,
    },
    /// Something that no request stands on, such as an enrolment.
    Other {
        intent: String,
    },
}

/// One signature of an approval.
#[skip_serializing_none]
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Signer {
    pub by: PrincipalRef,
    /// The entry that holds the signature.
    pub seq: u64,
    pub at: Time,
    /// The token that stood in for their key, if one did.
    pub minted_with: Option<TokenId>,
    /// The issuer, if the org's policy let a CI job mint it in their name.
    pub minted_for: Option<Issuer>,
    /// The passkey that they signed with, if it was no SSH key.
    pub passkey: Option<KeyId>,
}

/// How a request stands.
#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    /// It was only checked, so nothing was begun.
    Checked,
    Denied,
    Waiting,
    Rejected,
    Withdrawn,
    Expired,
    /// It was approved, and the agent has not begun it.
    NotBegun,
    UnderWay,
    /// The last `finished` step has the outcome.
    Finished,
}
