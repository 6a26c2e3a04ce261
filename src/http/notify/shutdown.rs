//! How a thread that mostly sleeps hears that the server is ending.

use crate::host::lock;
use std::{
    sync::{Arc, Condvar, Mutex, PoisonError},
    time::Duration,
};

#[derive(Clone, Default)]
pub struct Shutdown(Arc<(Mutex<bool>, Condvar)>);

impl Shutdown {
    pub fn begin(&self) {
        let (has_begun, changed) = &*self.0;
        *lock(has_begun) = true;
        changed.notify_all();
    }

    /// Sleeps for that long, unless the server ends first.
    pub fn begins_within(&self, time: Duration) -> bool {
        let (has_begun, changed) = &*self.0;
        let has_begun = lock(has_begun);
        let waited = changed.wait_timeout_while(has_begun, time, |has_begun| !*has_begun);
        *waited.unwrap_or_else(PoisonError::into_inner).0
    }
}
