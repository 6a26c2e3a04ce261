//! Listing, showing and revoking grants.

use super::view::{GrantRecord, GrantView};
use crate::{
    decide::chain::Chain,
    ledger::{Page, Paging, Selection},
    model::{AgentId, Event, Grant, GrantId, Level, Result, State, Status, Time},
    ops::{
        Access, Credentials, Operation,
        callers::{Caller, Viewer, presented_chain},
        context::Cx,
        filter::{Filter, Owners},
        lists::{list, passes},
        logging::log,
        proposals::{ProposalView, Reject},
        visibility::{find_grant, waiting_proposal_for},
    },
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;
use std::collections::BTreeMap;

// Lists the grants that the caller may see.
#[skip_serializing_none]
#[derive(Default, Serialize, Deserialize, JsonSchema, clap::Args)]
pub struct List {
    /// The same as --agent
    #[arg(long, value_name = "AGENT", hide = true)]
    pub actor_agent_id: Option<AgentId>,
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

list! {
    /// A page of grants, in the v0 form.
    GrantRecords, "knowtation.delegation_grant_list/v0", grants: GrantRecord
}

/// A page of grants.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Grants {
    #[serde(flatten)]
    pub list: GrantRecords,
    /// What the v0 record has no field for, by grant.
    pub details: BTreeMap<GrantId, Detail>,
}

/// How a listed grant stands.
#[skip_serializing_none]
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Detail {
    pub level: Level,
    pub status: Status,
    pub parent_grant_id: Option<GrantId>,
    pub blocked: Option<String>,
}

impl Detail {
    fn of(chain: &Chain, now: Time) -> Self {
        Self {
            level: chain.grant.terms.level,
            status: chain.status(now),
            parent_grant_id: chain.grant.terms.parent_grant_id.clone(),
            blocked: chain.obstacle(now),
        }
    }
}

impl Operation for List {
    type Caller = Viewer;
    type Output = Grants;
    const ACCESS: Access = Access::Read;

    fn run(self, cx: &mut Cx, viewer: Viewer) -> Result<Grants> {
        let among = match self.status {
            Some(Status::Active) => Selection::Live(cx.now),
            _ => Selection::All,
        };
        let wanted = self.filter.resolve(cx, &viewer)?;
        let chains = visible_grants(cx, &viewer, among, &self.paging, |chain| {
            let owners = || Ok(Owners::of_parties(&chain.parties));
            Ok(
                passes(&self.actor_agent_id, &chain.grant.terms.actor_agent_id)
                    && passes(&self.status, &chain.status(cx.now))
                    && wanted.includes(chain.grant.issued_at, owners)?,
            )
        })?;
        let mut details = BTreeMap::new();
        for chain in &chains.items {
            details.insert(chain.grant.grant_id.clone(), Detail::of(chain, cx.now));
        }
        let records = Page {
            items: chains.items.iter().map(GrantRecord::from).collect(),
            next_cursor: chains.next_cursor,
        };
        Ok(Grants {
            list: GrantRecords::new(cx, records),
            details,
        })
    }
}

/// A page of the viewer's grants that `is_wanted` picks.
pub fn visible_grants(
    cx: &Cx,
    viewer: &Viewer,
    among: Selection,
    paging: &Paging,
    is_wanted: impl Fn(&Chain) -> Result<bool>,
) -> Result<Page<Chain>> {
    cx.tx.page(among, paging, |grant: Grant| {
        let chain = Chain::load(cx.tx, &grant.grant_id)?;
        let is_listed = viewer.owns_grant(&chain) && is_wanted(&chain)?;
        Ok(is_listed.then_some(chain))
    })
}

// Shows one grant.
#[derive(Serialize, Deserialize, JsonSchema, clap::Args)]
pub struct Show {
    /// The grant's id
    pub grant_id: GrantId,
}

impl Operation for Show {
    type Caller = Viewer;
    type Output = GrantView;
    const ACCESS: Access = Access::Read;

    fn run(self, cx: &mut Cx, viewer: Viewer) -> Result<GrantView> {
        let chain = find_grant(cx, &viewer, &self.grant_id)?;
        GrantView::of(cx, &chain)
    }
}

/// Shows the bearer's own grant.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct ShowOwn {}

/// A live bearer, or any bearer that the local user presents, since they can see every grant anyway.
pub struct LiveOrLocalBearer(Chain);

impl Caller<ShowOwn> for LiveOrLocalBearer {
    fn identify(cx: &Cx, credentials: &Credentials, _: &ShowOwn) -> Result<Self> {
        let chain = presented_chain(cx, credentials)?;
        if credentials.local.is_none() {
            chain.check_not_dead(cx.now)?;
        }
        Ok(Self(chain))
    }
}

impl Operation for ShowOwn {
    type Caller = LiveOrLocalBearer;
    type Output = GrantView;
    const ACCESS: Access = Access::ReadOwn;

    fn run(self, cx: &mut Cx, LiveOrLocalBearer(chain): LiveOrLocalBearer) -> Result<GrantView> {
        GrantView::of(cx, &chain)
    }
}

// Revokes a grant, and with it every sub-grant below.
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
    type Caller = Viewer;
    type Output = Revoked;
    const ACCESS: Access = Access::Narrow;

    fn run(self, cx: &mut Cx, viewer: Viewer) -> Result<Revoked> {
        let grant_id = &self.grant_id;
        if cx.tx.get::<Grant>(grant_id)?.is_none()
            && let Some(proposal_id) = waiting_proposal_for(cx, &viewer, grant_id)?
        {
            let rejected = Reject::plain(proposal_id).run(cx, viewer)?;
            return Ok(Revoked::Proposal(Box::new(rejected)));
        }
        let chain = find_grant(cx, &viewer, grant_id)?;
        if chain.revocation().is_none() {
            let revoked = Event::GrantRevoked {
                grant_id: grant_id.clone(),
                principal_ref: chain.grant.principal_ref.clone(),
                by: viewer.attribution(),
            };
            log(cx, revoked)?;
        }
        let record = GrantRecord::from(&Chain::load(cx.tx, grant_id)?);
        Ok(Revoked::Grant(Box::new(record)))
    }
}
