//! The rows of the state tables. Each field is a column, and only `decide::apply` writes them.

use super::*;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Principal {
    pub principal_ref: PrincipalRef,
    pub public_key: PublicKey,
    pub role: Role,
    pub scope: Scope,
    pub workspace_id: Option<WorkspaceId>,
    pub label_sha256: Option<Digest>,
    pub created: Time,
    pub revoked_at: Option<Time>,
    pub revoked_by: Option<String>,
}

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

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Agent {
    pub agent_id: AgentId,
    pub kind: AgentKind,
    pub owner: Option<PrincipalRef>,
    pub scope_ceiling: Scope,
    pub workspace_id: Option<WorkspaceId>,
    pub label_sha256: Option<Digest>,
    pub suspended: bool,
    pub created: Time,
    pub updated: Time,
    pub revoked_at: Option<Time>,
    pub revoked_by: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Consent {
    #[serde(flatten)]
    pub terms: ConsentTerms,
    pub proposal_id: ProposalId,
    pub created: Time,
    pub revoked_at: Option<Time>,
    pub revoked_by: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Grant {
    pub grant_id: GrantId,
    pub principal_ref: PrincipalRef,
    pub terms: GrantTerms,
    pub proposal_id: Option<ProposalId>,
    /// The token that minted it, with which it ends.
    pub token_id: Option<TokenId>,
    pub issued_at: Time,
    pub expires_at: Time,
    pub action_count: u64,
    pub revoked_at: Option<Time>,
    pub revoked_by: Option<String>,
}

/// What a secret stands for. The ledger holds only its digest.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Credential {
    pub secret_sha256: Digest,
    pub grant_id: Option<GrantId>,
    pub token_id: Option<TokenId>,
}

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
}

impl Agent {
    pub fn status(&self) -> AgentStatus {
        match (self.revoked_at, self.suspended) {
            (Some(_), _) => AgentStatus::Revoked,
            (None, true) => AgentStatus::Suspended,
            (None, false) => AgentStatus::Active,
        }
    }
}

impl Status {
    pub fn of(revoked_at: Option<Time>, expires_at: Option<Time>, now: Time) -> Self {
        match (revoked_at, expires_at) {
            (Some(_), _) => Self::Revoked,
            (None, Some(expiry)) if now >= expiry => Self::Expired,
            _ => Self::Active,
        }
    }
}
