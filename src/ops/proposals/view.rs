//! A proposal as its approver sees it.

use super::{admission::check_admissible, rejection::Rejection};
use crate::{
    decide::{
        approval::{self, Approvers},
        held_back::HeldBack,
        policy::{Policies, lifted_by},
        quorum::{self, Quorum, Quorums},
        rule_draft,
    },
    ledger::Selection,
    model::{
        AgentId, Digest, Error, Event, Grant, Policy, Principal, PrincipalRef, Proposal,
        ProposalId, ProposalRef, ProposalStatus, PushPreview, Result, RuleTerms, Run, State, Terms,
        Time, Via, WorkloadIdentity, is_default,
    },
    ops::{context::Cx, workloads},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;
use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

/// A proposal, with all that an approver needs in order to judge it.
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
    /// Whose signature it waits for. Under a quorum, those who would bring it nearer.
    pub approvers: Approvers,
    /// While it waits, each approval rule that binds it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub quorums: Vec<Quorum>,
    /// Who has signed toward its quorums, in order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub signers: Vec<PrincipalRef>,
    pub settled_by: Option<String>,
    #[serde(flatten)]
    pub rejection: Rejection,
    /// The phrase that an approver has to type.
    pub confirmation: Option<String>,
    pub terms: Terms,
    /// The free text behind each digest in the terms.
    pub texts: BTreeMap<Digest, String>,
    /// For a waiting push whose objects have arrived: its commits, its changes and its warnings.
    pub push_preview: Option<PushPreview>,
    /// Why it waits but could not be approved now.
    pub blocked: Option<String>,
    /// For an action, the agent that asks.
    pub actor_agent_id: Option<AgentId>,
    /// The CI job that asks for this grant or action.
    pub workload: Option<WorkloadIdentity>,
    /// For an action that was asked within a run, what that run is for.
    pub objective: Option<String>,
    /// For a waiting action, the standing rule that can be made from it, or else why none can.
    pub rule: Option<RuleTerms>,
    pub no_rule: Option<Error>,
    /// For a grant, what its terms let through and a policy does not.
    #[serde(default, skip_serializing_if = "is_default")]
    pub held_back: HeldBack,
    /// For a change of policy, the one that it replaces, and what its writer should hear.
    pub replaces: Option<Arc<Policy>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notices: Vec<String>,
}

impl ProposalView {
    /// Whether it has been neither approved nor rejected, and has not expired.
    pub fn is_waiting(&self) -> bool {
        self.status == ProposalStatus::Waiting
    }

    /// Whether it waits, and could be approved now.
    pub fn awaits_answer(&self) -> bool {
        self.is_waiting() && self.blocked.is_none()
    }

    pub(in crate::ops) fn load(cx: &Cx, id: &ProposalId) -> Result<Self> {
        let proposal = cx.tx.need::<Proposal>(id)?;
        Self::of(cx, &proposal)
    }

    pub(super) fn of(cx: &Cx, proposal: &Proposal) -> Result<Self> {
        let terms = &proposal.terms;
        let (quorums, signers) = if proposal.status == ProposalStatus::Waiting {
            let signers = quorum::signers(cx.tx, proposal)?;
            (Quorums::of(cx.tx, terms, &signers)?, signers)
        } else {
            let signers = proposal.signatures.iter().map(|it| it.by.clone());
            (Quorums::default(), signers.collect())
        };
        let approvers = awaited(cx, terms, &signers, &quorums)?;
        let is_waiting_action =
            proposal.status == ProposalStatus::Waiting && matches!(terms, Terms::Action { .. });
        let (rule, no_rule) = match is_waiting_action.then(|| rule_draft::draft(cx.tx, proposal)) {
            Some(Ok(rule)) => (Some(rule), None),
            Some(Err(refusal)) => (None, Some(refusal)),
            None => (None, None),
        };
        Ok(Self {
            schema: "knowtation.delegation_proposal/v0".into(),
            about: ProposalRef::new(&proposal.proposal_id, terms),
            status: proposal.status,
            filed_by: proposal.filed_by.clone(),
            via: proposal.via,
            created: proposal.created,
            expires_at: proposal.expires_at,
            blocked: why_blocked(cx, proposal, &approvers, &quorums),
            approvers,
            quorums: quorums.each,
            signers,
            settled_by: proposal.settled_by.clone(),
            rejection: Rejection::of(cx, proposal)?,
            confirmation: terms.phrase()?,
            terms: terms.clone(),
            texts: texts_of(cx, proposal)?,
            push_preview: push_preview_of(cx, proposal)?,
            actor_agent_id: asking_agent(cx, terms)?,
            workload: workloads::behind_terms(cx, terms)?,
            objective: objective(cx, proposal)?,
            rule,
            no_rule,
            held_back: held_back(cx, terms)?,
            replaces: replaced_policy(cx, terms)?,
            notices: [policy_notices(cx, terms)?, what_it_lifts(cx, terms)?].concat(),
        })
    }
}

/// Whose signatures would bring the proposal nearer to taking effect.
fn awaited(
    cx: &Cx,
    terms: &Terms,
    signers: &[PrincipalRef],
    quorums: &Quorums,
) -> Result<Approvers> {
    if !quorums.bind() || (Quorums::take_an_admin_first(terms) && signers.is_empty()) {
        return Approvers::of(cx.tx, terms);
    }
    let mut awaited: BTreeSet<_> = quorums.awaited().into_iter().cloned().collect();
    match approval::awaited_beside(cx.tx, quorums, terms, signers)? {
        Some(usual) => {
            let mut principals = cx.tx.all::<Principal>(Selection::All)?;
            principals.retain(|principal| usual.include(principal));
            awaited.extend(
                principals
                    .into_iter()
                    .map(|principal| principal.principal_ref),
            );
        }
        // Its quorum has been lowered, and one more signature completes it.
        None if quorums.are_met() => {
            let members = quorums
                .each
                .iter()
                .flat_map(|it| it.signed.iter().chain(&it.may_sign));
            awaited.extend(members.cloned());
        }
        None => {}
    }
    Ok(Approvers::OneOf(awaited.into_iter().collect()))
}

fn why_blocked(
    cx: &Cx,
    proposal: &Proposal,
    approvers: &Approvers,
    quorums: &Quorums,
) -> Option<String> {
    if proposal.status != ProposalStatus::Waiting {
        return None;
    }
    if let Err(refusal) = check_admissible(cx, &proposal.terms) {
        return Some(refusal.error);
    }
    let remain = quorums.remain().and_then(|()| approvers.remain(cx.tx));
    remain.err().map(|refusal| refusal.error)
}

fn texts_of(cx: &Cx, proposal: &Proposal) -> Result<BTreeMap<Digest, String>> {
    let mut texts = BTreeMap::new();
    for digest in proposal.terms.texts() {
        if let Some(text) = cx.tx.text(Some(digest), Some(&proposal.proposal_id))? {
            texts.insert(digest.clone(), text);
        }
    }
    Ok(texts)
}

fn push_preview_of(cx: &Cx, proposal: &Proposal) -> Result<Option<PushPreview>> {
    let Terms::Action {
        push_preview_sha256,
        ..
    } = &proposal.terms
    else {
        return Ok(None);
    };
    let kept = cx
        .tx
        .text(push_preview_sha256.as_ref(), Some(&proposal.proposal_id))?;
    Ok(kept.and_then(|json| serde_json::from_str(&json).ok()))
}

fn asking_agent(cx: &Cx, terms: &Terms) -> Result<Option<AgentId>> {
    let Terms::Action { grant_id, .. } = terms else {
        return Ok(None);
    };
    let grant = cx.tx.need::<Grant>(grant_id)?;
    Ok(Some(grant.terms.actor_agent_id.clone()))
}

/// For an action, the objective of the innermost of its runs that has one.
fn objective(cx: &Cx, proposal: &Proposal) -> Result<Option<String>> {
    if let Some(entry) = cx.tx.decision_that_filed(proposal)?
        && let Event::Decided(decided) = entry.event
    {
        for run_id in decided.within.ids() {
            if let Some(digest) = &cx.tx.need::<Run>(run_id)?.terms.objective_sha256 {
                return cx.tx.text(Some(digest), None);
            }
        }
    }
    Ok(None)
}

fn held_back(cx: &Cx, terms: &Terms) -> Result<HeldBack> {
    let Terms::Mint(mint) = terms else {
        return Ok(HeldBack::default());
    };
    let policies = Policies::load(cx.tx, Some(&mint.principal_ref))?;
    Ok(HeldBack::of(&mint.grant, &policies))
}

fn replaced_policy(cx: &Cx, terms: &Terms) -> Result<Option<Arc<Policy>>> {
    let Terms::PolicyChange {
        replaces: Some(earlier),
        ..
    } = terms
    else {
        return Ok(None);
    };
    let earlier = cx.tx.need::<Proposal>(earlier)?;
    let Terms::PolicyChange { policy, .. } = &earlier.terms else {
        return Ok(None);
    };
    Ok(policy.clone())
}

fn what_it_lifts(cx: &Cx, terms: &Terms) -> Result<Vec<String>> {
    let lifted = lifted_by(cx.tx, terms)?;
    Ok(Vec::from_iter(lifted.map(|narrowing| {
        format!("this lifts what was narrowed without a signature: {narrowing}")
    })))
}

fn policy_notices(cx: &Cx, terms: &Terms) -> Result<Vec<String>> {
    let Terms::PolicyChange {
        member,
        policy: Some(policy),
        ..
    } = terms
    else {
        return Ok(Vec::new());
    };
    let proposed = Some(policy.clone());
    let policies = match member {
        Some(_) => Policies {
            org: Policies::load(cx.tx, None)?.org,
            member: proposed,
        },
        None => Policies {
            org: proposed,
            member: None,
        },
    };
    Ok(policies.notices())
}
