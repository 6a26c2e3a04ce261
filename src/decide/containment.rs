//! What a supervisor's mark on an act changes in the decision.

use super::chain::Chain;
use crate::model::{Act, Class, Confinement, Containment, Decided};

/// The box that a chain works in. Every sub-grant shares that of the topmost grant.
pub fn box_of(chain: &Chain) -> Option<&Confinement> {
    chain.root().grant.terms.confinement.as_ref()
}

/// Whether an act has a mark that counts only under a grant with a box.
pub fn claims_a_box(act: &Act) -> bool {
    matches!(act.contained, Some(Containment::Box | Containment::Door))
}

/// Whether it is an unknown program in a box.
pub fn is_boxed_program(act: &Act) -> bool {
    act.contained == Some(Containment::Box) && &*act.action == "shell.unknown"
}

/// Whether a door will ask about it and charge it, so that here it can only be denied.
pub fn is_left_to_a_door(act: &Act) -> bool {
    act.contained == Some(Containment::Door)
}

/// Whether an allowed decision only passed its act on to a door, so that it says nothing of what was done.
pub fn was_left_to_a_door(decided: &Decided) -> bool {
    decided.act().is_some_and(is_left_to_a_door)
}

/// A delete that can be taken back is local work, and so is an unknown program in a box.
/// The policy layer still goes by the action, so a `deny` or `propose` holds.
pub fn judged_class(act: &Act, class: Class) -> Class {
    let can_be_taken_back = matches!(
        act.contained,
        Some(Containment::Snapshot | Containment::OwnFiles)
    );
    if is_boxed_program(act) || (class == Class::Destructive && can_be_taken_back) {
        return Class::Local;
    }
    class
}

/// The class that an act is charged as. One that is left to a door costs as little as a read.
pub fn charged_class(act: &Act, class: Class) -> Class {
    if is_left_to_a_door(act) {
        Class::Read
    } else {
        class
    }
}
