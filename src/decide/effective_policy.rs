//! The org's policy and a member's, written out as one. Decisions do not use this: they ask each policy.

use super::policy::Policies;
use crate::model::{BareAction, Policy, Rules, is_listed};
use std::collections::BTreeSet;

impl Policies {
    /// One policy that answers as the two do together, for people to read.
    pub fn effective(&self) -> Policy {
        let mut policy = self.org.as_deref().cloned().unwrap_or_default();
        let Some(member) = &self.member else {
            return policy;
        };
        policy.limits = self.limits();
        policy.exclude.extend(member.exclude.iter().cloned());
        for (system, rules) in &mut policy.systems {
            if let Some(member_rules) = member.systems.get(system) {
                *rules = combine(rules, member_rules, &self.known_actions(system));
            }
        }
        policy
    }
}

/// One system's rules, with the stricter answer for each action.
fn combine(org: &Rules, member: &Rules, known: &[BareAction]) -> Rules {
    let allow = overlap(&org.allow, &member.allow, known);
    // An action is proposed if either policy proposes it and the other would let it through.
    let mut propose = overlap(&org.propose, &member.allowed_or_proposed(), known);
    propose.extend(overlap(&org.allowed_or_proposed(), &member.propose, known));
    let deny: BTreeSet<BareAction> = org.deny.iter().chain(&member.deny).cloned().collect();
    Rules {
        max_blast_radius: org.max_blast_radius.min(member.max_blast_radius),
        allow: allow.into_iter().collect(),
        propose: propose.into_iter().collect(),
        deny: deny.into_iter().collect(),
        autonomous: org.autonomous.clone(),
        conditions: [&org.conditions[..], &member.conditions].concat(),
    }
}

/// A list of what both lists cover.
fn overlap(one: &[BareAction], other: &[BareAction], known: &[BareAction]) -> BTreeSet<BareAction> {
    let is_on_both = |name: &&BareAction| is_listed(one, name) && is_listed(other, name);
    let as_written: Vec<BareAction> = one
        .iter()
        .chain(other)
        .filter(is_on_both)
        .cloned()
        .collect();
    // Where neither of two patterns covers the other, their overlap is spelled out in known actions.
    let spelled_out = known
        .iter()
        .filter(is_on_both)
        .filter(|name| !is_listed(&as_written, name));
    as_written.iter().chain(spelled_out).cloned().collect()
}
