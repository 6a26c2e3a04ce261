//! Showing and revoking grants.

use super::{
    Access, Cx, Operation, Paging, list,
    proposals::{ProposalView, Reject},
};
use crate::{
    decide::{chain::Chain, outlook::HeldBack, policy::Policies, risks::risks},
    ledger::{Page, Selection},
    model::{
        AbsolutePath, ActionPattern, AgentId, Allowance, Code, ConsentId, DestinationPattern,
        Event, Exclusion, FlowId, FlowVersion, Grant, GrantId, GrantTerms, INVARIANTS, Level,
        PrincipalRef, Proposal, Result, RunId, Scope, Spend, State, Status, TaskId, TaskRefs,
        Terms, Time, WorkspaceId, is_default,
    },
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;
use std::{
    collections::{BTreeMap, BTreeSet},
    rc::Rc,
};

/// `knowtation.delegation_grant/v0`.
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

impl From<&Chain> for GrantRecord {
    fn from(chain: &Chain) -> Self {
        let (grant, consent) = (&chain.grant, &chain.parties.consent.terms);
        let TaskRefs {
            task_ref,
            run_ref,
            flow_id,
            flow_version,
            ..
        } = grant.terms.pins.clone();
        Self {
            schema: "knowtation.delegation_grant/v0".into(),
            grant_id: grant.grant_id.clone(),
            consent_id: consent.consent_id.clone(),
            actor_agent_id: grant.terms.actor_agent_id.clone(),
            principal_ref: grant.principal_ref.clone(),
            scope: consent.scope,
            workspace_id: consent.workspace_id.clone(),
            task_ref,
            run_ref,
            flow_id,
            flow_version,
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
    pub exclusions: BTreeSet<Exclusion>,
}

impl From<&GrantTerms> for GrantScope {
    fn from(terms: &GrantTerms) -> Self {
        let GrantTerms {
            assets,
            actions,
            destinations,
            exclusions,
            ..
        } = terms.clone();
        Self {
            assets,
            actions,
            destinations,
            exclusions,
        }
    }
}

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
    /// The run that it works in.
    pub run_id: Option<RunId>,
    /// Why an active grant cannot be used now, such as a suspension.
    pub blocked: Option<String>,
    /// The approvals that it has not used up.
    pub allowances: Vec<Allowance>,
    /// What its terms let through and a policy does not.
    #[serde(default, skip_serializing_if = "is_default")]
    pub held_back: HeldBack,
}

/// The phrase that was typed for an elevation. Any other grant is confirmed by what made it, and this says what did.
fn confirmation(grant: &Grant, proposal: Option<&Proposal>) -> Result<String> {
    let level = grant.terms.level;
    let Some(Proposal {
        proposal_id,
        settled_by,
        ..
    }) = proposal
    else {
        let parent = grant.terms.parent_grant_id.as_deref().unwrap_or_default();
        return Ok(format!(
            "{level} sub-grant, within the confirmed terms of {parent}"
        ));
    };
    Ok(match (grant.terms.phrase()?, &grant.token_id) {
        (Some(phrase), _) => phrase,
        (None, Some(token_id)) => {
            format!("{level} grant, minted in {proposal_id} with the signed token {token_id}")
        }
        (None, None) => {
            format!(
                "{level} grant, signed in {proposal_id} by {}",
                settled_by.as_deref().unwrap_or_default()
            )
        }
    })
}

impl Cx<'_, '_> {
    pub(super) fn grant_view(&self, chain: &Chain) -> Result<GrantView> {
        let Grant {
            grant_id,
            terms,
            issued_at,
            expires_at,
            proposal_id,
            ..
        } = &*chain.grant;
        let proposal = proposal_id
            .as_ref()
            .map(|id| self.tx.need::<Proposal>(id))
            .transpose()?;
        let (revoked_at, revoked_by) = chain.revocation().unzip();
        let risks_shown = match proposal.as_ref().map(|proposal| &proposal.terms) {
            Some(Terms::Mint(mint)) if !mint.risks_shown.is_empty() => mint.risks_shown.clone(),
            _ => risks(terms),
        };
        let confirmation_text = Some(confirmation(&chain.grant, proposal.as_deref())?);
        let authority = Authority {
            schema_version: 1,
            grant_id: grant_id.clone(),
            level: terms.level,
            actor: terms.actor_agent_id.clone(),
            scope: terms.into(),
            risks_shown,
            confirmation_text,
            confirmed_at: *issued_at,
            expires_at: *expires_at,
            revoked_at,
            revoked_by: revoked_by.flatten(),
            permanent_invariants: INVARIANTS.iter().map(|(name, _)| (*name).into()).collect(),
        };
        let mut allowances = self
            .tx
            .all::<Allowance>(Selection::With("grant_id", grant_id))?;
        allowances.retain(|allowance| self.now < allowance.expires_at);
        let (status, spent, blocked) = (
            chain.status(self.now),
            chain.grant.spent(),
            chain.obstacle(self.now),
        );
        Ok(GrantView {
            schema: "delegation.grant/v1".into(),
            held_back: HeldBack::of(
                terms,
                &Policies::load(self.tx, Some(&chain.grant.principal_ref))?,
            ),
            grant: chain.into(),
            status,
            authority,
            terms: terms.clone(),
            spent,
            run_id: chain.within().run_id,
            blocked,
            allowances,
        })
    }

    pub(super) fn chain(&self, id: &GrantId) -> Result<Chain> {
        let visible = |grant: &Rc<Grant>| {
            Ok(self
                .caller
                .owns_grant(&Chain::load(self.tx, &grant.grant_id)?))
        };
        Chain::load(
            self.tx,
            &self.find(id, Code::UnknownGrant, visible)?.grant_id,
        )
    }

    /// The caller's grants that `wanted` picks.
    pub(super) fn chains(
        &self,
        among: Selection,
        paging: &Paging,
        wanted: impl Fn(&Chain) -> bool,
    ) -> Result<Page<Chain>> {
        self.tx.page(among, paging, |grant: Grant| {
            Ok(Some(Chain::load(self.tx, &grant.grant_id)?)
                .filter(|chain| self.caller.owns_grant(chain) && wanted(chain)))
        })
    }
}

list!(GrantRecords, "knowtation.delegation_grant_list/v0", grants: GrantRecord);

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Grants {
    #[serde(flatten)]
    pub list: GrantRecords,
    /// What the v0 record has no field for, by grant.
    pub details: BTreeMap<GrantId, Detail>,
}

#[skip_serializing_none]
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Detail {
    pub level: Level,
    pub status: Status,
    pub parent_grant_id: Option<GrantId>,
    pub blocked: Option<String>,
}

#[skip_serializing_none]
#[derive(Serialize, Deserialize, JsonSchema, clap::Args)]
pub struct List {
    /// Only this agent's
    #[arg(long, value_name = "AGENT")]
    pub actor_agent_id: Option<AgentId>,
    /// Only those in this state
    #[arg(long)]
    pub status: Option<Status>,
    #[command(flatten)]
    #[serde(flatten)]
    pub paging: Paging,
}

impl Operation for List {
    type Output = Grants;
    const ACCESS: Access = Access::Read;

    fn run(self, cx: &mut Cx) -> Result<Grants> {
        let among = if self.status == Some(Status::Active) {
            Selection::Live(cx.now)
        } else {
            Selection::All
        };
        let Page { items, next_cursor } = cx.chains(among, &self.paging, |chain| {
            self.actor_agent_id
                .as_ref()
                .is_none_or(|actor| *actor == chain.grant.terms.actor_agent_id)
                && self
                    .status
                    .is_none_or(|status| status == chain.status(cx.now))
        })?;
        let detail = |chain: &Chain| Detail {
            level: chain.grant.terms.level,
            status: chain.status(cx.now),
            parent_grant_id: chain.grant.terms.parent_grant_id.clone(),
            blocked: chain.obstacle(cx.now),
        };
        Ok(Grants {
            details: items
                .iter()
                .map(|chain| (chain.grant.grant_id.clone(), detail(chain)))
                .collect(),
            list: GrantRecords::new(
                cx,
                Page {
                    items: items.iter().map(Into::into).collect(),
                    next_cursor,
                },
            ),
        })
    }
}

#[derive(Serialize, Deserialize, JsonSchema, clap::Args)]
pub struct Show {
    /// The grant's id
    pub grant_id: GrantId,
}

impl Operation for Show {
    type Output = GrantView;
    const ACCESS: Access = Access::Read;

    fn run(self, cx: &mut Cx) -> Result<GrantView> {
        cx.grant_view(&cx.chain(&self.grant_id)?)
    }
}

#[derive(Serialize, Deserialize, JsonSchema, clap::Args)]
pub struct Revoke {
    /// The grant's id
    pub grant_id: GrantId,
}

/// A grant that still waits for approval is revoked by rejecting its proposal.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum Revoked {
    Grant(Box<GrantRecord>),
    Proposal(Box<ProposalView>),
}

impl Operation for Revoke {
    type Output = Revoked;
    const ACCESS: Access = Access::Narrow;

    fn run(self, cx: &mut Cx) -> Result<Revoked> {
        let grant_id = &self.grant_id;
        if cx.tx.get::<Grant>(grant_id)?.is_none()
            && let Some(Proposal { proposal_id, .. }) = cx.pending(grant_id)?
        {
            return Ok(Revoked::Proposal(Reject { proposal_id }.run(cx)?.into()));
        }
        let chain = cx.chain(grant_id)?;
        if chain.revocation().is_none() {
            let principal_ref = chain.grant.principal_ref.clone();
            cx.log(Event::GrantRevoked {
                grant_id: grant_id.clone(),
                principal_ref,
                by: cx.caller.by(),
            })?;
        }
        Ok(Revoked::Grant(Box::new((&cx.chain(grant_id)?).into())))
    }
}

/// Shows the bearer's own grant.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct ShowOwn {}

impl Operation for ShowOwn {
    type Output = GrantView;
    const ACCESS: Access = Access::ReadOwn;

    fn run(self, cx: &mut Cx) -> Result<GrantView> {
        // Whoever can open the ledger's file can see any grant, so a dead bearer hides nothing from them.
        let chain = if cx.credentials.local.is_some() {
            cx.bearer()?
        } else {
            cx.live_bearer()?
        };
        cx.grant_view(&chain)
    }
}
