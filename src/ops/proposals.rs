//! Filing, showing and settling proposals.

use super::{Access, Caller, Cx, Op, Paging, list};
use crate::{
    decide::{
        admit::admit,
        approval::{self, Approvers},
    },
    host,
    ledger::Among,
    model::*,
};
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;
use std::{collections::BTreeMap, rc::Rc};

const MAX_WAITING: usize = 50;

#[skip_serializing_none]
#[derive(Clone, Serialize, Deserialize)]
pub struct ProposalView {
    pub schema: String,
    #[serde(flatten)]
    pub about: About,
    pub status: ProposalStatus,
    pub filed_by: String,
    pub via: Via,
    pub created: Time,
    pub expires_at: Time,
    pub approvers: Approvers,
    pub settled_by: Option<String>,
    /// The phrase that an approver has to type.
    pub confirmation: Option<String>,
    pub terms: Terms,
    /// The free text behind each digest in the terms.
    pub texts: BTreeMap<Digest, String>,
}

list!(Proposals, "knowtation.delegation_proposal_list/v0", proposals: ProposalView);

impl Cx<'_, '_> {
    fn admit(&self, terms: &Terms) -> Result<()> {
        let admins = match terms {
            Terms::PrincipalRemove { .. } => self.tx.all::<Principal>(Among::With("role", Role::Admin.as_str()))?,
            _ => Vec::new(),
        };
        admit(self.tx, terms, admins.iter().filter(|admin| admin.revoked_at.is_none()).count(), self.now)
    }

    /// Checks terms as filing would, and writes nothing.
    pub(super) fn rehearse(&self, terms: &Terms) -> Result<()> {
        if let Caller::Bearer(chain) = &self.caller {
            chain.holds(self.now)?;
        }
        self.admit(terms)
    }

    pub(super) fn propose(&mut self, terms: Terms) -> Result<ProposalView> {
        self.file(host::fresh()?, terms, self.caller.by())
    }

    pub(super) fn file(&mut self, proposal_id: ProposalId, terms: Terms, by: By) -> Result<ProposalView> {
        self.rehearse(&terms)?;
        let waiting = self.tx.all::<Proposal>(Among::Waiting)?;
        Code::TooManyProposals.unless(
            waiting.iter().filter(|other| other.filed_by == by.by).count() < MAX_WAITING,
            format_args!("{MAX_WAITING} of this filer's proposals are waiting already"),
            "settle some first: delegation proposal approve",
        )?;
        let new = self.tx.get::<Proposal>(&proposal_id)?.is_none();
        Code::Conflict.unless(new, format_args!("{proposal_id} exists already"), "choose another id")?;
        let (about, expires_at) = (About::new(&proposal_id, &terms), self.now.plus(terms.waits_seconds()));
        self.log(Event::Filed { about, by, expires_at, terms })?;
        self.proposal_view(&*self.tx.need(&proposal_id)?)
    }

    /// Applies a proposal, once, if the proof is good and its terms still hold.
    pub(super) fn approve(&mut self, id: &ProposalId, by: PrincipalRef, proof: Proof) -> Result<ProposalView> {
        let proposal = self.tx.need::<Proposal>(id)?;
        let hash_at = |seq| Ok(self.tx.line(seq)?.map(Digest::of));
        approval::check(self.tx, &self.tx.head.ledger_id, &proposal, (&by, &proof), hash_at, self.now)?;
        self.admit(&proposal.terms)?;
        self.log(Event::Approved { about: About::new(id, &proposal.terms), by, proof })?;
        self.proposal_view(&*self.tx.need(id)?)
    }

    /// The enrolled principal who signed these terms, and their proof.
    pub(super) fn signed(
        &self,
        id: &ProposalId,
        terms: &Terms,
        head: Checkpoint,
        signature: String,
    ) -> Result<(PrincipalRef, Proof)> {
        let message = approval::message(&self.tx.head.ledger_id, id, terms, &head)?;
        Ok((approval::signer(&message, &signature)?, Proof::Signed { head, message, signature }))
    }

    pub(super) fn proposal_view(&self, proposal: &Proposal) -> Result<ProposalView> {
        let mut texts = BTreeMap::new();
        for digest in proposal.terms.texts() {
            texts.extend(self.tx.text(Some(digest))?.map(|text| (digest.clone(), text)));
        }
        Ok(ProposalView {
            schema: "knowtation.delegation_proposal/v0".into(),
            about: About::new(&proposal.proposal_id, &proposal.terms),
            status: proposal.status,
            filed_by: proposal.filed_by.clone(),
            via: proposal.via,
            created: proposal.created,
            expires_at: proposal.expires_at,
            approvers: Approvers::of(self.tx, &proposal.terms)?,
            settled_by: proposal.settled_by.clone(),
            confirmation: proposal.terms.phrase()?,
            terms: proposal.terms.clone(),
            texts,
        })
    }

    /// A proposal belongs to whoever filed it, whoever it is for, and whoever can approve it.
    pub(super) fn sees_proposal(&self, proposal: &Proposal) -> Result<bool> {
        Ok(self.caller.sees_all()
            || self.caller.by().by == proposal.filed_by
            || proposal.terms.subject().principal_ref.is_some_and(|subject| self.caller.owns(&subject))
            || matches!(&self.caller, Caller::Token(_, me) if Approvers::of(self.tx, &proposal.terms)?.include(me)))
    }

    fn proposal(&self, id: &ProposalId) -> Result<Rc<Proposal>> {
        self.find(id, Code::UnknownProposal, |proposal| self.sees_proposal(proposal))
    }

    /// The waiting proposal that would create `id`, if the caller can see one.
    pub(super) fn pending(&self, id: &str) -> Result<Option<Proposal>> {
        for proposal in self.tx.all::<Proposal>(Among::Waiting)? {
            if proposal.subject_id.as_deref() == Some(id) && self.sees_proposal(&proposal)? {
                return Ok(Some(proposal));
            }
        }
        Ok(None)
    }
}

#[skip_serializing_none]
#[derive(Default, Serialize, Deserialize, clap::Args)]
pub struct List {
    /// Only those in this state
    #[arg(long)]
    pub status: Option<ProposalStatus>,
    #[command(flatten)]
    #[serde(flatten)]
    pub paging: Paging,
}

impl Op for List {
    type Output = Proposals;
    const ACCESS: Access = Access::Look;

    fn run(self, cx: &mut Cx) -> Result<Proposals> {
        let among = match self.status {
            Some(ProposalStatus::Waiting) => Among::Waiting,
            Some(status) => Among::With("status", status.as_str()),
            None => Among::All,
        };
        let pick = |proposal: Proposal| cx.sees_proposal(&proposal)?.then(|| cx.proposal_view(&proposal)).transpose();
        Ok(Proposals::new(cx, cx.tx.page(among, &self.paging, pick)?))
    }
}

#[derive(Serialize, Deserialize, clap::Args)]
pub struct Show {
    /// The proposal's id
    pub proposal_id: ProposalId,
}

impl Op for Show {
    type Output = ProposalView;
    const ACCESS: Access = Access::Look;

    fn run(self, cx: &mut Cx) -> Result<ProposalView> {
        cx.proposal_view(&*cx.proposal(&self.proposal_id)?)
    }
}

#[derive(Serialize, Deserialize, clap::Args)]
pub struct Reject {
    /// The proposal's id
    pub proposal_id: ProposalId,
}

impl Op for Reject {
    type Output = ProposalView;
    const ACCESS: Access = Access::Narrow;

    fn run(self, cx: &mut Cx) -> Result<ProposalView> {
        let (id, proposal) = (&self.proposal_id, cx.proposal(&self.proposal_id)?);
        Code::ProposalClosed.unless(
            proposal.status != ProposalStatus::Approved,
            format_args!("{id} was approved already"),
            "revoke what it created instead",
        )?;
        if proposal.status == ProposalStatus::Waiting {
            cx.log(Event::Rejected { about: About::new(id, &proposal.terms), by: cx.caller.by() })?;
        }
        cx.proposal_view(&*cx.tx.need(id)?)
    }
}

/// Asks for what a signature has to cover besides the proposal.
#[derive(Serialize, Deserialize)]
pub struct Challenge {}

#[derive(Serialize, Deserialize)]
pub struct Position {
    pub ledger_id: LedgerId,
    pub checkpoint: Checkpoint,
}

impl Op for Challenge {
    type Output = Position;
    const ACCESS: Access = Access::Public;

    fn run(self, cx: &mut Cx) -> Result<Position> {
        Ok(Position { ledger_id: cx.tx.head.ledger_id.clone(), checkpoint: cx.tx.head.checkpoint() })
    }
}

#[skip_serializing_none]
#[derive(Serialize, Deserialize)]
pub struct Approve {
    pub proposal_id: ProposalId,
    /// The checkpoint that was signed.
    pub head: Checkpoint,
    /// An armored SSH signature, in the namespace `delegation`.
    pub signature: String,
    /// The typed phrase, where the proposal has one.
    pub confirm: Option<String>,
}

impl Op for Approve {
    type Output = ProposalView;
    const ACCESS: Access = Access::Sign;

    fn run(self, cx: &mut Cx) -> Result<ProposalView> {
        let id = &self.proposal_id;
        // Until a signature has been checked, the answer must not tell whether the proposal exists.
        let unsigned =
            || Code::BadSignature.because("the signature is not one over this approval", "delegation proposal approve");
        let proposal = cx.tx.get::<Proposal>(id)?.ok_or_else(unsigned)?;
        let (by, proof) = cx.signed(id, &proposal.terms, self.head, self.signature)?;
        let view = cx.approve(id, by, proof)?;
        Code::Waiting.unless(
            view.confirmation.is_none() || view.confirmation == self.confirm,
            format_args!("{id} still waits: that is not its phrase"),
            format_args!("delegation proposal approve {id}"),
        )?;
        Ok(view)
    }
}
