//! A run's life: the states that it passes through, its lease, and its recovery.

mod recovery;
mod transitions;

pub use recovery::{admit_recovery, can_go_on};
pub use transitions::{advance, after, can_be_recovered, check_lease};
