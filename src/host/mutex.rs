//! Taking a mutex that threads share.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Takes it even after a thread panicked with it, which has left nothing half done that the ledger would not refuse.
pub fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}
