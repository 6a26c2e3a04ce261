//! Listing, showing and rejecting proposals.

use super::view::ProposalView;
use crate::{
    ledger::{Paging, Selection},
    model::{Code, Event, Proposal, ProposalId, ProposalRef, ProposalStatus, Result, State, Terms},
    ops::{
        Access, Credentials, Operation,
        callers::{Caller, Viewer},
        context::Cx,
        lists::list,
        logging::log,
        visibility::{find_proposal, sees_proposal},
    },
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

list! {
    /// A page of proposals.
    Proposals, "knowtation.delegation_proposal_list/v0", proposals: ProposalView
}

// Lists the proposals that the caller may see.
#[skip_serializing_none]
#[derive(Default, Serialize, Deserialize, JsonSchema, clap::Args)]
#[group(skip)]
pub struct List {
    /// Only those in this state
    #[arg(long)]
    pub status: Option<ProposalStatus>,
    #[command(flatten)]
    #[serde(flatten)]
    pub paging: Paging,
}

impl Operation for List {
    type Caller = Viewer;
    type Output = Proposals;
    const ACCESS: Access = Access::Read;

    fn run(self, cx: &mut Cx, viewer: Viewer) -> Result<Proposals> {
        let among = match self.status {
            Some(ProposalStatus::Waiting) => Selection::Waiting,
            Some(status) => Selection::With("status", status.as_str()),
            None => Selection::All,
        };
        let page = cx.tx.page(among, &self.paging, |proposal: Proposal| {
            if !sees_proposal(cx, &viewer, &proposal)? {
                return Ok(None);
            }
            ProposalView::of(cx, &proposal).map(Some)
        })?;
        Ok(Proposals::new(cx, page))
    }
}

// Shows one proposal.
#[derive(Serialize, Deserialize, JsonSchema, clap::Args)]
pub struct Show {
    /// The proposal's id
    pub proposal_id: ProposalId,
}

/// Whoever asks to see a proposal.
pub enum Reader {
    Viewer(Viewer),
    /// A CI job, which has only the bearer of the grant that this very proposal asks for.
    Job,
}

impl Caller<Show> for Reader {
    fn identify(cx: &Cx, credentials: &Credentials, show: &Show) -> Result<Self> {
        if let Some(bearer) = &credentials.bearer
            && let Some(proposal) = cx.tx.get::<Proposal>(&show.proposal_id)?
            && let Terms::Mint(mint) = &proposal.terms
            && mint.workload.is_some()
            && mint.secret_sha256 == bearer.digest()
        {
            return Ok(Self::Job);
        }
        Viewer::identify(cx, credentials, show).map(Self::Viewer)
    }
}

impl Operation for Show {
    type Caller = Reader;
    type Output = ProposalView;
    const ACCESS: Access = Access::Read;

    fn run(self, cx: &mut Cx, reader: Reader) -> Result<ProposalView> {
        let proposal = match reader {
            Reader::Viewer(viewer) => find_proposal(cx, &viewer, &self.proposal_id)?,
            Reader::Job => cx.tx.need(&self.proposal_id)?,
        };
        ProposalView::of(cx, &proposal)
    }
}

// Rejects a waiting proposal. One that was rejected already, or has expired, is left as it is.
#[derive(Serialize, Deserialize, JsonSchema, clap::Args)]
pub struct Reject {
    /// The proposal's id
    pub proposal_id: ProposalId,
}

impl Operation for Reject {
    type Caller = Viewer;
    type Output = ProposalView;
    const ACCESS: Access = Access::Narrow;

    fn run(self, cx: &mut Cx, viewer: Viewer) -> Result<ProposalView> {
        let id = &self.proposal_id;
        let proposal = find_proposal(cx, &viewer, id)?;
        Code::ProposalClosed.unless(
            proposal.status != ProposalStatus::Approved,
            format_args!("{id} was approved already"),
            "revoke what it created instead",
        )?;
        if proposal.status == ProposalStatus::Waiting {
            let rejected = Event::Rejected {
                about: ProposalRef::new(id, &proposal.terms),
                by: viewer.attribution(),
            };
            log(cx, rejected)?;
        }
        ProposalView::load(cx, id)
    }
}
