//! The one way to call an operation, on the local file or on a server, and to sign for one.

mod actions;
pub mod agent;
mod connection;
mod desktop;
pub mod fetch;
pub mod headers;
mod job;
pub mod log_tail;
mod remote;
mod signer;
pub mod supervisor_socket;
mod unix_socket;
mod waiting;
pub mod whole_log;
mod witness;

pub use connection::Client;
pub use desktop::announce_proposal;
pub use signer::{Signer, always_command, confirmed_phrase};
pub use waiting::POLL;
