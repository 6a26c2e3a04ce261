//! Reads a push out of a bare repository, for the person who is asked about it.
//!
//! The work grows with what is pushed and not with the history, and stops at fixed limits. A warning says when it did.

mod describe;
#[cfg(any(test, fuzzing))]
pub mod fuzz;
mod git;
mod history;
mod scan;
#[cfg(test)]
mod tests;
mod warnings;

pub use describe::{Source, of};
