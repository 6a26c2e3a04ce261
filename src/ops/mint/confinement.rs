//! Filling in a grant's box: what a sub-grant inherits, and which of the user's mirrors it gets.

use crate::{
    decide::approval,
    model::{Confinement, Consent, GrantTerms, HostPattern, text},
};

/// A sub-grant shares its parent's box. One that asks for more keeps what it asked for, and so is refused.
pub fn asked_or_inherited(
    asked: Option<Confinement>,
    parent: Option<&GrantTerms>,
) -> Option<Confinement> {
    let Some(outer) = parent.and_then(|parent| parent.confinement.as_ref()) else {
        return asked;
    };
    match asked {
        Some(asked)
            if asked.first_beyond(outer).is_some()
                || !asked.usual_hosts.is_subset(&outer.usual_hosts)
                || !asked.remotes.is_subset(&outer.remotes) =>
        {
            Some(asked)
        }
        Some(_) | None => Some(outer.clone()),
    }
}

/// Adds the mirrors to a topmost grant's box. Returns a notice if a token is given less than it asked for.
/// `mints_unsigned` says that the caller has a minting token of this consent, or an OIDC token.
pub fn add_mirrors(
    grant: &mut GrantTerms,
    mirrors: Vec<HostPattern>,
    mints_unsigned: bool,
    consent: &Consent,
) -> Option<String> {
    if grant.parent_grant_id.is_some() {
        return None;
    }
    let consent_id = &consent.terms.consent_id;
    let has_minting_token = mints_unsigned && !grant.level.is_elevated();
    let beyond = approval::beyond_consent(grant, consent);
    let is_minted_by_token = has_minting_token && beyond.is_none();

    let confinement = grant.confinement.as_mut()?;
    let listed = consent.terms.confinement.clone().unwrap_or_default();
    let mut left_out = Vec::new();
    for mirror in mirrors {
        if confinement.lists_all_of(&mirror) {
            continue;
        }
        if is_minted_by_token && !listed.lists_all_of(&mirror) {
            left_out.push(mirror);
        } else {
            confinement.hosts.insert(mirror);
        }
    }

    if has_minting_token && let Some(flag) = beyond {
        return Some(format!(
            "a token cannot give the box {flag}, since {consent_id} does not list it; it takes a signature, or a consent with that flag"
        ));
    }
    if left_out.is_empty() {
        return None;
    }
    Some(format!(
        "the box leaves out your mirrors at {}, since {consent_id} does not list them; `consent propose --allow-host` does",
        text::list(left_out)
    ))
}
