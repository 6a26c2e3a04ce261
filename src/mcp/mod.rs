//! The operations that an agent is offered over MCP. It never has a key, so it cannot approve.

mod connection;
mod server;
mod tools;

pub use server::serve;
