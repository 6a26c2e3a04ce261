//! Agents' identities.

use super::{
    Access, Operation, Paging,
    callers::Viewer,
    context::Cx,
    filing,
    filter::{Filter, Owners},
    lists::{list, passes},
    logging::log,
    people::{self, Among},
    proposals::ProposalView,
    visibility::{find_agent, find_own_agent, sees_agent},
};
use crate::{
    host,
    ledger::Selection,
    model::{
        Agent, AgentId, AgentKind, AgentStatus, Code, Event, Person, Result, Role, Scope,
        ShortText, State, Tenant, Terms, Time, WorkspaceId,
    },
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

/// An agent in the form `knowtation.agent_identity/v0`.
#[skip_serializing_none]
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Identity {
    pub schema: String,
    pub agent_id: AgentId,
    pub kind: AgentKind,
    pub owner_ref: String,
    pub vault_id: Tenant,
    pub scope_ceiling: Scope,
    pub label: Option<String>,
    pub status: AgentStatus,
    pub created: Time,
    pub updated: Time,
}

impl Identity {
    pub(super) fn of(cx: &Cx, agent: &Agent) -> Result<Self> {
        let owner_ref = match &agent.owner {
            Some(owner) => owner.to_string(),
            None => format!(
                "org_ref:{}",
                agent.workspace_id.as_deref().unwrap_or_default()
            ),
        };
        Ok(Self {
            schema: "knowtation.agent_identity/v0".into(),
            agent_id: agent.agent_id.clone(),
            kind: agent.kind,
            owner_ref,
            vault_id: cx.vault_id(),
            scope_ceiling: agent.scope_ceiling,
            label: cx.tx.text(agent.label_sha256.as_ref(), None)?,
            status: agent.status(),
            created: agent.created,
            updated: agent.updated,
        })
    }

    fn load(cx: &Cx, id: &AgentId) -> Result<Self> {
        let agent = cx.tx.need::<Agent>(id)?;
        Self::of(cx, &agent)
    }
}

list! {
    /// A page of agents.
    Identities, "knowtation.agent_identity_list/v0", identities: Identity
}

// Proposes a new agent.
#[skip_serializing_none]
#[derive(Serialize, Deserialize, JsonSchema, clap::Args)]
pub struct Register {
    /// user_owned acts for you alone; org_owned belongs to a workspace; delegate is yours, and others may consent to it
    #[arg(long)]
    pub kind: AgentKind,
    /// Its id, such as agent_coder_01 [default: a new one]
    #[arg(long, value_name = "ID")]
    pub agent_id: Option<AgentId>,
    /// The widest scope of a consent to it [default: personal]
    #[arg(long, value_name = "SCOPE")]
    pub scope_ceiling: Option<Scope>,
    /// The one workspace that it works in; required for org_owned
    #[arg(long, value_name = "WORKSPACE")]
    pub workspace_id: Option<WorkspaceId>,
    /// A name to show
    #[arg(long)]
    pub label: Option<ShortText>,
}

impl Operation for Register {
    type Caller = Viewer;
    type Output = ProposalView;
    const ACCESS: Access = Access::Propose;

    fn run(self, cx: &mut Cx, viewer: Viewer) -> Result<ProposalView> {
        let owner = match self.kind {
            AgentKind::OrgOwned => None,
            AgentKind::UserOwned | AgentKind::Delegate => {
                Some(viewer.principal(cx)?.principal_ref.clone())
            }
        };
        let agent_id = match self.agent_id {
            Some(given) => given,
            None => host::fresh()?,
        };
        let label_sha256 = cx.keep_note(self.label.as_ref())?;
        let terms = Terms::AgentRegister {
            agent_id,
            kind: self.kind,
            owner,
            scope_ceiling: self.scope_ceiling.unwrap_or(Scope::Personal),
            workspace_id: self.workspace_id,
            label_sha256,
        };
        filing::propose(cx, &viewer, terms)
    }
}

// Proposes a change to an agent.
#[skip_serializing_none]
#[derive(Serialize, Deserialize, JsonSchema, clap::Args)]
pub struct Update {
    /// The agent's id
    pub agent_id: AgentId,
    /// The widest scope of a consent to it
    #[arg(long, value_name = "SCOPE")]
    pub scope_ceiling: Option<Scope>,
    /// A name to show
    #[arg(long)]
    pub label: Option<ShortText>,
    /// `active` lifts a suspension
    #[arg(long, hide_possible_values = true)]
    pub status: Option<AgentStatus>,
    /// Hand it over to this person, by name or ref; the old owner's consents to it end
    #[arg(long, value_name = "WHO")]
    pub owner: Option<Person>,
}

impl Operation for Update {
    type Caller = Viewer;
    type Output = ProposalView;
    const ACCESS: Access = Access::Propose;

    fn run(self, cx: &mut Cx, viewer: Viewer) -> Result<ProposalView> {
        let agent_id = self.agent_id;
        find_own_agent(cx, &viewer, &agent_id)?;
        Code::Invalid.unless(
            self.status
                .is_none_or(|status| status == AgentStatus::Active),
            "--status can only be `active`",
            format_args!(
                "narrowing needs no approval: delegation agent identity suspend {agent_id}"
            ),
        )?;
        Code::Invalid.unless(
            self.scope_ceiling.is_some()
                || self.label.is_some()
                || self.status.is_some()
                || self.owner.is_some(),
            "nothing to change",
            "pass --scope-ceiling, --label, --owner or --status active",
        )?;
        let label_sha256 = cx.keep_note(self.label.as_ref())?;
        let owner = match &self.owner {
            Some(person) => Some(people::resolve(cx, &viewer, person, Among::Colleagues)?),
            None => None,
        };
        let terms = Terms::AgentUpdate {
            agent_id,
            scope_ceiling: self.scope_ceiling,
            label_sha256,
            reactivate: self.status.is_some(),
            owner,
        };
        filing::propose(cx, &viewer, terms)
    }
}

// Lists the agents that the caller may see.
#[skip_serializing_none]
#[derive(Default, Serialize, Deserialize, JsonSchema, clap::Args)]
pub struct List {
    /// Only those of this kind
    #[arg(long)]
    pub kind: Option<AgentKind>,
    /// Only those in this state
    #[arg(long)]
    pub status: Option<AgentStatus>,
    #[command(flatten)]
    #[serde(flatten)]
    pub filter: Filter,
    #[command(flatten)]
    #[serde(flatten)]
    pub paging: Paging,
}

impl Operation for List {
    type Caller = Viewer;
    type Output = Identities;
    const ACCESS: Access = Access::Read;

    fn run(self, cx: &mut Cx, viewer: Viewer) -> Result<Identities> {
        let wanted = self.filter.resolve(cx, &viewer)?;
        let page = cx.tx.page(Selection::All, &self.paging, |agent: Agent| {
            let is_wanted = passes(&self.kind, &agent.kind)
                && passes(&self.status, &agent.status())
                && wanted.includes(agent.created, || Owners::of_agent(cx, &agent))?;
            if !is_wanted || !sees_agent(&viewer, &agent) {
                return Ok(None);
            }
            Identity::of(cx, &agent).map(Some)
        })?;
        Ok(Identities::new(cx, page))
    }
}

// Shows one agent.
#[derive(Serialize, Deserialize, JsonSchema, clap::Args)]
pub struct Show {
    /// The agent's id
    pub agent_id: AgentId,
}

impl Operation for Show {
    type Caller = Viewer;
    type Output = Identity;
    const ACCESS: Access = Access::Read;

    fn run(self, cx: &mut Cx, viewer: Viewer) -> Result<Identity> {
        let agent = find_agent(cx, &viewer, &self.agent_id)?;
        Identity::of(cx, &agent)
    }
}

// Stops an agent's grants from being used, until a signed update lifts the suspension.
#[derive(Serialize, Deserialize, JsonSchema, clap::Args)]
pub struct Suspend {
    /// The agent's id
    pub agent_id: AgentId,
}

impl Operation for Suspend {
    type Caller = Viewer;
    type Output = Identity;
    const ACCESS: Access = Access::Narrow;

    fn run(self, cx: &mut Cx, viewer: Viewer) -> Result<Identity> {
        let agent = find_own_agent(cx, &viewer, &self.agent_id)?;
        let by_admin = viewer
            .principal(cx)
            .is_ok_and(|principal| principal.role == Role::Admin);
        // An admin's suspension is stronger than an owner's, so it is logged on top of one.
        let changes_something = !agent.suspended || (by_admin && !agent.suspended_by_admin);
        if changes_something && agent.revoked_at.is_none() {
            let suspended = Event::AgentSuspended {
                agent_id: self.agent_id.clone(),
                by: viewer.attribution(),
                by_admin,
            };
            log(cx, suspended)?;
        }
        Identity::load(cx, &self.agent_id)
    }
}

// Revokes an agent for good, and with it every consent and grant that it has.
#[derive(Serialize, Deserialize, JsonSchema, clap::Args)]
pub struct Revoke {
    /// The agent's id
    pub agent_id: AgentId,
}

impl Operation for Revoke {
    type Caller = Viewer;
    type Output = Identity;
    const ACCESS: Access = Access::Narrow;

    fn run(self, cx: &mut Cx, viewer: Viewer) -> Result<Identity> {
        let agent = find_own_agent(cx, &viewer, &self.agent_id)?;
        if agent.revoked_at.is_none() {
            let revoked = Event::AgentRevoked {
                agent_id: self.agent_id.clone(),
                by: viewer.attribution(),
            };
            log(cx, revoked)?;
        }
        Identity::load(cx, &self.agent_id)
    }
}
