//! The monitor's own work.

use super::messages::{self, Launch, Order, Report};
use crate::{
    host::terminal,
    model::{Code, Explain, Result},
    supervise::{
        child::{Ended, Permitted},
        process_tree::ProcessTree,
    },
};
use anyhow::Context;
use rustix::{
    io::Errno,
    process::{self, Pid, Signal, WaitOptions},
    termios,
};
use signal_hook::consts::{SIGHUP, SIGTTIN, SIGTTOU};
use std::{
    io::{self, BufReader},
    os::{fd::OwnedFd, unix::net::UnixStream},
    path::Path,
    sync::Arc,
};

/// Room for the longest command line that a system takes, with each byte written as a number.
const MAX_ORDER_BYTES: u64 = 32 << 20;

/// Runs the command that the supervisor at `socket` names, to its end.
pub fn run(socket: &Path) -> Result<()> {
    monitor(socket).explain(
        Code::Unavailable,
        "the monitor failed",
        "only `delegation start` runs this",
    )
}

fn monitor(socket: &Path) -> anyhow::Result<()> {
    // A frozen monitor would never notice that its supervisor has died.
    #[cfg(target_os = "linux")]
    process::set_parent_process_death_signal(Some(Signal::CONT))?;
    let link = UnixStream::connect(socket).context("cannot reach the supervisor")?;
    let mut orders = BufReader::new(link.try_clone()?);
    let Launch {
        permit,
        words,
        doors,
    } = messages::receive(&mut orders, MAX_ORDER_BYTES).context("it named no command")?;
    let terminal = lead_a_session()?;
    let tree = Arc::new(ProcessTree::adopt());

    let mut command = Permitted::new(&permit, &words);
    if let Some(doors) = doors {
        for (name, value) in doors.hand_over(&link)? {
            command.set_variable(name, Some(value));
        }
    }
    let ended = match command.spawn_as_job() {
        Ok(job) => {
            // Only now, since the command has to inherit whether hang-ups are ignored.
            signal_hook::flag::register(SIGHUP, Arc::default())?;
            if let Some(terminal) = &terminal {
                // A job that has ended already cannot be put in front.
                let _ = termios::tcsetpgrp(terminal, job);
            }
            let tree = tree.clone();
            std::thread::Builder::new().spawn(move || obey(orders, job, &tree))?;
            wait_for(job, terminal.as_ref(), &link)?
        }
        Err(error) => command.unstarted(&error),
    };
    tree.end(messages::GRACE);
    // A supervisor that has died needs no report.
    let _ = messages::send(&link, &Report::Ended(ended));
    Ok(())
}

/// Leaves the real terminal behind, so that the command can neither read it nor type into it. Returns the one that it has instead.
fn lead_a_session() -> anyhow::Result<Option<OwnedFd>> {
    process::setsid().context("cannot start a session")?;
    let terminal = terminal::of_any_stream()?;
    if let Some(terminal) = &terminal {
        process::ioctl_tiocsctty(terminal).context("cannot take the command's terminal")?;
    }
    Ok(terminal)
}

/// A supervisor that has gone is obeyed like one that says to end.
fn obey(mut orders: BufReader<UnixStream>, job: Pid, tree: &ProcessTree) {
    loop {
        let (send, signal): (fn(Pid, Signal) -> _, _) =
            match messages::receive(&mut orders, MAX_ORDER_BYTES) {
                Some(Order::Signal(signal)) => (process::kill_process, signal),
                Some(Order::SignalJob(signal)) => (process::kill_process_group, signal),
                Some(Order::End) | None => return tree.end(messages::GRACE),
            };
        if let Some(signal) = Signal::from_named_raw(signal) {
            let _ = send(job, signal);
        }
    }
}

/// Collects every process that ends, until the command has.
fn wait_for(job: Pid, terminal: Option<&OwnedFd>, link: &UnixStream) -> io::Result<Ended> {
    loop {
        let status = match process::wait(WaitOptions::UNTRACED) {
            Ok(Some((pid, status))) if pid == job => status,
            Ok(_) | Err(Errno::INTR) => continue,
            Err(error) => return Err(error.into()),
        };
        if let Some(ended) = Ended::of(status) {
            return Ok(ended);
        }
        let is_in_front = terminal.is_some_and(|terminal| termios::tcgetpgrp(terminal) == Ok(job));
        if is_in_front && matches!(status.stopping_signal(), Some(SIGTTIN | SIGTTOU)) {
            // It used the terminal in the instant before it was put in front.
            let _ = process::kill_process_group(job, Signal::CONT);
        } else if terminal.is_some() || status.stopping_signal() != Some(Signal::STOP.as_raw()) {
            let _ = messages::send(link, &Report::Suspended);
        }
    }
}
