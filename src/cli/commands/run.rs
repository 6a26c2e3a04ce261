//! `run`: starting an agent's work, and everything about a run besides.

use super::{example::example, recover, run_flags::Bounds, run_start::Start, undo};
use crate::{
    cli::{
        invocation::{Exit, Invocation},
        minting::Minting,
    },
    model::{Budgets, Result, RunId, Secret, Usd},
    ops::{
        digest::ShowDigest,
        grants,
        leases::{Acquire, Heartbeat, HeldLease, Release},
        runs::{Close, List, RunView, Show},
    },
    present::{grant::Elevation, run},
};
use std::path::PathBuf;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Show the files and refs that changed while a run was live
    #[command(after_help = example!("delegation run diff --stat", "delegation run diff run_5d1k8p3m0a7c -- src"))]
    Diff(undo::Diff),
    /// Restore the files and refs that changed while a run was live
    #[command(after_help = example!("delegation run undo", "delegation run undo -- src/main.rs", "delegation run undo --redo"))]
    Undo(undo::Undo),
    /// Show what a run did, asked and was refused, and how it ended
    #[command(after_help = example!("delegation run digest run_5d1k8p3m0a7c"))]
    Digest(ShowDigest),
    /// Supervise a command with no box, under a new grant or the presented bearer's
    #[command(after_help = example!(
        "delegation run start --ttl 2h -- ./nightly.sh",
        "delegation run start --mode auto --until 'cargo test' -- ./fix-one.sh"
    ))]
    Start(Box<Start>),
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

impl Command {
    pub(super) fn run(self, invocation: &mut Invocation) -> Exit {
        let view = match self {
            Self::Start(start) => return start.run(invocation),
            Self::Recover { run_id, minting } => return recover::run(invocation, run_id, *minting),
            Self::Digest(show) => return show_digest(invocation, show),
            Self::Diff(diff) => return diff.run(invocation),
            Self::Undo(undo) => return undo.run(invocation),
            Self::List(list) => {
                let list = invocation.client.call(list)?;
                return invocation.show_page(&list, run::table(&list.runs), list.next_cursor);
            }
            Self::Close(operation) => close(invocation, operation)?,
            Self::Show(show) => invocation.client.call(show)?,
            Self::Create {
                asset,
                max_actions,
                max_external_actions,
                max_cost_usd,
                bounds,
            } => {
                let spending = Budgets {
                    max_actions,
                    max_external_actions,
                    max_cost_usd,
                    ..Budgets::default()
                };
                invocation
                    .client
                    .call(bounds.create(asset.as_deref(), spending)?)?
            }
            Self::Acquire(acquire) => invocation.client.call(acquire)?,
            Self::Heartbeat(held) => invocation.client.call(Heartbeat(held))?,
            Self::Release(held) => invocation.client.call(Release(held))?,
        };
        let bearer = view.bearer.as_ref();
        let id = bearer.map_or(&*view.run_id, Secret::reveal);
        invocation.show(&view, Some(id), |_| run::with_lease_bearer(&view, bearer))
    }
}

fn show_digest(invocation: &mut Invocation, show: ShowDigest) -> Exit {
    let digest = invocation.client.call(show)?;
    if invocation.output.quiet {
        for grant in &digest.authority {
            Elevation::of(grant).announce();
        }
    }
    invocation.show(&digest, None, |names| run::digest(&digest, names))
}

fn close(Invocation { client, output, .. }: &mut Invocation, close: Close) -> Result<RunView> {
    let view = client.call(close)?;
    if !output.json
        && let Ok(grant) = client.call(grants::Show {
            grant_id: view.grant_id.clone(),
        })
    {
        Elevation::of(&grant).announce();
    }
    Ok(view)
}
