//! Taking a run, keeping it, and letting it go.

use super::{Access, Caller, Cx, Operation, halt, runs::RunView};
use crate::{
    decide::{chain::Chain, runs},
    host,
    ledger::{Paging, Search, Timer},
    model::{
        BEARER_PREFIX, Budget, Cause, Code, Disposition, Entry, Event, EvidenceRef, Grant, Mode,
        Moment, Result, Run, RunDetails, RunId, RunOperation, RunState, Secret, Span, State, Tag,
    },
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;
use std::rc::Rc;

const DEFAULT_LEASE: Span = Span(300);
const MAX_LEASE: Span = Span(86_400);

#[skip_serializing_none]
#[derive(Clone, Serialize, Deserialize, JsonSchema, clap::Args)]
pub struct Acquire {
    /// The run's id
    pub run_id: RunId,
    /// How long the lease lasts after each heartbeat [default: 5m]
    #[arg(long, value_name = "DURATION")]
    pub lease: Option<Span>,
}

impl Operation for Acquire {
    type Output = RunView;
    const ACCESS: Access = Access::Act;

    fn run(self, cx: &mut Cx) -> Result<RunView> {
        let acquired = self.acquire(cx);
        if let Err(refusal) = &acquired {
            cx.log_refused_run(RunOperation::Acquire, Some(self.run_id), refusal.code);
        }
        acquired
    }
}

impl Acquire {
    fn acquire(&self, cx: &mut Cx) -> Result<RunView> {
        let (run_id, lease) = (&self.run_id, self.lease.unwrap_or(DEFAULT_LEASE));
        Code::Invalid.unless(
            lease <= MAX_LEASE,
            "a lease lasts at most 24h",
            "pass a shorter --lease",
        )?;
        let chain = cx.working_bearer()?;
        cx.caller = Caller::Bearer(chain.clone());
        let run = cx.run(run_id)?;
        // A worker in one run must not step into another, and out of its own budget.
        let owns = chain.grant.grant_id == run.grant_id && chain.lease() == run.terms.within;
        Code::GrantDenied.unless(
            owns,
            format_args!("{run_id} was created by another bearer"),
            "present that bearer",
        )?;
        runs::after(&run, Cause::Acquired, None)?;
        if run.terms.mode == Some(Mode::Parallel) {
            cx.has_asset_alone(&run, &chain)?;
        }
        let bearer = Secret::new(BEARER_PREFIX, host::random()?);
        let (by, secret_sha256) = (Some(cx.caller.by().by), Some(bearer.digest()));
        cx.change(
            run_id,
            Cause::Acquired,
            RunDetails {
                by,
                secret_sha256,
                lease_seconds: Some(lease.0),
                ..RunDetails::default()
            },
        )?;
        cx.renew_lease(run_id)?;
        Ok(RunView {
            bearer: Some(bearer),
            ..cx.run_view(run_id)?
        })
    }
}

impl Cx<'_, '_> {
    fn has_asset_alone(&self, run: &Run, chain: &Chain) -> Result<()> {
        let Some(asset) = &run.terms.asset else {
            return Ok(());
        };
        for Timer { run_id, .. } in self.tx.leases()? {
            let other = self.tx.need::<Run>(&run_id)?;
            let grant = self.tx.need::<Grant>(&other.grant_id)?;
            let mut assets = other.terms.asset.iter().chain(
                grant
                    .terms
                    .assets
                    .iter()
                    .filter(|_| other.terms.asset.is_none()),
            );
            let apart = !assets.any(|theirs| theirs.encloses(asset) || asset.encloses(theirs));
            let outer = chain.runs.iter().any(|(outer, _)| outer.run_id == run_id);
            Code::AssetBusy.unless(
                apart || outer,
                format_args!("another live run works in {asset}"),
                "delegation status",
            )?;
        }
        Ok(())
    }

    /// A supervised run answers only to its supervisor's secret.
    pub(super) fn unsupervised(&self, run: &Run, supervisor: Option<&Secret>) -> Result<()> {
        let entitled = run.terms.supervisor_sha256 == supervisor.map(Secret::digest);
        let cause = format_args!("only its supervisor keeps or ends {}", run.run_id);
        Code::GrantDenied.unless(
            entitled,
            cause,
            format_args!("delegation run close {} --cancel", run.run_id),
        )
    }

    /// The run whose present lease the bearer is.
    pub(super) fn leased(&mut self, holding: &HeldLease) -> Result<(Rc<Run>, Chain)> {
        // A supervisor has to see its run out, whatever has become of the grant. Its secret is checked below.
        let chain = if holding.supervisor.is_some() {
            self.bearer()?
        } else {
            self.live_bearer()?
        };
        let own = chain.runs.first().filter(|(run, _)| {
            chain.is_lease_bearer && holding.run_id.iter().all(|id| *id == run.run_id)
        });
        let (run, generation) = own.cloned().ok_or_else(|| {
            Code::LeaseLost.because(
                "the bearer is not this run's lease",
                "use the one that `delegation run acquire` printed",
            )
        })?;
        if run.generation != generation {
            runs::check_lease(&run, generation)?;
        }
        self.unsupervised(&run, holding.supervisor.as_ref())?;
        self.caller = Caller::Bearer(chain.clone());
        Ok((run, chain))
    }

    /// A supervisor that slept takes its own lease again, if nothing else has happened to the run.
    fn retake(&mut self, run: &Run, chain: &Chain) -> Result<()> {
        if !run.lapsed() {
            return Ok(());
        }
        let outer = Chain {
            runs: chain.runs.iter().skip(1).cloned().collect(),
            ..chain.clone()
        };
        self.gate.open()?;
        runs::can_go_on(run, &outer, self.now)?;
        if run.terms.mode == Some(Mode::Parallel) {
            self.has_asset_alone(run, chain)?;
        }
        self.change(&run.run_id, Cause::Retaken, RunDetails::default())?;
        self.renew_lease(&run.run_id)
    }

    fn out_of_attempts(&mut self, run: &Run) -> Result<()> {
        let spent = run
            .terms
            .budget
            .max_attempts
            .is_some_and(|cap| run.attempts >= cap);
        self.reach(&run.run_id, spent.then_some(Budget::Attempts))
    }

    /// Whether a request from within the run had this answer. Anybody's request can name the run, and that does not count.
    fn was_answered(&self, run_id: &RunId, decision: Disposition) -> Result<bool> {
        let search = Search {
            tags: vec![(Tag::Run, run_id), (Tag::Decision, decision.as_str())],
            ..Search::default()
        };
        let mut paging = Paging::default();
        loop {
            let page = self.tx.search(&search, &paging)?;
            for line in page.items {
                if let Event::Decided(decided) = Entry::read(line.as_bytes())?.event
                    && decided.within.ids().any(|charged| charged == run_id)
                {
                    return Ok(true);
                }
            }
            paging.cursor = page.next_cursor;
            if paging.cursor.is_none() {
                return Ok(false);
            }
        }
    }

    fn is_active(&self, run_id: &RunId) -> Result<bool> {
        Ok(self.tx.need::<Run>(run_id)?.state == RunState::Active)
    }
}

#[skip_serializing_none]
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema, clap::Args)]
pub struct HeldLease {
    /// The run's id, which the bearer names anyway
    pub run_id: Option<RunId>,
    /// The supervisor's own secret.
    #[arg(skip)]
    pub supervisor: Option<Secret>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Heartbeat(pub HeldLease);

impl Operation for Heartbeat {
    type Output = RunView;
    const ACCESS: Access = Access::Act;

    fn run(self, cx: &mut Cx) -> Result<RunView> {
        let (run, chain) = cx.leased(&self.0)?;
        // A supervisor goes on vouching for its child while the run waits, so that actions under way can end.
        match self.0.supervisor {
            Some(_) => cx.retake(&run, &chain)?,
            None => drop(cx.working_bearer()?),
        }
        if cx.tx.lease_expiry(&run.run_id)?.is_some() {
            cx.renew_lease(&run.run_id)?;
        }
        cx.run_view(&run.run_id)
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Release(pub HeldLease);

impl Operation for Release {
    type Output = RunView;
    const ACCESS: Access = Access::Act;

    fn run(self, cx: &mut Cx) -> Result<RunView> {
        let (run, _) = cx.leased(&self.0)?;
        runs::check_lease(&run, run.generation)?;
        cx.end_lease(&run.run_id)?;
        cx.out_of_attempts(&run)?;
        if cx.is_active(&run.run_id)? {
            cx.change(&run.run_id, Cause::Released, RunDetails::default())?;
        }
        cx.run_view(&run.run_id)
    }
}

/// How a supervisor sees its run without writing anything.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Watch(pub HeldLease);

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Watched {
    #[serde(default)]
    pub schema: String,
    pub run: RunView,
    pub halted: bool,
}

impl Operation for Watch {
    type Output = Watched;
    const ACCESS: Access = Access::ReadOwn;

    fn run(self, cx: &mut Cx) -> Result<Watched> {
        // A restored ledger may not know the run, and its supervisor has to hear of the halt all the same.
        let (run, _) = cx.leased(&self.0).map_err(|error| {
            if cx.gate.halted {
                halt::halted()
            } else {
                error
            }
        })?;
        Ok(Watched {
            schema: "delegation.watch/v1".into(),
            run: cx.run_view(&run.run_id)?,
            halted: cx.gate.halted || run.state == RunState::Halted,
        })
    }
}

/// Ends an attempt. The run stays active only if `auto` is to take another turn.
#[skip_serializing_none]
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Conclude {
    #[serde(flatten)]
    pub holding: HeldLease,
    pub exit_status: u8,
    /// What shows that the work is done, if it is.
    pub evidence: Option<EvidenceRef>,
    pub again: bool,
}

impl Operation for Conclude {
    type Output = RunView;
    const ACCESS: Access = Access::Act;

    fn run(self, cx: &mut Cx) -> Result<RunView> {
        let (run, chain) = cx.leased(&self.holding)?;
        let (run_id, ended) = (
            &run.run_id,
            RunDetails {
                exit_status: Some(self.exit_status),
                ..RunDetails::default()
            },
        );
        // If it cannot be taken again it stays lapsed, which is the truth to report.
        cx.retake(&run, &chain).or_else(|error| {
            if error.code == Code::Unavailable {
                Err(error)
            } else {
                Ok(())
            }
        })?;
        cx.end_lease(run_id)?;
        if self.again && self.evidence.is_none() && cx.is_active(run_id)? {
            for (decision, cause) in [
                (Disposition::Deny, Cause::Denied),
                (Disposition::Propose, Cause::ApprovalRequired),
            ] {
                if cx.was_answered(run_id, decision)? {
                    cx.change(run_id, cause, RunDetails::default())?;
                }
            }
            cx.out_of_attempts(&run)?;
            if cx.is_active(run_id)? && cx.working_bearer().is_ok() {
                cx.change(run_id, Cause::Turn, ended)?;
                cx.renew_lease(run_id)?;
                return cx.run_view(run_id);
            }
        }
        match (self.evidence, cx.tx.need::<Run>(run_id)?.state) {
            (_, state) if state.is_final() => Ok(()),
            (None, _) => cx.change(run_id, Cause::CommandFailed, ended),
            (Some(proof), RunState::Active) => cx.change(
                run_id,
                Cause::Completed,
                RunDetails {
                    evidence_refs: Some(vec![proof]),
                    ..ended
                },
            ),
            (Some(_), _) => cx.change(run_id, Cause::CommandEnded, ended),
        }?;
        cx.run_view(run_id)
    }
}

/// Records that a person was shown the run's elevated grant.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Shown {
    pub moment: Moment,
    #[serde(flatten)]
    pub holding: HeldLease,
}

impl Operation for Shown {
    type Output = RunView;
    const ACCESS: Access = Access::Act;

    fn run(self, cx: &mut Cx) -> Result<RunView> {
        let (run, chain) = cx.leased(&self.holding)?;
        let Run {
            run_id,
            grant_id,
            principal_ref,
            ..
        } = Rc::unwrap_or_clone(run);
        let (level, moment) = (chain.grant.terms.level, self.moment);
        if !chain.is_dead(cx.now) || cx.tx.count_dead_bearer_entry(&grant_id)? {
            cx.log(Event::Shown {
                run_id: run_id.clone(),
                grant_id,
                principal_ref,
                level,
                moment,
            })?;
        }
        cx.run_view(&run_id)
    }
}
