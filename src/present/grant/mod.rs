//! A grant. It is described here alone, for the proposal's card, `grant show`, a digest and the report.

mod elevation;
mod issued;
mod terms;

pub use elevation::Elevation;
pub use issued::{card, full_card, minted, table, time_left, with_bearer, with_spending};
pub use terms::{proposed, with_revoke_command, with_terms};
