//! Holds a run's lease while its command works, and ends the command's processes when they have to end.

use super::{
    session::Session,
    terminal::{self, Modes},
};
use crate::{
    host::{
        self,
        child::{self, Ended, Runner},
        home,
        lease_file::LeaseFile,
        tree::Tree,
    },
    model::{Cause, Code, Digest, Explain, Mode, Result, RunState, Span},
    ops::{
        leases::{Conclude, Heartbeat, HeldLease, Watch, Watched},
        runs::RunView,
    },
};
use std::{
    ffi::OsString,
    sync::mpsc::{self, RecvTimeoutError},
    time::Duration,
};

/// How often the stop file and the ledger are looked at.
const LOOK: Duration = Duration::from_millis(250);

pub struct Supervisor<'a> {
    pub session: &'a mut Session,
    pub run: RunView,
    pub holding: HeldLease,
    pub file: LeaseFile,
    pub lease: Span,
}

/// How the work ended.
pub struct Worked {
    pub ended: Ended,
    /// Whether it was ended from outside.
    pub forced: bool,
}

impl Supervisor<'_> {
    /// Runs the command, and for `auto` runs it again for as long as the ledger says to.
    pub fn work(&mut self, command: &[OsString], until: Option<&str>) -> Result<Worked> {
        let mut runner = Runner::new(Some(LOOK)).explain(
            Code::Unavailable,
            "cannot catch signals",
            "try again",
        )?;
        let (tree, auto) = (Tree::adopt(), self.run.mode == Some(Mode::Auto));
        loop {
            let mut outcome = self.watch(&mut runner, &tree, command);
            let exit_status = outcome.ended.status;
            let mut evidence = (exit_status == 0).then(|| "exit:0".to_owned());
            if let Some(until) = until {
                evidence = None;
                if !(outcome.forced || runner.interrupted && exit_status != 0) {
                    let gate = self.watch(
                        &mut runner,
                        &tree,
                        &["sh".into(), "-c".into(), until.into()],
                    );
                    evidence =
                        (gate.ended.status == 0).then(|| format!("until:{}", Digest::of(until)));
                    if gate.ended.status != 0 {
                        terminal::tell(
                            "not done",
                            format_args!("--until ended with status {}", gate.ended.status),
                        );
                    }
                    outcome = if auto || exit_status == 0 || gate.forced {
                        gate
                    } else {
                        outcome
                    };
                }
            }
            let evidence = evidence
                .filter(|_| !outcome.forced)
                .and_then(|evidence| evidence.parse().ok());
            let again =
                auto && !outcome.forced && !runner.interrupted && !matches!(exit_status, 126 | 127);
            self.keep_lease();
            match self.session.call(Conclude {
                holding: self.holding.clone(),
                exit_status,
                evidence,
                again,
            }) {
                Ok(run) if run.state == RunState::Active => {
                    terminal::tell("attempt", run.usage.attempts)
                }
                Ok(_) => return Ok(outcome),
                Err(error) => {
                    terminal::tell(
                        "warning",
                        format_args!("the run's end was not recorded: {error}"),
                    );
                    return Ok(outcome);
                }
            }
        }
    }

    /// The stop file and the deadline are watched on a thread of their own, which no wait for the ledger can hold up.
    fn watch(&mut self, runner: &mut Runner, tree: &Tree, words: &[OsString]) -> Worked {
        let mut command = child::command(words);
        command
            .env_remove("DELEGATION_BEARER")
            .env("DELEGATION_BEARER_FILE", self.file.path());
        command.env("DELEGATION_TENANT", &*self.session.home.tenant);
        let (home, deadline, modes) = (self.session.home.clone(), self.run.deadline, Modes::save());
        let (end_it, told) = mpsc::channel();
        let (ended, forced) = std::thread::scope(|scope| {
            let guard = scope.spawn(move || {
                loop {
                    let heard = told.recv_timeout(LOOK);
                    if heard.is_ok()
                        || home.is_stopped()
                        || deadline.is_some_and(|deadline| host::now() >= deadline)
                    {
                        tree.end();
                        return true;
                    }
                    if heard == Err(RecvTimeoutError::Disconnected) {
                        return false;
                    }
                }
            });
            let ended = runner.run(&mut command, || {
                _ = self.keep_lease().then(|| end_it.send(()))
            });
            drop(end_it);
            (ended, guard.join().unwrap_or(true))
        });
        if forced {
            tree.reap();
            modes.restore();
        }
        Worked {
            ended: ended.unwrap_or_else(|error| super::asking::unstarted(&command, &error)),
            forced,
        }
    }

    /// Renews the lease when a third of it has gone. Says whether the command has to end.
    fn keep_lease(&mut self) -> bool {
        let mut watched = self.session.call(Watch(self.holding.clone()));
        if watched
            .as_ref()
            .is_err_and(|error| error.code == Code::LeaseLost)
            && let Ok(recovered) = home::bearer_in(&self.file.path())
        {
            self.session.bearer = Some(recovered);
            watched = self.session.call(Watch(self.holding.clone()));
        }
        let run = match watched {
            // No heartbeat comes first: it is a write, and could wait long for a ledger that cannot be written.
            Ok(Watched { halted: true, .. }) => return true,
            Ok(Watched { run, .. }) => run,
            // With no ledger the lease lapses by itself, and the command is allowed nothing.
            Err(error) => return error.code == Code::KillSwitch,
        };
        let renew = match run.lease_expires_at {
            Some(expiry) => host::now().plus(self.lease.0 * 2 / 3 + 1) >= expiry,
            None => run.reason.as_deref() == Some(Cause::Lapsed.as_str()),
        };
        if renew {
            let _ = self.session.call(Heartbeat(self.holding.clone()));
        }
        run.state == RunState::Cancelled
    }
}
