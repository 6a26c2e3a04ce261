//! `run start`: checks what the mode needs, gets the authority, and has the command permitted.

use super::{run_flags::Bounds, supervised};
use crate::{
    cli::{
        invocation::{Exit, Invocation},
        minting::{self, MintResult, Minting},
    },
    client::Client,
    decide::permit::Permit,
    host::{self, harness::Harness, paths},
    model::{AgentId, BEARER_PREFIX, Budgets, Code, Mode, Result, Secret, Span, text},
    ops::{
        agents,
        approvals::GetCheckpoint,
        grants::ShowOwn,
        mint::MintOutcome,
        principals::Whoami,
        runs::{Create, Show},
    },
    present::decision,
    request::{Declaration, Purpose, Subject, command_line},
    supervise::{self, Finished, Job},
};
use std::ffi::OsString;

const AUTO_ATTEMPTS: u64 = 10;

#[derive(clap::Args)]
pub struct Start {
    /// The command and its arguments
    #[arg(last = true, required = true)]
    command: Vec<OsString>,
    /// auto repeats until --until passes; parallel waits for its asset; remote needs a server; continuous a budget
    #[arg(long)]
    mode: Option<Mode>,
    /// The work is done when this shell command passes, whatever the command's own status
    #[arg(long, value_name = "COMMAND")]
    until: Option<String>,
    /// How long the command stays allowed after this process is gone
    #[arg(long, value_name = "DURATION", default_value = "20s")]
    lease: Span,
    #[command(flatten)]
    bounds: Bounds,
    #[command(flatten)]
    minting: Minting,
}

impl Start {
    pub(super) fn run(mut self, invocation: &mut Invocation) -> Exit {
        let client = &mut invocation.client;
        // Inside a run, a new grant is a sub-grant, so that the work stays charged to that run.
        if self.minting.asks_for_a_grant() && is_inside_a_run(client) {
            self.minting.operation.parent = true;
        }
        let mints = self.minting.asks_for_a_grant() || client.presented_bearer()?.is_none();
        let create = self.create(mints)?;
        self.check_it_can_start(client, &create)?;

        if mints {
            self.act_as_the_harness(client);
            let MintResult {
                minted,
                signers_permit,
            } = self.minting.mint(invocation)?;
            let MintOutcome::Granted(granted) = minted.outcome else {
                return minting::show(invocation, &minted);
            };
            invocation.client.bearer = Some(granted.bearer);
            if let Some(permit) = signers_permit {
                let finished = self.create_and_supervise(invocation, create, &permit);
                invocation.client.close();
                return Ok(finished?.exit_status());
            }
        }
        self.judge_and_supervise(invocation, create)
    }

    /// Without a key, the command is an action like any other of the bearer's.
    fn judge_and_supervise(&self, invocation: &mut Invocation, create: Create) -> Exit {
        let client = &mut invocation.client;
        let purpose = Purpose::begin(self.minting.wait);
        let decision = client
            .judge(
                Subject::command(Declaration::default(), self.line()?),
                purpose,
            )?
            .decision;
        let Some(permit) = &decision.permit else {
            return decision::print(&decision, invocation.output);
        };
        let own_bearer = client.presented_bearer()?;

        let finished = self.create_and_supervise(invocation, create, permit);
        invocation.client.bearer = own_bearer;
        let ended = finished.as_ref().ok().map(|finished| finished.ended);
        supervise::exec::record_end(&mut invocation.client, permit, decision.own_class(), ended);
        invocation.client.close();
        Ok(finished?.exit_status())
    }

    fn create_and_supervise(
        &self,
        invocation: &mut Invocation,
        create: Create,
        permit: &Permit,
    ) -> Result<Finished> {
        let supervisor = Secret::new(BEARER_PREFIX, host::random()?);
        let run = invocation.client.call(Create {
            supervisor_sha256: Some(supervisor.digest()),
            ..create
        })?;
        let job = Job {
            permit,
            command: &self.command,
            until: self.until.as_deref(),
        };
        supervised::run(invocation, &run.run_id, supervisor, self.lease, &job)
    }

    /// After `setup` for several harnesses, each has a consent, and the command says which is meant.
    fn act_as_the_harness(&mut self, client: &mut Client) {
        let mint = &self.minting.operation;
        if mint.consent_id.is_none() && mint.actor_agent_id.is_none() && !mint.parent {
            self.minting.operation.actor_agent_id = self.harness_agent(client);
        }
    }

    fn harness_agent(&self, client: &mut Client) -> Option<AgentId> {
        let harness = Harness::of_program(self.command.first()?)?;
        let agent_id = harness
            .agent(&client.call(Whoami {}).ok()?.principal_ref)
            .ok()?;
        Some(client.call(agents::Show { agent_id }).ok()?.agent_id)
    }

    fn create(&self, mints: bool) -> Result<Create> {
        let Minting {
            asset,
            operation: mint,
            ..
        } = &self.minting;
        let here = paths::working_directory()?;
        let folder = match &asset[..] {
            [only] => Some(&**only),
            // Each worktree is an asset of its own, which is what lets them work side by side.
            [] if self.mode == Some(Mode::Parallel) => paths::checkout(&here),
            [] => None,
            // They are the new grant's assets, and the run may change them all.
            _ if mints => None,
            _ => return Err(Code::Invalid.because("a run has one asset", "pass one --asset")),
        };
        let spending = Budgets {
            // For a grant, zero means no cap.
            max_actions: mint.max_actions.filter(|cap| *cap > 0 || !mints),
            max_external_actions: mint.max_external_actions,
            max_cost_usd: mint.max_cost_usd,
            ..Budgets::default()
        };
        let harness = self
            .command
            .first()
            .and_then(|program| Harness::of_program(program));
        let mut create = Create {
            mode: self.mode,
            command: self.line().ok(),
            harness: harness.map(|harness| harness.name().into()),
            ..self.bounds.create(folder, spending)?
        };
        if self.mode == Some(Mode::Auto) && create.budget.max_duration_seconds.is_none() {
            create.budget.max_attempts.get_or_insert(AUTO_ATTEMPTS);
        }
        Ok(create)
    }

    /// Whatever can be refused without a grant is refused before one is minted.
    fn check_it_can_start(&self, client: &mut Client, create: &Create) -> Result<()> {
        if self
            .until
            .as_ref()
            .is_some_and(|until| until.trim().is_empty())
        {
            let hint = "pass a command, such as 'cargo test'";
            return Err(
                Code::Invalid.because("--until is empty, and would pass for anything", hint)
            );
        }
        if let Some((what, hint)) = self.what_the_mode_lacks(client, &create.budget) {
            return Err(Code::Invalid.because(
                format!("this mode needs {what}, so nothing was started"),
                hint,
            ));
        }
        if let Some(run_id) = &create.run_id
            && client
                .call(Show {
                    run_id: run_id.clone(),
                })
                .is_ok()
        {
            return Err(
                Code::Conflict.because(format!("{run_id} exists already"), "pass another --run-id")
            );
        }
        Ok(())
    }

    /// What is missing, and how to give it.
    fn what_the_mode_lacks(&self, client: &mut Client, budget: &Budgets) -> Option<(&str, &str)> {
        let is_finite = budget.max_duration_seconds.is_some()
            || budget.max_actions.is_some()
            || budget.max_cost_usd.is_some();
        match self.mode? {
            Mode::Auto if self.until.is_none() => {
                Some(("a gate that says when it is done", "pass --until COMMAND"))
            }
            Mode::Remote if !client.is_remote() || client.call(GetCheckpoint {}).is_err() => {
                Some((
                    "a reachable server",
                    "set DELEGATION_URL, or leave out --mode to run here",
                ))
            }
            Mode::Continuous if !is_finite => Some((
                "a finite budget",
                "pass --max-duration, --max-actions or --max-cost-usd",
            )),
            Mode::Continuous if !client.home.can_see_stop_file() => {
                Some(("a kill switch that it can read", "delegation status"))
            }
            Mode::Auto | Mode::Remote | Mode::Continuous | Mode::Parallel => None,
        }
    }

    /// All that will be run, as one line to judge.
    fn line(&self) -> Result<String> {
        let command = command_line::from_words(&self.command)?;
        Ok(match (self.until.as_deref().map(text::quoted), self.mode) {
            (Some(until), Some(Mode::Auto)) => {
                format!("until {command}; sh -c {until}; do :; done")
            }
            (Some(until), _) => format!("{command}; sh -c {until}"),
            (None, _) => command,
        })
    }
}

fn is_inside_a_run(client: &mut Client) -> bool {
    client
        .call(ShowOwn {})
        .is_ok_and(|own| own.run_id.is_some())
}
