//! `start`: the front door for any command, be it a harness or a script.

mod authority;
mod box_flags;
mod command;
mod ending;
mod nested;
mod refused_hosts;
mod with_harness;

pub use box_flags::BoxLists;
pub use command::Start;
