//! Choosing the consent to mint under.

use super::request::Mint;
use crate::{
    decide::chain::{Chain, Parties},
    ledger::{Paging, Selection},
    model::{Code, Consent, ConsentId, Result, State, Status},
    ops::{
        callers::Viewer,
        context::Cx,
        lists::passes,
        visibility::{
            find_agent, find_consent, no_such_consent, sees_consent, waiting_proposal_for,
        },
    },
};
use std::sync::Arc;

/// The consent that the request names, else the parent's, else the token's, else the only one that is active.
pub fn choose(
    cx: &Cx,
    viewer: &Viewer,
    mint: &Mint,
    parent: Option<&Chain>,
) -> Result<Arc<Consent>> {
    if let Some(id) = &mint.consent_id {
        return named(cx, viewer, id, parent);
    }
    if let Some(parent) = parent
        && passes(&mint.actor_agent_id, &parent.grant.terms.actor_agent_id)
    {
        return named(cx, viewer, &parent.grant.terms.consent_id, Some(parent));
    }
    if let Viewer::Token(token, _) = viewer
        && let Some(id) = &token.mint
    {
        return find_consent(cx, viewer, id);
    }
    only_active(cx, viewer, mint, parent)
}

fn named(cx: &Cx, viewer: &Viewer, id: &ConsentId, parent: Option<&Chain>) -> Result<Arc<Consent>> {
    let Some(consent) = cx.tx.get::<Consent>(id)? else {
        return Err(match waiting_proposal_for(cx, viewer, id)? {
            Some(proposal_id) => Code::ConsentRequired.because(
                format_args!("consent {id} still waits for approval"),
                format_args!("delegation proposal approve {proposal_id}"),
            ),
            None => no_such_consent(),
        });
    };
    if !may_name(viewer, parent, &consent) {
        return Err(no_such_consent());
    }
    Code::PrincipalMismatch.unless(
        viewer
            .principal_ref()
            .is_none_or(|own| *own == consent.terms.principal_ref),
        format_args!("consent {id} is another principal's"),
        "use its principal's key, or a consent of your own: delegation consent list",
    )?;
    Ok(consent)
}

/// A sub-grant can be for any agent that its principal has consented to, although a bearer sees only its own consent.
fn may_name(viewer: &Viewer, parent: Option<&Chain>, consent: &Consent) -> bool {
    match parent {
        Some(parent) => parent.grant.principal_ref == consent.terms.principal_ref,
        None => sees_consent(viewer, consent),
    }
}

fn only_active(
    cx: &Cx,
    viewer: &Viewer,
    mint: &Mint,
    parent: Option<&Chain>,
) -> Result<Arc<Consent>> {
    // A misspelt agent is reported as that, and not as a missing consent. A bearer cannot see other agents.
    if parent.is_none()
        && let Some(agent_id) = &mint.actor_agent_id
    {
        find_agent(cx, viewer, agent_id)?;
    }
    let among = match viewer.principal_ref() {
        Some(own) => Selection::With("principal_ref", own),
        None => Selection::All,
    };
    let active = cx.tx.page(among, &Paging::newest(2), |consent: Consent| {
        let is_candidate = passes(&mint.actor_agent_id, &consent.terms.delegate_agent_id)
            && may_name(viewer, parent, &consent)
            && Parties::load(cx.tx, &consent.terms.consent_id)?.status(cx.now) == Status::Active;
        Ok(is_candidate.then_some(consent))
    })?;
    match active.items.as_slice() {
        [only] => Ok(Arc::new(only.clone())),
        [] => Err(Code::ConsentRequired.because(
            "you have no active consent to mint under",
            "delegation consent propose --delegate-agent-id AGENT --approve",
        )),
        _ => Err(Code::Invalid.because(
            "you have several active consents",
            "pass --consent-id with one from `delegation consent list`",
        )),
    }
}
