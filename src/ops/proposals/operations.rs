//! Listing, showing and rejecting proposals.

use super::view::ProposalView;
use crate::{
    decide::chain::Chain,
    ledger::{Paging, Selection},
    model::{
        Code, Event, Proposal, ProposalId, ProposalRef, ProposalStatus, Result, ShortText, State,
        Terms, Withdrawal,
    },
    ops::{
        Access, Credentials, Operation,
        callers::{Caller, Viewer},
        context::Cx,
        filter::{Filter, Owners},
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
    pub filter: Filter,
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
        let wanted = self.filter.resolve(cx, &viewer)?;
        let page = cx.tx.page(among, &self.paging, |proposal: Proposal| {
            let owners = || Owners::of_terms(cx, &proposal.terms);
            if !wanted.includes(proposal.created, owners)?
                || !sees_proposal(cx, &viewer, &proposal)?
            {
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
#[skip_serializing_none]
#[derive(Serialize, Deserialize, JsonSchema, clap::Args)]
pub struct Reject {
    /// The proposal's id
    pub proposal_id: ProposalId,
    /// Why; the agent is told, and the log keeps it
    #[arg(long, value_name = "TEXT")]
    pub reason: Option<ShortText>,
    /// Records that nobody turned it down. This is taken only for an action whose grant has ended.
    #[arg(skip)]
    pub withdrawn: Option<Withdrawal>,
}

impl Reject {
    /// A rejection that gives no reason.
    pub fn plain(proposal_id: ProposalId) -> Self {
        Self {
            proposal_id,
            reason: None,
            withdrawn: None,
        }
    }

    /// Logs the rejection of a proposal that waits, and that the viewer may reject.
    pub(in crate::ops) fn log(
        &self,
        cx: &mut Cx,
        viewer: &Viewer,
        proposal: &Proposal,
    ) -> Result<()> {
        // A bearer speaks for the agent, which may take its own request back.
        if self.withdrawn.is_some() && !matches!(viewer, Viewer::Bearer(_)) {
            check_grant_has_ended(cx, proposal)?;
        }
        let rejected = Event::Rejected {
            about: ProposalRef::new(&proposal.proposal_id, &proposal.terms),
            by: viewer.attribution(),
            reason_sha256: cx.keep_note(self.reason.as_ref())?,
            withdrawn: self.withdrawn,
        };
        log(cx, rejected)?;
        Ok(())
    }
}

/// Whoever turns down a live request must not be able to record that nobody did.
fn check_grant_has_ended(cx: &Cx, proposal: &Proposal) -> Result<()> {
    let has_ended = match &proposal.terms {
        Terms::Action { grant_id, .. } => Chain::load(cx.tx, grant_id)?.is_dead(cx.now),
        _ => false,
    };
    Code::Invalid.unless(
        has_ended,
        "only an action whose grant has ended is withdrawn",
        "reject it instead",
    )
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
            self.log(cx, &viewer, &proposal)?;
        }
        ProposalView::load(cx, id)
    }
}
