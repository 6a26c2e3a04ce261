use super::{example, start::Start};
use crate::{
    cli::{Exit, minting::Minting, run_text, session::Session},
    decide::runs,
    host::{self, lease_file::LeaseFile, paths},
    model::{
        BEARER_PREFIX, Budgets, Code, Lease, Recovery, Result, RunId, Secret, Span, Terms, Usd,
    },
    ops::{
        digest::ShowDigest,
        grants::{self, GrantView, ShowOwn},
        leases::{Acquire, Heartbeat, HeldLease, Release},
        mint::MintOutcome,
        runs::{Close, Create, List, Recover, RunView, Show},
    },
};
use std::path::{Path, PathBuf};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Run an agent under a new grant, or the presented bearer's, and watch over it
    #[command(after_help = example!(
        "delegation run start --ttl 2h -- claude",
        "delegation run start --mode auto --until 'cargo test' -- ./fix-one.sh"
    ))]
    Start(Box<Start>),
    /// Show what a run did, asked and was refused, and how it ended
    #[command(after_help = example!("delegation run digest run_5d1k8p3m0a7c"))]
    Digest(ShowDigest),
    /// Take a run up again, under the presented bearer's grant or a new one; you sign
    ///
    /// A new grant keeps the old one's terms, in place of the defaults below.
    #[command(after_help = example!("delegation run recover run_5d1k8p3m0a7c --ttl 1h"))]
    Recover {
        /// The run's id
        run_id: RunId,
        #[command(flatten)]
        minting: Box<Minting>,
    },
    /// Complete a run on evidence, or cancel it
    #[command(after_help = example!("delegation run close run_5d1k8p3m0a7c --cancel"))]
    Close(Close),
    /// List runs
    #[command(after_help = example!("delegation run list --state active"))]
    List(List),
    /// Show a run as it stands now
    #[command(after_help = example!("delegation run show run_5d1k8p3m0a7c"))]
    Show(Show),
    /// Make a ready run under the presented bearer's grant
    #[command(hide = true, after_help = example!("run=$(delegation run create -q --max-actions 20)"))]
    Create {
        /// The one folder that it may change [default: the grant's]
        #[arg(long, value_name = "DIR")]
        asset: Option<PathBuf>,
        /// Cap on actions other than reads
        #[arg(long, value_name = "N")]
        max_actions: Option<u64>,
        /// Cap on outward actions
        #[arg(long, value_name = "N")]
        max_external_actions: Option<u64>,
        /// Cap on spending, in dollars
        #[arg(long, value_name = "USD")]
        max_cost_usd: Option<Usd>,
        #[command(flatten)]
        bounds: Bounds,
    },
    /// Take a ready run, and print its lease bearer
    #[command(hide = true, after_help = example!("DELEGATION_BEARER=$(delegation run acquire -q \"$run\" --lease 5m)", "export DELEGATION_BEARER"))]
    Acquire(Acquire),
    /// Renew the presented lease
    #[command(hide = true, after_help = example!("delegation run heartbeat"))]
    Heartbeat(HeldLease),
    /// Give up the presented lease, which makes the run ready again
    #[command(hide = true, after_help = example!("delegation run release"))]
    Release(HeldLease),
}

/// What only a run has.
#[derive(clap::Args)]
pub struct Bounds {
    /// The run's id, such as run_nightly [default: a new one]
    #[arg(long, value_name = "ID")]
    run_id: Option<RunId>,
    /// Cap on its time, from when it is first taken
    #[arg(long, value_name = "DURATION")]
    max_duration: Option<Span>,
    /// The same, in seconds
    #[arg(long, value_name = "N", conflicts_with = "max_duration", hide = true)]
    max_duration_seconds: Option<u64>,
    /// Cap on acquisitions, or on the turns of auto [default for auto: 10]
    #[arg(long, value_name = "N")]
    max_attempts: Option<u64>,
}

impl Bounds {
    pub fn create(
        &self,
        folder: Option<&Path>,
        max_actions: Option<u64>,
        max_external_actions: Option<u64>,
        max_cost_usd: Option<Usd>,
    ) -> Result<Create> {
        let asset = folder.map(paths::asset).transpose()?;
        let max_duration_seconds = self
            .max_duration_seconds
            .or(self.max_duration.map(|span| span.0));
        let budget = Budgets {
            max_duration_seconds,
            max_attempts: self.max_attempts,
            max_actions,
            max_external_actions,
            max_cost_usd,
        };
        let in_main = asset.as_ref().and_then(paths::in_main);
        Ok(Create {
            run_id: self.run_id.clone(),
            asset,
            in_main,
            budget,
            ..Create::default()
        })
    }
}

impl Command {
    pub fn run(self, session: &mut Session) -> Exit {
        let out = session.out;
        let run = match self {
            Self::Start(start) => return start.run(session),
            Self::Recover { run_id, minting } => return recover(session, run_id, *minting),
            Self::Digest(op) => {
                let digest = session.call(op)?;
                digest
                    .authority
                    .iter()
                    .filter(|_| out.quiet)
                    .for_each(GrantView::announce);
                return out.result(&digest, || run_text::digest(&digest));
            }
            Self::List(op) => {
                let list = session.call(op)?;
                return out.list(
                    &list,
                    list.next_cursor,
                    run_text::HEADER,
                    list.runs.iter().map(run_text::row),
                );
            }
            Self::Close(op) => {
                let run = session.call(op)?;
                session
                    .call(grants::Show {
                        grant_id: run.grant_id.clone(),
                    })
                    .iter()
                    .filter(|_| !out.json)
                    .for_each(GrantView::announce);
                run
            }
            Self::Show(op) => session.call(op)?,
            Self::Create {
                asset,
                max_actions,
                max_external_actions,
                max_cost_usd,
                bounds,
            } => session.call(bounds.create(
                asset.as_deref(),
                max_actions,
                max_external_actions,
                max_cost_usd,
            )?)?,
            Self::Acquire(op) => session.call(op)?,
            Self::Heartbeat(holding) => session.call(Heartbeat(holding))?,
            Self::Release(holding) => session.call(Release(holding))?,
        };
        print(session, &run, true)
    }
}

fn print(session: &Session, run: &RunView, needs_bearer: bool) -> Exit {
    let bearer = run.bearer.as_ref().map(Secret::reveal);
    session.out.created(run, bearer.or(Some(&run.run_id)), || {
        let shown_once = bearer
            .filter(|_| needs_bearer)
            .map(|bearer| format!("\nIts lease bearer is shown once:\n{bearer}"));
        run_text::card(run).end() + &shown_once.unwrap_or_default()
    })
}

fn recover(session: &mut Session, run_id: RunId, mut minting: Minting) -> Exit {
    let run = session.call(Show {
        run_id: run_id.clone(),
    })?;
    // Asked before a grant is minted for it, and by the ledger again afterwards.
    Code::RunInactive.unless(
        runs::can_be_recovered(run.state),
        format_args!("run {run_id} is {}, and that is not recovered", run.state),
        "acquire a ready run, or start another: delegation run start -- COMMAND",
    )?;
    session.key()?;
    let mints = minting.asks_for_a_grant() || session.bearer()?.is_none();
    let grant_id = if mints {
        minting.go_on_from(
            session
                .call(grants::Show {
                    grant_id: run.grant_id,
                })?
                .terms,
        );
        let minted = minting.mint(session)?;
        let MintOutcome::Granted(granted) = minted.outcome else {
            return minted.print(session.out);
        };
        granted.grant.grant_id
    } else {
        session.call(ShowOwn {})?.grant.grant_id
    };
    let (file, bearer) = (
        LeaseFile::of(&session.home, &run_id),
        Secret::new(BEARER_PREFIX, host::random()?),
    );
    let supervised = file.is_claimed();
    let from = Lease {
        run_id,
        generation: run.generation,
    };
    let terms = Recovery {
        from,
        principal_ref: run.principal_ref,
        grant_id: grant_id.clone(),
        secret_sha256: bearer.digest(),
        supervised,
    };
    let signed = session.sign(host::fresh()?, &Terms::Recover(terms.clone()));
    let run = signed.and_then(|signed| session.call(Recover { terms, signed }));
    let run =
        run.inspect_err(|_| drop(mints.then(|| session.call(grants::Revoke { grant_id }))))?;
    file.hand_over(&bearer)?;
    print(
        session,
        &RunView {
            bearer: Some(bearer),
            ..run
        },
        !supervised,
    )
}
