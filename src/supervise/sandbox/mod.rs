//! The box: what a confined command can see and change, and how bubblewrap is told.
//!
//! `survey.rs` looks at this machine. `plan.rs` is pure: the grant's terms and that survey go in, and mounts and variables come out.

mod bubblewrap;
mod confined;
#[cfg(any(test, fuzzing))]
pub mod fuzz;
pub mod harness;
mod mounts;
mod package_settings;
mod plan;
mod private_home;
mod record;
mod survey;
#[cfg(test)]
mod tests;
mod toolchains;
mod variables;

pub use bubblewrap::Bubblewrap;
pub use confined::Confined;
pub use mounts::{Mount, Mounts};
pub use package_settings::mirror_hosts;
pub use plan::Plan;
pub use survey::{Found, Survey};
