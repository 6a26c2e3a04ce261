//! The report: one page that needs nothing else. What it shows comes from the replay, never from the tables.

mod answers;
mod entries;
mod grants;
mod page;

pub use entries::{Period, Story};
pub use page::page;
