//! Requirements that several kinds of terms share.

use crate::model::{Code, Error, Principal, PrincipalRef, Result, Row, State};
use std::sync::Arc;

/// The longest that a grant, or an approval of similar actions, can last. No policy raises it.
pub const MAX_TTL_SECONDS: u64 = 86_400;
const MAX_LIST_LENGTH: usize = 64;

/// The principal with this ref, unless they were never enrolled or have been removed.
pub fn enrolled(state: &impl State, principal_ref: &PrincipalRef) -> Result<Arc<Principal>> {
    match state.get::<Principal>(principal_ref)? {
        Some(principal) if principal.revoked_at.is_none() => Ok(principal),
        Some(_) | None => Err(Code::UnknownPrincipal.because(
            format_args!("{principal_ref} is not enrolled"),
            "delegation principal list",
        )),
    }
}

/// Refuses an id that a row of this table has already.
pub fn require_unused<R: Row>(state: &impl State, id: &str) -> Result<()> {
    if state.get::<R>(id)?.is_some() {
        let cause = format!("{id} exists already");
        return Err(Code::Conflict.because(cause, "choose another id"));
    }
    Ok(())
}

/// Refuses terms with a list that is too long, given the length of each list.
pub fn require_short_lists(lengths: &[usize]) -> Result<()> {
    if lengths.iter().any(|length| *length > MAX_LIST_LENGTH) {
        let cause = format!("a list holds at most {MAX_LIST_LENGTH} items");
        return Err(Code::Invalid.because(cause, "name fewer"));
    }
    Ok(())
}

/// The refusal of something that has to name a workspace, and names none.
pub fn lacks_workspace(what: &str) -> Error {
    Code::Invalid.because(
        format_args!("{what} needs a workspace"),
        "pass --workspace-id",
    )
}
