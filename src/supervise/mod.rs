//! Runs a command that has a permit: by itself for `exec`, or as a run whose lease is kept and whose processes can be ended.

mod child;
pub mod exec;
mod lease;
mod process_tree;
pub mod snapshots;
mod supervisor;

pub use lease::{LeaseKeeper, acquire};
pub use supervisor::{Finished, Job, Supervisor};
