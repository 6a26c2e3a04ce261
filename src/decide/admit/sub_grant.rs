//! A sub-grant asks for nothing that its parent lacks. Each of its actions is judged by every ancestor as well.

use crate::{
    decide::{
        chain::{Chain, MAX_DEPTH, inherit},
        level,
        policy::Policies,
        pushes,
    },
    model::{ActionPattern, Code, DestinationPattern, Glob, GrantTerms, Result},
};

/// Refuses a sub-grant that goes beyond its parent in any way, or lies too deep.
pub fn check_within_parent(child: &GrantTerms, parent: &Chain, policies: &Policies) -> Result<()> {
    let parent_id = &parent.grant.grant_id;
    if let Some(term) = first_wider_term(child, &parent.grant.terms, policies) {
        return Err(Code::GrantDenied.because(
            format_args!("a sub-grant cannot go beyond the {term} of {parent_id}"),
            format_args!("delegation grant show {parent_id}"),
        ));
    }
    if parent.links().count() > MAX_DEPTH {
        return Err(Code::GrantDenied.because(
            format_args!("sub-grants go at most {MAX_DEPTH} deep"),
            "mint from a grant higher up",
        ));
    }
    Ok(())
}

fn first_wider_term(
    child: &GrantTerms,
    parent: &GrantTerms,
    policies: &Policies,
) -> Option<&'static str> {
    if parent.lease.is_some() && child.lease.is_none() {
        return Some("run");
    }
    // It runs in its parent's box, so any other would be either wider or not enforced.
    if child.confinement != parent.confinement {
        return Some("box");
    }
    if child.level > parent.level {
        return Some("level");
    }
    for asset in &child.assets {
        if !parent.assets.iter().any(|own| own.encloses(asset)) {
            return Some("assets");
        }
    }
    for action in &child.actions {
        if !has_action(parent, action, policies) {
            return Some("actions");
        }
    }
    for destination in &child.destinations {
        if !has_destination(parent, destination) {
            return Some("destinations");
        }
    }
    if pushes::has_wider_refs(child, parent) {
        return Some("refs");
    }
    if parent.no_force && !child.no_force {
        return Some("no_force");
    }
    if !child.exclusions.is_superset(&parent.exclusions) {
        return Some("exclusions");
    }
    let keeps_every_pin = inherit(&parent.pins, &child.pins).is_ok_and(|pins| pins == child.pins);
    if !keeps_every_pin {
        return Some("pins");
    }
    if is_higher_cap(child.action_cap(), parent.action_cap()) {
        return Some("max_actions");
    }
    if is_higher_cap(child.max_external_actions, parent.max_external_actions) {
        return Some("max_external_actions");
    }
    if child.max_cost_usd > parent.max_cost_usd {
        return Some("max_cost_usd");
    }
    None
}

fn has_action(parent: &GrantTerms, action: &ActionPattern, policies: &Policies) -> bool {
    let class = policies.class_named_by(action);
    level::allows_unnamed(parent.level, class) || level::names(parent, action, class)
}

fn has_destination(parent: &GrantTerms, wanted: &DestinationPattern) -> bool {
    parent.destinations.iter().any(|named| {
        // `*` matches the text `**`, but stops at a `/` where that does not.
        let reaches_deeper = wanted.contains("**") && !named.contains("**");
        Glob::new(named).matches(&**wanted) && !reaches_deeper
    })
}

/// None is no cap at all.
fn is_higher_cap(child: Option<u64>, parent: Option<u64>) -> bool {
    match (child, parent) {
        (Some(child), Some(parent)) => child > parent,
        (None, Some(_)) => true,
        (_, None) => false,
    }
}
