//! Runs a command that has a permit: by itself for `exec`, or as a run whose lease is kept and whose processes can be ended.
//!
//! `supervisor.rs` does that for `run start`. `start/` does it for `start`, which also has a `console/`, a `sandbox/` and `snapshots/`.

pub mod broker;
mod child;
mod console;
pub mod exec;
#[cfg(any(test, fuzzing))]
pub mod fuzz;
pub mod gate;
pub mod guard;
mod lease;
pub mod lent;
pub mod monitor;
mod process_tree;
mod push_preview;
mod run_folder;
pub mod run_hook;
pub mod sandbox;
pub mod snapshots;
pub mod start;
mod supervisor;
pub mod wrap;

pub use child::Ended;
pub use console::stand_by;
pub use lease::{LeaseKeeper, log_showing};
pub use run_folder::RunFolder;
pub use supervisor::{Finished, Job, Supervisor};
