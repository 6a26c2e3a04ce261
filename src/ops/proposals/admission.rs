//! Whether terms could take effect now. Filing, approving and showing a proposal all ask.

use crate::{
    decide::admit::admit,
    ledger::Selection,
    model::{Code, Principal, PrincipalKey, PrincipalRef, Result, Role, Terms},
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
    if let Terms::KeyRemove { principal_ref, .. } = terms {
        check_has_another_key(cx, principal_ref)?;
    }
    Ok(())
}

fn check_has_another_key(cx: &Cx, principal_ref: &PrincipalRef) -> Result<()> {
    let keys: Vec<PrincipalKey> = cx.tx.all(Selection::With("principal_ref", principal_ref))?;
    Code::PolicyForbidden.unless(
        keys.iter().filter(|key| key.revoked_at.is_none()).count() > 1,
        "a principal's last key cannot be removed",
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
