//! The real terminal, and the pseudo-terminal that the command gets in its place.

use super::standby::Standby;
use crate::host::terminal;
use anyhow::Context;
use rustix::{
    event::{PollFd, PollFlags, poll},
    fs::{Mode, OFlags},
    io::{Errno, FdFlags},
    pty::{self, OpenptFlags},
    termios::{self, LocalModes, OptionalActions, OutputModes, Termios},
};
use std::{
    io::{self, IsTerminal},
    os::fd::OwnedFd,
    process::{Command, Stdio},
};

/// The two terminals. The real one gets its settings back when this is dropped.
pub struct Tty {
    pub(super) real: OwnedFd,
    /// Our end of the command's terminal. It never blocks.
    pub(super) master: OwnedFd,
    /// The command's end. Keeping it open means that reading ours never fails.
    slave: OwnedFd,
    /// The real terminal's own settings, while it is raw.
    saved: Option<Termios>,
    pub(super) standby: Standby,
    /// Whether a person can answer here. Output alone may go to a terminal that nobody types on.
    pub is_attended: bool,
}

impl Tty {
    /// The terminal that any standard stream is on, with a new one like it. None if there is no such stream.
    pub fn open() -> anyhow::Result<Option<Self>> {
        let Some(real) = terminal::of_any_stream()? else {
            return Ok(None);
        };
        let master = pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY)
            .context("no pseudo-terminal is free")?;
        rustix::io::fcntl_setfd(&master, FdFlags::CLOEXEC)?;
        pty::grantpt(&master)?;
        pty::unlockpt(&master)?;
        let name = pty::ptsname(&master, Vec::new())?;
        let slave = rustix::fs::open(
            name,
            OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC,
            Mode::empty(),
        )?;
        // On macOS our end is no terminal, and takes no ioctl, until the other end has been opened.
        rustix::io::ioctl_fionbio(&master, true)?;
        termios::tcsetattr(&slave, OptionalActions::Now, &termios::tcgetattr(&real)?)?;

        let is_attended = io::stdin().is_terminal() || io::stderr().is_terminal();
        let standby =
            Standby::start(real.try_clone()?).context("cannot start the terminal's standby")?;
        let tty = Self {
            real,
            master,
            slave,
            saved: None,
            standby,
            is_attended,
        };
        tty.copy_size(0);
        Ok(Some(tty))
    }

    /// Puts each of the command's streams that would be on the real terminal on its own instead.
    pub fn lend_to(&self, command: &mut Command) -> io::Result<()> {
        if io::stdin().is_terminal() {
            command.stdin(Stdio::from(self.slave.try_clone()?));
        }
        if io::stdout().is_terminal() {
            command.stdout(Stdio::from(self.slave.try_clone()?));
        }
        if io::stderr().is_terminal() {
            command.stderr(Stdio::from(self.slave.try_clone()?));
        }
        Ok(())
    }

    /// Gives the command's terminal the real one's size, less some columns. A change makes the command redraw.
    pub(super) fn copy_size(&self, columns_less: u16) {
        if let Ok(mut size) = termios::tcgetwinsize(&self.real) {
            size.ws_col = size.ws_col.saturating_sub(columns_less);
            let _ = termios::tcsetwinsize(&self.master, size);
        }
    }

    /// Whether the command reads whole lines, and not single keys.
    pub(super) fn command_reads_lines(&self) -> bool {
        termios::tcgetattr(&self.slave)
            .is_ok_and(|modes| modes.local_modes.contains(LocalModes::ICANON))
    }

    /// Whether the real terminal is raw, and so ours to read.
    pub(super) fn is_taken(&self) -> bool {
        self.saved.is_some()
    }

    /// Makes the real terminal raw, so that every key reaches the command's. A job in the background leaves it alone.
    pub(super) fn take(&mut self) {
        let is_behind =
            termios::tcgetpgrp(&self.real).is_ok_and(|front| front != rustix::process::getpgrp());
        if is_behind || !self.is_attended {
            if self.saved.take().is_some() {
                self.standby.note_settings(None);
            }
            return;
        }
        let Some(own) = self
            .saved
            .clone()
            .or_else(|| termios::tcgetattr(&self.real).ok())
        else {
            return;
        };
        let mut raw = own.clone();
        raw.make_raw();
        // The next program in a pipeline writes to the real terminal, and needs its line ends translated.
        if !io::stdout().is_terminal() {
            raw.output_modes |= own.output_modes & OutputModes::OPOST;
        }
        self.standby.note_settings(Some(&own));
        if termios::tcsetattr(&self.real, OptionalActions::Now, &raw).is_ok() {
            self.saved = Some(own);
        }
    }

    /// Gives the real terminal its own settings back.
    pub(super) fn give_back(&mut self) {
        if let Some(own) = self.saved.take() {
            let _ = termios::tcsetattr(&self.real, OptionalActions::Now, &own);
            self.standby.note_settings(None);
        }
    }

    /// Writes to the real terminal. If that has hung up, the bytes are dropped, and reading it tells of the hang-up.
    pub(super) fn show(&self, mut bytes: &[u8]) {
        while !bytes.is_empty() {
            match rustix::io::write(&self.real, bytes) {
                Ok(written) => bytes = bytes.get(written..).unwrap_or_default(),
                Err(Errno::INTR) => {}
                // Another program has left the terminal non-blocking.
                Err(Errno::AGAIN) => {
                    let _ = poll(&mut [PollFd::new(&self.real, PollFlags::OUT)], None);
                }
                Err(_) => return,
            }
        }
    }
}

impl Drop for Tty {
    fn drop(&mut self) {
        self.give_back();
    }
}
