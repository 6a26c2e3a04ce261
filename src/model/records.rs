//! The rows of the state tables. Each field is a column, and only `decide::apply` writes them.

use super::{
    ActKind, AgentId, AgentKind, AgentStatus, ConsentId, ConsentTerms, Digest, GrantId, GrantTerms,
    InRun, IntentId, KeyId, Lease, Policy, PrincipalRef, ProposalId, ProposalStatus, PublicKey,
    Role, Scope, Spend, Status, Terms, Time, TokenId, Usd, Via, WorkspaceId, is_default,
};
use serde::{Deserialize, Serialize};

/// A person whose key is enrolled.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Principal {
    pub principal_ref: PrincipalRef,
    /// The key that they were enrolled with, which may since have been removed.
    pub public_key: PublicKey,
    pub role: Role,
    pub scope: Scope,
    pub workspace_id: Option<WorkspaceId>,
    pub label_sha256: Option<Digest>,
    pub created: Time,
    pub revoked_at: Option<Time>,
    pub revoked_by: Option<String>,
}

/// What a principal presents to a server in place of their key.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Token {
    pub token_id: TokenId,
    pub principal_ref: PrincipalRef,
    pub mint: Option<ConsentId>,
    pub created: Time,
    pub expires_at: Time,
    pub revoked_at: Option<Time>,
    pub revoked_by: Option<String>,
}

/// An agent's identity.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Agent {
    pub agent_id: AgentId,
    pub kind: AgentKind,
    pub owner: Option<PrincipalRef>,
    pub scope_ceiling: Scope,
    pub workspace_id: Option<WorkspaceId>,
    pub label_sha256: Option<Digest>,
    pub suspended: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub suspended_by_admin: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub handovers: Vec<Handover>,
    pub created: Time,
    pub updated: Time,
    pub revoked_at: Option<Time>,
    pub revoked_by: Option<String>,
}

/// An agent's going to another owner, which ends the consents that the old one had given it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Handover {
    pub from: PrincipalRef,
    pub by: PrincipalRef,
    pub seq: u64,
    pub at: Time,
}

/// A consent that was approved.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Consent {
    #[serde(flatten)]
    pub terms: ConsentTerms,
    pub proposal_id: ProposalId,
    pub created: Time,
    pub revoked_at: Option<Time>,
    pub revoked_by: Option<String>,
}

/// A grant that was issued, with what it has spent.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Grant {
    pub grant_id: GrantId,
    pub principal_ref: PrincipalRef,
    pub terms: GrantTerms,
    /// It follows from the terms. An index needs it, so that `status` finds these among any number of others.
    pub elevated: bool,
    pub proposal_id: Option<ProposalId>,
    /// The token that minted it, with which it ends.
    pub token_id: Option<TokenId>,
    /// Its quorum's signatures, if an approval rule bound it then.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub signatures: Vec<Signature>,
    pub issued_at: Time,
    pub expires_at: Time,
    /// These count its sub-grants' actions too.
    pub action_count: u64,
    pub external_count: u64,
    pub cost_usd: Usd,
    pub revoked_at: Option<Time>,
    pub revoked_by: Option<String>,
}

/// What a secret stands for. The ledger holds only its digest.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Credential {
    pub secret_sha256: Digest,
    pub grant_id: Option<GrantId>,
    pub token_id: Option<TokenId>,
    pub lease: Option<Lease>,
}

/// Terms that were filed, and what became of them.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Proposal {
    pub proposal_id: ProposalId,
    pub terms: Terms,
    /// The id of what approval would create or change.
    pub subject_id: Option<String>,
    pub filed_by: String,
    pub via: Via,
    pub filed_seq: u64,
    pub created: Time,
    pub expires_at: Time,
    pub status: ProposalStatus,
    pub settled_by: Option<String>,
    pub settled_seq: Option<u64>,
    /// The signatures that counted when it was last signed, in order, if an approval rule bound it then.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub signatures: Vec<Signature>,
}

/// Who signed toward a quorum, and with which key.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Signature {
    pub by: PrincipalRef,
    pub key_id: KeyId,
}

/// The policy in force for the org, or for one member.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PolicyInForce {
    pub whose: String,
    pub policy: std::sync::Arc<Policy>,
    pub proposal_id: ProposalId,
    pub signed_by: PrincipalRef,
}

/// The latest proposal for one exact request.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LatestProposal {
    pub request_sha256: Digest,
    pub proposal_id: ProposalId,
}

/// An approval that has not been used up.
#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Allowance {
    pub proposal_id: ProposalId,
    pub grant_id: GrantId,
    /// None if it admits only the request that was proposed.
    pub kinds: Option<std::collections::BTreeSet<ActKind>>,
    pub remaining: u32,
    pub expires_at: Time,
}

/// An action that was allowed and has not been finished.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Intent {
    pub intent_id: IntentId,
    pub grant_id: GrantId,
    #[serde(flatten)]
    pub within: InRun,
    pub outward: bool,
    /// The harness's call, whose end it may never report.
    pub call_sha256: Option<Digest>,
    /// Outside a run, its lease is its grant's life.
    pub expires_at: Option<Time>,
    /// It was given up on, and waits for somebody to say what happened.
    pub unknown: bool,
}

/// An idempotency key that has been used.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct IdempotencyKey {
    pub once_sha256: Digest,
    pub intent_id: IntentId,
}

/// The latched kill switch. Its table has this one row, or none.
#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Halt {
    pub cause: String,
    pub seq: u64,
    pub since: Time,
    /// None if only the stop file was seen.
    pub stopped_by: Option<String>,
    pub reason_sha256: Option<Digest>,
}

/// The key of the one row that `Halt` can have.
pub const KILL_SWITCH: &str = "kill_switch";

impl PolicyInForce {
    /// The key of a member's policy, or of the org's.
    pub fn key_of(member: Option<&PrincipalRef>) -> &str {
        member.map_or("org", |member| member)
    }
}

impl Grant {
    /// Whether it has spent its cap of actions.
    pub fn is_exhausted(&self) -> bool {
        let cap = self.terms.action_cap();
        cap.is_some_and(|cap| self.action_count >= cap)
    }

    /// What it and its sub-grants have spent.
    pub fn spent(&self) -> Spend {
        Spend {
            actions: self.action_count,
            external_actions: self.external_count,
            cost_usd: self.cost_usd,
        }
    }
}

impl Agent {
    /// A revocation outranks a suspension.
    pub fn status(&self) -> AgentStatus {
        match (self.revoked_at, self.suspended) {
            (Some(_), _) => AgentStatus::Revoked,
            (None, true) => AgentStatus::Suspended,
            (None, false) => AgentStatus::Active,
        }
    }
}

impl Status {
    /// The status of something that can be revoked and can expire. A revocation outranks an expiry.
    pub fn of(revoked_at: Option<Time>, expires_at: Option<Time>, now: Time) -> Self {
        match (revoked_at, expires_at) {
            (Some(_), _) => Self::Revoked,
            (None, Some(expiry)) if now >= expiry => Self::Expired,
            _ => Self::Active,
        }
    }
}
