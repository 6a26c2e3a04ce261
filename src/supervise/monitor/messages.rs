//! What a supervisor and its monitor tell each other, as lines of JSON.

use super::doors::DoorPlan;
use crate::{decide::permit::Permit, supervise::child::Ended};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use std::{
    ffi::OsString,
    io::{self, BufRead, Read, Write},
    os::unix::net::UnixStream,
    time::Duration,
};

/// How long the command's processes have between SIGTERM and SIGKILL. It is short, so that a revoke ends them within a second.
pub const GRACE: Duration = Duration::from_millis(500);

/// The supervisor's first message.
#[derive(Serialize, Deserialize)]
pub struct Launch {
    pub permit: Permit,
    pub words: Vec<OsString>,
    /// In a box, the doors to hand over before the command starts.
    pub doors: Option<DoorPlan>,
}

/// The supervisor's later messages.
#[derive(Serialize, Deserialize)]
pub enum Order {
    /// Send this signal to the command.
    Signal(i32),
    /// Send this signal to the command's whole job, as a terminal would.
    SignalJob(i32),
    /// End every process.
    End,
}

/// The monitor's messages.
#[derive(Serialize, Deserialize)]
pub enum Report {
    /// The command has been stopped, as by Ctrl-Z.
    Suspended,
    /// The command has ended, and so has all that it left behind.
    Ended(Ended),
}

/// Sends one message.
pub fn send(mut link: &UnixStream, message: &impl Serialize) -> io::Result<()> {
    link.write_all(format!("{}\n", serde_json::to_string(message)?).as_bytes())
}

/// The next message. None if the other side has gone, or has sent something else or something longer.
pub fn receive<T: DeserializeOwned>(link: &mut impl BufRead, most_bytes: u64) -> Option<T> {
    let mut line = Vec::new();
    link.take(most_bytes).read_until(b'\n', &mut line).ok()?;
    serde_json::from_slice(&line).ok()
}
