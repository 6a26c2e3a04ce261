//! Filling in a grant's terms, and bringing them within the limits.

use super::{confinement, request::Mint};
use crate::{
    decide::{
        admit::MAX_TTL_SECONDS,
        chain::{self, Chain},
    },
    host,
    model::{Code, Consent, Error, GrantTerms, Limits, Result, TaskRefs, Time, Usd, text},
};
use std::collections::BTreeSet;

const DEFAULT_TTL_SECONDS: u64 = 3600;
const DEFAULT_MAX_ACTIONS: u64 = 1000;

/// The terms that were asked for, with whatever was left out inherited or set to its default.
pub fn fill_in(
    mint: Mint,
    consent: &Consent,
    parent: Option<&Chain>,
    limits: &Limits,
) -> Result<GrantTerms> {
    let above = parent.map(|parent| &parent.grant.terms);
    let level = mint
        .level
        .or(above.map(|above| above.level))
        .unwrap_or(limits.default_level());
    // Only an elevated grant names actions and destinations, so only that inherits them.
    let above_if_elevated = above.filter(|_| level.is_elevated());

    // A caller that sends origins speaks for its own machine, so this one's home is not filled in for it. The client of
    // the first release is such a caller, and cannot read terms that have a home.
    let home = match mint.origins {
        Some(_) => mint.home,
        None => mint.home.or_else(host::paths::caller_home),
    };
    let mut origins = mint.origins.unwrap_or_default();
    origins.retain(|asset, _| mint.assets.contains(asset));
    // Exclusions only ever accumulate.
    let mut exclusions = above
        .map(|above| above.exclusions.clone())
        .unwrap_or_default();
    exclusions.extend(mint.exclusions);

    Ok(GrantTerms {
        parent_grant_id: parent.map(|parent| parent.grant.grant_id.clone()),
        lease: parent.and_then(Chain::lease),
        consent_id: consent.terms.consent_id.clone(),
        actor_agent_id: mint
            .actor_agent_id
            .unwrap_or_else(|| consent.terms.delegate_agent_id.clone()),
        level,
        origins,
        assets: given_or_inherited(mint.assets, above.map(|above| &above.assets)),
        actions: given_or_inherited(mint.actions, above_if_elevated.map(|above| &above.actions)),
        destinations: given_or_inherited(
            mint.destinations,
            above_if_elevated.map(|above| &above.destinations),
        ),
        refs: given_or_inherited(mint.refs, above.map(|above| &above.refs)),
        no_force: mint.no_force || above.is_some_and(|above| above.no_force),
        exclusions,
        home,
        // An agent makes a sub-grant, and must not name a supervisor of its own.
        supervisor_sha256: mint.supervisor_sha256.filter(|_| parent.is_none()),
        confinement: confinement::asked_or_inherited(mint.confinement, above),
        pins: pins(mint.pins, above)?,
        ttl_seconds: mint
            .ttl_seconds
            .or(above.map(|above| above.ttl_seconds))
            .or(limits.default_ttl.map(|ttl| ttl.0))
            .unwrap_or(DEFAULT_TTL_SECONDS),
        max_actions: mint
            .max_actions
            .or(above.map(|above| above.max_actions))
            .unwrap_or(DEFAULT_MAX_ACTIONS),
        max_external_actions: mint
            .max_external_actions
            .or(above.and_then(|above| above.max_external_actions)),
        max_cost_usd: mint
            .max_cost_usd
            .or(above.map(|above| above.max_cost_usd))
            .unwrap_or(Usd::ZERO),
    })
}

fn given_or_inherited<T: Ord + Clone>(
    given: Vec<T>,
    inherited: Option<&BTreeSet<T>>,
) -> BTreeSet<T> {
    match inherited {
        Some(inherited) if given.is_empty() => inherited.clone(),
        _ => given.into_iter().collect(),
    }
}

fn pins(given: TaskRefs, above: Option<&GrantTerms>) -> Result<TaskRefs> {
    let Some(above) = above else {
        return Ok(given);
    };
    chain::inherit(&above.pins, &given).map_err(|error| Error {
        code: Code::GrantDenied,
        ..error
    })
}

/// Lowers the terms to the policy's limits. Returns a notice for each way in which less is given than was asked for.
pub fn cap(
    grant: &mut GrantTerms,
    limits: &Limits,
    consent: &Consent,
    parent: Option<&Chain>,
    now: Time,
) -> Vec<String> {
    let mut notices = Vec::new();

    let longest = limits
        .max_ttl
        .map_or(MAX_TTL_SECONDS, |ttl| ttl.0.min(MAX_TTL_SECONDS));
    if grant.ttl_seconds > longest {
        grant.ttl_seconds = longest;
        notices.push(format!("the lifetime is capped at {longest} s"));
    }

    // The terms keep their lifetime here. The ledger shortens it when the grant is issued.
    if let Some((expiry, whose)) = first_expiry_above(consent, parent)
        && expiry < now.plus(grant.ttl_seconds)
    {
        notices.push(format!(
            "the lifetime is capped at the {whose}'s expiry, {}",
            expiry.brief()
        ));
    }

    if let Some(most) = limits.max_actions {
        let most = u64::from(most.get());
        let is_unlimited = grant.max_actions == 0;
        if is_unlimited || grant.max_actions > most {
            grant.max_actions = most;
            notices.push(format!(
                "the policy caps it at {}",
                text::count(most, "action")
            ));
        }
    }
    notices
}

fn first_expiry_above(consent: &Consent, parent: Option<&Chain>) -> Option<(Time, &'static str)> {
    let of_consent = consent.terms.expires_at.map(|at| (at, "consent"));
    let of_parent = parent.map(|parent| (parent.grant.expires_at, "parent"));
    of_consent.into_iter().chain(of_parent).min()
}
