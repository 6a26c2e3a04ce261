//! Whether a policy's approval rules could ever be met.

use super::{
    binding::{self, Bound},
    tally::can_sign,
};
use crate::{
    decide::policy::Policies,
    model::{
        Code, Governed, Policy, Principal, PrincipalRef, Result, Role, State, builtin, covers, text,
    },
};

/// Refuses a rule that binds nothing, or that its group is too small for. This needs no ledger.
pub fn check_form(policy: &Policy) -> Result<()> {
    for bound in binding::all(policy) {
        let (number, rule) = (bound.number, bound.rule);
        Code::Invalid.unless(
            rule.actions.is_empty() != rule.changes.is_empty(),
            format_args!("approval rule {number} needs either `actions` or `changes`"),
            "write a rule for each",
        )?;
        Code::Invalid.unless(
            rule.changes.is_empty() || rule.destinations.is_empty(),
            format_args!("approval rule {number} is for changes, which have no destinations"),
            "remove its `destinations`",
        )?;
        Code::Invalid.unless(
            policy.groups.contains_key(&rule.by),
            format_args!(
                "approval rule {number} could never be met: there is no group `{}`",
                rule.by
            ),
            "list its members' refs under [groups]",
        )?;
        require_members(&bound, bound.counting(None).count(), bound.needed())?;
    }
    Ok(())
}

/// Refuses a rule that too few of the people who are enrolled could sign.
pub fn check_meetable(state: &impl State, policy: &Policy) -> Result<()> {
    check_form(policy)?;
    binding::all(policy).try_for_each(|bound| check_rule(state, &bound, None))
}

/// Refuses the removal of somebody without whom the policy, or who is enrolled, could never be changed again.
pub fn check_removal(state: &impl State, leaving: &PrincipalRef) -> Result<()> {
    let Some(org) = Policies::load(state, None)?.org else {
        return Ok(());
    };
    for bound in binding::all(&org).filter(|bound| !bound.rule.changes.is_empty()) {
        if check_rule(state, &bound, Some(leaving)).is_err() {
            return Err(Code::PolicyForbidden.because(
                format_args!("without them, too few would be left for {bound}"),
                "put somebody else in that group first; meanwhile: delegation grant revoke --principal WHO",
            ));
        }
    }
    Ok(())
}

fn check_rule(state: &impl State, bound: &Bound, leaving: Option<&PrincipalRef>) -> Result<()> {
    let (mut members, mut has_admin) = (0, false);
    for who in bound.counting(None) {
        if Some(who) != leaving && can_sign(state, who) {
            members += 1;
            has_admin |= state.need::<Principal>(who)?.role == Role::Admin;
        }
    }
    // An admin asks for each change, and may be one of the group.
    let loses_one = bound.rule.not_requester && !bound.rule.changes.is_empty() && has_admin;
    require_members(bound, members, bound.needed() + usize::from(loses_one))
}

fn require_members(bound: &Bound, members: usize, needed: usize) -> Result<()> {
    Code::Invalid.unless(
        members >= needed,
        format_args!(
            "approval rule {} could never be met: it takes {} in `{}`, which has {members} who can sign",
            bound.number,
            text::count(needed as u64, "member"),
            bound.rule.by
        ),
        "enrol them and add their refs to the group, or lower the quorum",
    )
}

/// What the writer of a policy should hear about its approval rules.
pub fn notices(policy: &Policy) -> Vec<String> {
    let mut notices = Vec::new();
    for bound in binding::all(policy) {
        let (number, rule) = (bound.number, bound.rule);
        for action in rule.actions.iter().filter(|action| !action.contains('*')) {
            let is_declared = policy
                .actions
                .keys()
                .any(|declared| covers(declared, action));
            if builtin(action).is_none() && !is_declared {
                notices.push(format!(
                    "approval rule {number} names {action}, which is neither built in nor declared"
                ));
            }
        }
        if rule.not_requester && bound.counting(None).count() == bound.needed() {
            notices.push(format!(
                "approval rule {number} cannot be met for a requester who is in `{}`",
                rule.by
            ));
        }
    }
    let guards_itself = policy
        .approvals
        .iter()
        .any(|rule| rule.changes.contains(&Governed::Policy));
    if !policy.approvals.is_empty() && !guards_itself {
        notices.push("any one admin can lift these approval rules; a rule with changes = [\"policy\"] prevents that".into());
    }
    notices
}
