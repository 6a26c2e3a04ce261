//! A lock on a file beside the ledger. The kernel wakes its waiters at once, where SQLite's own would poll.

use crate::model::*;
use std::{fs::File, os::unix::fs::OpenOptionsExt, path::Path, sync::mpsc, thread, time::Duration};

/// The lock is held until the file is dropped, or its process dies.
pub fn take(path: &Path, patience: Duration) -> Result<File> {
    let unavailable = |error: std::io::Error| {
        Code::Unavailable.because(
            format_args!("the ledger cannot be locked: {}: {error}", path.display()),
            "check that you can write to its folder",
        )
    };
    let file = File::options().append(true).create(true).mode(0o600).open(path).map_err(unavailable)?;
    if file.try_lock().is_ok() {
        return Ok(file);
    }
    let (sender, receiver) = mpsc::channel();
    thread::Builder::new().spawn(move || sender.send(file.lock().map(|()| file)).is_ok()).map_err(unavailable)?;
    let locked = receiver.recv_timeout(patience).map_err(|_| {
        Code::Unavailable.because(
            format_args!("the ledger stayed locked for {} s", patience.as_secs()),
            "end or resume the delegation process that holds it, and try again",
        )
    });
    locked?.map_err(unavailable)
}
