//! Starts a command so that it cannot tell us from `env`. This is the only place where a user's command is started.

use crate::{
    decide::permit::Permit,
    host::terminal,
    model::{Class, Outcome},
};
use rustix::{
    process::{Pid, Signal, WaitOptions, WaitStatus, getpgrp, kill_process, wait},
    termios::tcgetpgrp,
};
use signal_hook::{
    consts::{
        SIGALRM, SIGCHLD, SIGCONT, SIGHUP, SIGINT, SIGKILL, SIGQUIT, SIGSTOP, SIGTERM, SIGTSTP,
        SIGUSR1, SIGUSR2,
    },
    iterator::{backend::SignalDelivery, exfiltrator::WithOrigin},
    low_level::{emulate_default_handler, siginfo::Origin},
};
use std::{
    ffi::OsString,
    io::{self, IsTerminal, Read},
    os::unix::{net::UnixStream, process::CommandExt},
    process::Command,
    time::Duration,
};

/// A command that may be started. The only way to make one takes a `Permit`.
pub struct Permitted(Command);

impl Permitted {
    /// The command with these words. It never gets a principal's credentials.
    pub fn new(_: &Permit, words: &[OsString]) -> Self {
        let mut command = Command::new(words.first().cloned().unwrap_or_default());
        command
            .args(words.iter().skip(1))
            .env_remove("DELEGATION_TOKEN")
            .env_remove("DELEGATION_OIDC_TOKEN_FILE")
            .env_remove("DELEGATION_KEY");
        // Setting the group changes nothing, but makes this an `execvp`, which hands a script with no `#!` to `sh`.
        command.gid(rustix::process::getgid().as_raw());
        Self(command)
    }

    /// Sets a variable for it, or with no value removes one.
    pub fn set_variable(&mut self, name: &str, value: Option<impl AsRef<std::ffi::OsStr>>) {
        match value {
            Some(value) => self.0.env(name, value),
            None => self.0.env_remove(name),
        };
    }

    /// Starts it as a job of its own, in a new process group.
    pub fn spawn_as_job(&mut self) -> io::Result<Pid> {
        Ok(Pid::from_child(&self.0.process_group(0).spawn()?))
    }

    /// Tells the person why it could not be run, and gives the status that a shell would.
    pub fn unstarted(&self, error: &io::Error) -> Ended {
        terminal::tell(
            "error",
            format!("cannot run {}: {error}", self.0.get_program().display()),
        );
        let status = if error.kind() == io::ErrorKind::NotFound {
            127
        } else {
            126
        };
        Ended {
            status,
            signal: None,
        }
    }
}

/// How a command ended.
#[derive(Clone, Copy, serde::Serialize, serde::Deserialize)]
pub struct Ended {
    /// As a shell reports it.
    pub status: u8,
    signal: Option<i32>,
}

impl Ended {
    /// How a process ended, if this status says that it has.
    pub fn of(status: WaitStatus) -> Option<Self> {
        if let Some(signal) = status.terminating_signal() {
            return Some(Self::by_signal(signal));
        }
        Some(Self {
            status: status.exit_status()?.try_into().unwrap_or(u8::MAX),
            signal: None,
        })
    }

    /// The end of a process that a signal killed.
    pub fn by_signal(signal: i32) -> Self {
        Self {
            status: (128 + signal).try_into().unwrap_or(u8::MAX),
            signal: Some(signal),
        }
    }

    /// Whether the status is a shell's word for a command that could not be run.
    pub fn never_started(self) -> bool {
        matches!(self.status, 126 | 127)
    }

    /// The outcome to record. An outward action that was cut off may have landed all the same.
    pub fn outcome(self, class: Class) -> Outcome {
        if self.status == 0 {
            Outcome::Succeeded
        } else if self.signal.is_some() && class == Class::Outward {
            Outcome::Unknown
        } else {
            Outcome::Failed
        }
    }

    /// Dies of the signal that the command died of, which is how a shell knows to end its loop. Else gives its status.
    pub fn pass_on(self) -> u8 {
        if let Some(signal @ (SIGHUP | SIGINT | SIGKILL | SIGTERM | SIGUSR1 | SIGUSR2 | SIGALRM)) =
            self.signal
        {
            let _ = emulate_default_handler(signal);
        }
        self.status
    }
}

/// Runs children in our own process group, so the terminal's signals reach them by themselves.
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
        let signals = SignalDelivery::with_pipe(read, write, WithOrigin::default(), caught)?;
        Ok(Self {
            signals,
            interrupted: false,
        })
    }

    /// Runs the command to its end.
    pub fn run(&mut self, command: &mut Permitted, mut tick: impl FnMut()) -> io::Result<Ended> {
        let child = Pid::from_child(&command.0.spawn()?);
        // `nohup` and `&` ignore some of these. Catching them before the spawn would have undone that for the child.
        for signal in [SIGHUP, SIGINT, SIGQUIT, SIGTSTP] {
            let _ = self.signals.handle().add_signal(signal);
        }
        let mut state = ChildState::Running;
        loop {
            // Taking the signals empties their pipe. That comes first, so that a child which ends after the look still wakes us.
            self.pass_signals_to(child, state);
            state = reap(child, state)?;
            match state {
                ChildState::Ended(ended) => {
                    self.note_signals();
                    return Ok(ended);
                }
                ChildState::JustSuspended => {
                    // We stop when it does, and so never while we hold the ledger's lock.
                    emulate_default_handler(SIGTSTP)?;
                    state = ChildState::Stopped;
                    continue;
                }
                ChildState::Running | ChildState::Stopped => {}
            }
            tick();
            // This returns at the next signal, or when the period is over.
            let _ = self.signals.get_read_mut().read(&mut [0]);
        }
    }

    /// The signals that have come since the last look.
    fn note_signals(&mut self) -> Vec<Origin> {
        let caught: Vec<Origin> = self.signals.pending().collect();
        if caught
            .iter()
            .any(|caught| matches!(caught.signal, SIGHUP | SIGINT | SIGQUIT | SIGTERM))
        {
            self.interrupted = true;
        }
        caught
    }

    /// The terminal signals the whole group. What a process sends, and a hang-up, reach us alone and are passed on.
    fn pass_signals_to(&mut self, child: Pid, state: ChildState) {
        for caught in self.note_signals() {
            let is_for_the_child = match caught.signal {
                SIGCHLD => false,
                SIGHUP => true,
                // A shell's `fg` has woken the child too. A second SIGCONT could undo its next stop.
                SIGCONT => matches!(state, ChildState::Stopped),
                SIGINT | SIGQUIT | SIGTSTP => !is_from_a_key(&caught),
                _ => caught.process.is_some(),
            };
            if is_for_the_child && let Some(signal) = Signal::from_named_raw(caught.signal) {
                let _ = kill_process(child, signal);
            }
        }
    }
}

/// Linux names no sender for a key's signal. macOS names the program that draws the terminal, so there any such signal
/// counts as a key's while we have the keyboard.
fn is_from_a_key(caught: &Origin) -> bool {
    if cfg!(target_os = "macos") {
        let terminal = std::fs::File::open("/dev/tty");
        return terminal.is_ok_and(|terminal| tcgetpgrp(terminal) == Ok(getpgrp()));
    }
    caught.process.is_none()
}

#[derive(Clone, Copy)]
enum ChildState {
    Running,
    /// Stopped as a job is, by the terminal or by itself, and we have not followed yet.
    JustSuspended,
    Stopped,
    Ended(Ended),
}

/// Collects every process that has ended, since orphans are handed to us too. Says how `child` stands now.
fn reap(child: Pid, mut state: ChildState) -> io::Result<ChildState> {
    while let Some((pid, status)) =
        wait(WaitOptions::NOHANG | WaitOptions::UNTRACED | WaitOptions::CONTINUED)?
    {
        if pid != child {
            continue;
        }
        if let Some(ended) = Ended::of(status) {
            return Ok(ChildState::Ended(ended));
        }
        state = match status.stopping_signal() {
            // With no terminal there is no job control, and whoever stopped the child will continue it.
            Some(SIGSTOP) if !io::stdin().is_terminal() => ChildState::Stopped,
            Some(_) => ChildState::JustSuspended,
            None => ChildState::Running,
        };
    }
    Ok(state)
}
