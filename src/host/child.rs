//! Running a command so that it cannot tell us from `env`.

use crate::model::{Class, Outcome};
use rustix::process::{Pid, Signal, WaitOptions, kill_process, wait};
use signal_hook::{
    consts::*,
    iterator::{backend::SignalDelivery, exfiltrator::WithOrigin},
    low_level::emulate_default_handler,
};
use std::{
    ffi::OsString,
    io::{self, IsTerminal, Read},
    os::unix::{net::UnixStream, process::CommandExt},
    process::Command,
    time::Duration,
};

/// A child never gets a principal's credentials.
pub fn command(words: &[OsString]) -> Command {
    let mut command = Command::new(words.first().cloned().unwrap_or_default());
    command
        .args(words.iter().skip(1))
        .env_remove("DELEGATION_TOKEN")
        .env_remove("DELEGATION_KEY");
    // Setting the group changes nothing, but makes this an `execvp`, which hands a script with no `#!` to `sh`.
    command.gid(rustix::process::getgid().as_raw());
    command
}

/// How a command ended.
#[derive(Clone, Copy)]
pub struct Ended {
    /// As a shell reports it.
    pub status: u8,
    signal: Option<i32>,
}

impl Ended {
    pub fn unstarted(error: &io::Error) -> Self {
        Self {
            status: if error.kind() == io::ErrorKind::NotFound {
                127
            } else {
                126
            },
            signal: None,
        }
    }

    /// An outward action that was cut off may have landed all the same.
    pub fn ending(self, class: Class) -> Outcome {
        match self.status {
            0 => Outcome::Succeeded,
            _ if self.signal.is_some() && class == Class::Outward => Outcome::Unknown,
            _ => Outcome::Failed,
        }
    }

    /// Dies of the signal that the command died of, which is how a shell knows to end its loop.
    pub fn pass_on(self) -> u8 {
        if let Some(signal @ (SIGHUP | SIGINT | SIGKILL | SIGTERM | SIGUSR1 | SIGUSR2 | SIGALRM)) =
            self.signal
        {
            let _ = emulate_default_handler(signal);
        }
        self.status
    }
}

/// Runs children in our own process group, so the terminal's signals reach them by themselves. Those that a process
/// sends to us are passed on.
pub struct Runner {
    signals: SignalDelivery<UnixStream, WithOrigin>,
    /// Whether somebody has asked us to end.
    pub interrupted: bool,
}

impl Runner {
    /// While a child runs, `run` calls back at least once in each `period`.
    pub fn new(period: Option<Duration>) -> io::Result<Self> {
        let (read, write) = UnixStream::pair()?;
        read.set_read_timeout(period)?;
        let caught = [SIGCHLD, SIGCONT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM];
        Ok(Self {
            signals: SignalDelivery::with_pipe(read, write, WithOrigin::default(), caught)?,
            interrupted: false,
        })
    }

    pub fn run(&mut self, command: &mut Command, mut tick: impl FnMut()) -> io::Result<Ended> {
        let child = Pid::from_child(&command.spawn()?);
        // `nohup` and `&` ignore some of these. Catching them before the spawn would have undone that for the child.
        for signal in [SIGHUP, SIGINT, SIGQUIT, SIGTSTP] {
            let _ = self.signals.handle().add_signal(signal);
        }
        loop {
            for got in self.signals.pending() {
                self.interrupted |= matches!(got.signal, SIGHUP | SIGINT | SIGQUIT | SIGTERM);
                let passes =
                    got.signal != SIGCHLD && (got.process.is_some() || got.signal == SIGHUP);
                Signal::from_named_raw(got.signal)
                    .filter(|_| passes)
                    .map(|signal| kill_process(child, signal));
            }
            let mut was_suspended = false;
            while let Some((pid, status)) = wait(WaitOptions::NOHANG | WaitOptions::UNTRACED)? {
                let signal = status.terminating_signal();
                match (
                    status.stopping_signal(),
                    status.exit_status().or(signal.map(|signal| 128 + signal)),
                ) {
                    _ if pid != child => {}
                    (_, Some(status)) => {
                        return Ok(Ended {
                            status: status.try_into().unwrap_or(u8::MAX),
                            signal,
                        });
                    }
                    // We stop when it does, and so never while we hold the ledger's lock.
                    (Some(stop), _) if stop != SIGSTOP || io::stdin().is_terminal() => {
                        emulate_default_handler(SIGTSTP)?;
                        was_suspended = true;
                    }
                    _ => {}
                }
            }
            // The SIGCONT that woke us is passed on before a slow tick, or it could undo the child's next stop.
            if was_suspended {
                continue;
            }
            tick();
            let _ = self.signals.get_read_mut().read(&mut [0]);
        }
    }
}
