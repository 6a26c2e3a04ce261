//! Whose key a key is. Every surface, and the replay, asks here, so a person is one principal whichever key they use.

use crate::model::{
    Code, Error, KeyId, Principal, PrincipalKey, PrincipalRef, Proof, Proposal, PublicKey, Result,
    Signature, State, text,
};

/// The principal for whom a key signs now. A removed key signs for nobody.
///
/// A key that was never enrolled gets the ref that enrolling it would make. No principal has that ref yet, so it can
/// approve nothing but the founding of a ledger.
pub fn holder(state: &impl State, key_id: &KeyId) -> Result<PrincipalRef> {
    match state.get::<PrincipalKey>(key_id)? {
        Some(key) if key.revoked_at.is_some() => Err(removed()),
        Some(key) => Ok(key.principal_ref.clone()),
        None => Ok(key_id.as_first_key()),
    }
}

/// The refusal of a key that was removed.
pub fn removed() -> Error {
    Code::PrincipalMismatch.because(
        "that key was removed, and signs nothing more",
        "pass another of your keys as --key; with none left, an admin runs: delegation principal key add --help",
    )
}

/// Those of the signatures that still count toward a quorum: neither the key nor its principal has been removed.
pub fn still_good(state: &impl State, signatures: &[Signature]) -> Result<Vec<Signature>> {
    let mut good = Vec::new();
    for signature in signatures {
        let key = state.need::<PrincipalKey>(&signature.key_id)?;
        let principal = state.need::<Principal>(&signature.by)?;
        if key.revoked_at.is_none() && principal.revoked_at.is_none() {
            good.push(signature.clone());
        }
    }
    Ok(good)
}

/// The key that made a proof which has been checked already. A token's proof has none.
pub fn key_of(proof: &Proof) -> Option<KeyId> {
    match proof {
        Proof::Signed {
            passkey: Some(key_id),
            ..
        } => Some(key_id.clone()),
        Proof::Signed { signature, .. } => named_in(&ssh_key::SshSig::from_pem(signature).ok()?),
        Proof::Token { .. } | Proof::Workload { .. } => None,
    }
}

/// The key that an SSH signature says made it.
pub(super) fn named_in(signature: &ssh_key::SshSig) -> Option<KeyId> {
    let key = ssh_key::PublicKey::from(signature.public_key().clone());
    Some(key.to_openssh().ok()?.parse::<PublicKey>().ok()?.id())
}

/// Refuses unless the key is this principal's, and has not been removed.
pub fn check_held_by(state: &impl State, key_id: &KeyId, principal: &PrincipalRef) -> Result<()> {
    let key = state.get::<PrincipalKey>(key_id)?;
    Code::Conflict.unless(
        key.is_some_and(|key| key.principal_ref == *principal && key.revoked_at.is_none()),
        format_args!(
            "{} is not a present key of {}",
            key_id.short(),
            text::short(principal)
        ),
        "delegation principal key list",
    )
}

/// Refuses a passkey's signature on terms that take an SSH key.
pub fn check_kind_may_approve(proof: &Proof, proposal: &Proposal) -> Result<()> {
    Code::PrincipalMismatch.unless(
        proof.passkey().is_none() || !proposal.terms.takes_ssh_key(),
        "this takes your SSH key: a passkey cannot add a principal, a key, a passkey or a token that mints",
        format_args!("delegation proposal approve {}", proposal.proposal_id),
    )
}
