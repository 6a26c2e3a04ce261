//! Proposals: terms that wait for a principal's signature.

mod admission;
mod operations;
mod rejection;
mod view;

pub(super) use admission::check_admissible;
pub use operations::{List, Proposals, Reject, Show};
pub use rejection::Rejection;
pub use view::ProposalView;
