//! Reading the log, and the texts that are kept beside it.

mod approval_step;
mod erase;
mod grep;
mod list;
mod story;
mod telling;
mod texts;
mod why;

pub use erase::Erase;
pub use list::{Entries, List};
pub use story::{Ending, Given, Happening, Signer, Step, Story};
pub use texts::FetchTexts;
pub(super) use why::approvals_of;
pub use why::{Approval, Provenance, Why};
