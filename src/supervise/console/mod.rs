//! The person's terminal during `start`. The command gets a terminal of its own, and cards appear on the real one.

#[cfg(any(test, fuzzing))]
pub mod fuzz;
mod keyboard;
mod questions;
mod relay;
mod screen;
mod standby;
mod tty;

pub use questions::{Answer, Expects, Question, Questions};
pub use relay::Relay;
pub use standby::stand_by;
pub use tty::Tty;
