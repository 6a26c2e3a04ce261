//! How far a proposal has come toward the quorums that bind it. They are always those of the policy in force now.

use super::binding::{self, Bound, binding_act};
use crate::{
    decide::{chain::Chain, keys, policy::Policies},
    model::{
        ActKind, Class, Code, Error, Governed, GrantId, GrantTerms, GroupName, Policy, Principal,
        PrincipalRef, Proposal, ProposalId, RequestRecord, Result, Role, Signature, State, Terms,
        text,
    },
};
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;
use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

/// How one approval rule stands for one proposal.
#[skip_serializing_none]
#[derive(Clone, Debug, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Quorum {
    /// The rule's place among the policy's `[[approvals]]`, from 1.
    pub rule: usize,
    pub group: GroupName,
    pub needed: usize,
    /// The members whose signatures count so far.
    pub signed: Vec<PrincipalRef>,
    /// The other members whose signatures would count.
    pub may_sign: Vec<PrincipalRef>,
    /// The requester, if the rule leaves them out.
    pub left_out: Option<PrincipalRef>,
}

impl Quorum {
    /// Whether enough have signed.
    pub fn is_met(&self) -> bool {
        self.signed.len() >= self.needed
    }
}

/// All that the approval rules ask of one proposal.
#[derive(Default)]
pub struct Quorums {
    /// Empty if no rule binds it.
    pub each: Vec<Quorum>,
    /// Whether its usual approver has to sign too, because it holds more than the rules bind.
    pub needs_usual_approver: bool,
}

impl Quorums {
    /// How they stand with these signers, in the order in which they signed.
    pub fn of(state: &impl State, terms: &Terms, signers: &[PrincipalRef]) -> Result<Self> {
        if is_about_own_keys(terms, signers.first()) {
            return Ok(Self::default());
        }
        let policies = Policies::load(state, None)?;
        let Some(org) = policies
            .org
            .as_deref()
            .filter(|org| !org.approvals.is_empty())
        else {
            return Ok(Self::default());
        };
        let found = Found::of(state, &policies, org, terms)?;

        let subject = terms.subject().principal_ref;
        let requester = match governed(terms) {
            Some(_) => signers.first(),
            None => subject.as_ref(),
        };
        let mut each = Vec::new();
        for bound in found.rules.values() {
            let members = bound.counting(requester).filter(|who| can_sign(state, who));
            let (signed, may_sign) = members.cloned().partition(|who| signers.contains(who));
            each.push(Quorum {
                rule: bound.number,
                group: bound.rule.by.clone(),
                needed: bound.needed(),
                signed,
                may_sign,
                left_out: requester.filter(|_| bound.rule.not_requester).cloned(),
            });
        }
        Ok(Self {
            each,
            needs_usual_approver: found.has_unbound,
        })
    }

    /// How they stand with the signatures that count now.
    pub fn now(state: &impl State, proposal: &Proposal) -> Result<Self> {
        Self::of(state, &proposal.terms, &signers(state, proposal)?)
    }

    /// How they would stand with one more signature.
    pub fn with(state: &impl State, proposal: &Proposal, signer: &PrincipalRef) -> Result<Self> {
        Self::of(
            state,
            &proposal.terms,
            &signers_with(state, proposal, signer)?,
        )
    }

    /// Whether an approval that was given earlier still has its quorums. One from before a rule has not.
    pub fn still_hold(state: &impl State, proposal_id: &ProposalId) -> Result<bool> {
        let proposal = state.need::<Proposal>(proposal_id)?;
        Ok(Self::now(state, &proposal)?.are_met())
    }

    /// Whether any rule binds the proposal.
    pub fn bind(&self) -> bool {
        !self.each.is_empty()
    }

    /// Whether each has enough signatures.
    pub fn are_met(&self) -> bool {
        self.each.iter().all(Quorum::is_met)
    }

    /// Whoever would bring one of them nearer.
    pub fn awaited(&self) -> BTreeSet<&PrincipalRef> {
        let unmet = self.each.iter().filter(|quorum| !quorum.is_met());
        unmet.flat_map(|quorum| &quorum.may_sign).collect()
    }

    /// Whether this principal's signature counts, or would.
    pub fn include(&self, who: &PrincipalRef) -> bool {
        let has = |quorum: &Quorum| quorum.signed.contains(who) || quorum.may_sign.contains(who);
        self.each.iter().any(has)
    }

    /// Whether the proposal is a change, which an admin has to sign before anybody else.
    pub fn take_an_admin_first(terms: &Terms) -> bool {
        governed(terms).is_some()
    }

    /// Refuses if too few members are left.
    pub fn remain(&self) -> Result<()> {
        for quorum in &self.each {
            let left = quorum.signed.len() + quorum.may_sign.len();
            Code::PrincipalMismatch.unless(
                left >= quorum.needed,
                format_args!(
                    "it needs {} of {}, and only {left} of them can sign it",
                    quorum.needed, quorum.group
                ),
                "an admin adds to that group: delegation policy apply",
            )?;
        }
        Ok(())
    }
}

/// A proposal's signatures that count now, in order.
pub fn counted_signatures(state: &impl State, proposal: &Proposal) -> Result<Vec<Signature>> {
    let good = keys::still_good(state, &proposal.signatures)?;
    // A change's first signer is its requester. If the next took that place, the requester could sign again and be counted.
    let first_key = |signatures: &[Signature]| signatures.first().map(|it| it.key_id.clone());
    if Quorums::take_an_admin_first(&proposal.terms)
        && first_key(&good) != first_key(&proposal.signatures)
    {
        return Ok(Vec::new());
    }
    Ok(good)
}

/// Who made those signatures.
pub fn signers(state: &impl State, proposal: &Proposal) -> Result<Vec<PrincipalRef>> {
    let counted = counted_signatures(state, proposal)?;
    Ok(counted.into_iter().map(|signature| signature.by).collect())
}

/// The same, were this principal to sign too.
pub fn signers_with(
    state: &impl State,
    proposal: &Proposal,
    signer: &PrincipalRef,
) -> Result<Vec<PrincipalRef>> {
    let mut signers = signers(state, proposal)?;
    if !signers.contains(signer) {
        signers.push(signer.clone());
    }
    Ok(signers)
}

/// The rules of a policy that bind some terms, in words.
pub fn rules_binding(state: &impl State, org: &Arc<Policy>, terms: &Terms) -> Result<Vec<String>> {
    let policies = Policies {
        org: Some(org.clone()),
        member: None,
    };
    let found = Found::of(state, &policies, org, terms)?;
    Ok(found.rules.values().map(ToString::to_string).collect())
}

/// Whether a member of a group is still somebody who can approve.
pub(super) fn can_sign(state: &impl State, who: &PrincipalRef) -> bool {
    let principal = state.get::<Principal>(who).ok().flatten();
    principal
        .is_some_and(|principal| principal.revoked_at.is_none() && principal.role != Role::Auditor)
}

/// The refusal of a signature that would bring no quorum nearer. `signers` have signed already.
pub fn why_not_counted(
    quorums: &[Quorum],
    signers: &[PrincipalRef],
    who: &PrincipalRef,
    proposal_id: &ProposalId,
) -> Error {
    let why = if signers.contains(who) {
        "you have signed it already, and count once"
    } else if quorums
        .iter()
        .any(|quorum| quorum.left_out.as_ref() == Some(who))
    {
        "it is asked in your name, and the requester does not count"
    } else {
        "it does not wait for you"
    };
    let needs = quorums
        .iter()
        .map(|quorum| format!("{} of {}", quorum.needed, quorum.group));
    Code::PrincipalMismatch.because(
        format_args!("{proposal_id} needs {}; {why}", text::list(needs)),
        format_args!("see who may sign: delegation proposal show {proposal_id}"),
    )
}

/// Which kind of change these terms are, if a rule can bind them as one.
fn governed(terms: &Terms) -> Option<Governed> {
    match terms {
        Terms::PolicyChange { member: None, .. } => Some(Governed::Policy),
        Terms::PrincipalAdd { .. }
        | Terms::PrincipalRemove { .. }
        | Terms::KeyAdd { .. }
        | Terms::KeyRemove { .. } => Some(Governed::Principals),
        // Only its own principal can approve a passkey, and a person looks after their own keys alone.
        Terms::PasskeyAdd { .. } => None,
        // A member's policy can only narrow, and has no approval rules.
        Terms::PolicyChange {
            member: Some(_), ..
        }
        | Terms::PrincipalRename { .. }
        | Terms::TokenIssue(_)
        | Terms::AgentRegister { .. }
        | Terms::AgentUpdate { .. }
        | Terms::Consent(_)
        | Terms::Mint(_)
        | Terms::Action { .. }
        | Terms::SimilarActions { .. }
        | Terms::StandingRule(_)
        | Terms::ProjectFile { .. }
        | Terms::Resume { .. }
        | Terms::Recover(_) => None,
    }
}

/// The principal whose keys these terms change, if they change any.
fn key_holder(terms: &Terms) -> Option<&PrincipalRef> {
    if let Terms::KeyAdd { principal_ref, .. } | Terms::KeyRemove { principal_ref, .. } = terms {
        return Some(principal_ref);
    }
    None
}

/// A person looks after their own keys alone. The rules bind only an admin who does it for them.
fn is_about_own_keys(terms: &Terms, first_signer: Option<&PrincipalRef>) -> bool {
    key_holder(terms).is_some_and(|holder| first_signer.is_none_or(|signer| signer == holder))
}

/// The rules that bind some terms, as they are found.
struct Found<'a> {
    policies: &'a Policies,
    org: &'a Policy,
    rules: BTreeMap<usize, Bound<'a>>,
    has_unbound: bool,
}

impl<'a> Found<'a> {
    fn of(
        state: &impl State,
        policies: &'a Policies,
        org: &'a Policy,
        terms: &'a Terms,
    ) -> Result<Self> {
        let mut found = Self {
            policies,
            org,
            rules: BTreeMap::new(),
            has_unbound: false,
        };
        found.add_terms(state, terms)?;
        Ok(found)
    }

    fn add_terms(&mut self, state: &impl State, terms: &'a Terms) -> Result<()> {
        if let Some(change) = governed(terms) {
            // A key for a group's member is that member's signature, so it could undo a guard on the policy.
            let is_for_a_member = key_holder(terms)
                .is_some_and(|holder| self.org.groups.values().any(|group| group.contains(holder)));
            let rules = binding::all(self.org).filter(|bound| {
                let changes = &bound.rule.changes;
                changes.contains(&change)
                    || (is_for_a_member && changes.contains(&Governed::Policy))
            });
            self.rules.extend(rules.map(|bound| (bound.number, bound)));
            self.has_unbound = true;
        } else if let Terms::Mint(mint) = terms {
            self.add_grant(&mint.grant);
        } else if let Terms::Action {
            grant_id,
            asks,
            request,
            ..
        } = terms
        {
            self.add_request(state, grant_id, asks, request)?;
        } else if let Terms::SimilarActions { kinds, .. } = terms {
            kinds.iter().for_each(|kind| self.add_kind(kind));
        } else if let Terms::StandingRule(rule) = terms {
            self.add_kind(&rule.kind);
        }
        Ok(())
    }

    /// Notes the rules that bind one action. The reads, local work and unknown programs by which
    /// a command carries out a bound action need nobody more. Any graver action keeps its usual approver.
    fn add(&mut self, action: &str, rules: impl Iterator<Item = Bound<'a>>) {
        let mut is_bound = false;
        for bound in rules {
            self.rules.insert(bound.number, bound);
            is_bound = true;
        }
        let class = self.policies.rating(action).class;
        let is_minor = matches!(class, Class::Read | Class::Local | Class::Unknown);
        self.has_unbound |= !is_bound && !is_minor && !action.contains('*');
    }

    fn add_kind(&mut self, kind: &ActKind) {
        let binds = |bound: &Bound| bound.binds(&kind.action, kind.destination.as_ref());
        self.add(&kind.action, binding::all(self.org).filter(binds));
    }

    fn add_grant(&mut self, grant: &GrantTerms) {
        for named in &grant.actions {
            let class = self.policies.class_named_by(named);
            let binds = |bound: &Bound| bound.binds_named(named, class, grant);
            self.add(named, binding::all(self.org).filter(binds));
        }
    }

    /// An approval admits the whole request. So an act that did not ask counts too, if a rule has come to bind it since.
    fn add_request(
        &mut self,
        state: &impl State,
        grant_id: &GrantId,
        asks: &BTreeSet<ActKind>,
        request: &'a RequestRecord,
    ) -> Result<()> {
        let chain = Chain::load(state, grant_id)?;
        for act in &request.acts {
            let is_asked =
                |kind: &ActKind| kind.action == act.action && kind.destination == act.destination;
            if asks.iter().any(is_asked) {
                self.add(&act.action, binding_act(self.org, act));
                continue;
            }
            let class = self.policies.rating(&act.action).class;
            for bound in binding_act(self.org, act) {
                if !bound.is_met_by_grant(&chain, act, class) {
                    self.rules.insert(bound.number, bound);
                }
            }
        }
        Ok(())
    }
}
