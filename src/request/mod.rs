//! Turns a command or a tool call into a request, as this machine resolves it.
//!
//! Data flows one way. A surface parses its input into a `Subject`, a `Resolver` finds the acts and their real paths, and the
//! request then goes to `ops` to be decided. Nothing here calls an operation.

mod attempt;
pub mod command_line;
mod declaration;
mod exclusion_search;
mod harness_notes;
pub mod hook_payload;
pub mod json_shape;
pub mod mcp_arguments;
pub mod mcp_call;
mod payload_readers;
pub mod policy_cases;
pub mod powershell;
mod resolver;
mod tool_table;
mod work;

pub use attempt::{Attempt, Purpose, Subject};
pub use declaration::Declaration;
pub use resolver::{Resolver, Surroundings};
