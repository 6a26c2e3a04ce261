//! Who may approve each kind of terms, where no approval rule binds them.

use crate::{
    decide::{admit::enrolled, chain::Chain},
    model::{
        Agent, AgentId, Code, Consent, GrantId, GrantTerms, PolicyInForce, Principal, PrincipalRef,
        Result, Role, State, Terms, text,
    },
};
use serde::{Deserialize, Serialize};
use std::fmt;

/// Whose approval a proposal needs: an admin's, that of one of these principals, or either.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Approvers {
    Admin,
    OneOf(Vec<PrincipalRef>),
    AdminOr(PrincipalRef),
}

impl Approvers {
    /// Who may approve these terms now.
    pub fn of(state: &impl State, terms: &Terms) -> Result<Self> {
        match terms {
            Terms::PrincipalAdd { .. } | Terms::PrincipalRemove { .. } | Terms::Resume { .. } => {
                Ok(Self::Admin)
            }
            Terms::PrincipalRename { principal_ref, .. }
            | Terms::KeyAdd { principal_ref, .. }
            | Terms::KeyRemove { principal_ref, .. } => Ok(Self::AdminOr(principal_ref.clone())),
            Terms::PasskeyAdd { principal_ref, .. } | Terms::ProjectFile { principal_ref, .. } => {
                Ok(Self::only(principal_ref))
            }
            Terms::TokenIssue(token) => Ok(Self::only(&token.principal_ref)),
            Terms::AgentRegister { owner, .. } => Ok(Self::owner_or_else_admin(owner.as_ref())),
            Terms::AgentUpdate {
                agent_id,
                reactivate,
                owner,
                ..
            } => Self::of_agent_update(state, agent_id, *reactivate, owner.is_some()),
            Terms::Consent(consent) => Ok(Self::only(&consent.principal_ref)),
            Terms::Mint(mint) => Self::of_mint(state, &mint.grant),
            Terms::PolicyChange { member, .. } => Self::of_policy(state, member.as_ref()),
            Terms::Action { grant_id, .. } | Terms::SimilarActions { grant_id, .. } => {
                Self::of_action(state, grant_id)
            }
            Terms::StandingRule(rule) => Self::of_action(state, &rule.grant_id),
            Terms::Recover(recovery) => Ok(Self::only(&recovery.principal_ref)),
        }
    }

    fn only(principal: &PrincipalRef) -> Self {
        Self::OneOf(vec![principal.clone()])
    }

    fn owner_or_else_admin(owner: Option<&PrincipalRef>) -> Self {
        match owner {
            Some(owner) => Self::only(owner),
            None => Self::Admin,
        }
    }

    fn of_agent_update(
        state: &impl State,
        agent_id: &AgentId,
        reactivate: bool,
        hands_over: bool,
    ) -> Result<Self> {
        let agent = state.need::<Agent>(agent_id)?;
        // An owner cannot undo an admin's suspension.
        if reactivate && agent.suspended_by_admin {
            return Ok(Self::Admin);
        }
        if hands_over && let Some(owner) = &agent.owner {
            return Ok(Self::AdminOr(owner.clone()));
        }
        Ok(Self::owner_or_else_admin(agent.owner.as_ref()))
    }

    fn of_mint(state: &impl State, grant: &GrantTerms) -> Result<Self> {
        let consent = &state.need::<Consent>(&grant.consent_id)?.terms;
        if grant.level.is_elevated() && !consent.approvers.is_empty() {
            return Ok(Self::OneOf(consent.approvers.clone()));
        }
        Ok(Self::only(&consent.principal_ref))
    }

    fn of_policy(state: &impl State, member: Option<&PrincipalRef>) -> Result<Self> {
        let Some(member) = member else {
            return Ok(Self::Admin);
        };
        // A member cannot undo what an admin has put on them.
        let current = state.get::<PolicyInForce>(member)?;
        if current.is_some_and(|current| current.signed_by != *member) {
            return Ok(Self::Admin);
        }
        Ok(Self::AdminOr(member.clone()))
    }

    /// The highest consent that names approvers decides, so a sub-grant under another consent does not shed them.
    pub fn of_action(state: &impl State, grant_id: &GrantId) -> Result<Self> {
        let chain = Chain::load(state, grant_id)?;
        let mut approvers = Self::only(&chain.grant.principal_ref);
        for link in chain.links() {
            let named = &link.parties.consent.terms.approvers;
            if !named.is_empty() {
                approvers = Self::OneOf(named.clone());
            }
        }
        Ok(approvers)
    }

    /// Refuses if all of them have been removed. The last admin cannot be, but a consent's last approver can.
    pub fn remain(&self, state: &impl State) -> Result<()> {
        let Self::OneOf(named) = self else {
            return Ok(());
        };
        if named.iter().any(|who| enrolled(state, who).is_ok()) {
            return Ok(());
        }
        Err(Code::PrincipalMismatch.because(
            "whoever could approve it has been removed, so it takes a new consent",
            "delegation consent propose",
        ))
    }

    /// Whether this principal is one of them, and is still enrolled.
    pub fn include(&self, principal: &Principal) -> bool {
        if principal.revoked_at.is_some() {
            return false;
        }
        let is_admin = principal.role == Role::Admin;
        match self {
            Self::Admin => is_admin,
            Self::OneOf(named) => named.contains(&principal.principal_ref),
            Self::AdminOr(member) => is_admin || principal.principal_ref == *member,
        }
    }
}

impl fmt::Display for Approvers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Admin => f.write_str("an admin"),
            Self::AdminOr(member) => write!(f, "{} or an admin", text::short(member)),
            Self::OneOf(named) => {
                let names: Vec<String> = named.iter().map(|who| text::short(who)).collect();
                f.write_str(&names.join(" or "))
            }
        }
    }
}
