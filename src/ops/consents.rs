//! A principal's standing permission for one agent to be given grants.

use super::{
    Access, Operation, Paging,
    callers::{Enrolled, Viewer},
    context::Cx,
    filing,
    filter::{Filter, Owners},
    lists::{list, passes},
    logging::log,
    people::{self, Among},
    proposals::ProposalView,
    visibility::{find_agent, find_consent, find_own_consent, sees_consent},
};
use crate::{
    decide::chain::Parties,
    host,
    ledger::Selection,
    model::{
        AgentId, Confinement, Consent, ConsentId, ConsentTerms, Event, FlowId, Person,
        PrincipalRef, Result, Scope, Status, TaskId, TaskKind, Terms, Time, WorkspaceId,
    },
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

/// A consent in the form `knowtation.delegation_consent/v0`.
#[skip_serializing_none]
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct ConsentRecord {
    pub schema: String,
    pub consent_id: ConsentId,
    pub principal_ref: PrincipalRef,
    pub delegate_agent_id: AgentId,
    pub scope: Scope,
    pub workspace_id: Option<WorkspaceId>,
    pub allowed_flow_ids: Option<Vec<FlowId>>,
    pub allowed_task_kinds: Option<Vec<TaskKind>>,
    pub allowed_task_ids: Option<Vec<TaskId>>,
    pub expires_at: Option<Time>,
    /// When it, its agent or its principal was first revoked.
    #[serialize_always]
    pub revoked_at: Option<Time>,
    pub evidence_ref: String,
    pub created: Time,
}

impl ConsentRecord {
    fn load(cx: &Cx, id: &ConsentId) -> Result<Self> {
        Ok(Self::from(&Parties::load(cx.tx, id)?))
    }
}

impl From<&Parties> for ConsentRecord {
    fn from(parties: &Parties) -> Self {
        let terms = parties.consent.terms.clone();
        Self {
            schema: "knowtation.delegation_consent/v0".into(),
            consent_id: terms.consent_id,
            principal_ref: terms.principal_ref,
            delegate_agent_id: terms.delegate_agent_id,
            scope: terms.scope,
            workspace_id: terms.workspace_id,
            allowed_flow_ids: unless_empty(terms.allowed_flow_ids),
            allowed_task_kinds: unless_empty(terms.allowed_task_kinds),
            allowed_task_ids: unless_empty(terms.allowed_task_ids),
            expires_at: terms.expires_at,
            revoked_at: parties.revoked_at(),
            evidence_ref: format!("proposal:{}", parties.consent.proposal_id),
            created: parties.consent.created,
        }
    }
}

fn unless_empty<T>(list: Vec<T>) -> Option<Vec<T>> {
    if list.is_empty() { None } else { Some(list) }
}

list! {
    /// A page of consents.
    Consents, "knowtation.delegation_consent_list/v0", consents: ConsentRecord
}

// Proposes that an agent may act for the caller's principal.
#[skip_serializing_none]
#[derive(Serialize, Deserialize, JsonSchema, clap::Args)]
pub struct Propose {
    /// The agent that may act for you
    #[arg(long, value_name = "AGENT")]
    pub delegate_agent_id: AgentId,
    /// Its id, such as dcons_daily_work [default: a new one]
    #[arg(long, value_name = "ID")]
    pub consent_id: Option<ConsentId>,
    /// How far it reaches [default: personal]
    #[arg(long)]
    pub scope: Option<Scope>,
    /// Required for project and org scope
    #[arg(long, value_name = "WORKSPACE")]
    pub workspace_id: Option<WorkspaceId>,
    /// When it ends: an RFC 3339 time, or the start of a date in UTC [default: never]
    #[arg(long, value_name = "TIME")]
    pub expires_at: Option<Time>,
    /// Allow only these flows
    #[arg(long, value_name = "FLOW,…", value_delimiter = ',')]
    #[serde(default)]
    pub allowed_flow_ids: Vec<FlowId>,
    /// Allow only these tasks
    #[arg(long, value_name = "TASK,…", value_delimiter = ',')]
    #[serde(default)]
    pub allowed_task_ids: Vec<TaskId>,
    /// Allow only these kinds of task
    #[arg(long, value_name = "KIND,…", value_delimiter = ',')]
    #[serde(default)]
    pub allowed_task_kinds: Vec<TaskKind>,
    /// A principal who approves its elevations and actions in your place, by name or ref
    #[arg(long = "approver", value_name = "REF", value_delimiter = ',')]
    #[serde(default)]
    pub approvers: Vec<Person>,
    /// What a box may have beyond the default, in a grant that a token mints.
    #[arg(skip)]
    pub confinement: Option<Confinement>,
}

impl Propose {
    /// A personal consent, with no allowlist and no end.
    pub fn plain(delegate_agent_id: AgentId) -> Self {
        Self {
            delegate_agent_id,
            consent_id: None,
            scope: None,
            workspace_id: None,
            expires_at: None,
            allowed_flow_ids: Vec::new(),
            allowed_task_ids: Vec::new(),
            allowed_task_kinds: Vec::new(),
            approvers: Vec::new(),
            confinement: None,
        }
    }
}

impl Operation for Propose {
    type Caller = Enrolled;
    type Output = ProposalView;
    const ACCESS: Access = Access::Propose;

    fn run(self, cx: &mut Cx, Enrolled { viewer, principal }: Enrolled) -> Result<ProposalView> {
        find_agent(cx, &viewer, &self.delegate_agent_id)?;
        let consent_id = match self.consent_id {
            Some(given) => given,
            None => host::fresh()?,
        };
        let approvers = self
            .approvers
            .iter()
            .map(|person| people::resolve(cx, &viewer, person, Among::Colleagues));
        let terms = ConsentTerms {
            consent_id,
            principal_ref: principal.principal_ref.clone(),
            delegate_agent_id: self.delegate_agent_id,
            scope: self.scope.unwrap_or(Scope::Personal),
            workspace_id: self.workspace_id,
            allowed_flow_ids: self.allowed_flow_ids,
            allowed_task_kinds: self.allowed_task_kinds,
            allowed_task_ids: self.allowed_task_ids,
            approvers: approvers.collect::<Result<_>>()?,
            expires_at: self.expires_at,
            confinement: self.confinement.map(Box::new),
        };
        filing::propose(cx, &viewer, Terms::Consent(terms))
    }
}

// Lists the consents that the caller may see.
#[skip_serializing_none]
#[derive(Default, Serialize, Deserialize, JsonSchema, clap::Args)]
pub struct List {
    /// Only those in this state
    #[arg(long)]
    pub status: Option<Status>,
    #[command(flatten)]
    #[serde(flatten)]
    pub filter: Filter,
    #[command(flatten)]
    #[serde(flatten)]
    pub paging: Paging,
}

impl Operation for List {
    type Caller = Viewer;
    type Output = Consents;
    const ACCESS: Access = Access::Read;

    fn run(self, cx: &mut Cx, viewer: Viewer) -> Result<Consents> {
        let wanted = self.filter.resolve(cx, &viewer)?;
        let page = cx
            .tx
            .page(Selection::All, &self.paging, |consent: Consent| {
                if !sees_consent(&viewer, &consent) {
                    return Ok(None);
                }
                let parties = Parties::load(cx.tx, &consent.terms.consent_id)?;
                let is_wanted = passes(&self.status, &parties.status(cx.now))
                    && wanted.includes(consent.created, || Ok(Owners::of_parties(&parties)))?;
                Ok(is_wanted.then(|| ConsentRecord::from(&parties)))
            })?;
        Ok(Consents::new(cx, page))
    }
}

// Shows one consent.
#[derive(Serialize, Deserialize, JsonSchema, clap::Args)]
pub struct Show {
    /// The consent's id
    pub consent_id: ConsentId,
}

impl Operation for Show {
    type Caller = Viewer;
    type Output = ConsentRecord;
    const ACCESS: Access = Access::Read;

    fn run(self, cx: &mut Cx, viewer: Viewer) -> Result<ConsentRecord> {
        find_consent(cx, &viewer, &self.consent_id)?;
        ConsentRecord::load(cx, &self.consent_id)
    }
}

// Revokes a consent, and with it every grant that was minted under it.
#[derive(Serialize, Deserialize, JsonSchema, clap::Args)]
pub struct Revoke {
    /// The consent's id
    pub consent_id: ConsentId,
}

impl Operation for Revoke {
    type Caller = Viewer;
    type Output = ConsentRecord;
    const ACCESS: Access = Access::Narrow;

    fn run(self, cx: &mut Cx, viewer: Viewer) -> Result<ConsentRecord> {
        let id = &self.consent_id;
        let consent = find_own_consent(cx, &viewer, id)?;
        if Parties::load(cx.tx, id)?.revoked_at().is_none() {
            let revoked = Event::ConsentRevoked {
                consent_id: id.clone(),
                principal_ref: consent.terms.principal_ref.clone(),
                by: viewer.attribution(),
            };
            log(cx, revoked)?;
        }
        ConsentRecord::load(cx, id)
    }
}
