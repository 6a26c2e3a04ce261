//! A lock on a file beside the ledger. The kernel wakes its waiters at once, where SQLite's own would poll.

use crate::model::{Code, Result};
use std::{fs::File, os::unix::fs::OpenOptionsExt, path::Path, sync::mpsc, thread, time::Duration};

/// How long a writer waits at the turnstile, so that a process which is suspended there holds nobody up for good.
const TURNSTILE_PATIENCE: Duration = Duration::from_secs(1);

/// Whether a writer goes ahead of the others that wait.
#[derive(Clone, Copy, PartialEq)]
pub enum Priority {
    Ordinary,
    /// A stop or a revoke.
    Urgent,
}

/// Takes the write lock of the ledger at `ledger`. The kernel keeps no order among its waiters, so a busy server could
/// take it again and again. Every writer therefore passes a turnstile first, and an urgent one holds that shut.
pub fn write_turn(ledger: &Path, priority: Priority, patience: Duration) -> Result<File> {
    let turnstile = take(
        &ledger.with_file_name("urgent.lock"),
        patience.min(TURNSTILE_PATIENCE),
    );
    if priority == Priority::Ordinary {
        drop(turnstile);
    }
    take(&ledger.with_file_name("write.lock"), patience)
}

/// The lock is held until the file is dropped, or its process dies.
pub fn take(path: &Path, patience: Duration) -> Result<File> {
    let unavailable = |error: std::io::Error| {
        Code::Unavailable.because(
            format_args!("the ledger cannot be locked: {}: {error}", path.display()),
            "check that you can write to its folder",
        )
    };
    let file = File::options()
        .append(true)
        .create(true)
        .mode(0o600)
        .open(path)
        .map_err(unavailable)?;
    if file.try_lock().is_ok() {
        return Ok(file);
    }
    let (sender, receiver) = mpsc::channel();
    thread::Builder::new()
        .spawn(move || sender.send(file.lock().map(|()| file)).is_ok())
        .map_err(unavailable)?;
    let locked = receiver.recv_timeout(patience).map_err(|_| {
        Code::Unavailable.because(
            format_args!("the ledger stayed locked for {} s", patience.as_secs()),
            "end or resume the delegation process that holds it, and try again",
        )
    });
    locked?.map_err(unavailable)
}
