//! What `--ref` and `--no-force` say about a push. They narrow a grant of any level.

use super::answer::Answer;
use crate::model::{Act, Code, Grant, GrantTerms, PushedRef, text};

/// The strictest objection that the grant's `--ref` and `--no-force` have to an act, if they have one.
pub fn objection(grant: &Grant, act: &Act) -> Option<Answer> {
    if !grant.terms.narrows_pushes() {
        return None;
    }
    let mut objections = Vec::new();
    for pushed in &act.refs {
        objections.extend(objection_to_ref(grant, pushed));
    }
    if &*act.action == "git.push" && act.refs.is_empty() {
        objections.push(refs_untold());
    }
    if act.has_push_options {
        objections.push(Answer::propose(
            "push options can open a merge request or skip CI, so they ask",
        ));
    }
    Answer::strictest(objections, |answer| answer)
}

fn objection_to_ref(grant: &Grant, pushed: &PushedRef) -> Option<Answer> {
    let Grant {
        grant_id, terms, ..
    } = grant;
    // Deleting a ref and pushing it again is a force in two steps.
    if terms.no_force && pushed.may_drop_commits() {
        let refusal = Code::GrantDenied.because(
            format_args!("grant {grant_id} has --no-force, and this is {pushed}"),
            "add commits on top, or push to a new branch",
        );
        return Some(Answer::deny("no_force", refusal));
    }
    let Some(name) = &pushed.name else {
        return Some(refs_untold());
    };
    if !reaches(terms, name) {
        // A name such as refs/tags/* stands for whichever refs git finds, and that may be none.
        if name.contains('*') {
            return Some(refs_untold());
        }
        let refusal = Code::GrantDenied.because(
            format_args!("grant {grant_id} does not reach {name}"),
            format_args!("push to {}", text::list(&terms.refs)),
        );
        return Some(Answer::deny("outside_ref", refusal));
    }
    if pushed.delete {
        return Some(Answer::propose("--ref does not cover deleting a ref"));
    }
    None
}

fn refs_untold() -> Answer {
    Answer::propose("which refs this push changes cannot be told")
}

/// Whether the terms reach a ref, or all the refs of a pattern. Terms that name none reach every one.
fn reaches(terms: &GrantTerms, name: &str) -> bool {
    terms.refs.is_empty() || terms.refs.iter().any(|pattern| pattern.covers(name))
}

/// Whether a sub-grant's terms reach a ref that its parent's do not.
pub fn has_wider_refs(child: &GrantTerms, parent: &GrantTerms) -> bool {
    if child.refs.is_empty() {
        return !parent.refs.is_empty();
    }
    child.refs.iter().any(|wanted| !reaches(parent, wanted))
}

/// A push that deletes refs is a `remote.delete` of those, followed by the `git.push` of all its refs.
/// This says whether `act` is such a delete, which is charged with its push and not again.
pub fn is_part_of_push(act: &Act, next: Option<&Act>) -> bool {
    let Some(push) = next.filter(|next| &*next.action == "git.push") else {
        return false;
    };
    let deleted = push.refs.iter().filter(|pushed| pushed.delete);
    &*act.action == "remote.delete"
        && act.destination == push.destination
        && push.contained.is_none()
        && !act.refs.is_empty()
        && act.refs.iter().all(PushedRef::has_ids)
        && act.refs.iter().eq(deleted)
}
