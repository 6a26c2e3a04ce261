//! Choosing records by whose they are and when they were made. Every list, and revoking in bulk, goes by this.

use super::{
    callers::Viewer,
    context::Cx,
    lists::passes,
    people::{self, Among},
};
use crate::{
    decide::chain::Parties,
    ledger::Selection,
    model::{
        Agent, AgentId, Consent, ConsentId, Grant, GrantId, Person, Principal, PrincipalRef,
        Result, State, Terms, Time, Token, WorkspaceId,
    },
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

// Whose records are meant. A record has to fit each one that is given.
#[skip_serializing_none]
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema, clap::Args)]
#[group(skip)]
pub struct Whose {
    /// Only this agent's
    #[arg(long)]
    pub agent: Option<AgentId>,
    /// Only this principal's, by name or ref
    #[arg(long, value_name = "WHO")]
    pub principal: Option<Person>,
    /// Only this workspace's
    #[arg(long)]
    pub workspace: Option<WorkspaceId>,
}

// Which records a list shows. Each kind of record has a status of its own beside this.
#[skip_serializing_none]
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema, clap::Args)]
#[group(skip)]
pub struct Filter {
    #[command(flatten)]
    #[serde(flatten)]
    pub whose: Whose,
    /// Only those made at or after this time
    #[arg(long, value_name = "TIME")]
    pub since: Option<Time>,
    /// Only those made before this time
    #[arg(long, value_name = "TIME")]
    pub until: Option<Time>,
}

/// A filter whose principal has been looked up. The default passes everything.
#[derive(Default)]
pub(super) struct Wanted {
    pub owners: Owners,
    since: Option<Time>,
    until: Option<Time>,
}

/// The agent, principal and workspace that a record belongs to, as far as it has them.
#[derive(Default, PartialEq)]
pub(super) struct Owners {
    pub agent: Option<AgentId>,
    pub principal: Option<PrincipalRef>,
    pub workspace: Option<WorkspaceId>,
}

impl Whose {
    pub(super) fn resolve(&self, cx: &Cx, viewer: &Viewer) -> Result<Owners> {
        let resolve = |person| people::resolve(cx, viewer, person, Among::VisibleOrRemoved);
        Ok(Owners {
            agent: self.agent.clone(),
            principal: self.principal.as_ref().map(resolve).transpose()?,
            workspace: self.workspace.clone(),
        })
    }
}

impl Filter {
    pub(super) fn resolve(&self, cx: &Cx, viewer: &Viewer) -> Result<Wanted> {
        Ok(Wanted {
            owners: self.whose.resolve(cx, viewer)?,
            since: self.since,
            until: self.until,
        })
    }
}

impl Wanted {
    /// Whether a record passes. Its owners are read only if the filter names any.
    pub fn includes(&self, made: Time, owners: impl FnOnce() -> Result<Owners>) -> Result<bool> {
        if self.since.is_some_and(|since| made < since)
            || self.until.is_some_and(|until| made >= until)
        {
            return Ok(false);
        }
        Ok(self.owners.names_nobody() || self.owners.selects(&owners()?))
    }
}

impl Owners {
    /// Whether it has no agent, no principal and no workspace.
    pub fn names_nobody(&self) -> bool {
        *self == Self::default()
    }

    /// Whether a record has each owner that this names.
    pub fn selects(&self, record: &Self) -> bool {
        fn has<T: PartialEq>(wanted: &Option<T>, found: &Option<T>) -> bool {
            wanted.is_none() || wanted == found
        }
        has(&self.agent, &record.agent)
            && has(&self.principal, &record.principal)
            && has(&self.workspace, &record.workspace)
    }

    /// Each consent that this selects, whoever may see it.
    pub fn consents(&self, cx: &Cx) -> Result<Vec<Parties>> {
        let among = match &self.agent {
            Some(agent_id) => Selection::With("delegate_agent_id", agent_id),
            None => Selection::All,
        };
        let mut selected = Vec::new();
        for consent in cx.tx.all::<Consent>(among)? {
            let parties = Parties::load(cx.tx, &consent.terms.consent_id)?;
            if self.selects(&Self::of_parties(&parties)) {
                selected.push(parties);
            }
        }
        Ok(selected)
    }

    /// A consent's, and so those of all that stands on it. One with no workspace is in its agent's, or else its principal's.
    pub fn of_parties(parties: &Parties) -> Self {
        let terms = &parties.consent.terms;
        let workspaces = [
            &terms.workspace_id,
            &parties.agent.workspace_id,
            &parties.principal.workspace_id,
        ];
        Self {
            agent: Some(terms.delegate_agent_id.clone()),
            principal: Some(terms.principal_ref.clone()),
            workspace: workspaces.into_iter().flatten().next().cloned(),
        }
    }

    pub fn of_consent(cx: &Cx, consent_id: &ConsentId) -> Result<Self> {
        Ok(Self::of_parties(&Parties::load(cx.tx, consent_id)?))
    }

    pub fn of_grant(cx: &Cx, grant_id: &GrantId) -> Result<Self> {
        Self::of_consent(cx, &cx.tx.need::<Grant>(grant_id)?.terms.consent_id)
    }

    pub fn of_agent(cx: &Cx, agent: &Agent) -> Result<Self> {
        let named = Self {
            agent: Some(agent.agent_id.clone()),
            principal: agent.owner.clone(),
            workspace: agent.workspace_id.clone(),
        };
        named.completed(cx)
    }

    /// A token that mints belongs with its consent. Any other has no agent.
    pub fn of_token(cx: &Cx, token: &Token) -> Result<Self> {
        if let Some(consent_id) = &token.mint {
            return Self::of_consent(cx, consent_id);
        }
        let named = Self {
            principal: Some(token.principal_ref.clone()),
            ..Self::default()
        };
        named.completed(cx)
    }

    /// A principal counts as the wanted agent's if they own it, or have consented to it.
    pub fn of_principal(cx: &Cx, principal: &Principal, wanted: &Self) -> Result<Self> {
        let own_ref = &principal.principal_ref;
        let mut agent = None;
        if let Some(agent_id) = &wanted.agent {
            let owner = cx
                .tx
                .get::<Agent>(agent_id)?
                .and_then(|it| it.owner.clone());
            let consents = cx
                .tx
                .all::<Consent>(Selection::With("principal_ref", own_ref))?;
            let has_consented = consents
                .iter()
                .any(|consent| passes(&wanted.agent, &consent.terms.delegate_agent_id));
            if has_consented || owner.as_ref() == Some(own_ref) {
                agent = Some(agent_id.clone());
            }
        }
        Ok(Self {
            agent,
            principal: Some(own_ref.clone()),
            workspace: principal.workspace_id.clone(),
        })
    }

    /// A proposal belongs with what it would make or change, which need not exist yet.
    pub fn of_terms(cx: &Cx, terms: &Terms) -> Result<Self> {
        let subject = terms.subject();
        if let Some(consent_id) = &subject.consent_id
            && !matches!(terms, Terms::Consent(_))
        {
            return Self::of_consent(cx, consent_id);
        }
        if let Some(grant_id) = &subject.grant_id {
            return Self::of_grant(cx, grant_id);
        }
        if let Terms::AgentUpdate { agent_id, .. } = terms {
            return Self::of_agent(cx, &*cx.tx.need::<Agent>(agent_id)?);
        }
        let workspace = match terms {
            Terms::Consent(consent) => consent.workspace_id.clone(),
            Terms::AgentRegister { workspace_id, .. }
            | Terms::PrincipalAdd { workspace_id, .. } => workspace_id.clone(),
            _ => None,
        };
        let named = Self {
            agent: subject.agent_id,
            principal: subject.principal_ref,
            workspace,
        };
        named.completed(cx)
    }

    /// Fills in a missing workspace with the agent's, or else the principal's.
    fn completed(mut self, cx: &Cx) -> Result<Self> {
        if self.workspace.is_none()
            && let Some(agent_id) = &self.agent
            && let Some(agent) = cx.tx.get::<Agent>(agent_id)?
        {
            self.workspace.clone_from(&agent.workspace_id);
        }
        if self.workspace.is_none()
            && let Some(principal_ref) = &self.principal
            && let Some(principal) = cx.tx.get::<Principal>(principal_ref)?
        {
            self.workspace.clone_from(&principal.workspace_id);
        }
        Ok(self)
    }
}
