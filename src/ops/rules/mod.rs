//! Standing rules: making one from a waiting action, listing them, and revoking one.

mod operations;
mod signing;

pub use super::rule_view::RuleView;
pub(super) use operations::visible_rules;
pub use operations::{List, Revoke};
pub use signing::{Create, terms_for};
