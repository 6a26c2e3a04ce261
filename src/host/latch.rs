//! How threads that mostly sleep hear that their work is over.

use super::mutex::lock;
use std::{
    sync::{Condvar, Mutex, PoisonError},
    time::Duration,
};

/// A flag that is set once, and stays set.
#[derive(Default)]
pub struct Latch {
    is_set: Mutex<bool>,
    changed: Condvar,
}

impl Latch {
    /// Sets it, and wakes every thread that waits for that.
    pub fn set(&self) {
        *lock(&self.is_set) = true;
        self.changed.notify_all();
    }

    /// Whether it has been set.
    pub fn is_set(&self) -> bool {
        *lock(&self.is_set)
    }

    /// Sleeps for that long, or until it is set. Says whether it is.
    pub fn is_set_within(&self, time: Duration) -> bool {
        let waited = self
            .changed
            .wait_timeout_while(lock(&self.is_set), time, |is_set| !*is_set);
        *waited.unwrap_or_else(PoisonError::into_inner).0
    }
}
