//! Agents' identities.

use super::{Access, Caller, Cx, Operation, Paging, list, proposals::ProposalView};
use crate::{
    host,
    ledger::Selection,
    model::{
        Agent, AgentId, AgentKind, AgentStatus, Code, Event, PrincipalRef, Result, Role, Scope,
        ShortText, State, Tenant, Terms, Time, WorkspaceId,
    },
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;
use std::rc::Rc;

/// `knowtation.agent_identity/v0`.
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

list!(Identities, "knowtation.agent_identity_list/v0", identities: Identity);

impl Cx<'_, '_> {
    pub(super) fn identity(&self, agent: &Agent) -> Result<Identity> {
        let workspace = || {
            format!(
                "org_ref:{}",
                agent.workspace_id.as_deref().unwrap_or_default()
            )
        };
        Ok(Identity {
            schema: "knowtation.agent_identity/v0".into(),
            agent_id: agent.agent_id.clone(),
            kind: agent.kind,
            owner_ref: agent
                .owner
                .as_ref()
                .map_or_else(workspace, PrincipalRef::to_string),
            vault_id: self.vault_id(),
            scope_ceiling: agent.scope_ceiling,
            label: self.tx.text(agent.label_sha256.as_ref(), None)?,
            status: agent.status(),
            created: agent.created,
            updated: agent.updated,
        })
    }

    fn owns_agent(&self, agent: &Agent) -> bool {
        agent
            .owner
            .as_ref()
            .map_or(self.caller.sees_all(), |owner| self.caller.owns(owner))
    }

    /// A principal also sees the shared agents that they could consent to, and a bearer its own.
    fn sees_agent(&self, agent: &Agent) -> bool {
        self.owns_agent(agent)
            || match &self.caller {
                Caller::Token(_, me) => {
                    let near =
                        agent.workspace_id.is_none() || agent.workspace_id == me.workspace_id;
                    agent.kind != AgentKind::UserOwned
                        && (near || (me.scope == Scope::Org && me.workspace_id.is_none()))
                }
                Caller::Bearer(chain) => chain.parties.agent.agent_id == agent.agent_id,
                _ => false,
            }
    }

    pub(super) fn agent(&self, id: &AgentId) -> Result<Rc<Agent>> {
        self.find(id, Code::UnknownAgent, |agent| Ok(self.sees_agent(agent)))
    }

    fn own_agent(&self, id: &AgentId) -> Result<Rc<Agent>> {
        self.find(id, Code::UnknownAgent, |agent| Ok(self.owns_agent(agent)))
    }
}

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
    type Output = ProposalView;
    const ACCESS: Access = Access::Propose;

    fn run(self, cx: &mut Cx) -> Result<ProposalView> {
        let owner = (self.kind != AgentKind::OrgOwned)
            .then(|| cx.me())
            .transpose()?;
        cx.propose(Terms::AgentRegister {
            agent_id: self.agent_id.map_or_else(host::fresh, Ok)?,
            kind: self.kind,
            owner: owner.map(|owner| owner.principal_ref.clone()),
            scope_ceiling: self.scope_ceiling.unwrap_or(Scope::Personal),
            workspace_id: self.workspace_id,
            label_sha256: cx.keep(self.label.as_ref())?,
        })
    }
}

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
}

impl Operation for Update {
    type Output = ProposalView;
    const ACCESS: Access = Access::Propose;

    fn run(self, cx: &mut Cx) -> Result<ProposalView> {
        let Self {
            agent_id,
            scope_ceiling,
            label,
            status,
        } = self;
        cx.own_agent(&agent_id)?;
        Code::Invalid.unless(
            status.is_none_or(|status| status == AgentStatus::Active),
            "--status can only be `active`",
            format_args!(
                "narrowing needs no approval: delegation agent identity suspend {agent_id}"
            ),
        )?;
        let changes = scope_ceiling.is_some() || label.is_some() || status.is_some();
        Code::Invalid.unless(
            changes,
            "nothing to change",
            "pass --scope-ceiling, --label or --status active",
        )?;
        let label_sha256 = cx.keep(label.as_ref())?;
        cx.propose(Terms::AgentUpdate {
            agent_id,
            scope_ceiling,
            label_sha256,
            reactivate: status.is_some(),
        })
    }
}

#[skip_serializing_none]
#[derive(Serialize, Deserialize, JsonSchema, clap::Args)]
pub struct List {
    /// Only those of this kind
    #[arg(long)]
    pub kind: Option<AgentKind>,
    /// Only those in this state
    #[arg(long)]
    pub status: Option<AgentStatus>,
    #[command(flatten)]
    #[serde(flatten)]
    pub paging: Paging,
}

impl Operation for List {
    type Output = Identities;
    const ACCESS: Access = Access::Read;

    fn run(self, cx: &mut Cx) -> Result<Identities> {
        let pick = |agent: Agent| {
            let wanted = self.kind.is_none_or(|kind| kind == agent.kind)
                && self.status.is_none_or(|status| status == agent.status());
            (wanted && cx.sees_agent(&agent))
                .then(|| cx.identity(&agent))
                .transpose()
        };
        Ok(Identities::new(
            cx,
            cx.tx.page(Selection::All, &self.paging, pick)?,
        ))
    }
}

#[derive(Serialize, Deserialize, JsonSchema, clap::Args)]
pub struct Show {
    /// The agent's id
    pub agent_id: AgentId,
}

impl Operation for Show {
    type Output = Identity;
    const ACCESS: Access = Access::Read;

    fn run(self, cx: &mut Cx) -> Result<Identity> {
        cx.identity(&*cx.agent(&self.agent_id)?)
    }
}

#[derive(Serialize, Deserialize, JsonSchema, clap::Args)]
pub struct Suspend {
    /// The agent's id
    pub agent_id: AgentId,
}

impl Operation for Suspend {
    type Output = Identity;
    const ACCESS: Access = Access::Narrow;

    fn run(self, cx: &mut Cx) -> Result<Identity> {
        let agent = cx.own_agent(&self.agent_id)?;
        let by_admin = cx.me().is_ok_and(|me| me.role == Role::Admin);
        // An admin's suspension is stronger than an owner's, so it is logged on top of one.
        let changes = !agent.suspended || (by_admin && !agent.suspended_by_admin);
        if changes && agent.revoked_at.is_none() {
            cx.log(Event::AgentSuspended {
                agent_id: self.agent_id.clone(),
                by: cx.caller.by(),
                by_admin,
            })?;
        }
        cx.identity(&*cx.tx.need(&self.agent_id)?)
    }
}

#[derive(Serialize, Deserialize, JsonSchema, clap::Args)]
pub struct Revoke {
    /// The agent's id
    pub agent_id: AgentId,
}

impl Operation for Revoke {
    type Output = Identity;
    const ACCESS: Access = Access::Narrow;

    fn run(self, cx: &mut Cx) -> Result<Identity> {
        if cx.own_agent(&self.agent_id)?.revoked_at.is_none() {
            cx.log(Event::AgentRevoked {
                agent_id: self.agent_id.clone(),
                by: cx.caller.by(),
            })?;
        }
        cx.identity(&*cx.tx.need(&self.agent_id)?)
    }
}
