//! Changes of state that more than one kind of entry makes.

use crate::{
    decide::admit::MAX_TTL_SECONDS,
    model::{
        Change, Consent, Credential, Digest, Grant, GrantId, GrantTerms, Lease, Proposal,
        ProposalId, ProposalStatus, Result, Revocable, Signature, Time, Token, TokenId, Usd,
    },
};

/// How a grant came to be. A sub-grant that an agent delegated has none of these.
#[derive(Default)]
pub struct Origin {
    /// The proposal that was approved.
    pub proposal_id: Option<ProposalId>,
    /// The token that approved it in place of a key.
    pub token_id: Option<TokenId>,
    /// Its quorum, if it took one.
    pub signatures: Vec<Signature>,
}

/// Creates a grant and starts its clock. It outlives neither its consent, its token nor its parent.
pub fn issue_grant(
    state: &mut impl Change,
    grant_id: GrantId,
    terms: GrantTerms,
    origin: Origin,
    at: Time,
) -> Result<()> {
    let consent = state.need::<Consent>(&terms.consent_id)?;
    let mut expires_at = at.plus(terms.ttl_seconds.min(MAX_TTL_SECONDS));
    if let Some(consent_expiry) = consent.terms.expires_at {
        expires_at = expires_at.min(consent_expiry);
    }
    if let Some(token_id) = &origin.token_id {
        expires_at = expires_at.min(state.need::<Token>(token_id)?.expires_at);
    }
    if let Some(parent_id) = &terms.parent_grant_id {
        expires_at = expires_at.min(state.need::<Grant>(parent_id)?.expires_at);
    }
    state.insert(Grant {
        grant_id,
        principal_ref: consent.terms.principal_ref.clone(),
        elevated: terms.level.is_elevated(),
        terms,
        proposal_id: origin.proposal_id,
        token_id: origin.token_id,
        signatures: origin.signatures,
        issued_at: at,
        expires_at,
        action_count: 0,
        external_count: 0,
        cost_usd: Usd::ZERO,
        revoked_at: None,
        revoked_by: None,
    })
}

/// Makes a secret a bearer of a grant. With a lease, it is good only while that lease is.
pub fn add_bearer(
    state: &mut impl Change,
    secret_sha256: &Digest,
    grant_id: &GrantId,
    lease: Option<Lease>,
) -> Result<()> {
    state.insert(Credential {
        secret_sha256: secret_sha256.clone(),
        grant_id: Some(grant_id.clone()),
        token_id: None,
        lease,
    })
}

/// Ends a proposal's wait, at the entry `seq`.
pub fn settle_proposal(
    state: &mut impl Change,
    proposal_id: &ProposalId,
    status: ProposalStatus,
    by: Option<&str>,
    seq: u64,
) -> Result<()> {
    state.update(proposal_id, |proposal: &mut Proposal| {
        proposal.status = status;
        proposal.settled_by = by.map(str::to_owned);
        proposal.settled_seq = Some(seq);
    })
}

/// Revokes a row. If it was revoked before, that revocation stands.
pub fn revoke<R: Revocable>(state: &mut impl Change, id: &str, by: &str, at: Time) -> Result<()> {
    state.update(id, |row: &mut R| {
        if !row.is_revoked() {
            row.set_revoked(by, at);
        }
    })
}
