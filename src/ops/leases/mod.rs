//! Taking a run, keeping it, and letting it go.

mod acquire;
mod conclude;
mod renew;
mod watch;

pub use super::callers::HeldLease;
pub use acquire::Acquire;
pub use conclude::{Conclude, Release};
pub use renew::Heartbeat;
pub use watch::{Shown, Watch, Watched};
