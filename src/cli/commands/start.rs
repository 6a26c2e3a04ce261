//! `run start`: the authority, the run, the mode's checks, the supervisor and the digest.

use super::run::Bounds;
use crate::{
    cli::{
        Exit,
        approve::POLL,
        asking::{self, Asking},
        describe,
        minting::Minting,
        run_text,
        session::Session,
        supervisor::Supervisor,
        terminal,
    },
    hook::Harness,
    host::{self, lease_file::LeaseFile, paths},
    model::{BEARER_PREFIX, Budgets, Code, Mode, Moment, Result, Secret, Span, text},
    ops::{
        actions::Begin,
        agents,
        approvals::GetCheckpoint,
        digest::{ShowDigest, ShowLeasedDigest},
        grants::{GrantView, ShowOwn},
        leases::{Acquire, Heartbeat, HeldLease, Shown},
        mint::MintOutcome,
        principals::Whoami,
        runs::{Create, RunView, Show},
    },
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
    pub fn run(mut self, session: &mut Session) -> Exit {
        let gate = self.until.iter().all(|until| !until.trim().is_empty());
        Code::Invalid.unless(
            gate,
            "--until is empty, and would pass for anything",
            "pass a command, such as 'cargo test'",
        )?;
        // Inside a run, a new grant is a sub-grant, so that the work stays charged to that run.
        self.minting.op.parent |= self.minting.asks_for_a_grant()
            && session.call(ShowOwn {}).is_ok_and(|it| it.run_id.is_some());
        let mints = self.minting.asks_for_a_grant() || session.bearer()?.is_none();
        let mut create = self.create(mints)?;
        self.mode_has_what_it_needs(session, &create.budget)?;
        if let Some(run_id) = create.run_id.clone().filter(|run_id| {
            session
                .call(Show {
                    run_id: run_id.clone(),
                })
                .is_ok()
        }) {
            return Err(Code::Conflict.because(
                format_args!("{run_id} exists already"),
                "pass another --run-id",
            ));
        }
        if mints {
            self.act_as_the_harness(session);
            let minted = self.minting.mint(session)?;
            let MintOutcome::Granted(granted) = minted.outcome else {
                return minted.print(session.out);
            };
            session.bearer = Some(granted.bearer);
        }
        // Only a key makes the command the principal's own.
        let mut intent = None;
        if !session.has_signed {
            let ask = Asking::default().ask(session, self.line()?)?;
            let decision = session.begin(
                Begin {
                    request: ask,
                    idempotency_key: None,
                    call: None,
                },
                self.minting.wait,
            )?;
            match decision.intent_id() {
                Some(id) => intent = Some((id, decision.rating.class, session.bearer()?)),
                None => return decision.print(session.out),
            }
        }
        let supervisor = Secret::new(BEARER_PREFIX, host::random()?);
        create.supervisor_sha256 = Some(supervisor.digest());
        let worked = session
            .call(create)
            .and_then(|run| self.supervise(session, run, supervisor));
        if let Some((id, class, bearer)) = intent {
            session.bearer = bearer;
            session.finish(id, class, worked.as_ref().ok().map(|outcome| outcome.ended));
        }
        session.close();
        worked.map(|outcome| match outcome.ended.status {
            0 if outcome.forced => Code::KillSwitch.exit(),
            status if outcome.forced => status,
            _ => outcome.ended.pass_on(),
        })
    }

    /// After `setup` for several harnesses, each has a consent, and the command says which is meant.
    fn act_as_the_harness(&mut self, session: &mut Session) {
        let name = self
            .command
            .first()
            .and_then(|program| std::path::Path::new(program).file_name()?.to_str());
        let harness =
            name.and_then(|name| <Harness as clap::ValueEnum>::from_str(name, false).ok());
        let agent = harness.and_then(|harness| {
            harness
                .agent(&session.call(Whoami {}).ok()?.principal_ref)
                .ok()
        });
        let op = &mut self.minting.op;
        if op.consent_id.is_none() && op.actor_agent_id.is_none() && !op.parent {
            op.actor_agent_id = agent.filter(|id| {
                session
                    .call(agents::Show {
                        agent_id: id.clone(),
                    })
                    .is_ok()
            });
        }
    }

    fn create(&self, mints: bool) -> Result<Create> {
        let Minting { asset, op, .. } = &self.minting;
        let here = paths::working_directory()?;
        let folder = match &asset[..] {
            [only] => Some(&**only),
            // Each worktree is an asset of its own, which is what lets them work side by side.
            [] if self.mode == Some(Mode::Parallel) => paths::checkout(&here),
            several => Code::Invalid
                .unless(
                    mints || several.is_empty(),
                    "a run has one asset",
                    "pass one --asset",
                )
                .map(|()| None)?,
        };
        let mut create = self.bounds.create(
            folder,
            op.max_actions.filter(|cap| *cap > 0 || !mints),
            op.max_external_actions,
            op.max_cost_usd,
        )?;
        if self.mode == Some(Mode::Auto) && create.budget.max_duration_seconds.is_none() {
            create.budget.max_attempts.get_or_insert(AUTO_ATTEMPTS);
        }
        Ok(Create {
            mode: self.mode,
            ..create
        })
    }

    fn mode_has_what_it_needs(&self, session: &mut Session, budget: &Budgets) -> Result<()> {
        let needs = |has: bool, what: &str, hint: &str| {
            Code::Invalid.unless(
                has,
                format_args!("this mode needs {what}, so nothing was started"),
                hint,
            )
        };
        match self.mode {
            Some(Mode::Auto) => needs(
                self.until.is_some(),
                "a gate that says when it is done",
                "pass --until COMMAND",
            ),
            Some(Mode::Remote) => needs(
                session.server.is_some() && session.call(GetCheckpoint {}).is_ok(),
                "a reachable server",
                "set DELEGATION_URL, or leave out --mode to run here",
            ),
            Some(Mode::Continuous) => {
                let finite = budget.max_duration_seconds.or(budget.max_actions).is_some()
                    || budget.max_cost_usd.is_some();
                needs(
                    finite,
                    "a finite budget",
                    "pass --max-duration, --max-actions or --max-cost-usd",
                )?;
                needs(
                    session.home.can_see_stop_file(),
                    "a kill switch that it can read",
                    "delegation status",
                )
            }
            Some(Mode::Parallel) | None => Ok(()),
        }
    }

    /// All that will be run, as one line to judge.
    fn line(&self) -> Result<String> {
        let command = asking::line(&self.command)?;
        Ok(match (self.until.as_deref().map(text::quoted), self.mode) {
            (Some(until), Some(Mode::Auto)) => {
                format!("until {command}; sh -c {until}; do :; done")
            }
            (Some(until), _) => format!("{command}; sh -c {until}"),
            (None, _) => command,
        })
    }

    fn supervise(
        &self,
        session: &mut Session,
        run: RunView,
        supervisor: Secret,
    ) -> Result<crate::cli::supervisor::Worked> {
        let file = LeaseFile::of(&session.home, &run.run_id).claim()?;
        let mut run = self.acquire(session, run)?;
        session.bearer = run.bearer.take();
        session
            .bearer
            .iter()
            .try_for_each(|bearer| file.hand_over(bearer))?;
        let holding = HeldLease {
            run_id: None,
            supervisor: Some(supervisor),
        };
        session.call(Heartbeat(holding.clone()))?;
        let (grant, out, run_id) = (session.call(ShowOwn {})?, session.out, run.run_id.clone());
        if !out.json && !out.quiet {
            let card = describe::grant(&grant).line("Run", &run_id);
            terminal::say(
                &card
                    .whole(
                        "Revoke",
                        &format!("delegation grant revoke {}", grant.grant.grant_id),
                    )
                    .end(),
            );
        }
        shown(session, &grant, Moment::Start, &holding)?;
        let mut supervisor = Supervisor {
            session,
            run,
            holding: holding.clone(),
            file,
            lease: self.lease,
        };
        let outcome = supervisor.work(&self.command, self.until.as_deref())?;
        drop(supervisor);
        let report = |session: &mut Session| {
            // After a recovery from another machine this lease is lost, but a token may still see the run.
            let digest = session.call(ShowLeasedDigest(holding.clone()));
            let digest = digest.or_else(|_| session.call(ShowDigest { run_id }))?;
            out.created(&digest, Some(&digest.run.run_id), || {
                run_text::digest(&digest)
            })?;
            digest.authority.last().map_or(Ok(()), |grant| {
                shown(session, grant, Moment::Close, &holding)
            })
        };
        // The command has run, so its status is the one to report.
        report(session)
            .err()
            .iter()
            .for_each(|error| terminal::tell("warning", error));
        Ok(outcome)
    }

    /// A parallel run whose asset is in use waits its turn.
    fn acquire(&self, session: &mut Session, run: RunView) -> Result<RunView> {
        let (acquire, mut told) = (
            Acquire {
                run_id: run.run_id,
                lease: Some(self.lease),
            },
            false,
        );
        loop {
            match session.call(acquire.clone()) {
                Err(busy) if busy.code == Code::AssetBusy && !told => {
                    terminal::tell("waiting its turn", busy)
                }
                Err(busy) if busy.code == Code::AssetBusy => std::thread::sleep(POLL),
                settled => return settled,
            }
            told = true;
        }
    }
}

/// Whatever the flags, an elevated grant is shown, and the log says so. With `--json` the digest at the close has it.
fn shown(
    session: &mut Session,
    grant: &GrantView,
    moment: Moment,
    holding: &HeldLease,
) -> Result<()> {
    if session.out.quiet || (session.out.json && moment == Moment::Start) {
        grant.announce();
    }
    let logged = grant.terms.level.is_elevated().then(|| {
        session.call(Shown {
            moment,
            holding: holding.clone(),
        })
    });
    logged.transpose().map(drop)
}
