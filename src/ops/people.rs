//! Finding the principal whom an argument names.

use super::{
    callers::Viewer,
    context::Cx,
    visibility::{no_such_principal, sees_principal},
};
use crate::{
    ledger::Selection,
    model::{Code, Error, Person, Principal, PrincipalRef, Result, text},
};

/// Whom a name or a short ref can stand for. Anybody else is answered exactly like somebody who does not exist.
#[derive(Clone, Copy)]
pub enum Among {
    /// The enrolled principals whom the viewer may see.
    Visible,
    /// Those, and the ones who have been removed.
    VisibleOrRemoved,
    /// Every enrolled principal, since a member can choose any of them as an approver.
    Colleagues,
}

/// The one principal whom `person` names. A full ref is returned as it is, for the operation to check.
pub fn resolve(cx: &Cx, viewer: &Viewer, person: &Person, among: Among) -> Result<PrincipalRef> {
    if let Some(principal_ref) = person.full_ref() {
        return Ok(principal_ref);
    }
    // A bearer must not learn who else there is, so it can only shorten the ref of its own principal.
    if let Viewer::Bearer(chain) = viewer {
        let own = &chain.grant.principal_ref;
        return if person.is_ref_of(own) {
            Ok(own.clone())
        } else {
            Err(no_such_principal())
        };
    }
    let mut found = Vec::new();
    for principal in cx.tx.all::<Principal>(Selection::All)? {
        if is_among(viewer, &principal, among) && fits(cx, person, &principal)? {
            found.push(principal.principal_ref);
        }
    }
    match found.as_slice() {
        [] => Err(no_such_principal()),
        [only] => Ok(only.clone()),
        several => Err(ambiguous(person, several)),
    }
}

/// A principal's name, which is their label.
pub fn name_of(cx: &Cx, principal: &Principal) -> Result<Option<String>> {
    cx.tx.text(principal.label_sha256.as_ref(), None)
}

fn is_among(viewer: &Viewer, principal: &Principal, among: Among) -> bool {
    let is_enrolled = principal.revoked_at.is_none();
    let is_visible = sees_principal(viewer, &principal.principal_ref);
    match among {
        Among::Visible => is_enrolled && is_visible,
        Among::VisibleOrRemoved => is_visible,
        Among::Colleagues => is_enrolled,
    }
}

fn fits(cx: &Cx, person: &Person, principal: &Principal) -> Result<bool> {
    if person.is_ref_of(&principal.principal_ref) {
        return Ok(true);
    }
    Ok(name_of(cx, principal)?.is_some_and(|name| person.is_name(&name)))
}

fn ambiguous(person: &Person, refs: &[PrincipalRef]) -> Error {
    Code::Invalid.because(
        format_args!(
            "`{}` fits {} people: {}",
            text::visible(person),
            refs.len(),
            text::list(refs)
        ),
        "give the ref of the one you mean; its first 12 digits are usually enough",
    )
}
