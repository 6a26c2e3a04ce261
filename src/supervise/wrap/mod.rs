//! Stands between an MCP client and a stdio server, and has each tool call decided.
//!
//! `relay.rs` does that for any two ends. `process.rs` gives it this process's streams and a child, for `mcp wrap`.
//! `lent/mcp_server.rs` gives it a stand-in and a server in a box.

mod from_client;
mod from_server;
#[cfg(any(test, fuzzing))]
pub mod fuzz;
mod ledger;
mod lines;
mod pending;
mod process;
mod relay;
mod replies;
mod strict_json;

pub use process::run;
pub use relay::{Authority, Side, Wrapped, relay};
