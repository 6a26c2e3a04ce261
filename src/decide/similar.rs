//! What `--similar` admits: the same action and destination, with no more reach than the act that was approved.

use crate::model::{Act, ActKind, Allowance, Class, Code, Error, ProposalId, PushedRef, Result};
use std::collections::BTreeSet;

/// What an act must share with another in order to be like it.
pub fn kind_of(act: &Act, class: Class) -> ActKind {
    let deletes = &*act.action == "fs.delete" || (&*act.action == "git.discard" && act.recursive);
    ActKind {
        action: act.action.clone(),
        destination: act.destination.clone(),
        program: act.program.clone().filter(|_| class == Class::Unknown),
        path: act.path.clone().filter(|_| deletes),
        refs: act.refs.iter().map(PushedRef::without_ids).collect(),
    }
}

/// Each act that asks is one use, however many share a line.
pub fn uses(asking: &[&Act]) -> u32 {
    u32::try_from(asking.len()).unwrap_or(u32::MAX)
}

/// Whether an approval of similar actions admits all the acts that ask, which are of the kinds `asks`.
pub fn admits(allowance: &Allowance, asks: &BTreeSet<ActKind>, asking: &[&Act]) -> bool {
    let Some(approved) = &allowance.kinds else {
        return false;
    };
    uses(asking) <= allowance.remaining
        && asking.iter().all(|act| is_comparable(act))
        && asks
            .iter()
            .all(|wanted| approved.iter().any(|approved| is_within(wanted, approved)))
}

/// An act whose extent is not known is like no other.
fn is_comparable(act: &Act) -> bool {
    !act.repeated
        && !act.unexamined
        && !act.destination_unknown
        && !act.path_computed
        && act.refs.iter().all(|one| one.name.is_some())
        && why_approved_alone(act).is_none()
}

/// Some pushes are approved for what their card shows, which the next one does not share.
fn why_approved_alone(act: &Act) -> Option<&'static str> {
    if act.has_push_options {
        return Some("a push with options");
    }
    let drops_commits = |pushed: &PushedRef| pushed.has_ids() && pushed.may_drop_commits();
    if act.refs.iter().any(drops_commits) {
        return Some("a push that forces or deletes a ref");
    }
    None
}

/// Whether `wanted` reaches no further than `approved`.
pub fn is_within(wanted: &ActKind, approved: &ActKind) -> bool {
    let path_is_within = match (&wanted.path, &approved.path) {
        (Some(wanted), Some(approved)) => approved.encloses(wanted),
        (None, None) => true,
        (Some(_), None) | (None, Some(_)) => false,
    };
    // A push that was only declared names no refs. It is like another such, and unlike one whose refs are known.
    let is_approved = |wanted| approved.refs.iter().any(|it| ref_is_within(wanted, it));
    let refs_are_within =
        wanted.refs.is_empty() == approved.refs.is_empty() && wanted.refs.iter().all(is_approved);
    wanted.action == approved.action
        && wanted.destination == approved.destination
        && wanted.program == approved.program
        && path_is_within
        && refs_are_within
}

fn ref_is_within(wanted: &PushedRef, approved: &PushedRef) -> bool {
    wanted.name == approved.name
        && (approved.force || !wanted.force)
        && approved.delete == wanted.delete
}

/// Refuses kinds that no act could ever be like.
pub fn check_kinds(like: &ProposalId, kinds: &BTreeSet<ActKind>) -> Result<()> {
    for kind in kinds {
        if &*kind.action == "shell.unknown" && kind.program.is_none() {
            return Err(has_no_like(like, "program"));
        }
        if kind.refs.iter().any(|pushed| pushed.name.is_none()) {
            return Err(has_no_like(like, "branch"));
        }
    }
    Ok(())
}

/// Refuses a request that an approval of its like would not itself admit.
pub fn check_acts(like: &ProposalId, acts: &[Act], kinds: &BTreeSet<ActKind>) -> Result<()> {
    for act in acts {
        if act.unexamined {
            return Err(has_no_like(like, "full extent"));
        }
        if act.destination_unknown && &*act.action != "net.fetch" {
            return Err(has_no_like(like, "destination"));
        }
        if let Some(what) = why_approved_alone(act) {
            return Err(Code::Invalid.because(
                format_args!("nothing is similar to {what}"),
                format_args!("delegation proposal approve {like}"),
            ));
        }
        let is_asked_about = kinds.iter().any(|kind| kind.action == act.action);
        if act.path_computed && is_asked_about {
            return Err(has_no_like(like, "path"));
        }
    }
    Ok(())
}

fn has_no_like(like: &ProposalId, untold: &str) -> Error {
    let cause = format_args!("the command's {untold} cannot be told, so nothing is similar to it");
    Code::Invalid.because(cause, format_args!("delegation proposal approve {like}"))
}
