//! Which of the org's approval rules bind an act, a grant or a change.

use super::places::may_meet;
use crate::{
    decide::{chain::Chain, containment, level},
    model::{
        Act, ActionPattern, ApprovalRule, Class, Destination, GrantTerms, Groups, Policy,
        PrincipalRef, covers,
    },
};
use std::fmt;

/// One rule of the policy, with its group.
#[derive(Clone, Copy)]
pub struct Bound<'a> {
    /// Its place among the policy's `[[approvals]]`, from 1.
    pub number: usize,
    pub rule: &'a ApprovalRule,
    /// The policy's. If they lack the rule's group, nobody can meet it.
    groups: &'a Groups,
}

/// Every rule of a policy.
pub fn all(policy: &Policy) -> impl Iterator<Item = Bound<'_>> {
    policy
        .approvals
        .iter()
        .zip(1..)
        .map(|(rule, number)| Bound {
            number,
            rule,
            groups: &policy.groups,
        })
}

/// The rules that bind an act. One that is left to a door is bound there, where it really happens.
pub fn binding_act<'a>(policy: &'a Policy, act: &'a Act) -> impl Iterator<Item = Bound<'a>> {
    let destination = act
        .destination
        .as_ref()
        .filter(|_| !act.destination_unknown);
    all(policy).filter(move |bound| {
        !containment::is_left_to_a_door(act) && bound.binds(&act.action, destination)
    })
}

impl<'a> Bound<'a> {
    /// Whether it binds this action toward this place. A place that is not known could be any.
    pub fn binds(&self, action: &str, destination: Option<&Destination>) -> bool {
        self.rule.actions.iter().any(|bound| covers(bound, action))
            && destination.is_none_or(|destination| self.reaches(destination))
    }

    /// Whether it binds an action that a grant names. Only an outward action is held to the grant's destinations.
    pub fn binds_named(&self, named: &ActionPattern, class: Class, grant: &GrantTerms) -> bool {
        let overlaps = |bound: &ActionPattern| covers(bound, named) || covers(named, bound);
        let may_go_there =
            class != Class::Outward || grant.destinations.iter().any(|place| self.reaches(place));
        self.rule.actions.iter().any(overlaps) && may_go_there
    }

    fn reaches(&self, place: &str) -> bool {
        let own = &self.rule.destinations;
        own.is_empty() || own.iter().any(|own| may_meet(own, place))
    }

    /// The members whose signatures count, given who asks.
    pub fn counting(
        &self,
        requester: Option<&'a PrincipalRef>,
    ) -> impl Iterator<Item = &'a PrincipalRef> + use<'a> {
        let left_out = requester.filter(|_| self.rule.not_requester);
        let members = self.groups.get(&self.rule.by).into_iter().flatten();
        members.filter(move |member| Some(*member) != left_out)
    }

    /// How many signatures it takes.
    pub fn needed(&self) -> usize {
        self.rule.quorum.get().into()
    }

    /// Whether these signers are its quorum.
    pub fn is_met_by(&self, signers: &[PrincipalRef], requester: &'a PrincipalRef) -> bool {
        let signed = self
            .counting(Some(requester))
            .filter(|member| signers.contains(member));
        signed.count() >= self.needed()
    }

    /// Whether its quorum signed a grant of this chain that names the act. A grant from before the rule has no such signers.
    pub fn is_met_by_grant(&self, chain: &'a Chain, act: &Act, class: Class) -> bool {
        chain.links().any(|link| {
            level::names(&link.grant.terms, &act.action, class)
                && self.is_met_by(&link.signers, &link.grant.principal_ref)
        })
    }
}

impl fmt::Display for Bound<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ApprovalRule { by, quorum, .. } = self.rule;
        write!(f, "{quorum} of {by}, by approval rule {}", self.number)
    }
}
