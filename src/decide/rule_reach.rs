//! Whether a standing rule still stands, and which grants it reaches.

use super::{
    approval::Approvers,
    chain::{Chain, Parties},
    quorum::Quorums,
};
use crate::model::{AbsolutePath, Principal, Proposal, Result, Rule, State, Status, Time};

/// A rule's status. It ends with its consent, its agent, its principal and whoever signed it.
pub fn status(state: &impl State, rule: &Rule, now: Time) -> Result<Status> {
    let parties = Parties::load(state, &rule.consent_id)?;
    let signer = state.need::<Principal>(&rule.signed_by)?;
    let revoked_at = rule
        .revoked_at
        .or(parties.revoked_at())
        .or(signer.revoked_at);
    Ok(Status::of(revoked_at, Some(rule.expires_at), now))
}

/// Whether the rule can admit an action of this grant now. Deciding, verifying and the grant's card all ask here.
pub fn reaches(state: &impl State, rule: &Rule, chain: &Chain, now: Time) -> Result<bool> {
    let grant = &chain.grant;
    if grant.terms.consent_id != rule.consent_id || status(state, rule, now)? != Status::Active {
        return Ok(false);
    }
    let asset = &rule.terms.asset;
    let overlaps = |own: &AbsolutePath| own.encloses(asset) || asset.encloses(own);
    if !grant.terms.assets.iter().any(overlaps) {
        return Ok(false);
    }
    let proposal = state.need::<Proposal>(&rule.proposal_id)?;
    let quorums = Quorums::now(state, &proposal)?;
    if quorums.bind() {
        return Ok(quorums.are_met());
    }
    // A sub-grant can stand under a consent with other approvers, whom a rule must not bypass.
    let signer = state.need::<Principal>(&rule.signed_by)?;
    Ok(Approvers::of_action(state, &grant.grant_id)?.include(&signer))
}
