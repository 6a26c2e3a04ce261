//! The kinds of caller that an operation can ask for.
//!
//! | Caller | Who that is |
//! | --- | --- |
//! | [`Anybody`] | no credential is read |
//! | [`Viewer`] | a live token, the local user, or a live bearer |
//! | [`Enrolled`] | a viewer who is, or acts for, an enrolled principal |
//! | [`Admin`] | an admin's token, or the local user |
//! | [`LiveBearer`] | a bearer that is neither revoked nor expired |
//! | [`AnyBearer`] | a bearer that may be dead, so that its refusal can be logged |
//! | [`LeaseHolder`] | the present lease of a run |
//!
//! A kind that only one operation needs is defined beside that operation.

mod bearer;
mod caller;
mod lease;
mod viewer;

pub use bearer::{AnyBearer, LiveBearer, attribution_of, check_can_work, presented_chain};
pub use caller::{Anybody, Caller};
pub use lease::{HeldLease, LeaseHolder, UnderLease, check_supervisor};
pub use viewer::{Admin, Enrolled, ForAdmins, Viewer, enrolled_principal};
