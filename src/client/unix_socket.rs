//! HTTP over a Unix socket, which the client library leaves to its users.

use crate::host::timeouts;
use std::{
    io::{self, Read, Write},
    os::unix::net::UnixStream,
    path::PathBuf,
};
use ureq::{
    Error,
    unversioned::transport::{
        Buffers, ConnectionDetails, Connector, LazyBuffers, NextTimeout, Transport,
    },
};

#[derive(Debug)]
pub struct Socket(pub PathBuf);

#[derive(Debug)]
pub struct Stream(UnixStream, LazyBuffers);

impl Connector for Socket {
    type Out = Stream;

    fn connect(&self, details: &ConnectionDetails, _: Option<()>) -> Result<Option<Stream>, Error> {
        let buffers = LazyBuffers::new(
            details.config.input_buffer_size(),
            details.config.output_buffer_size(),
        );
        Ok(Some(Stream(UnixStream::connect(&self.0)?, buffers)))
    }
}

fn failure(error: io::Error, timeout: NextTimeout) -> Error {
    if matches!(
        error.kind(),
        io::ErrorKind::WouldBlock | io::ErrorKind::TimedOut
    ) {
        Error::Timeout(timeout.reason)
    } else {
        error.into()
    }
}

impl Transport for Stream {
    fn buffers(&mut self) -> &mut dyn Buffers {
        &mut self.1
    }

    fn transmit_output(&mut self, amount: usize, timeout: NextTimeout) -> Result<(), Error> {
        timeouts::limit_writes(&self.0, timeout.not_zero().map(|left| *left))?;
        self.0
            .write_all(self.1.output().get(..amount).unwrap_or_default())
            .map_err(|error| failure(error, timeout))
    }

    fn await_input(&mut self, timeout: NextTimeout) -> Result<bool, Error> {
        timeouts::limit_reads(&self.0, timeout.not_zero().map(|left| *left))?;
        let amount = self
            .0
            .read(self.1.input_append_buf())
            .map_err(|error| failure(error, timeout))?;
        self.1.input_appended(amount);
        Ok(amount > 0)
    }

    /// A new connection costs next to nothing, so none is used twice.
    fn is_open(&mut self) -> bool {
        false
    }
}
