//! The monitor: a small process between the supervisor and the command.
//!
//! It leads the session of the command's terminal, so that Ctrl-Z can stop the command. It also adopts the command's orphans,
//! and ends them all when the run ends or the supervisor dies.

mod doors;
mod handle;
mod messages;
mod process;

pub use doors::{DoorPlan, Doors, Hatch, listen_on_loopback};
pub use handle::{Freeze, Monitor, Processes};
#[cfg(any(test, fuzzing))]
pub use messages::receive;
pub use messages::{Launch, Order, Report};
pub use process::run;
