//! Reading the log, and the texts that are kept beside it.

mod erase;
mod grep;
mod list;
mod texts;
mod why;

pub use erase::Erase;
pub use list::List;
pub use texts::FetchTexts;
pub(super) use why::approvals_of;
pub use why::{Approval, Provenance, Why};
