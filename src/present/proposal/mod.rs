//! A proposal, as a card and as a line.

mod cards;
mod lines;
mod texts;

pub(super) use cards::state;
pub use cards::{card, similar_card};
pub use lines::{awaited, outcome, row, summary, summary_with_obstacle, table};
pub(super) use texts::{command, context};
