//! `start`, step by step: prepare, mint, make the run and its box, do the work, and end it all.

use super::{
    banner,
    enclosure::{Enclosure, enclose, outline_of_box},
    ending,
    flags::Start,
    nested,
    prepare::{Prepared, prepare},
};
use crate::{
    cli::{
        invocation::{Exit, Invocation},
        minting::{self, MintResult},
    },
    client::Client,
    decide::permit::Permit,
    host::{self, lease_file::LeaseFile, terminal},
    model::{Budgets, Code, Error, GrantId, Moment, Result, RunId, Secret, Span},
    ops::{grants::ShowOwn, mint::MintOutcome, proposals::ProposalView, runs::Create},
    present::{Output, decision},
    request::{Attempt, Declaration, Purpose, Subject, Surroundings, command_line},
    supervise::{
        self, Finished, LeaseKeeper,
        snapshots::Snapshots,
        start::{self, Desk, Job, Run, Settings},
    },
};

/// How long the command's bearer stays good after the supervisor was last heard from.
const LEASE: Span = Span(20);

/// What became of the command.
enum Outcome {
    Ran(Finished),
    /// It was not permitted, and this is the status that says so.
    Refused(u8),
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
        // From here on nobody keeps the grant's own bearer.
        let (view, lease) = LeaseKeeper::take(
            &mut agent,
            &run_id,
            file,
            prepared.supervisor.clone(),
            LEASE,
        )?;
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
        supervise::log_showing(&mut agent, &grant, Moment::Start, &lease.held)?;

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
        let (words, variables) = (&prepared.hooked.words, &prepared.hooked.variables);
        let work = |permit: &Permit| {
            start::work(
                run,
                &Job {
                    permit,
                    words,
                    variables,
                },
            )
        };
        if let Some(permit) = &signers_permit {
            return Ok(Outcome::Ran(work(permit)?));
        }
        let attempt = Attempt {
            subject: Subject::command(
                Declaration::default(),
                command_line::from_words(&self.command)?,
            ),
            surroundings: Surroundings::here()?,
            purpose: Purpose::begin(None),
        };
        let decision = start::judge(run, attempt)?.decision;
        let Some(permit) = &decision.permit else {
            return Ok(Outcome::Refused(decision::print(&decision, output)?));
        };
        let finished = work(permit);
        let ended = finished.as_ref().ok().map(|finished| finished.ended);
        supervise::exec::record_end(&mut run.desk().agent, permit, decision.own_class(), ended);
        Ok(Outcome::Ran(finished?))
    }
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
