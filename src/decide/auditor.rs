//! The auditor's role: read everything, and change nothing but one's own tokens and keys.

use crate::model::{Code, Error, Principal, PrincipalRef, Result, Role, State, Terms, text};

/// Whether these terms only look after this principal's own way in.
pub fn is_own_upkeep(terms: &Terms, principal: &PrincipalRef) -> bool {
    if let Terms::KeyAdd { principal_ref, .. }
    | Terms::PasskeyAdd { principal_ref, .. }
    | Terms::KeyRemove { principal_ref, .. } = terms
    {
        return principal_ref == principal;
    }
    matches!(terms, Terms::TokenIssue(token) if token.principal_ref == *principal)
}

/// What an auditor is told when they try to change anything else.
pub fn refusal() -> Error {
    Code::PrincipalMismatch.because(
        "an auditor reads everything, and changes nothing but their own tokens and keys",
        "ask an admin, or the person whose record it is",
    )
}

/// Refuses an auditor's signature on anything but their own upkeep, whoever named them as an approver.
pub fn check_may_sign(state: &impl State, signer: &PrincipalRef, terms: &Terms) -> Result<()> {
    if is_auditor(state, signer)? && !is_own_upkeep(terms, signer) {
        return Err(refusal());
    }
    Ok(())
}

/// Refuses terms that give an auditor a part that they could never play. `part` is a phrase such as "own an agent".
pub fn check_is_none(state: &impl State, who: &PrincipalRef, part: &str) -> Result<()> {
    Code::Invalid.unless(
        !is_auditor(state, who)?,
        format_args!("{} is an auditor, and cannot {part}", text::short(who)),
        "name a member or an admin",
    )
}

/// Whether a principal with this ref was enrolled as an auditor.
pub fn is_auditor(state: &impl State, who: &PrincipalRef) -> Result<bool> {
    let principal = state.get::<Principal>(who)?;
    Ok(principal.is_some_and(|principal| principal.role == Role::Auditor))
}
