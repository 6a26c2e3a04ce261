//! What is remembered while a line is read, and how much work reading it may take.

pub mod limits;
mod scope;
mod state;

pub use scope::Scope;
pub use state::{Input, Walker};
