//! The network gate: the only way between a box and any network. It runs in the supervisor, and does not open TLS.
//!
//! `serve.rs` accepts at each door. `proxy.rs` reads a request, `admissions.rs` has its host judged, and only then does `dial.rs`
//! look the name up and connect. `endpoint.rs` and `addresses.rs` are pure.

mod addresses;
mod admissions;
mod dial;
mod endpoint;
mod limits;
mod passage;
mod proxy;
mod published;
mod refusal;
mod serve;

pub use admissions::{Admissions, Authority, RefusedHost};
pub use endpoint::Endpoint;
pub use published::Published;
pub use refusal::{Lasts, Refusal};
pub use serve::Gate;
