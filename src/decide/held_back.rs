//! What a grant and the policies would say between them about each action, before any request is made.

use super::{
    assets,
    chain::Chain,
    exclusions::{Excluder, Exclusions},
    level,
    policy::Policies,
};
use crate::model::{
    ADMIN_ACTION, ActionId, BUILTINS, BareAction, Class, Disposition, GrantTerms, Policy, Rules,
    covers, is_listed,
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
        let built_in = BUILTINS.iter().map(|builtin| builtin.id);
        let named = terms.actions.iter().map(|named| &**named);
        let mut held_back = Self::default();
        for id in built_in.chain(named) {
            // A wildcard is no action of its own.
            let Ok(action) = id.parse::<ActionId>() else {
                continue;
            };
            let class = policies.rating(&action).class;
            if id == ADMIN_ACTION || level::at_best(terms, &action, class) != Disposition::Allow {
                continue;
            }
            match policies.at_best(&action) {
                Disposition::Allow => {}
                Disposition::Propose => {
                    held_back.asks.insert(action);
                }
                Disposition::Deny => {
                    held_back.refuses.insert(action);
                }
            }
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
    let mut policy = policies.effective();
    for (system, rules) in &mut policy.systems {
        let mut answers = BTreeMap::new();
        for name in names_in(system, rules, chain, policies) {
            let action = format!("{system}.{name}");
            let of_grants = grants_at_best(chain, policies, &excluder, &action);
            let stricter = rules.listing(&name).max(of_grants);
            answers.insert(name, stricter);
        }
        rewrite_lists(rules, &answers);
    }
    policy
}

/// Those of `actions` that a policy or a grant of the chain denies, whatever else a request says.
pub fn ruled_out(chain: &Chain, policies: &Policies, actions: Vec<ActionId>) -> BTreeSet<ActionId> {
    let exclusions = Exclusions::of(chain, policies);
    let excluder = exclusions.compile(&[]);
    let is_ruled_out = |action: &ActionId| {
        let of_grants = grants_at_best(chain, policies, &excluder, action);
        of_grants.max(policies.at_best(action)) == Disposition::Deny
    };
    actions.into_iter().filter(is_ruled_out).collect()
}

/// Every name in a system that the catalogue, the rules or a grant mentions.
fn names_in(
    system: &str,
    rules: &Rules,
    chain: &Chain,
    policies: &Policies,
) -> BTreeSet<BareAction> {
    let mut names = BTreeSet::from_iter(policies.known_actions(system));
    names.extend(rules.entries().cloned());
    for link in chain.links() {
        for action in &link.grant.terms.actions {
            names.extend(BareAction::within(system, action));
        }
    }
    names
}

/// The mildest answer that every grant of the chain can give about an action.
fn grants_at_best(
    chain: &Chain,
    policies: &Policies,
    excluder: &Excluder,
    action: &str,
) -> Disposition {
    if action == ADMIN_ACTION || excluder.of_action(action).is_some() {
        return Disposition::Deny;
    }
    let class = policies.rating(action).class;
    let needs_asset =
        class != Class::Read && (assets::needs_path(action) || policies.maps_a_path(action));
    let mut strictest = Disposition::Allow;
    for link in chain.links() {
        let terms = &link.grant.terms;
        if needs_asset && terms.assets.is_empty() {
            return Disposition::Deny;
        }
        strictest = strictest.max(level::at_best(terms, action, class));
    }
    strictest
}

/// Puts each name on the list for its answer.
fn rewrite_lists(rules: &mut Rules, answers: &BTreeMap<BareAction, Disposition>) {
    rules.allow.clear();
    rules.propose.clear();
    for (name, answer) in answers {
        // A reader takes the strictest list that an action is on, so a pattern must not cover a milder answer.
        let hides_milder = answers
            .iter()
            .any(|(other, milder)| milder < answer && covers(name, other));
        let list = match answer {
            Disposition::Allow => &mut rules.allow,
            Disposition::Propose => &mut rules.propose,
            Disposition::Deny => &mut rules.deny,
        };
        if !hides_milder && !is_listed(list, name) {
            list.push(name.clone());
        }
    }
    rules
        .autonomous
        .retain(|name| answers.get(name) == Some(&Disposition::Allow));
}
