//! Approval rules: what they bind, how far a proposal has come toward them, and whether a policy's could be met.

mod binding;
mod meetable;
mod places;
mod tally;

pub use binding::binding_act;
pub use meetable::{check_form, check_meetable, check_removal, notices};
pub use tally::{
    Quorum, Quorums, counted_signatures, rules_binding, signers, signers_with, why_not_counted,
};
