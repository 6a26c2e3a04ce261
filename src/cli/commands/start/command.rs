//! `start`, from its flags to its exit status.

use super::{authority, box_flags::BoxFlags, ending, nested, with_harness};
use crate::{
    cli::{
        commands::{project, run_flags::Bounds},
        invocation::{Exit, Invocation},
        minting::{self, MintResult, Minting},
    },
    decide::permit::Permit,
    host::{self, harness::Harness, lease_file::LeaseFile, programs, terminal},
    model::{
        AbsolutePath, BEARER_PREFIX, Budgets, Code, Error, GrantId, Moment, Result, Secret, Span,
    },
    ops::{
        actions::GetBriefing,
        grants::{GrantView, ShowOwn},
        leases::{Heartbeat, HeldLease, Shown},
        mint::MintOutcome,
        runs::{Create, RunView},
    },
    present::{
        Output, confinement, decision,
        grant::{self, Elevation},
    },
    request::{Attempt, Declaration, Purpose, Subject, Surroundings, command_line},
    supervise::{
        self, Finished, LeaseKeeper, RunFolder,
        guard::Guard,
        run_hook::Hooked,
        sandbox::{self, Bubblewrap, Confined, Survey},
        snapshots::Snapshots,
        start::{self, Desk, Job, Run, Settings},
    },
};
use std::{ffi::OsString, path::PathBuf};

/// How long the command's bearer stays good after the supervisor was last heard from.
const LEASE: Span = Span(20);

#[derive(clap::Args)]
#[command(
    mut_arg("ttl", |flag| flag.help("Lifetime, such as 15m or 2h; at most 24h [default: 8h]")),
    mut_arg("ttl_seconds", |flag| flag.hide(true)),
    mut_arg("max_actions", |flag| flag.help("Cap on actions other than reads [default: none]")),
    mut_arg("max_attempts", |flag| flag.hide(true)),
    mut_arg("wait", |flag| flag.help("With no terminal, wait this long for each approval [default: no time]"))
)]
pub struct Start {
    /// The command and its arguments
    #[arg(last = true, required = true)]
    command: Vec<OsString>,
    /// If a key has to be made, leave it unlocked; whatever can read it can then approve
    #[arg(long)]
    no_passphrase: bool,
    #[command(flatten)]
    bounds: Bounds,
    #[command(flatten)]
    minting: Minting,
    #[command(flatten)]
    box_flags: BoxFlags,
}

/// All that can be made ready, or refused, before anything is minted.
struct Prepared {
    assets: Vec<AbsolutePath>,
    folder: RunFolder,
    harness: Option<Harness>,
    hooked: Hooked,
    /// What a box is made with, unless the run is to have none.
    for_the_box: Option<(Bubblewrap, Survey)>,
    /// The secret by which the ledger knows this process as the supervisor.
    supervisor: Secret,
}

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
        let prepared = self.prepare(invocation)?;
        let MintResult {
            minted,
            signers_permit,
        } = self.minting.mint(invocation).map_err(point_to_a_terminal)?;
        let MintOutcome::Granted(granted) = minted.outcome else {
            return minting::show(invocation, &minted);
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

    fn prepare(&mut self, invocation: &mut Invocation) -> Result<Prepared> {
        let was_ttl_typed =
            self.minting.ttl.is_some() || self.minting.operation.ttl_seconds.is_some();
        let assets = authority::set_defaults(&mut self.minting)?;
        let folder = RunFolder::new(&assets)?;
        let harness = self
            .command
            .first()
            .and_then(|program| Harness::of_program(program));
        let hooked = match harness {
            Some(harness) => with_harness::hand_over(
                harness,
                &self.command,
                &folder,
                !self.box_flags.unconfined,
            )?,
            None => Hooked {
                words: self.command.clone(),
                variables: Vec::new(),
                notes: Vec::new(),
            },
        };
        let mut confinement = self.box_flags.confinement(harness)?;
        let also_written = confinement
            .iter()
            .flat_map(|confinement| &confinement.write);
        let writable: Vec<_> = assets.iter().chain(also_written).cloned().collect();
        programs::distrust(&writable);
        let mut for_the_box = None;
        if let Some(confinement) = &mut confinement {
            if let Some(harness) = harness {
                confinement
                    .hosts
                    .extend(sandbox::harness::hosts(harness, &writable));
            }
            for_the_box = Some((Bubblewrap::probe(&writable)?, writable));
        }
        ending::end_abandoned_runs(&mut invocation.client);

        let mint = &mut self.minting.operation;
        if mint.consent_id.is_none() && mint.actor_agent_id.is_none() && !mint.parent {
            mint.consent_id = authority::choose_consent(invocation, harness, self.no_passphrase)?;
        }
        let supervisor = Secret::new(BEARER_PREFIX, host::random()?);
        mint.supervisor_sha256 = Some(supervisor.digest());
        if confinement.is_some() {
            mint.mirrors.extend(sandbox::mirror_hosts());
        }
        mint.confinement = confinement;
        if let Some(asset) = assets.first() {
            project::add_signed_flags(invocation, asset, &mut self.minting, was_ttl_typed);
        }
        // The project's file may have made more writable, and no program is run from such a place.
        if let Some((bubblewrap, writable)) = &mut for_the_box
            && let Some(confinement) = &self.minting.operation.confinement
            && confinement
                .write
                .iter()
                .any(|path| !writable.contains(path))
        {
            *writable = assets.iter().chain(&confinement.write).cloned().collect();
            programs::distrust(writable);
            *bubblewrap = Bubblewrap::probe(writable)?;
        }
        // The survey comes last, so that a ledger and a key that have just been made are hidden too.
        let program = self.command.first().cloned().unwrap_or_default();
        let for_the_box = match for_the_box {
            Some((bubblewrap, writable)) => Some((
                bubblewrap,
                Survey::take(&writable, &invocation.client.own_paths(), &program)?,
            )),
            None => None,
        };
        Ok(Prepared {
            for_the_box,
            assets,
            folder,
            harness,
            hooked,
            supervisor,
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
        let mut record = None;
        if let Some(for_the_box) = &prepared.for_the_box {
            // The run has no bearer or snapshot yet. Neither adds a path of the user's to the box.
            let grant = agent.call(ShowOwn {})?;
            let outline = Confined::plan(
                for_the_box,
                &agent.home,
                &grant,
                &prepared.folder,
                PathBuf::new(),
                &[],
            )?;
            record = Some(outline.record());
        }
        let create = Create {
            confined: record,
            supervisor_sha256: Some(prepared.supervisor.digest()),
            command: command_line::from_words(&self.command).ok(),
            harness: prepared.harness.map(|harness| harness.name().into()),
            ..self.bounds.create(None, Budgets::default())?
        };
        let run_id = agent.call(create)?.run_id;
        let file = LeaseFile::of(&agent.home, &run_id).claim()?;
        file.note_leftovers(grant_id, prepared.folder.path())?;
        let snapshots = Snapshots::begin(
            &agent.home,
            &run_id,
            &prepared.assets,
            !invocation.output.quiet,
        );

        let mut view = supervise::acquire(&mut agent, &run_id, LEASE)?;
        agent.bearer = view.bearer.take();
        if let Some(bearer) = &agent.bearer {
            file.hand_over(bearer)?;
        }
        let held = HeldLease {
            run_id: None,
            supervisor: Some(prepared.supervisor.clone()),
        };
        agent.call(Heartbeat(held.clone()))?;
        let grant = agent.call(ShowOwn {})?;
        let mut confined = None;
        if let Some(for_the_box) = &prepared.for_the_box {
            let unsaved = snapshots.uncovered_paths();
            confined = Some(Confined::plan(
                for_the_box,
                &agent.home,
                &grant,
                &prepared.folder,
                file.path(),
                &unsaved,
            )?);
        }
        let survey = prepared.for_the_box.as_ref().map(|(_, survey)| survey);
        let _settled = with_harness::settle(
            prepared.harness,
            confined.as_mut(),
            survey,
            &prepared.folder,
        )?;
        let mut guard = None;
        if let (Some(confined), Some((_, survey))) = (&mut confined, &prepared.for_the_box) {
            let exclusions = agent.call(GetBriefing {})?.exclusions;
            guard = Some(Guard::begin(
                confined,
                survey,
                &exclusions,
                &agent.home,
                &run_id,
            )?);
        }
        show_banner(
            invocation,
            prepared,
            &grant,
            &view,
            guard.as_ref(),
            &snapshots,
            confined.as_ref(),
        );
        if grant.terms.level.is_elevated() {
            agent.call(Shown {
                moment: Moment::Start,
                holding: held.clone(),
            })?;
        }

        let lease = LeaseKeeper {
            held,
            file,
            length: LEASE,
        };
        let settings = Settings {
            view: &view,
            lease: &lease,
            folder: &prepared.folder,
            confined,
            guard,
            harness: prepared.harness,
            wait: self.minting.wait,
            mint: self.minting.resolved()?,
        };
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
        outcome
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

fn show_banner(
    invocation: &mut Invocation,
    prepared: &Prepared,
    grant: &GrantView,
    run: &RunView,
    guard: Option<&Guard>,
    snapshots: &Snapshots,
    confined: Option<&Confined>,
) {
    if !invocation.output.is_for_a_person() {
        return Elevation::of(grant).announce();
    }
    let checked = match prepared.harness {
        Some(harness) => format!(
            "each of {}'s tool calls, by a hook for this run only",
            harness.name()
        ),
        None => {
            "only what it passes to `delegation exec`, since it is no harness that takes a hook"
                .into()
        }
    };
    let card = grant::card(grant, &invocation.names_in(grant))
        .line("Run", &run.run_id)
        .list("Objective", &run.objective)
        .line("Checked", checked)
        .lines(
            "Writing",
            confined.and_then(|confined| confinement::held_writes(confined.writes)),
        )
        .lines("Take care", &prepared.hooked.notes)
        .line(
            "Undo",
            "`delegation run undo` puts the project back, so a delete in it does not ask",
        )
        .lines("Guarded", guard.map(Guard::warnings).unwrap_or_default())
        .lines("Not saved", snapshots.uncovered_lines());
    terminal::say(grant::with_revoke_command(card, &grant.grant.grant_id));
}
