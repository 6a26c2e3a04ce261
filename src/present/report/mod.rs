//! The report: one page that needs nothing else. What it shows comes from the replay, never from the tables.

mod lives;
mod page;
mod story;

pub use page::{Findings, page};
pub use story::{Period, Story};
