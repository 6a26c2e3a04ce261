//! What a grant's terms require, whether a principal signs them or an agent delegates them.

use super::{
    confinement::check_box_of_grant, requirements::require_short_lists,
    sub_grant::check_within_parent,
};
use crate::{
    decide::{
        chain::{Chain, Parties, Stage, check_allowlists},
        limits,
        policy::Policies,
    },
    model::{Code, GrantTerms, Limits, PrincipalRef, Result, State, Time},
};

const MAX_CAP: u64 = 1_000_000_000;

/// Refuses a grant that could not be issued now.
pub fn admit_grant(state: &impl State, grant: &GrantTerms, now: Time) -> Result<()> {
    let parties = Parties::load(state, &grant.consent_id)?;
    let principal_ref = &parties.principal.principal_ref;
    let policies = Policies::load(state, Some(principal_ref))?;

    if let Some(parent_id) = &grant.parent_grant_id {
        let parent = Chain::load(state, parent_id)?;
        parent.check_usable(now)?;
        check_same_principal(&parent, principal_ref)?;
        limits::check_levels(&parent, &policies)?;
        check_within_parent(grant, &parent, &policies)?;
    } else {
        check_box_of_grant(grant, &policies.limits())?;
    }
    check_well_formed(grant)?;
    if !grant.level.is_elevated() {
        check_needs_no_elevation(grant)?;
    }
    parties.check_in_force(now)?;
    policies.accept(&parties.agent)?;
    limits::check_level(grant.level, &policies.limits())?;
    check_limits(grant, &policies.limits())?;
    check_actor(grant, &parties)?;
    check_allowlists(&parties.consent.terms, &grant.pins, Stage::Preparing)
}

fn check_same_principal(parent: &Chain, principal_ref: &PrincipalRef) -> Result<()> {
    if parent.grant.principal_ref != *principal_ref {
        return Err(Code::PrincipalMismatch.because(
            "a sub-grant keeps its parent's principal",
            "delegation consent list",
        ));
    }
    Ok(())
}

fn check_well_formed(grant: &GrantTerms) -> Result<()> {
    require_short_lists(&[
        grant.assets.len(),
        grant.actions.len(),
        grant.destinations.len(),
        grant.refs.len(),
        grant.exclusions.len(),
    ])?;
    if grant.ttl_seconds == 0 {
        return Err(Code::Invalid.because("a grant cannot live for no time", "pass --ttl 1h"));
    }
    if grant.max_actions > MAX_CAP || grant.max_external_actions.is_some_and(|cap| cap > MAX_CAP) {
        let cause = format!("a cap is at most {MAX_CAP} actions");
        return Err(Code::Invalid.because(cause, "pass a lower cap"));
    }
    if grant.pins.flow_id.is_some() != grant.pins.flow_version.is_some() {
        return Err(Code::Invalid.because(
            "a flow is pinned with its version",
            "pass both --flow-id and --flow-version",
        ));
    }
    Ok(())
}

/// A grant that takes no typed phrase covers one project at most, and names nothing.
fn check_needs_no_elevation(grant: &GrantTerms) -> Result<()> {
    const ELEVATE: &str = "to go further, pass --level scoped";
    let level = grant.level;
    if !grant.actions.is_empty() || !grant.destinations.is_empty() {
        let cause = format!("level {level} takes no --action or --destination");
        return Err(Code::Invalid.because(cause, ELEVATE));
    }
    if grant.assets.len() > 1 {
        let cause = format!("level {level} takes one asset");
        return Err(Code::Invalid.because(cause, ELEVATE));
    }
    if grant.assets.contains("/") {
        let cause = format!("level {level} cannot cover /");
        return Err(Code::Invalid.because(cause, "pass a project as --asset"));
    }
    // A sub-grant inherits its assets, and is no wider for having a lower level than its parent.
    if grant.parent_grant_id.is_none()
        && let Some(home) = &grant.home
        && grant.assets.contains(home)
    {
        let cause = format!("level {level} cannot cover your whole home folder");
        return Err(Code::Invalid.because(cause, "change to a project, or pass one as --asset"));
    }
    Ok(())
}

/// A mint is cut down to the limits when it is filed, so it passes one only if the policy changed while it waited.
fn check_limits(grant: &GrantTerms, limits: &Limits) -> Result<()> {
    let lives_too_long = limits.max_ttl.is_some_and(|ttl| grant.ttl_seconds > ttl.0);
    let has_too_many_actions = match (limits.max_actions, grant.action_cap()) {
        (Some(limit), Some(cap)) => cap > u64::from(limit.get()),
        (Some(_), None) => true,
        (None, _) => false,
    };
    if lives_too_long || has_too_many_actions {
        return Err(Code::PolicyForbidden.because(
            "the policy's limits have tightened since",
            "delegation grant mint",
        ));
    }
    Ok(())
}

fn check_actor(grant: &GrantTerms, parties: &Parties) -> Result<()> {
    if grant.actor_agent_id != parties.agent.agent_id {
        return Err(Code::ActorMismatch.because(
            format_args!(
                "consent {} is not for {}",
                grant.consent_id, grant.actor_agent_id
            ),
            "leave out --actor-agent-id, or name that agent's consent",
        ));
    }
    Ok(())
}
