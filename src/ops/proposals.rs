//! Filing, showing and settling proposals.

use super::{Access, Caller, Cx, Operation, Paging, list};
use crate::{
    decide::{
        admit::admit, approval::Approvers, chain::Chain, outlook::HeldBack, policy::Policies,
    },
    host,
    ledger::Selection,
    model::{
        AgentId, Attribution, Code, Digest, Event, Grant, Policy, Principal, Proposal, ProposalId,
        ProposalRef, ProposalStatus, Result, Role, State, Terms, Time, Via, is_default,
    },
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;
use std::{collections::BTreeMap, rc::Rc, sync::Arc};

const MAX_WAITING: usize = 50;

#[skip_serializing_none]
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct ProposalView {
    pub schema: String,
    #[serde(flatten)]
    pub about: ProposalRef,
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
    /// Why it waits but could not be approved now.
    pub blocked: Option<String>,
    /// For an action, the agent that asks.
    pub actor_agent_id: Option<AgentId>,
    /// For a grant, what its terms let through and a policy does not.
    #[serde(default, skip_serializing_if = "is_default")]
    pub held_back: HeldBack,
    /// For a change of policy, the one that it replaces, and what its writer should hear.
    pub replaces: Option<Arc<Policy>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notices: Vec<String>,
}

impl ProposalView {
    pub fn awaits_answer(&self) -> bool {
        self.status == ProposalStatus::Waiting && self.blocked.is_none()
    }
}

list!(Proposals, "knowtation.delegation_proposal_list/v0", proposals: ProposalView);

impl Cx<'_, '_> {
    pub(super) fn admit(&self, terms: &Terms) -> Result<()> {
        if terms.starts_work() {
            self.gate.open()?;
        }
        let admins = match terms {
            Terms::PrincipalRemove { .. } => self
                .tx
                .all::<Principal>(Selection::With("role", Role::Admin.as_str()))?,
            _ => Vec::new(),
        };
        admit(
            self.tx,
            terms,
            admins
                .iter()
                .filter(|admin| admin.revoked_at.is_none())
                .count(),
            self.now,
        )
    }

    /// Checks terms as filing would, and writes nothing.
    pub(super) fn rehearse(&self, terms: &Terms) -> Result<()> {
        if let Caller::Bearer(chain) = &self.caller {
            chain.check_usable_with_leases(self.now)?;
        }
        self.admit(terms)
    }

    pub(super) fn propose(&mut self, terms: Terms) -> Result<ProposalView> {
        self.file(host::fresh()?, terms, self.caller.by())
    }

    pub(super) fn file(
        &mut self,
        proposal_id: ProposalId,
        terms: Terms,
        by: Attribution,
    ) -> Result<ProposalView> {
        self.rehearse(&terms)?;
        // Sub-grants share their root's quota, or minting them would lift it.
        let quota = |filer: &str, via| match via {
            Via::Bearer => {
                Chain::load(self.tx, filer).map(|chain| chain.root().grant.grant_id.to_string())
            }
            _ => Ok(filer.to_owned()),
        };
        let own = quota(&by.by, by.via)?;
        let waiting = self.tx.all::<Proposal>(Selection::Waiting)?;
        Code::TooManyProposals.unless(
            terms.signed_at_filing()
                || waiting
                    .iter()
                    .filter(|other| quota(&other.filed_by, other.via).as_ref() == Ok(&own))
                    .count()
                    < MAX_WAITING,
            format_args!("{MAX_WAITING} of this filer's proposals are waiting already"),
            "settle some first: delegation proposal approve",
        )?;
        let new = self.tx.get::<Proposal>(&proposal_id)?.is_none();
        Code::Conflict.unless(
            new,
            format_args!("{proposal_id} exists already"),
            "choose another id",
        )?;
        let (about, expires_at) = (
            ProposalRef::new(&proposal_id, &terms),
            self.now.plus(terms.waits_seconds()),
        );
        self.log(Event::Filed {
            about,
            by,
            expires_at,
            terms,
        })?;
        self.proposal_view(&*self.tx.need(&proposal_id)?)
    }

    pub(super) fn proposal_view(&self, proposal: &Proposal) -> Result<ProposalView> {
        let mut texts = BTreeMap::new();
        for digest in proposal.terms.texts() {
            texts.extend(
                self.tx
                    .text(Some(digest), Some(&proposal.proposal_id))?
                    .map(|text| (digest.clone(), text)),
            );
        }
        let (mut actor_agent_id, mut replaces, mut notices) = (None, None, Vec::new());
        let mut held_back = HeldBack::default();
        match &proposal.terms {
            Terms::Mint(mint) => {
                held_back = HeldBack::of(
                    &mint.grant,
                    &Policies::load(self.tx, Some(&mint.principal_ref))?,
                );
            }
            Terms::Action { grant_id, .. } => {
                actor_agent_id = Some(
                    self.tx
                        .need::<Grant>(grant_id)?
                        .terms
                        .actor_agent_id
                        .clone(),
                )
            }
            Terms::PolicyChange {
                member,
                policy,
                replaces: earlier,
            } => {
                if let Some(Terms::PolicyChange { policy, .. }) = earlier
                    .as_ref()
                    .map(|id| self.tx.need::<Proposal>(id))
                    .transpose()?
                    .map(|it| it.terms.clone())
                {
                    replaces = policy;
                }
                let (org, policy) = (Policies::load(self.tx, None)?.org, policy.clone());
                notices = match member {
                    Some(_) if policy.is_some() => Policies {
                        org,
                        member: policy,
                    }
                    .notices(),
                    _ => Policies {
                        org: policy,
                        member: None,
                    }
                    .notices(),
                };
            }
            _ => {}
        }
        let approvers = Approvers::of(self.tx, &proposal.terms)?;
        let obstacle = || {
            self.admit(&proposal.terms)
                .and_then(|()| approvers.remain(self.tx))
                .err()
        };
        let blocked = (proposal.status == ProposalStatus::Waiting)
            .then(obstacle)
            .flatten();
        Ok(ProposalView {
            blocked: blocked.map(|refusal| refusal.error),
            actor_agent_id,
            held_back,
            replaces,
            notices,
            schema: "knowtation.delegation_proposal/v0".into(),
            about: ProposalRef::new(&proposal.proposal_id, &proposal.terms),
            status: proposal.status,
            filed_by: proposal.filed_by.clone(),
            via: proposal.via,
            created: proposal.created,
            expires_at: proposal.expires_at,
            approvers,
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
            || proposal
                .terms
                .subject()
                .principal_ref
                .is_some_and(|subject| self.caller.owns(&subject))
            || matches!(&self.caller, Caller::Token(_, me) if Approvers::of(self.tx, &proposal.terms)?.include(me)))
    }

    fn proposal(&self, id: &ProposalId) -> Result<Rc<Proposal>> {
        self.find(id, Code::UnknownProposal, |proposal| {
            self.sees_proposal(proposal)
        })
    }

    /// The waiting proposal that would create `id`, if the caller can see one.
    pub(super) fn pending(&self, id: &str) -> Result<Option<Proposal>> {
        for proposal in self.tx.all::<Proposal>(Selection::Waiting)? {
            if proposal.subject_id.as_deref() == Some(id) && self.sees_proposal(&proposal)? {
                return Ok(Some(proposal));
            }
        }
        Ok(None)
    }
}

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
    type Output = Proposals;
    const ACCESS: Access = Access::Read;

    fn run(self, cx: &mut Cx) -> Result<Proposals> {
        let among = match self.status {
            Some(ProposalStatus::Waiting) => Selection::Waiting,
            Some(status) => Selection::With("status", status.as_str()),
            None => Selection::All,
        };
        let pick = |proposal: Proposal| {
            cx.sees_proposal(&proposal)?
                .then(|| cx.proposal_view(&proposal))
                .transpose()
        };
        Ok(Proposals::new(cx, cx.tx.page(among, &self.paging, pick)?))
    }
}

#[derive(Serialize, Deserialize, JsonSchema, clap::Args)]
pub struct Show {
    /// The proposal's id
    pub proposal_id: ProposalId,
}

impl Operation for Show {
    type Output = ProposalView;
    const ACCESS: Access = Access::Read;

    fn run(self, cx: &mut Cx) -> Result<ProposalView> {
        cx.proposal_view(&*cx.proposal(&self.proposal_id)?)
    }
}

#[derive(Serialize, Deserialize, JsonSchema, clap::Args)]
pub struct Reject {
    /// The proposal's id
    pub proposal_id: ProposalId,
}

impl Operation for Reject {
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
            cx.log(Event::Rejected {
                about: ProposalRef::new(id, &proposal.terms),
                by: cx.caller.by(),
            })?;
        }
        cx.proposal_view(&*cx.tx.need(id)?)
    }
}
