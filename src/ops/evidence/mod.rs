//! One bundle that shows a grant's whole life.

mod fetch;
mod gather;
mod index;

pub use fetch::FetchEvidence;
pub use gather::GatherEvidence;
