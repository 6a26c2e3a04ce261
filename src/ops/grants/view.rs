//! A grant as it is shown.

use crate::{
    decide::{chain::Chain, held_back::HeldBack, policy::Policies, risks::risks},
    ledger::Selection,
    model::{
        AbsolutePath, ActionPattern, AgentId, Allowance, ConsentId, DestinationPattern, Exclusion,
        FlowId, FlowVersion, Grant, GrantId, GrantTerms, INVARIANTS, Level, PrincipalRef, Proposal,
        RefPattern, Result, RunId, Scope, Spend, State, Status, TaskId, Terms, Time,
        WorkloadIdentity, WorkspaceId, is_default,
    },
    ops::{context::Cx, rule_view::RuleView, workloads},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;
use std::collections::BTreeSet;

/// A grant with its terms, what it has spent, and what stands in its way.
#[skip_serializing_none]
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct GrantView {
    #[serde(default)]
    pub schema: String,
    pub grant: GrantRecord,
    pub status: Status,
    pub authority: Authority,
    /// The terms as they were signed.
    pub terms: GrantTerms,
    pub spent: Spend,
    /// The CI job that asked for it, or for a grant above it.
    pub workload: Option<WorkloadIdentity>,
    /// The run that it works in.
    pub run_id: Option<RunId>,
    /// Why an active grant cannot be used now, such as a suspension.
    pub blocked: Option<String>,
    /// The approvals that it has not used up.
    pub allowances: Vec<Allowance>,
    /// The standing rules that reach it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rules: Vec<RuleView>,
    /// What its terms let through and a policy does not.
    #[serde(default, skip_serializing_if = "is_default")]
    pub held_back: HeldBack,
}

impl GrantView {
    /// Whether it is active, and nothing stands in its way now.
    pub fn is_usable(&self) -> bool {
        self.status == Status::Active && self.blocked.is_none()
    }

    pub(in crate::ops) fn load(cx: &Cx, id: &GrantId) -> Result<Self> {
        Self::of(cx, &Chain::load(cx.tx, id)?)
    }

    pub(in crate::ops) fn of(cx: &Cx, chain: &Chain) -> Result<Self> {
        let grant = &chain.grant;
        let policies = Policies::load(cx.tx, Some(&grant.principal_ref))?;
        let mut allowances = cx
            .tx
            .all::<Allowance>(Selection::With("grant_id", &grant.grant_id))?;
        allowances.retain(|allowance| cx.now < allowance.expires_at);
        Ok(Self {
            schema: "delegation.grant/v1".into(),
            grant: GrantRecord::from(chain),
            status: chain.status(cx.now),
            authority: Authority::of(cx, chain)?,
            terms: grant.terms.clone(),
            spent: grant.spent(),
            workload: workloads::behind_grant(cx, chain)?,
            run_id: chain.within().run_id,
            blocked: chain.obstacle(cx.now),
            allowances,
            rules: RuleView::of_grant(cx, chain)?,
            held_back: HeldBack::of(&grant.terms, &policies),
        })
    }
}

/// A grant in the form `knowtation.delegation_grant/v0`.
#[skip_serializing_none]
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct GrantRecord {
    pub schema: String,
    pub grant_id: GrantId,
    pub consent_id: ConsentId,
    pub actor_agent_id: AgentId,
    pub principal_ref: PrincipalRef,
    pub scope: Scope,
    pub workspace_id: Option<WorkspaceId>,
    pub task_ref: Option<TaskId>,
    pub run_ref: Option<RunId>,
    pub flow_id: Option<FlowId>,
    pub flow_version: Option<FlowVersion>,
    pub expires_at: Time,
    /// When it, or anything that it hangs from, was first revoked.
    #[serialize_always]
    pub revoked_at: Option<Time>,
    pub max_actions: u64,
    pub action_count: u64,
    pub issued_at: Time,
}

impl GrantRecord {
    /// The cap on actions, if there is one.
    pub fn action_cap(&self) -> Option<u64> {
        Some(self.max_actions).filter(|cap| *cap > 0)
    }
}

impl From<&Chain> for GrantRecord {
    fn from(chain: &Chain) -> Self {
        let grant = &chain.grant;
        let consent = &chain.parties.consent.terms;
        let pins = grant.terms.pins.clone();
        Self {
            schema: "knowtation.delegation_grant/v0".into(),
            grant_id: grant.grant_id.clone(),
            consent_id: consent.consent_id.clone(),
            actor_agent_id: grant.terms.actor_agent_id.clone(),
            principal_ref: grant.principal_ref.clone(),
            scope: consent.scope,
            workspace_id: consent.workspace_id.clone(),
            task_ref: pins.task_ref,
            run_ref: pins.run_ref,
            flow_id: pins.flow_id,
            flow_version: pins.flow_version,
            expires_at: grant.expires_at,
            revoked_at: chain.revocation().map(|(at, _)| at),
            max_actions: grant.terms.max_actions,
            action_count: grant.action_count,
            issued_at: grant.issued_at,
        }
    }
}

/// What a grant reaches.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct GrantScope {
    pub assets: BTreeSet<AbsolutePath>,
    pub actions: BTreeSet<ActionPattern>,
    pub destinations: BTreeSet<DestinationPattern>,
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub refs: BTreeSet<RefPattern>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub no_force: bool,
    pub exclusions: BTreeSet<Exclusion>,
}

impl From<&GrantTerms> for GrantScope {
    fn from(terms: &GrantTerms) -> Self {
        Self {
            assets: terms.assets.clone(),
            actions: terms.actions.clone(),
            destinations: terms.destinations.clone(),
            refs: terms.refs.clone(),
            no_force: terms.no_force,
            exclusions: terms.exclusions.clone(),
        }
    }
}

/// What a person was shown of a grant, and how they confirmed it.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Authority {
    pub schema_version: u32,
    pub grant_id: GrantId,
    pub level: Level,
    pub actor: AgentId,
    pub scope: GrantScope,
    pub risks_shown: Vec<String>,
    pub confirmation_text: Option<String>,
    pub confirmed_at: Time,
    pub expires_at: Time,
    pub revoked_at: Option<Time>,
    pub revoked_by: Option<String>,
    pub permanent_invariants: Vec<String>,
}

impl Authority {
    fn of(cx: &Cx, chain: &Chain) -> Result<Self> {
        let grant = &chain.grant;
        let proposal = match &grant.proposal_id {
            Some(id) => Some(cx.tx.need::<Proposal>(id)?),
            None => None,
        };
        let (revoked_at, revoked_by) = chain.revocation().unzip();
        Ok(Self {
            schema_version: 1,
            grant_id: grant.grant_id.clone(),
            level: grant.terms.level,
            actor: grant.terms.actor_agent_id.clone(),
            scope: GrantScope::from(&grant.terms),
            risks_shown: risks_shown(grant, proposal.as_deref()),
            confirmation_text: Some(confirmation(grant, proposal.as_deref())?),
            confirmed_at: grant.issued_at,
            expires_at: grant.expires_at,
            revoked_at,
            revoked_by: revoked_by.flatten(),
            permanent_invariants: INVARIANTS.iter().map(|(name, _)| (*name).into()).collect(),
        })
    }
}

/// The risks as they were signed. Where none were, as for a sub-grant, they are worked out from the terms.
fn risks_shown(grant: &Grant, proposal: Option<&Proposal>) -> Vec<String> {
    if let Some(Proposal {
        terms: Terms::Mint(mint),
        ..
    }) = proposal
        && !mint.risks_shown.is_empty()
    {
        return mint.risks_shown.clone();
    }
    risks(&grant.terms)
}

/// The phrase that was typed for an elevation. For any other grant, a sentence that says what made it.
fn confirmation(grant: &Grant, proposal: Option<&Proposal>) -> Result<String> {
    let level = grant.terms.level;
    let Some(proposal) = proposal else {
        let parent = grant.terms.parent_grant_id.as_deref().unwrap_or_default();
        return Ok(format!(
            "{level} sub-grant, within the confirmed terms of {parent}"
        ));
    };
    if let Some(phrase) = grant.terms.phrase()? {
        return Ok(phrase);
    }
    let proposal_id = &proposal.proposal_id;
    if let Some(token_id) = &grant.token_id {
        return Ok(format!(
            "{level} grant, minted in {proposal_id} with the signed token {token_id}"
        ));
    }
    let signer = proposal.settled_by.as_deref().unwrap_or_default();
    Ok(format!(
        "{level} grant, signed in {proposal_id} by {signer}"
    ))
}
