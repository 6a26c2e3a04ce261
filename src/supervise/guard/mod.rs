//! What in the assets a box must not change or see: git's own files, exclusions, and the files that steer an agent.
//!
//! Start at `live.rs`. Mounts do what they can (`pins.rs`, `masks.rs`). The rest is compared with the `record.rs` of how it
//! was, and put back (`git_files.rs`, `steering.rs`). Whatever the box can write is read and written through `files.rs`.

mod config;
mod displaced;
mod files;
#[cfg(any(test, fuzzing))]
pub mod fuzz;
mod git;
mod git_files;
mod history;
mod layout;
mod live;
mod masks;
mod pins;
mod record;
mod recovery;
mod skip_worktree;
mod steering;
mod tree;
mod watcher;

pub use displaced::Report;
pub use live::Guard;
pub use recovery::finish_abandoned;
