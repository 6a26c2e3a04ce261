//! A run under `delegation start`: its socket, its questions, its snapshots and its time.

mod approval;
mod containment;
mod git_door;
mod guarding;
mod hooked_calls;
mod hooks;
mod judge;
mod lending;
mod lent_server;
mod live;
mod network;
mod own_files;
mod push_judge;
mod renewal;
mod socket;
mod state;
mod watch;

pub use judge::judge;
pub use live::{Job, work};
pub use state::{Desk, Run, Settings};
