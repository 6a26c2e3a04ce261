//! Proposals: terms that wait for a principal's signature.

mod admission;
mod operations;
mod view;

pub(super) use admission::check_admissible;
pub use operations::{List, Proposals, Reject, Show};
pub use view::ProposalView;
