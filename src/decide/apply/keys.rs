//! What adding and removing a key changes.

use super::changes::revoke;
use crate::{
    decide::keys,
    model::{
        Change, Error, KeyId, PrincipalKey, PrincipalRef, Proof, Result, Time, Token, TokenId,
    },
};

/// Removes one of a principal's keys, and revokes each token that it signed for.
pub fn remove_key(
    state: &mut impl Change,
    key_id: &KeyId,
    principal_ref: &PrincipalRef,
    by: &PrincipalRef,
    at: Time,
) -> Result<()> {
    // Who may approve follows from `principal_ref`, so the key has to be that principal's.
    keys::check_held_by(state, key_id, principal_ref)?;
    for token_id in &state.need::<PrincipalKey>(key_id)?.token_ids {
        revoke::<Token>(state, token_id, by, at)?;
    }
    revoke::<PrincipalKey>(state, key_id, by, at)
}

/// Ties a new token to the key that signed for it.
pub fn tie_token(state: &mut impl Change, token_id: &TokenId, proof: &Proof) -> Result<()> {
    let Some(key_id) = keys::key_of(proof) else {
        return Err(Error::damaged(format_args!("no key signed for {token_id}")));
    };
    state.update(&key_id, |key: &mut PrincipalKey| {
        key.token_ids.push(token_id.clone());
    })
}
