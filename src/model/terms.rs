//! What a principal signs. Terms never change once they are filed.

use super::{
    ActKind, AgentId, AgentKind, Confinement, ConsentId, Digest, FlowId, GrantId, KeyId, MintTerms,
    Passkey, Policy, PrincipalRef, ProjectFile, ProposalId, PublicKey, Recovery, RequestRecord,
    Result, Role, RuleTerms, Scope, TaskId, TaskKind, Time, TokenId, WorkloadIdentity, WorkspaceId,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;
use std::{collections::BTreeSet, sync::Arc};

/// The intent of a proposal to mint a grant.
pub const GRANT_MINT: &str = "delegation_grant_mint";
/// The intent of a resume that also resets the clock.
pub const CLOCK_RESET: &str = "clock_reset";

/// What a proposal asks a principal to approve.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "intent", rename_all = "snake_case", deny_unknown_fields)]
pub enum Terms {
    PrincipalAdd {
        public_key: PublicKey,
        role: Role,
        scope: Scope,
        workspace_id: Option<WorkspaceId>,
        label_sha256: Option<Digest>,
    },
    PrincipalRemove {
        principal_ref: PrincipalRef,
    },
    /// Gives an enrolled principal a name, or another one.
    PrincipalRename {
        principal_ref: PrincipalRef,
        label_sha256: Digest,
    },
    /// Gives an enrolled principal another key.
    KeyAdd {
        principal_ref: PrincipalRef,
        public_key: PublicKey,
        label_sha256: Option<Digest>,
        /// A key of theirs that is removed in the same step.
        replaces: Option<KeyId>,
    },
    /// Gives an enrolled principal a passkey.
    PasskeyAdd {
        principal_ref: PrincipalRef,
        passkey: Passkey,
        label_sha256: Option<Digest>,
    },
    /// Removes an SSH key or a passkey.
    KeyRemove {
        principal_ref: PrincipalRef,
        key_id: KeyId,
    },
    TokenIssue(TokenTerms),
    #[serde(rename = "agent_identity_register")]
    AgentRegister {
        agent_id: AgentId,
        kind: AgentKind,
        /// None for an agent that its workspace owns.
        owner: Option<PrincipalRef>,
        scope_ceiling: Scope,
        workspace_id: Option<WorkspaceId>,
        label_sha256: Option<Digest>,
    },
    #[serde(rename = "agent_identity_update")]
    AgentUpdate {
        agent_id: AgentId,
        scope_ceiling: Option<Scope>,
        label_sha256: Option<Digest>,
        reactivate: bool,
        /// Whom it is handed over to.
        owner: Option<PrincipalRef>,
    },
    #[serde(rename = "delegation_consent_create")]
    Consent(ConsentTerms),
    #[serde(rename = "delegation_grant_mint")]
    Mint(Box<MintTerms>),
    /// With no policy, it deletes one.
    PolicyChange {
        member: Option<PrincipalRef>,
        policy: Option<Arc<Policy>>,
        /// The proposal that applied the policy against which the difference was shown.
        replaces: Option<ProposalId>,
        /// The last entry of the member's unsigned narrowing, which ends with this change.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        lifts: Option<u64>,
    },
    /// Admits one request, once.
    Action {
        grant_id: GrantId,
        principal_ref: PrincipalRef,
        asks: BTreeSet<ActKind>,
        request: RequestRecord,
        /// For a push whose objects have arrived, the digest of what its approver is shown of them.
        push_preview_sha256: Option<Digest>,
    },
    /// Admits a waiting action, and more like it.
    SimilarActions {
        grant_id: GrantId,
        principal_ref: PrincipalRef,
        like: ProposalId,
        kinds: BTreeSet<ActKind>,
        ttl_seconds: u64,
        max: u32,
    },
    /// Admits a waiting action, and its like in one asset, under this grant and later ones.
    StandingRule(Box<RuleTerms>),
    /// Lets `start` use a project's file for this principal, in place of any that they signed for the asset before.
    ProjectFile {
        principal_ref: PrincipalRef,
        file: Box<ProjectFile>,
    },
    Resume {
        reset_clock: bool,
    },
    #[serde(rename = "run_recover")]
    Recover(Recovery),
}

/// A token with which a principal calls a server.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TokenTerms {
    pub token_id: TokenId,
    pub principal_ref: PrincipalRef,
    pub secret_sha256: Digest,
    pub ttl_seconds: u64,
    /// The consent whose unelevated grants the token may mint.
    pub mint: Option<ConsentId>,
}

/// A principal's leave for one agent to be given grants in their name.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ConsentTerms {
    pub consent_id: ConsentId,
    pub principal_ref: PrincipalRef,
    pub delegate_agent_id: AgentId,
    pub scope: Scope,
    pub workspace_id: Option<WorkspaceId>,
    pub allowed_flow_ids: Vec<FlowId>,
    pub allowed_task_kinds: Vec<TaskKind>,
    pub allowed_task_ids: Vec<TaskId>,
    pub approvers: Vec<PrincipalRef>,
    pub expires_at: Option<Time>,
    /// What a box may have beyond the default, in a grant that a token mints.
    pub confinement: Option<Box<Confinement>>,
}

impl Terms {
    /// For a grant, the CI job that asked for it.
    pub fn job(&self) -> Option<&WorkloadIdentity> {
        let Self::Mint(mint) = self else {
            return None;
        };
        mint.workload.as_ref()
    }

    /// The word for this kind of proposal, in the log and in lists.
    pub fn intent(&self) -> &'static str {
        match self {
            Self::PrincipalAdd { .. } => "principal_add",
            Self::PrincipalRemove { .. } => "principal_remove",
            Self::PrincipalRename { .. } => "principal_rename",
            Self::KeyAdd { .. } => "key_add",
            Self::PasskeyAdd { .. } => "passkey_add",
            Self::KeyRemove { .. } => "key_remove",
            Self::TokenIssue(_) => "token_issue",
            Self::AgentRegister { .. } => "agent_identity_register",
            Self::AgentUpdate { .. } => "agent_identity_update",
            Self::Consent(_) => "delegation_consent_create",
            Self::Mint(_) => GRANT_MINT,
            Self::PolicyChange {
                policy: Some(_), ..
            } => "policy_apply",
            Self::PolicyChange { policy: None, .. } => "policy_delete",
            Self::Action { .. } => "action",
            Self::SimilarActions { .. } => "similar_actions",
            Self::StandingRule(_) => "standing_rule",
            Self::ProjectFile { .. } => "project_file",
            Self::Resume { reset_clock: false } => "resume",
            Self::Resume { reset_clock: true } => CLOCK_RESET,
            Self::Recover(_) => "run_recover",
        }
    }

    /// What the approver has to type, if anything.
    pub fn phrase(&self) -> Result<Option<String>> {
        match self {
            Self::Mint(mint) => mint.grant.phrase(),
            Self::StandingRule(_) => {
                Ok(Some(format!("allow always {:.12}", Digest::of_json(self)?)))
            }
            Self::SimilarActions { .. } => Ok(Some(format!(
                "allow similar {:.12}",
                Digest::of_json(self)?
            ))),
            Self::PrincipalAdd { .. }
            | Self::PrincipalRemove { .. }
            | Self::PrincipalRename { .. }
            | Self::KeyAdd { .. }
            | Self::PasskeyAdd { .. }
            | Self::KeyRemove { .. }
            | Self::TokenIssue(_)
            | Self::AgentRegister { .. }
            | Self::AgentUpdate { .. }
            | Self::Consent(_)
            | Self::PolicyChange { .. }
            | Self::Action { .. }
            | Self::ProjectFile { .. }
            | Self::Resume { .. }
            | Self::Recover(_) => Ok(None),
        }
    }

    /// The digests of the free text that belongs on the card.
    pub fn texts(&self) -> Vec<&Digest> {
        match self {
            Self::PrincipalAdd { label_sha256, .. }
            | Self::KeyAdd { label_sha256, .. }
            | Self::PasskeyAdd { label_sha256, .. }
            | Self::AgentRegister { label_sha256, .. }
            | Self::AgentUpdate { label_sha256, .. } => label_sha256.iter().collect(),
            Self::PrincipalRename { label_sha256, .. } => vec![label_sha256],
            Self::Action { request, .. } => request
                .command_sha256
                .iter()
                .chain(request.context_sha256.values())
                .collect(),
            Self::PrincipalRemove { .. }
            | Self::KeyRemove { .. }
            | Self::TokenIssue(_)
            | Self::Consent(_)
            | Self::Mint(_)
            | Self::PolicyChange { .. }
            | Self::SimilarActions { .. }
            | Self::StandingRule(_)
            | Self::ProjectFile { .. }
            | Self::Resume { .. }
            | Self::Recover(_) => Vec::new(),
        }
    }

    /// Whether approval lets an agent act, and so has to wait while work is halted.
    pub fn starts_work(&self) -> bool {
        matches!(
            self,
            Self::Mint(_)
                | Self::Action { .. }
                | Self::SimilarActions { .. }
                | Self::StandingRule(_)
                | Self::Recover(_)
        )
    }

    /// Whether only an SSH key can approve it, and no passkey.
    ///
    /// A page can mislead whoever signs on it. So a passkey adds no key, and no token that stands in for one.
    pub fn takes_ssh_key(&self) -> bool {
        if let Self::TokenIssue(token) = self {
            return token.mint.is_some();
        }
        matches!(
            self,
            Self::PrincipalAdd { .. } | Self::KeyAdd { .. } | Self::PasskeyAdd { .. }
        )
    }

    /// Whether the signer files these terms and approves them in one step.
    pub fn signed_at_filing(&self) -> bool {
        matches!(
            self,
            Self::TokenIssue(_)
                | Self::SimilarActions { .. }
                | Self::StandingRule(_)
                | Self::Resume { .. }
                | Self::Recover(_)
        )
    }

    /// How long a proposal of these terms waits for an answer. An approved action has as long again to begin.
    pub fn waits_seconds(&self) -> u64 {
        if self.starts_work() { 3600 } else { 7 * 86_400 }
    }
}
