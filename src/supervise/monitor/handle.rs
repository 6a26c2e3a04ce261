//! The supervisor's hold on its monitor.

use super::{
    doors::Doors,
    messages::{self, Launch, Order, Report},
};
use crate::{
    host::{lock, streams, timeouts},
    supervise::{child::Ended, process_tree::ProcessTree},
};
use anyhow::{Context, bail};
use rustix::process::Pid;
use std::{
    io::{self, BufReader},
    os::unix::{
        net::{UnixListener, UnixStream},
        process::ExitStatusExt,
    },
    process::{Child, Command},
    sync::{
        Mutex, MutexGuard,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

const MAX_REPORT_BYTES: u64 = 256;

/// A monitor that has been started.
pub struct Monitor {
    child: Child,
    /// With no box to end them, the processes of a monitor that is killed are handed to us.
    orphans: Option<ProcessTree>,
    /// The command's processes, for any thread to act on.
    pub processes: Processes,
    /// In a box, the gate's doors, for the gate to take.
    pub doors: Option<Doors>,
}

/// The monitor, and every process under it.
pub struct Processes {
    link: UnixStream,
    tree: ProcessTree,
    was_forced: AtomicBool,
    frozen_for: Mutex<Vec<Freeze>>,
}

/// Why the command's processes are frozen.
#[derive(Clone, Copy, PartialEq)]
pub enum Freeze {
    GrantExpired,
    LedgerLost,
    MaskLost,
}

impl Monitor {
    /// Starts the monitor, and has it start the command. Nothing else knows of the socket yet, so the first connection is its own.
    pub fn start(
        mut command: Command,
        listener: &UnixListener,
        launch: &Launch,
    ) -> anyhow::Result<Self> {
        let orphans = launch.doors.is_none().then(ProcessTree::adopt);
        let mut child = command
            .spawn()
            .with_context(|| format!("cannot run {}", command.get_program().display()))?;
        while !streams::is_readable_within(listener, Duration::from_millis(20)) {
            if let Some(status) = child.try_wait()? {
                bail!(
                    "{} ended at once, with {status}",
                    command.get_program().display()
                );
            }
        }
        let (link, _) = listener.accept()?;
        messages::send(&link, launch)?;
        let doors = launch
            .doors
            .as_ref()
            .map(|plan| plan.take_over(&link))
            .transpose();
        if doors.is_err() {
            // A monitor ends when its link is closed, and one that failed by itself first says why.
            let _ = link.shutdown(std::net::Shutdown::Both);
            let _ = child.wait();
        }
        timeouts::limit_writes(&link, Some(Duration::from_millis(100)))?;
        let tree = ProcessTree::under(Pid::from_child(&child));
        Ok(Self {
            child,
            orphans,
            doors: doors.context("the network gate has no doors")?,
            processes: Processes {
                link,
                tree,
                was_forced: false.into(),
                frozen_for: Mutex::default(),
            },
        })
    }

    /// Collects the monitor. `reported` is how it said that the command ended, if it lived to say so.
    pub fn finish(mut self, reported: Option<Ended>) -> Ended {
        if reported.is_none() {
            self.processes.tree.kill();
        }
        let _ = self.child.kill();
        let signal = self.child.wait().ok().and_then(|status| status.signal());
        if reported.is_none()
            && let Some(orphans) = &self.orphans
        {
            orphans.kill();
        }
        reported.unwrap_or_else(|| Ended::by_signal(signal.unwrap_or(signal_hook::consts::SIGKILL)))
    }
}

impl Processes {
    /// The monitor's reports, until it ends.
    pub fn reports(&self) -> io::Result<impl Iterator<Item = Report> + use<>> {
        let mut link = BufReader::new(self.link.try_clone()?);
        Ok(std::iter::from_fn(move || {
            messages::receive(&mut link, MAX_REPORT_BYTES)
        }))
    }

    /// Gives the monitor an order. One that has gone needs none.
    pub fn order(&self, order: &Order) {
        let _ = messages::send(&self.link, order);
    }

    /// Ends them all. They are asked first, and the monitor is not relied on to do it.
    pub fn end(&self) {
        if self.was_forced.swap(true, Ordering::SeqCst) {
            return;
        }
        self.order(&Order::End);
        self.tree.thaw();
        if !self
            .tree
            .is_gone_within(messages::GRACE + Duration::from_millis(100))
        {
            self.tree.kill();
        }
    }

    /// Ends them all at once, with no moment in which to do anything more.
    pub fn kill(&self) {
        self.was_forced.store(true, Ordering::SeqCst);
        self.tree.kill();
    }

    /// Whether they were ended from outside.
    pub fn was_forced(&self) -> bool {
        self.was_forced.load(Ordering::SeqCst)
    }

    /// Stops them all where they are, if `is_due` says so at a moment when nobody is thawing them. They have stopped when this returns.
    pub fn freeze_if(&self, reason: Freeze, is_due: impl FnOnce() -> bool) {
        let mut reasons = self.frozen_for();
        if !reasons.contains(&reason) && is_due() {
            reasons.push(reason);
            self.tree.freeze();
        }
    }

    /// Takes one reason away. They go on once none is left.
    pub fn thaw(&self, reason: Freeze) {
        let mut reasons = self.frozen_for();
        if *reasons == [reason] {
            self.tree.thaw();
        }
        reasons.retain(|other| *other != reason);
    }

    /// Whether they are frozen, for any reason.
    pub fn is_frozen(&self) -> bool {
        !self.frozen_for().is_empty()
    }

    fn frozen_for(&self) -> MutexGuard<'_, Vec<Freeze>> {
        lock(&self.frozen_for)
    }

    /// Closes the link, which a monitor that is still there takes as an order to end.
    pub fn hang_up(&self) {
        let _ = self.link.shutdown(std::net::Shutdown::Both);
    }
}
