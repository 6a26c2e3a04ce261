//! Runs a run's command, attempt by attempt, and ends its processes when they have to end.

use super::{
    child::{Ended, Permitted, Runner},
    lease::{LeaseKeeper, Order},
    process_tree::ProcessTree,
};
use crate::{
    client::Client,
    decide::permit::Permit,
    host::{
        self,
        home::Home,
        terminal::{self, SavedModes},
    },
    model::{Code, Digest, EvidenceRef, Explain, Mode, Result, RunState, Time},
    ops::{leases::Conclude, runs::RunView},
};
use std::{
    ffi::OsString,
    sync::mpsc::{self, Receiver, RecvTimeoutError},
    time::Duration,
};

/// How often the stop file and the ledger are looked at.
const LOOK: Duration = Duration::from_millis(250);
/// How long the command's processes have between SIGTERM and SIGKILL.
const GRACE: Duration = Duration::from_millis(800);

/// What a run is to do.
pub struct Job<'a> {
    /// The permit for both commands, which were judged as one line.
    pub permit: &'a Permit,
    pub command: &'a [OsString],
    /// A shell command that passes once the work is done.
    pub until: Option<&'a str>,
}

/// How the work ended.
#[derive(Clone, Copy)]
pub struct Finished {
    pub ended: Ended,
    /// Whether it was ended from outside.
    pub forced: bool,
}

impl Finished {
    /// The status to exit with. Work that was ended from outside never reports success.
    pub fn exit_status(self) -> u8 {
        match (self.forced, self.ended.status) {
            (true, 0) => Code::KillSwitch.exit(),
            (true, status) => status,
            (false, _) => self.ended.pass_on(),
        }
    }
}

/// One attempt at the work.
struct Attempt {
    /// What to exit with, if this attempt is the last.
    finished: Finished,
    /// How the command itself ended.
    command: Ended,
    /// What shows that the work is done, if it is.
    evidence: Option<EvidenceRef>,
}

/// Watches over one run.
pub struct Supervisor<'a> {
    client: &'a mut Client,
    lease: &'a LeaseKeeper,
    run: &'a RunView,
    runner: Runner,
    tree: ProcessTree,
}

impl<'a> Supervisor<'a> {
    /// A supervisor for a run whose lease has been taken.
    pub fn new(client: &'a mut Client, lease: &'a LeaseKeeper, run: &'a RunView) -> Result<Self> {
        let runner = Runner::new(Some(LOOK)).explain(
            Code::Unavailable,
            "cannot catch signals",
            "try again",
        )?;
        Ok(Self {
            client,
            lease,
            run,
            runner,
            tree: ProcessTree::adopt(),
        })
    }

    /// Makes one attempt, and for `auto` more of them for as long as the ledger says to.
    pub fn work(&mut self, job: &Job) -> Finished {
        loop {
            let attempt = self.attempt(job);
            match self.conclude(&attempt) {
                Ok(run) if run.state == RunState::Active => {
                    terminal::tell("attempt", run.usage.attempts)
                }
                Ok(_) => return attempt.finished,
                Err(error) => {
                    terminal::tell(
                        "warning",
                        format!("the run's end was not recorded: {error}"),
                    );
                    return attempt.finished;
                }
            }
        }
    }

    fn attempt(&mut self, job: &Job) -> Attempt {
        let finished = self.run_command(job.permit, job.command);
        let command = finished.ended;
        let Some(until) = job.until else {
            return Attempt {
                finished,
                command,
                evidence: evidence_if_passed(finished, "exit:0"),
            };
        };
        let was_cut_short = finished.forced || (self.runner.interrupted && command.status != 0);
        if was_cut_short {
            return Attempt {
                finished,
                command,
                evidence: None,
            };
        }

        let gate = self.run_command(job.permit, &["sh".into(), "-c".into(), until.into()]);
        if gate.ended.status != 0 {
            terminal::tell(
                "not done",
                format!("--until ended with status {}", gate.ended.status),
            );
        }
        // A command's own failure is the one to report, unless it is being repeated until the gate passes.
        let reports_gate = self.is_auto() || command.status == 0 || gate.forced;
        Attempt {
            finished: if reports_gate { gate } else { finished },
            command,
            evidence: evidence_if_passed(gate, &format!("until:{}", Digest::of(until))),
        }
    }

    fn conclude(&mut self, attempt: &Attempt) -> Result<RunView> {
        let was_stopped = attempt.finished.forced || self.runner.interrupted;
        // This picks up a recovery's new bearer, and renews a lease that is about to lapse.
        self.lease.keep(self.client);
        self.client.call(Conclude {
            holding: self.lease.held.clone(),
            exit_status: attempt.command.status,
            evidence: attempt.evidence.clone(),
            again: self.is_auto() && !was_stopped && !attempt.command.never_started(),
        })
    }

    fn is_auto(&self) -> bool {
        self.run.mode == Some(Mode::Auto)
    }

    fn run_command(&mut self, permit: &Permit, words: &[OsString]) -> Finished {
        let mut command = Permitted::new(permit, words);
        command.set_variable("DELEGATION_BEARER", None::<&str>);
        command.set_variable("DELEGATION_BEARER_FILE", Some(self.lease.file.path()));
        command.set_variable("DELEGATION_TENANT", Some(&*self.client.home.tenant));
        let modes = SavedModes::save();
        let (home, deadline, tree) = (self.client.home.clone(), self.run.deadline, &self.tree);
        let (end_it, orders) = mpsc::channel();

        let (ran, forced) = std::thread::scope(|scope| {
            let guard = scope.spawn(move || end_tree_when_due(tree, &home, deadline, &orders));
            let ran = self.runner.run(&mut command, || {
                if self.lease.keep(self.client) == Order::End {
                    let _ = end_it.send(());
                }
            });
            drop(end_it);
            (ran, guard.join().unwrap_or(true))
        });
        if forced {
            self.tree.reap();
            modes.restore();
        }
        Finished {
            ended: ran.unwrap_or_else(|error| command.unstarted(&error)),
            forced,
        }
    }
}

fn evidence_if_passed(finished: Finished, evidence: &str) -> Option<EvidenceRef> {
    if finished.ended.status == 0 && !finished.forced {
        evidence.parse().ok()
    } else {
        None
    }
}

/// Watches the stop file and the deadline on a thread of its own, which no wait for the ledger can hold up.
/// Says whether it ended the processes. It returns without doing so once the sender of `orders` is dropped.
fn end_tree_when_due(
    tree: &ProcessTree,
    home: &Home,
    deadline: Option<Time>,
    orders: &Receiver<()>,
) -> bool {
    loop {
        let order = orders.recv_timeout(LOOK);
        let is_overdue = deadline.is_some_and(|deadline| host::now() >= deadline);
        if order.is_ok() || home.is_stopped() || is_overdue {
            tree.end(GRACE);
            return true;
        }
        if order == Err(RecvTimeoutError::Disconnected) {
            return false;
        }
    }
}
