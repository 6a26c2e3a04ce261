//! Time limits on a Unix socket, which mean the same on Linux and macOS.

use rustix::io::Errno;
use std::{io, os::unix::net::UnixStream, time::Duration};

/// Limits how long a read waits.
pub fn limit_reads(stream: &UnixStream, time: Option<Duration>) -> io::Result<()> {
    unless_disconnected(stream.set_read_timeout(time))
}

/// Limits how long a write waits.
pub fn limit_writes(stream: &UnixStream, time: Option<Duration>) -> io::Result<()> {
    unless_disconnected(stream.set_write_timeout(time))
}

/// macOS refuses every option with EINVAL once the peer has closed. Such a socket never waits, so it needs no limit,
/// and what the peer sent has still to be read.
fn unless_disconnected(set: io::Result<()>) -> io::Result<()> {
    match set {
        Err(error) if Errno::from_io_error(&error) == Some(Errno::INVAL) => Ok(()),
        other => other,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_systems_einval_is_passed_over() {
        assert!(unless_disconnected(Err(Errno::INVAL.into())).is_ok());
        assert!(unless_disconnected(Err(Errno::BADF.into())).is_err());
        // A limit of no time has the same kind of error, and passing over it would leave the socket with no limit.
        let (stream, _peer) = UnixStream::pair().unwrap();
        assert!(limit_reads(&stream, Some(Duration::ZERO)).is_err());
    }
}
