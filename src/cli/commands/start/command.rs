//! `start`, step by step: prepare, mint, make the run and its box, do the work, and end it all.

use super::{
    banner, ending,
    flags::Start,
    nested,
    prepare::{Prepared, prepare},
    with_harness,
};
use crate::{
    cli::{
        invocation::{Exit, Invocation},
        minting::{self, MintResult},
    },
    client::Client,
    decide::permit::Permit,
    host::{self, lease_file::LeaseFile, terminal},
    model::{BoxRecord, Budgets, Code, Error, GrantId, Moment, Result, RunId, Secret, Span},
    ops::{
        actions::GetBriefing,
        grants::{GrantView, ShowOwn},
        leases::{Heartbeat, HeldLease, Shown},
        mint::MintOutcome,
        proposals::ProposalView,
        runs::{Create, RunView},
    },
    present::{Output, decision},
    request::{Attempt, Declaration, Purpose, Subject, Surroundings, command_line},
    supervise::{
        self, Finished, LeaseKeeper, broker,
        guard::Guard,
        lent,
        run_hook::Hooked,
        sandbox::{Confined, harness::Settled},
        snapshots::Snapshots,
        start::{self, Desk, Job, Run, Settings},
    },
};
use std::path::PathBuf;

/// How long the command's bearer stays good after the supervisor was last heard from.
const LEASE: Span = Span(20);

/// What became of the command.
enum Outcome {
    Ran(Finished),
    /// It was not permitted, and this is the status that says so.
    Refused(u8),
}

/// A run's box, with what is put into it. An unconfined run has none of the three.
#[derive(Default)]
struct Enclosure<'a> {
    confined: Option<Confined<'a>>,
    guard: Option<Guard>,
    /// The harness's place in the box, which has to be kept until the command has ended.
    settled: Option<Settled>,
}

impl Start {
    pub(in crate::cli) fn run(mut self, invocation: &mut Invocation) -> Exit {
        if invocation.client.supervisor().is_some() {
            return nested::run(invocation, self.minting, &self.box_flags, &self.command);
        }
        host::keep_memory_private()?;
        invocation.signer.prompt_even_with_piped_input();
        let prepared = prepare(&mut self, invocation)?;
        let MintResult {
            minted,
            signers_permit,
        } = self.minting.mint(invocation).map_err(point_to_a_terminal)?;
        let granted = match minted.outcome {
            MintOutcome::Granted(granted) => granted,
            MintOutcome::Waiting(waiting) => return Err(not_granted(&waiting.proposal)),
            MintOutcome::Preview(_) => return minting::show(invocation, &minted),
        };

        let mut grant_id = granted.grant.grant_id;
        let outcome = self.supervise(
            invocation,
            &prepared,
            granted.bearer,
            signers_permit,
            &mut grant_id,
        );
        if outcome.is_err() {
            ending::end_grant(&mut invocation.client, &grant_id);
        }
        invocation.client.close();
        drop(prepared);
        Ok(match outcome? {
            Outcome::Ran(finished) => finished.exit_status(),
            Outcome::Refused(status) => status,
        })
    }

    /// Makes the run, does the work, and tells what came of it. A renewal changes `grant_id`.
    fn supervise(
        &self,
        invocation: &mut Invocation,
        prepared: &Prepared,
        bearer: Secret,
        signers_permit: Option<Permit>,
        grant_id: &mut GrantId,
    ) -> Result<Outcome> {
        invocation.signer.unlock_for_good()?;
        let mut agent = invocation.client.by_bearer_alone(bearer);
        let run_id = self.create_run(&mut agent, prepared)?;
        let file = LeaseFile::of(&agent.home, &run_id).claim()?;
        file.note_leftovers(grant_id, prepared.folder.path())?;
        let snapshots = Snapshots::begin(
            &agent.home,
            &run_id,
            &prepared.assets,
            !invocation.output.quiet,
        );
        let (view, lease) = take_lease(&mut agent, &run_id, file, prepared)?;
        let grant = agent.call(ShowOwn {})?;
        let Enclosure {
            confined,
            guard,
            settled,
        } = enclose(&mut agent, prepared, &grant, &run_id, &lease, &snapshots)?;

        let settings = Settings {
            view: &view,
            lease: &lease,
            folder: &prepared.folder,
            confined,
            guard,
            remotes: &prepared.remotes,
            loans: &prepared.loans,
            harness: prepared.harness,
            wait: self.minting.wait,
            mint: self.minting.resolved()?,
        };
        banner::show(invocation, prepared, &grant, &settings, &snapshots);
        if grant.terms.level.is_elevated() {
            agent.call(Shown {
                moment: Moment::Start,
                holding: lease.held.clone(),
            })?;
        }

        let Invocation {
            client: person,
            signer,
            output,
        } = invocation;
        let run = Run::new(
            settings,
            Desk {
                person,
                signer,
                agent,
            },
            snapshots,
            grant.grant.expires_at,
        )?;
        let outcome = self.work(&run, prepared, signers_permit, *output);
        *grant_id = run.tenure().grant_id;
        let finished = match &outcome {
            Ok(Outcome::Ran(finished)) => Some(*finished),
            Ok(Outcome::Refused(_)) | Err(_) => None,
        };
        ending::conclude(&run, finished, *output);
        drop(settled);
        outcome
    }

    fn create_run(&self, agent: &mut Client, prepared: &Prepared) -> Result<RunId> {
        let create = Create {
            confined: outline_of_box(agent, prepared)?,
            supervisor_sha256: Some(prepared.supervisor.digest()),
            command: command_line::from_words(&self.command).ok(),
            harness: prepared.harness.map(|harness| harness.name().into()),
            ..self.bounds.create(None, Budgets::default())?
        };
        Ok(agent.call(create)?.run_id)
    }

    /// Only a key makes the command the principal's own. Without one, it is an action like any other of the run's.
    fn work(
        &self,
        run: &Run,
        prepared: &Prepared,
        signers_permit: Option<Permit>,
        output: Output,
    ) -> Result<Outcome> {
        let Hooked {
            words, variables, ..
        } = &prepared.hooked;
        if let Some(permit) = &signers_permit {
            return Ok(Outcome::Ran(start::work(
                run,
                &Job {
                    permit,
                    words,
                    variables,
                },
            )?));
        }
        let attempt = Attempt {
            subject: Subject::command(
                Declaration::default(),
                command_line::from_words(&self.command)?,
            ),
            surroundings: Surroundings::here()?,
            purpose: Purpose::Begin {
                idempotency_key: None,
                call: None,
                wait: None,
            },
        };
        let decision = start::judge(run, attempt)?.decision;
        let Some(permit) = &decision.permit else {
            return Ok(Outcome::Refused(decision::print(&decision, output)?));
        };
        let finished = start::work(
            run,
            &Job {
                permit,
                words,
                variables,
            },
        );
        let ended = finished.as_ref().ok().map(|finished| finished.ended);
        supervise::exec::record_end(&mut run.desk().agent, permit, decision.rating.class, ended);
        Ok(Outcome::Ran(finished?))
    }
}

/// What the log is told of the box. The run has no bearer or snapshot yet, and neither adds a path of the user's to it.
fn outline_of_box(agent: &mut Client, prepared: &Prepared) -> Result<Option<BoxRecord>> {
    let Some(for_the_box) = &prepared.for_the_box else {
        return Ok(None);
    };
    let grant = agent.call(ShowOwn {})?;
    Ok(Some(
        Confined::plan(
            for_the_box,
            &agent.home,
            &grant,
            &prepared.folder,
            PathBuf::new(),
            &[],
        )?
        .record(),
    ))
}

/// From here on, `agent` presents the lease in place of the grant's bearer, which nobody keeps.
fn take_lease(
    agent: &mut Client,
    run_id: &RunId,
    file: LeaseFile,
    prepared: &Prepared,
) -> Result<(RunView, LeaseKeeper)> {
    let mut view = supervise::acquire(agent, run_id, LEASE)?;
    agent.bearer = view.bearer.take();
    if let Some(bearer) = &agent.bearer {
        file.hand_over(bearer)?;
    }
    let held = HeldLease {
        run_id: None,
        supervisor: Some(prepared.supervisor.clone()),
    };
    agent.call(Heartbeat(held.clone()))?;
    Ok((
        view,
        LeaseKeeper {
            held,
            file,
            length: LEASE,
        },
    ))
}

fn enclose<'a>(
    agent: &mut Client,
    prepared: &'a Prepared,
    grant: &GrantView,
    run_id: &RunId,
    lease: &LeaseKeeper,
    snapshots: &Snapshots,
) -> Result<Enclosure<'a>> {
    let Some(for_the_box @ (_, survey)) = &prepared.for_the_box else {
        return Ok(Enclosure::default());
    };
    let unsaved = snapshots.uncovered_paths();
    let mut confined = Confined::plan(
        for_the_box,
        &agent.home,
        grant,
        &prepared.folder,
        lease.file.path(),
        &unsaved,
    )?;
    broker::send_git_to_the_broker(&mut confined, &prepared.remotes, &prepared.folder)?;
    let settled = match prepared.harness {
        Some(harness) => Some(with_harness::settle(
            harness,
            &mut confined,
            survey,
            &prepared.folder,
        )?),
        None => None,
    };
    lent::put_stand_ins(&prepared.loans, &mut confined, &prepared.folder)?;
    // The guard comes last, so that its masks cover whatever else has been shown.
    let exclusions = agent.call(GetBriefing {})?.exclusions;
    let guard = Guard::begin(&mut confined, survey, &exclusions, &agent.home, run_id)?;
    Ok(Enclosure {
        confined: Some(confined),
        guard: Some(guard),
        settled,
    })
}

/// The grant is for this very process, so its bearer would be of no use to anybody.
fn not_granted(proposal: &ProposalView) -> Error {
    let mut hint = "start again with --wait 10m, and have it approved meanwhile".to_owned();
    if let Some(phrase) = &proposal.confirmation {
        hint = format!(
            "start again with --confirm '{phrase}', and with --wait 10m if somebody else approves"
        );
    }
    let cause = format!(
        "nothing was started: its grant, {}, was not approved",
        proposal.about.proposal_id
    );
    Code::Waiting.because(cause, hint)
}

/// At a terminal these would have been made, so that is the shortest way on.
fn point_to_a_terminal(error: Error) -> Error {
    if !matches!(error.code, Code::Disabled | Code::ConsentRequired) || terminal::is_attended() {
        return error;
    }
    Error {
        hint: format!(
            "run this once in a terminal, which sets everything up; or: {}",
            error.hint
        ),
        ..error
    }
}
