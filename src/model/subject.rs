//! Which records a proposal is about.

use super::{AgentId, ConsentId, GrantId, PrincipalRef, Recovery, RuleId, RunId, Terms, TokenId};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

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
}
