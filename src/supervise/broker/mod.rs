//! The git broker: git in the box talks to the supervisor, and only the supervisor talks to a remote.
//!
//! `remotes.rs` finds the remotes before the run, and `box_settings.rs` sends the box's git to `helper.rs` for them.
//! Outside, `fetch.rs` and `receive.rs` answer that git from a repository in `staging.rs`, and `forward.rs` makes the real push.

mod box_settings;
pub mod detached;
pub mod fetch;
pub mod forward;
#[cfg(any(test, fuzzing))]
pub mod fuzz;
pub mod helper;
mod listing;
mod outside;
mod packets;
pub mod receive;
mod remotes;
mod staging;

pub use box_settings::send_git_to_the_broker;
pub use packets::send_error;
pub use remotes::{Remotes, Route};
pub use staging::Staging;
