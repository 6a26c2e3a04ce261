//! Whether terms could take effect now. Filing, approving and showing a proposal all ask.

use crate::{
    decide::admit::admit,
    ledger::Selection,
    model::{Code, KeyId, Principal, PrincipalKey, PrincipalRef, Result, Role, Terms},
    ops::context::Cx,
};

/// Refuses terms that the ledger's present state does not admit.
pub fn check_admissible(cx: &Cx, terms: &Terms) -> Result<()> {
    if terms.starts_work() {
        cx.gate.open()?;
    }
    // Only a removal depends on how many admins there are.
    let is_removal = matches!(terms, Terms::PrincipalRemove { .. });
    let admins = if is_removal { count_admins(cx)? } else { 0 };
    admit(cx.tx, terms, admins, cx.now)?;
    if let Terms::KeyRemove {
        principal_ref,
        key_id,
    } = terms
    {
        check_keeps_an_ssh_key(cx, principal_ref, key_id)?;
    }
    Ok(())
}

/// A passkey cannot add a key, so somebody with passkeys alone could never get an SSH key back by themselves.
fn check_keeps_an_ssh_key(cx: &Cx, principal_ref: &PrincipalRef, removed: &KeyId) -> Result<()> {
    let keys: Vec<PrincipalKey> = cx.tx.all(Selection::With("principal_ref", principal_ref))?;
    let stays = |key: &PrincipalKey| key.revoked_at.is_none() && key.key_id != *removed;
    Code::PolicyForbidden.unless(
        keys.iter().any(|key| stays(key) && key.passkey().is_none()),
        "a principal's last key cannot be removed, and a passkey does not count as one",
        "replace it: delegation principal key add --public-key FILE --replace --approve",
    )
}

fn count_admins(cx: &Cx) -> Result<usize> {
    let admins = cx
        .tx
        .all::<Principal>(Selection::With("role", Role::Admin.as_str()))?;
    Ok(admins
        .iter()
        .filter(|admin| admin.revoked_at.is_none())
        .count())
}
