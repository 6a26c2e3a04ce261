//! A sub-grant asks for nothing that its parent lacks. Each of its actions is judged by every ancestor as well.

use super::{
    chain::{self, Chain, MAX_DEPTH},
    level,
    policy::Policies,
};
use crate::model::{ActionPattern, Class, Code, DestinationPattern, Glob, GrantTerms, Result};

pub fn narrower(child: &GrantTerms, parent: &Chain, policies: &Policies) -> Result<()> {
    let (id, terms) = (&parent.grant.grant_id, &parent.grant.terms);
    let action = |action: &ActionPattern| {
        let class = if action.contains('*') {
            Class::Local
        } else {
            policies.rating(action).class
        };
        level::is_free(terms.level, class) || level::names(terms, action, class)
    };
    let destination = |wanted: &DestinationPattern| {
        let crosses = |pattern: &str| pattern.contains("**");
        terms.destinations.iter().any(|named| {
            Glob::new(named).matches(&**wanted) && (crosses(named) || !crosses(wanted))
        })
    };
    let cap = |actions: u64| if actions == 0 { u64::MAX } else { actions };
    let within = [
        ("run", child.lease.is_some() || terms.lease.is_none()),
        ("level", child.level <= terms.level),
        (
            "assets",
            child
                .assets
                .iter()
                .all(|asset| terms.assets.iter().any(|own| own.encloses(asset))),
        ),
        ("actions", child.actions.iter().all(action)),
        ("destinations", child.destinations.iter().all(destination)),
        (
            "exclusions",
            child.exclusions.is_superset(&terms.exclusions),
        ),
        (
            "pins",
            chain::inherit(&terms.pins, &child.pins).is_ok_and(|pins| pins == child.pins),
        ),
        (
            "max_actions",
            cap(child.max_actions) <= cap(terms.max_actions),
        ),
        (
            "max_external_actions",
            child.max_external_actions.unwrap_or(u64::MAX)
                <= terms.max_external_actions.unwrap_or(u64::MAX),
        ),
        ("max_cost_usd", child.max_cost_usd <= terms.max_cost_usd),
    ];
    let hint = format_args!("delegation grant show {id}");
    for (what, holds) in within {
        Code::GrantDenied.unless(
            holds,
            format_args!("a sub-grant cannot go beyond the {what} of {id}"),
            hint,
        )?;
    }
    let cause = format_args!("sub-grants go at most {MAX_DEPTH} deep");
    Code::GrantDenied.unless(
        parent.links().count() <= MAX_DEPTH,
        cause,
        "mint from a grant higher up",
    )
}
