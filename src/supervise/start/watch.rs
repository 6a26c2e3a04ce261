//! Keeps the lease, and ends the command when its authority has ended.

use super::state::{Run, Tenure};
use crate::{
    client::POLL,
    host,
    model::RunState,
    ops::grants::ShowOwn,
    supervise::{lease::Seen, monitor::Processes},
};

/// Looks at the ledger until the run is over. A revoke, a stop or a cancellation ends the command.
pub fn watch_ledger(run: &Run, processes: &Processes) {
    while !run.is_over_within(POLL) {
        let seen = run.settings.lease.look(&mut run.desk().agent);
        match seen {
            Seen::Halted => return processes.end(),
            Seen::Run(watched) if watched.revoked || watched.run.state == RunState::Cancelled => {
                return processes.end();
            }
            Seen::Run(watched) if watched.run.grant_id != run.tenure().grant_id => {
                follow_recovery(run)
            }
            Seen::Run(_) | Seen::Nothing => {}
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
        let has_expired = now >= run.tenure().expires_at && !run.questions.is_attended();
        if run.home.is_stopped() || is_overdue || has_expired {
            return processes.end();
        }
    }
}
