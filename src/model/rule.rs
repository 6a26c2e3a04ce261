//! A standing rule: a person's "always, here" for one kind of action.

use super::{
    AbsolutePath, ActKind, AgentId, ConsentId, GrantId, PrincipalRef, Program, ProposalId, RuleId,
    Time,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// The longest that a standing rule lasts, and how long it lasts unless told otherwise.
pub const MAX_RULE_SECONDS: u64 = 30 * 86_400;

/// The reason of a decision that standing rules admitted.
pub const STANDING_RULE: &str = "standing_rule";

/// What a person signs to make a standing rule.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RuleTerms {
    pub rule_id: RuleId,
    /// The waiting action that it is made from, and that signing it approves.
    pub like: ProposalId,
    /// The grant that asked, which says who may sign. The rule outlives it.
    pub grant_id: GrantId,
    pub principal_ref: PrincipalRef,
    pub consent_id: ConsentId,
    pub agent_id: AgentId,
    pub asset: AbsolutePath,
    pub kind: ActKind,
    /// The unknown programs that may carry out the action, when a caller declares it.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub programs: BTreeSet<Program>,
    pub ttl_seconds: u64,
}

/// A standing rule that was signed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Rule {
    pub rule_id: RuleId,
    /// It follows from the terms. An index needs it, to find the rules of a grant.
    pub consent_id: ConsentId,
    pub terms: RuleTerms,
    pub proposal_id: ProposalId,
    pub signed_by: PrincipalRef,
    pub created: Time,
    pub expires_at: Time,
    pub revoked_at: Option<Time>,
    pub revoked_by: Option<String>,
}
