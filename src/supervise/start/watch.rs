//! Keeps the lease, and ends the command when its authority has ended.

use super::state::{Run, Tenure};
use crate::{
    client::POLL,
    host::{self, terminal},
    model::RunState,
    ops::grants::ShowOwn,
    supervise::{
        console::{Expects, Question},
        lease::Seen,
        monitor::{Freeze, Processes},
    },
};
use std::time::Instant;

/// Looks at the ledger until the run is over. A revoke, a stop or a cancellation ends the command.
pub fn watch_ledger(run: &Run, processes: &Processes) {
    let has_server = run.desk().agent.is_remote();
    let mut last_heard = Instant::now();
    while !run.is_over_within(POLL) {
        let seen = run.settings.lease.look(&mut run.desk().agent);
        if let Seen::Run(_) = seen {
            last_heard = Instant::now();
        }
        match seen {
            Seen::Halted => return processes.end(),
            Seen::Run(watched) if watched.revoked || watched.run.state == RunState::Cancelled => {
                return processes.end();
            }
            Seen::Run(watched) if watched.run.grant_id != run.tenure().grant_id => {
                follow_recovery(run)
            }
            Seen::Run(_) => processes.thaw(Freeze::LedgerLost),
            Seen::Nothing
                if has_server && last_heard.elapsed() >= run.settings.lease.length.into() =>
            {
                if !run.questions.is_attended() {
                    terminal::tell("error", "the server cannot be reached, so the run is ended");
                    return processes.end();
                }
                hold_for_server(run, processes);
                last_heard = Instant::now();
            }
            Seen::Nothing => {}
        }
    }
}

/// A revoke could not be heard of now. So the command is frozen until the server answers, or the person ends the run.
fn hold_for_server(run: &Run, processes: &Processes) {
    processes.freeze_if(Freeze::LedgerLost, || true);
    let asked = run.questions.ask(Question {
        card: "delegation: the server cannot be reached. The command is frozen until it answers."
            .into(),
        prompt: "n end the run".into(),
        expects: Expects::Key(b"n"),
    });
    while !run.is_over() {
        if asked.answer_within(POLL).is_some() {
            return processes.end();
        }
        if !matches!(
            run.settings.lease.look(&mut run.desk().agent),
            Seen::Nothing
        ) {
            return;
        }
    }
}

/// Notes the grant under which the run has been recovered.
pub fn follow_recovery(run: &Run) {
    let mut desk = run.desk();
    if let Ok(own) = desk.agent.call(ShowOwn {}) {
        run.note_lease(desk.agent.bearer.as_ref());
        // Without this note, a grant that outlives a killed supervisor still expires, and nobody has its bearer.
        let _ = run
            .settings
            .lease
            .file
            .note_leftovers(&own.grant.grant_id, run.settings.folder.path());
        run.set_tenure(Tenure {
            grant_id: own.grant.grant_id,
            expires_at: own.grant.expires_at,
        });
    }
}

/// Looks at the stop file and the clock, on a thread that no wait for the ledger can hold up.
pub fn watch_machine(run: &Run, processes: &Processes) {
    while !run.is_over_within(POLL) {
        let now = host::now();
        let is_overdue = run
            .settings
            .view
            .deadline
            .is_some_and(|deadline| now >= deadline);
        // At a terminal, the person is asked whether to renew.
        let has_expired = run.has_expired() && !run.questions.is_attended();
        if run.home.is_stopped() || is_overdue || has_expired {
            return processes.end();
        }
    }
}
