//! What a grant and the policies would say between them about each action, before any request is made.

use super::{chain::Chain, exclusions::Exclusions, level, policy::Policies};
use crate::model::{
    ADMIN_ACTION, ActionId, BUILTINS, BareAction, Class, Disposition, GrantTerms, Policy, Rules,
    covers,
};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

/// The actions that a grant's own terms let through, and that a policy holds back all the same.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct HeldBack {
    /// A policy asks before each of these.
    pub asks: BTreeSet<ActionId>,
    /// A policy refuses these.
    pub refuses: BTreeSet<ActionId>,
}

impl HeldBack {
    /// Looks at the built-in actions, and at those that the terms name.
    pub fn of(terms: &GrantTerms, policies: &Policies) -> Self {
        let ids = BUILTINS
            .iter()
            .map(|builtin| builtin.id)
            .chain(terms.actions.iter().map(|named| &**named));
        let mut held_back = Self::default();
        for action in ids
            .filter(|id| *id != ADMIN_ACTION)
            .filter_map(|id| id.parse::<ActionId>().ok())
        {
            if level::at_best(terms, &action, policies.rating(&action).class) != Disposition::Allow
            {
                continue;
            }
            match policies.at_best(&action) {
                Disposition::Allow => continue,
                Disposition::Propose => held_back.asks.insert(action),
                Disposition::Deny => held_back.refuses.insert(action),
            };
        }
        held_back
    }

    /// Whether a policy asks before this action, or refuses it.
    pub fn includes(&self, action: &str) -> bool {
        self.asks.contains(action) || self.refuses.contains(action)
    }
}

/// The effective policy, with its lists cut down to what the chain's grants leave open.
pub fn policy_under(chain: &Chain, policies: &Policies) -> Policy {
    let exclusions = Exclusions::of(chain, policies);
    let excluder = exclusions.compile(&[]);
    let by_grants = |action: &str| {
        if action == ADMIN_ACTION || excluder.of_action(action).is_some() {
            return Disposition::Deny;
        }
        let class = policies.rating(action).class;
        let each_link = chain.links().map(|link| {
            let terms = &link.grant.terms;
            let needs_asset = class != Class::Read && level::needs_path(action);
            if needs_asset && terms.assets.is_empty() {
                Disposition::Deny
            } else {
                level::at_best(terms, action, class)
            }
        });
        each_link.max().unwrap_or(Disposition::Deny)
    };
    let mut policy = policies.effective();
    for (system, rules) in &mut policy.systems {
        let named = chain.links().flat_map(|link| &link.grant.terms.actions);
        let named =
            named.filter_map(|action| action.strip_prefix(&format!("{system}."))?.parse().ok());
        let names = policies
            .known(system)
            .into_iter()
            .chain(named)
            .chain(rules.entries().cloned())
            .collect();
        narrow(rules, names, |name| by_grants(&format!("{system}.{name}")));
    }
    policy
}

/// Puts each name on the list of the stricter answer: the rules' own, or that of `by_grants`.
fn narrow(rules: &mut Rules, names: BTreeSet<BareAction>, by_grants: impl Fn(&str) -> Disposition) {
    let answers: BTreeMap<BareAction, Disposition> = names
        .into_iter()
        .map(|name| {
            let answer = rules.listing(&name).max(by_grants(&name));
            (name, answer)
        })
        .collect();
    rules.allow.clear();
    rules.propose.clear();
    for (name, answer) in &answers {
        // A reader takes the strictest list that an action is on, so a pattern must not cover a milder answer.
        let hides_milder = answers
            .iter()
            .any(|(other, milder)| milder < answer && covers(name, other));
        let list = match answer {
            Disposition::Allow => &mut rules.allow,
            Disposition::Propose => &mut rules.propose,
            Disposition::Deny => &mut rules.deny,
        };
        if !hides_milder && !list.iter().any(|pattern| covers(pattern, name)) {
            list.push(name.clone());
        }
    }
    rules
        .autonomous
        .retain(|name| answers.get(name) == Some(&Disposition::Allow));
}
