//! Showing and revoking grants. `mint` makes them.

mod operations;
mod view;

pub(super) use operations::visible_grants;
pub use operations::{Grants, List, Revoke, Revoked, Show, ShowOwn};
pub use view::{Authority, GrantRecord, GrantScope, GrantView};
