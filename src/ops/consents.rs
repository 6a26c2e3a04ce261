//! A principal's standing permission for one agent to be given grants.

use super::{Access, Caller, Cx, Operation, Paging, list, proposals::ProposalView};
use crate::{
    decide::chain::Parties,
    host,
    ledger::Selection,
    model::{
        AgentId, Code, Consent, ConsentId, ConsentTerms, Event, FlowId, PrincipalRef, Result,
        Scope, Status, TaskId, TaskKind, Terms, Time, WorkspaceId,
    },
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;
use std::rc::Rc;

/// `knowtation.delegation_consent/v0`.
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

list!(Consents, "knowtation.delegation_consent_list/v0", consents: ConsentRecord);

impl From<&Parties> for ConsentRecord {
    fn from(parties: &Parties) -> Self {
        fn any<T>(list: Vec<T>) -> Option<Vec<T>> {
            Some(list).filter(|list| !list.is_empty())
        }
        let terms = parties.consent.terms.clone();
        Self {
            schema: "knowtation.delegation_consent/v0".into(),
            consent_id: terms.consent_id,
            principal_ref: terms.principal_ref,
            delegate_agent_id: terms.delegate_agent_id,
            scope: terms.scope,
            workspace_id: terms.workspace_id,
            allowed_flow_ids: any(terms.allowed_flow_ids),
            allowed_task_kinds: any(terms.allowed_task_kinds),
            allowed_task_ids: any(terms.allowed_task_ids),
            expires_at: terms.expires_at,
            revoked_at: parties.revoked_at(),
            evidence_ref: format!("proposal:{}", parties.consent.proposal_id),
            created: parties.consent.created,
        }
    }
}

impl Cx<'_, '_> {
    pub(super) fn sees_consent(&self, consent: &Consent) -> bool {
        self.caller.owns(&consent.terms.principal_ref)
            || matches!(&self.caller, Caller::Bearer(chain) if chain.grant.terms.consent_id == consent.terms.consent_id)
    }

    pub(super) fn consent(&self, id: &ConsentId) -> Result<Rc<Consent>> {
        self.find(id, Code::UnknownConsent, |consent| {
            Ok(self.sees_consent(consent))
        })
    }
}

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
    /// A principal who approves its elevations and actions, in your place
    #[arg(long = "approver", value_name = "REF", value_delimiter = ',')]
    #[serde(default)]
    pub approvers: Vec<PrincipalRef>,
}

impl Propose {
    /// Personal, with no allowlist and no end.
    pub fn plain(delegate_agent_id: AgentId) -> Self {
        let (consent_id, scope, workspace_id, expires_at) = (None, None, None, None);
        let (allowed_flow_ids, allowed_task_ids, allowed_task_kinds, approvers) =
            Default::default();
        Self {
            delegate_agent_id,
            consent_id,
            scope,
            workspace_id,
            expires_at,
            allowed_flow_ids,
            allowed_task_ids,
            allowed_task_kinds,
            approvers,
        }
    }
}

impl Operation for Propose {
    type Output = ProposalView;
    const ACCESS: Access = Access::Propose;

    fn run(self, cx: &mut Cx) -> Result<ProposalView> {
        let principal_ref = cx.me()?.principal_ref.clone();
        cx.agent(&self.delegate_agent_id)?;
        cx.propose(Terms::Consent(ConsentTerms {
            consent_id: self.consent_id.map_or_else(host::fresh, Ok)?,
            principal_ref,
            delegate_agent_id: self.delegate_agent_id,
            scope: self.scope.unwrap_or(Scope::Personal),
            workspace_id: self.workspace_id,
            allowed_flow_ids: self.allowed_flow_ids,
            allowed_task_kinds: self.allowed_task_kinds,
            allowed_task_ids: self.allowed_task_ids,
            approvers: self.approvers,
            expires_at: self.expires_at,
        }))
    }
}

#[skip_serializing_none]
#[derive(Serialize, Deserialize, JsonSchema, clap::Args)]
pub struct List {
    /// Only those in this state
    #[arg(long)]
    pub status: Option<Status>,
    #[command(flatten)]
    #[serde(flatten)]
    pub paging: Paging,
}

impl Operation for List {
    type Output = Consents;
    const ACCESS: Access = Access::Read;

    fn run(self, cx: &mut Cx) -> Result<Consents> {
        let pick = |consent: Consent| {
            let parties = Parties::load(cx.tx, &consent.terms.consent_id)?;
            let wanted = self
                .status
                .is_none_or(|status| status == parties.status(cx.now));
            Ok((wanted && cx.sees_consent(&consent)).then(|| (&parties).into()))
        };
        Ok(Consents::new(
            cx,
            cx.tx.page(Selection::All, &self.paging, pick)?,
        ))
    }
}

#[derive(Serialize, Deserialize, JsonSchema, clap::Args)]
pub struct Show {
    /// The consent's id
    pub consent_id: ConsentId,
}

impl Operation for Show {
    type Output = ConsentRecord;
    const ACCESS: Access = Access::Read;

    fn run(self, cx: &mut Cx) -> Result<ConsentRecord> {
        cx.consent(&self.consent_id)?;
        Ok((&Parties::load(cx.tx, &self.consent_id)?).into())
    }
}

#[derive(Serialize, Deserialize, JsonSchema, clap::Args)]
pub struct Revoke {
    /// The consent's id
    pub consent_id: ConsentId,
}

impl Operation for Revoke {
    type Output = ConsentRecord;
    const ACCESS: Access = Access::Narrow;

    fn run(self, cx: &mut Cx) -> Result<ConsentRecord> {
        let id = &self.consent_id;
        let consent = cx.find::<Consent>(id, Code::UnknownConsent, |own| {
            Ok(cx.caller.owns(&own.terms.principal_ref))
        })?;
        if Parties::load(cx.tx, id)?.revoked_at().is_none() {
            let principal_ref = consent.terms.principal_ref.clone();
            cx.log(Event::ConsentRevoked {
                consent_id: id.clone(),
                principal_ref,
                by: cx.caller.by(),
            })?;
        }
        Ok((&Parties::load(cx.tx, id)?).into())
    }
}
