//! The end of a run under `start`: the last snapshot, the end of its grant and its proposals, and the digest.

use super::summary::Summary;
use crate::{
    client::Client,
    host::{lease_file::LeaseFile, terminal},
    model::{GrantId, Moment, ProposalId, ProposalStatus, Result, Withdrawal},
    ops::{
        Paging,
        digest::{RunDigest, ShowDigest, ShowLeasedDigest},
        grants,
        leases::Conclude,
        proposals,
    },
    present::{Output, changes::Changes, grant::Elevation},
    supervise::{
        self, Finished,
        guard::Report,
        start::{Desk, Run},
    },
};

/// The status that is recorded for a command that never started, as a shell would give it.
const NOT_STARTED: u8 = 126;

/// The command has run, so its status is the one to report. Whatever fails here is only a warning.
pub fn conclude(run: &Run, finished: Option<Finished>, output: Output) {
    let guarded = finish_guarding(run, finished, output);
    let changes = take_last_snapshot(run);
    let Desk { person, agent, .. } = &mut *run.desk();
    record_end(run, agent, finished);
    end_authority(run, person);

    let shown = digest_of(run, person, agent).and_then(|digest| {
        let summary = Summary {
            digest: &digest,
            changes: changes.as_ref(),
            refused_hosts: &run.admissions.refused(),
            guarded: guarded.as_ref(),
        };
        summary.show(person, output)?;
        let Some(grant) = digest.authority.last() else {
            return Ok(());
        };
        if output.quiet {
            Elevation::of(grant).announce();
        }
        supervise::log_showing(agent, grant, Moment::Close, &run.settings.lease.held)
    });
    if let Err(error) = shown {
        terminal::tell("warning", error);
    }
}

/// What the guard has put back, if that is anything. It is told with `-q` too, which prints no summary.
fn finish_guarding(run: &Run, finished: Option<Finished>, output: Output) -> Option<Report> {
    let may_ask = finished.is_some_and(|finished| !finished.forced);
    let report = run.settings.guard.as_ref()?.finish(may_ask);
    if report.is_empty() {
        return None;
    }
    if output.quiet {
        terminal::say(report.card());
    }
    Some(report)
}

fn take_last_snapshot(run: &Run) -> Option<Changes> {
    let mut snapshots = run.snapshots();
    let changes = snapshots.finish();
    if let Err(error) = &changes {
        terminal::tell("warning", error);
    }
    for path in snapshots.lost_paths() {
        let path = path.display();
        terminal::tell(
            "LOST",
            format!("{path} is no longer in its place, and no snapshot holds it"),
        );
    }
    changes.ok()
}

fn record_end(run: &Run, agent: &mut Client, finished: Option<Finished>) {
    let has_succeeded =
        finished.is_some_and(|finished| finished.ended.status == 0 && !finished.forced);
    run.settings.lease.keep(agent);
    let conclude = Conclude {
        holding: run.settings.lease.held.clone(),
        exit_status: finished.map_or(NOT_STARTED, |finished| finished.ended.status),
        evidence: "exit:0".parse().ok().filter(|_| has_succeeded),
        again: false,
    };
    if let Err(error) = agent.call(conclude) {
        terminal::tell(
            "warning",
            format!("the run's end was not recorded: {error}"),
        );
    }
}

fn end_authority(run: &Run, person: &mut Client) {
    let grant_id = run.tenure().grant_id;
    // A job has only the grant's own bearer to withdraw proposals with, so it ends the grant last.
    let is_job = person.token.is_none() && person.bearer.is_some();
    if is_job {
        withdraw_waiting(person, &grant_id, &run.proposals());
        revoke(person, &grant_id);
    } else {
        revoke(person, &grant_id);
        withdraw_waiting(person, &grant_id, &run.proposals());
    }
}

/// After a recovery from another machine the lease is lost, but the person can still see the run.
fn digest_of(run: &Run, person: &mut Client, agent: &mut Client) -> Result<RunDigest> {
    let run_id = run.settings.view.run_id.clone();
    let by_lease = agent.call(ShowLeasedDigest(run.settings.lease.held.clone()));
    by_lease.or_else(|_| person.call(ShowDigest { run_id }))
}

/// Revokes a grant, and withdraws what waits under it.
pub fn end_grant(person: &mut Client, grant_id: &GrantId) {
    revoke(person, grant_id);
    withdraw_waiting(person, grant_id, &[]);
}

fn revoke(person: &mut Client, grant_id: &GrantId) {
    if let Err(error) = person.call(grants::Revoke {
        grant_id: grant_id.clone(),
    }) {
        terminal::tell("warning", format!("the grant was not ended: {error}"));
        terminal::tell("next", format!("delegation grant revoke {grant_id}"));
    }
}

/// `asked` has the proposals of its sub-grants too. One that is missed here can never be approved, and expires.
fn withdraw_waiting(person: &mut Client, grant_id: &GrantId, asked: &[ProposalId]) {
    let waiting = person.call(proposals::List {
        status: Some(ProposalStatus::Waiting),
        paging: Paging::most(),
        ..Default::default()
    });
    for proposal in waiting.map(|list| list.proposals).unwrap_or_default() {
        let proposal_id = proposal.about.proposal_id;
        if proposal.about.subject.grant_id.as_ref() == Some(grant_id)
            || asked.contains(&proposal_id)
        {
            let _ = person.call(proposals::Reject {
                withdrawn: Some(Withdrawal::RunEnded),
                ..proposals::Reject::plain(proposal_id)
            });
        }
    }
}

/// A supervisor that was killed has left its grant behind.
pub fn end_abandoned_runs(person: &mut Client) {
    for abandoned in LeaseFile::abandoned(&person.home.clone()) {
        end_grant(person, &abandoned.grant_id);
        abandoned.remove();
    }
}
