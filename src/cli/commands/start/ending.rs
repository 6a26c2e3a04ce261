//! The end of a run under `start`: the last snapshot, the end of its grant and its proposals, and the digest.

use super::refused_hosts;
use crate::{
    client::Client,
    host::{lease_file::LeaseFile, terminal},
    model::{GrantId, Moment, ProposalId, ProposalStatus, Result, Withdrawal, text},
    ops::{
        Paging,
        digest::{RunDigest, ShowDigest, ShowLeasedDigest},
        grants,
        leases::{Conclude, Shown},
        proposals,
    },
    present::{
        Card, Names, Output,
        grant::{self, Elevation},
        run,
    },
    supervise::{
        Finished,
        gate::RefusedHost,
        guard::Report,
        snapshots::Changes,
        start::{Desk, Run},
    },
};
use serde::Serialize;

/// The status that is recorded for a command that never started, as a shell would give it.
const NOT_STARTED: u8 = 126;

/// What `start` prints at the end.
#[derive(Serialize)]
struct Summary<'a> {
    #[serde(flatten)]
    digest: &'a RunDigest,
    changes: Option<&'a Changes>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    refused_hosts: &'a [RefusedHost],
    #[serde(skip_serializing_if = "Option::is_none")]
    guarded: Option<&'a Report>,
}

/// The command has run, so its status is the one to report. Whatever fails here is only a warning.
pub fn conclude(run: &Run, finished: Option<Finished>, output: Output) {
    let may_ask = finished.is_some_and(|finished| !finished.forced);
    let guarded = run
        .settings
        .guard
        .as_ref()
        .map(|guard| guard.finish(may_ask));
    let guarded = guarded.filter(|report| !report.is_empty());
    if let Some(report) = guarded.as_ref().filter(|_| output.quiet) {
        terminal::say(report.card());
    }
    let changes = run
        .snapshots()
        .finish()
        .inspect_err(|error| terminal::tell("warning", error))
        .ok();
    for path in run.snapshots().lost_paths() {
        terminal::tell(
            "LOST",
            format!(
                "{} is no longer in its place, and no snapshot holds it",
                path.display()
            ),
        );
    }
    let Desk { person, agent, .. } = &mut *run.desk();
    let held = &run.settings.lease.held;
    let has_succeeded =
        finished.is_some_and(|finished| finished.ended.status == 0 && !finished.forced);
    run.settings.lease.keep(agent);
    let conclude = Conclude {
        holding: held.clone(),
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

    let digest = agent.call(ShowLeasedDigest(held.clone()));
    let digest = digest.or_else(|_| {
        person.call(ShowDigest {
            run_id: run.settings.view.run_id.clone(),
        })
    });
    if let Err(error) = digest.and_then(|digest| {
        show(
            run,
            person,
            agent,
            &digest,
            changes.as_ref(),
            guarded.as_ref(),
            output,
        )
    }) {
        terminal::tell("warning", error);
    }
}

fn show(
    run: &Run,
    person: &mut Client,
    agent: &mut Client,
    digest: &RunDigest,
    changes: Option<&Changes>,
    guarded: Option<&Report>,
    output: Output,
) -> Result<()> {
    let refused = run.admissions.refused();
    output.result(
        &Summary {
            digest,
            changes,
            refused_hosts: &refused,
            guarded,
        },
        Some(&digest.run.run_id),
        || {
            let mut text = run::work_done(digest)
                .line("Grant", "ended with the run")
                .to_string();
            for elevated in digest
                .authority
                .iter()
                .filter(|grant| grant.terms.level.is_elevated())
            {
                text += &format!(
                    "\n{}",
                    grant::card(elevated, &Names::for_document(person, elevated))
                );
            }
            text += &refused_hosts::lines(&refused);
            if let Some(report) = guarded {
                text += &format!("\n{}", report.card());
            }
            format!("{text}\n{}", changes_card(changes))
        },
    )?;
    if let Some(grant) = digest
        .authority
        .last()
        .filter(|grant| grant.terms.level.is_elevated())
    {
        if output.quiet {
            Elevation::of(grant).announce();
        }
        agent.call(Shown {
            moment: Moment::Close,
            holding: run.settings.lease.held.clone(),
        })?;
    }
    Ok(())
}

fn changes_card(changes: Option<&Changes>) -> Card {
    let Some(Changes {
        added,
        changed,
        deleted,
        refs,
    }) = changes
    else {
        return Card::new("What changed in the project is not known");
    };
    if added + changed + deleted + refs == 0 {
        return Card::new("Nothing that a snapshot holds has changed");
    }
    Card::new(format!(
        "In the project: {added} added, {changed} changed, {deleted} deleted, {} moved",
        text::count(*refs, "ref")
    ))
    .unwrapped("See", "delegation run diff")
    .unwrapped("Put back", "delegation run undo")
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
