//! Reading the log.

mod list;
mod why;

pub use list::List;
pub(super) use why::approvals_of;
pub use why::{Approval, Provenance, Why};
