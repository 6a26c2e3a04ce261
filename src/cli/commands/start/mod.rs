//! `start`: the front door for any command, be it a harness or a script.

mod authority;
mod banner;
mod box_flags;
mod command;
mod enclosure;
mod ending;
mod flags;
mod nested;
mod own_branches;
mod prepare;
mod summary;
mod with_harness;

pub use box_flags::BoxLists;
pub use flags::Start;
