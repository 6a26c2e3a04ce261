//! What a principal signs. Terms never change once they are filed.

use super::{
    AbsolutePath, ActKind, ActionPattern, AgentId, AgentKind, ConsentId, DestinationPattern,
    Digest, Exclusion, FlowId, GrantId, KeyId, Lease, Level, Passkey, Policy, PrincipalRef,
    ProjectFile, ProposalId, PublicKey, Recovery, RefPattern, RequestRecord, Result, Role, RuleId,
    RuleTerms, RunId, Scope, TaskId, TaskKind, TaskRefs, Time, TokenId, Usd, WorkloadIdentity,
    WorkspaceId, confinement::Confinement, is_default,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;
use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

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

/// A grant to be minted, with the risks that its signer is shown.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct MintTerms {
    pub grant_id: GrantId,
    pub principal_ref: PrincipalRef,
    pub secret_sha256: Digest,
    pub grant: GrantTerms,
    pub risks_shown: Vec<String>,
    /// The CI job that asked for it with an OIDC token.
    pub workload: Option<WorkloadIdentity>,
}

/// The authority that a grant carries. Sets keep it sorted, so the order of flags does not change the phrase.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GrantTerms {
    pub parent_grant_id: Option<GrantId>,
    /// The lease that a sub-grant was minted under, and ends with.
    pub lease: Option<Lease>,
    pub consent_id: ConsentId,
    pub actor_agent_id: AgentId,
    pub level: Level,
    pub assets: BTreeSet<AbsolutePath>,
    /// For each asset in a repository with a remote: that remote, `#`, and its path there.
    pub origins: BTreeMap<AbsolutePath, String>,
    pub actions: BTreeSet<ActionPattern>,
    pub destinations: BTreeSet<DestinationPattern>,
    /// The only refs that it may push to. With none, it is not narrowed.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub refs: BTreeSet<RefPattern>,
    /// Whether a push that forces or deletes a ref is refused.
    #[serde(default, skip_serializing_if = "is_default")]
    pub no_force: bool,
    pub exclusions: BTreeSet<Exclusion>,
    /// What HOME was at the mint. `~` in an exclusion always stands for this too.
    pub home: Option<AbsolutePath>,
    /// The digest of the secret of the supervisor that `start` made this grant for.
    pub supervisor_sha256: Option<Digest>,
    /// The box that its supervisor runs the command in.
    pub confinement: Option<Confinement>,
    pub pins: TaskRefs,
    pub ttl_seconds: u64,
    /// Zero is unlimited.
    pub max_actions: u64,
    pub max_external_actions: Option<u64>,
    pub max_cost_usd: Usd,
}

impl GrantTerms {
    /// Whether `start` made it for a command with no box.
    pub fn is_unconfined_start(&self) -> bool {
        self.supervisor_sha256.is_some() && self.confinement.is_none()
    }

    /// Whether it has `--ref` or `--no-force`.
    pub fn narrows_pushes(&self) -> bool {
        !self.refs.is_empty() || self.no_force
    }

    /// Whether it is what `start --ref` makes: all local work and some branches. A person is at hand, so what it does not name asks.
    pub fn asks_about_the_rest(&self) -> bool {
        self.level == Level::Full && self.supervisor_sha256.is_some() && !self.refs.is_empty()
    }

    /// The cap on actions, if there is one.
    pub fn action_cap(&self) -> Option<u64> {
        match self.max_actions {
            0 => None,
            cap => Some(cap),
        }
    }

    /// The phrase that confirms an elevation. Assets count by their origin and the home and the supervisor not at all, so it is the same in every clone.
    pub fn phrase(&self) -> Result<Option<String>> {
        if !self.level.is_elevated() {
            return Ok(None);
        }
        let mut assets: Vec<&str> = self
            .assets
            .iter()
            .map(|asset| self.origins.get(asset).map_or(&**asset, |origin| origin))
            .collect();
        assets.sort_unstable();
        let portable = Self {
            assets: BTreeSet::new(),
            origins: BTreeMap::new(),
            home: None,
            supervisor_sha256: None,
            ..self.clone()
        };
        Ok(Some(format!(
            "grant {} {:.12}",
            self.level,
            Digest::of_json(&(portable, assets))?
        )))
    }
}

/// The ids that a proposal is about.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Subject {
    pub principal_ref: Option<PrincipalRef>,
    pub token_id: Option<TokenId>,
    pub agent_id: Option<AgentId>,
    pub consent_id: Option<ConsentId>,
    pub grant_id: Option<GrantId>,
    pub run_id: Option<RunId>,
    pub rule_id: Option<RuleId>,
}

impl Subject {
    /// The most particular of the ids.
    pub fn id(&self) -> Option<&str> {
        let most_particular_first = [
            self.rule_id.as_deref(),
            self.run_id.as_deref(),
            self.grant_id.as_deref(),
            self.consent_id.as_deref(),
            self.agent_id.as_deref(),
            self.token_id.as_deref(),
            self.principal_ref.as_deref(),
        ];
        most_particular_first.into_iter().flatten().next()
    }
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

    /// The ids that these terms are about.
    pub fn subject(&self) -> Subject {
        let of = |principal: &PrincipalRef| Subject {
            principal_ref: Some(principal.clone()),
            ..Subject::default()
        };
        match self {
            Self::PrincipalAdd { public_key, .. } => of(&public_key.id().as_first_key()),
            Self::PrincipalRemove { principal_ref }
            | Self::KeyAdd { principal_ref, .. }
            | Self::PasskeyAdd { principal_ref, .. }
            | Self::KeyRemove { principal_ref, .. }
            | Self::ProjectFile { principal_ref, .. }
            | Self::PrincipalRename { principal_ref, .. } => of(principal_ref),
            Self::TokenIssue(token) => Subject {
                token_id: Some(token.token_id.clone()),
                ..of(&token.principal_ref)
            },
            Self::AgentRegister {
                agent_id, owner, ..
            }
            | Self::AgentUpdate {
                agent_id, owner, ..
            } => Subject {
                agent_id: Some(agent_id.clone()),
                principal_ref: owner.clone(),
                ..Subject::default()
            },
            Self::Consent(consent) => Subject {
                agent_id: Some(consent.delegate_agent_id.clone()),
                consent_id: Some(consent.consent_id.clone()),
                ..of(&consent.principal_ref)
            },
            Self::Mint(mint) => Subject {
                agent_id: Some(mint.grant.actor_agent_id.clone()),
                consent_id: Some(mint.grant.consent_id.clone()),
                grant_id: Some(mint.grant_id.clone()),
                ..of(&mint.principal_ref)
            },
            Self::PolicyChange { member, .. } => Subject {
                principal_ref: member.clone(),
                ..Subject::default()
            },
            Self::Action {
                grant_id,
                principal_ref,
                ..
            }
            | Self::SimilarActions {
                grant_id,
                principal_ref,
                ..
            } => Subject {
                grant_id: Some(grant_id.clone()),
                ..of(principal_ref)
            },
            Self::StandingRule(rule) => Subject {
                agent_id: Some(rule.agent_id.clone()),
                consent_id: Some(rule.consent_id.clone()),
                grant_id: Some(rule.grant_id.clone()),
                rule_id: Some(rule.rule_id.clone()),
                ..of(&rule.principal_ref)
            },
            Self::Resume { .. } => Subject::default(),
            Self::Recover(Recovery {
                from,
                grant_id,
                principal_ref,
                ..
            }) => Subject {
                run_id: Some(from.run_id.clone()),
                grant_id: Some(grant_id.clone()),
                ..of(principal_ref)
            },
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
