//! Running a command so that it cannot tell us from `env`.

use crate::model::*;
use rustix::process::{Pid, Signal, kill_process};
use signal_hook::{
    consts::*,
    iterator::{SignalsInfo, exfiltrator::WithOrigin},
};
use std::{
    ffi::OsString,
    io,
    os::unix::process::ExitStatusExt,
    process::{Command, ExitStatus},
};

/// A child never gets a principal's credentials.
pub fn command(words: &[OsString]) -> Command {
    let mut command = Command::new(words.first().cloned().unwrap_or_default());
    command.args(words.iter().skip(1)).env_remove("DELEGATION_TOKEN").env_remove("DELEGATION_KEY");
    command
}

/// How a command ended.
#[derive(Clone, Copy)]
pub struct Ended {
    /// As a shell reports it.
    pub status: u8,
    signal: Option<i32>,
}

impl From<ExitStatus> for Ended {
    fn from(status: ExitStatus) -> Self {
        let number = status.code().or(status.signal().map(|signal| 128 + signal));
        Self { status: number.and_then(|number| number.try_into().ok()).unwrap_or(u8::MAX), signal: status.signal() }
    }
}

impl Ended {
    pub fn unstarted(error: &io::Error) -> Self {
        Self { status: if error.kind() == io::ErrorKind::NotFound { 127 } else { 126 }, signal: None }
    }

    pub fn ending(self) -> Ending {
        if self.status == 0 { Ending::Succeeded } else { Ending::Failed }
    }

    /// Dies of the signal that the command died of, which is how a shell knows to end its loop.
    pub fn pass_on(self) -> u8 {
        if let Some(signal @ (SIGHUP | SIGINT | SIGKILL | SIGTERM | SIGUSR1 | SIGUSR2 | SIGALRM)) = self.signal {
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
        self.status
    }
}

/// The child shares our process group, so the terminal's signals reach it by themselves. Those that a process sends
/// to us are passed on.
pub fn run(command: &mut Command) -> io::Result<Ended> {
    let mut signals = SignalsInfo::<WithOrigin>::new([SIGCHLD, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM])?;
    let mut child = command.spawn()?;
    // `nohup` and `&` ignore these. Catching them before the spawn would have undone that for the child.
    for signal in [SIGHUP, SIGINT, SIGQUIT] {
        let _ = signals.add_signal(signal);
    }
    loop {
        if let Some(status) = child.try_wait()? {
            return Ok(status.into());
        }
        let sent =
            signals.wait().filter(|got| got.signal != SIGCHLD && (got.process.is_some() || got.signal == SIGHUP));
        for signal in sent.filter_map(|got| Signal::from_named_raw(got.signal)) {
            let _ = kill_process(Pid::from_child(&child), signal);
        }
    }
}
