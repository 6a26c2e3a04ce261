//! The command line: parse the arguments, call an operation, and present the result.

mod arguments;
mod commands;
mod help;
mod invocation;
mod minting;
mod proposing;
mod revoking;
mod verifying;

pub use arguments::main;
