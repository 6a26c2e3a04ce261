//! Taking a run's lease.

use crate::{
    decide::{chain::Chain, runs},
    host,
    model::{
        AbsolutePath, BEARER_PREFIX, Cause, Code, Grant, Mode, Result, Run, RunDetails, RunId,
        RunOperation, Secret, Span, State,
    },
    ops::{
        Access, Operation,
        callers::{AnyBearer, Viewer, attribution_of, check_can_work},
        context::Cx,
        run_changes, run_timers,
        runs::{RunView, log_refused_run},
        visibility::find_run,
    },
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

const DEFAULT_LEASE: Span = Span(300);
const MAX_LEASE: Span = Span(86_400);

// Takes a ready run, and answers with the bearer of its lease.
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
    type Caller = AnyBearer;
    type Output = RunView;
    const ACCESS: Access = Access::Act;

    fn validate(&self) -> Result<()> {
        Code::Invalid.unless(
            self.length() <= MAX_LEASE,
            "a lease lasts at most 24h",
            "pass a shorter --lease",
        )
    }

    fn run(self, cx: &mut Cx, AnyBearer(chain): AnyBearer) -> Result<RunView> {
        let acquired = self.acquire(cx, &chain);
        if let Err(error) = &acquired {
            log_refused_run(
                cx,
                &chain,
                RunOperation::Acquire,
                Some(self.run_id),
                error.code,
            );
        }
        acquired
    }
}

impl Acquire {
    fn length(&self) -> Span {
        self.lease.unwrap_or(DEFAULT_LEASE)
    }

    fn acquire(&self, cx: &mut Cx, chain: &Chain) -> Result<RunView> {
        let run_id = &self.run_id;
        check_can_work(cx, chain)?;
        let run = find_run(cx, &Viewer::Bearer(chain.clone()), run_id)?;
        // A worker in one run must not step into another, and so out of its own budget.
        Code::GrantDenied.unless(
            chain.grant.grant_id == run.grant_id && chain.lease() == run.terms.within,
            format_args!("{run_id} was created by another bearer"),
            "present that bearer",
        )?;
        runs::after(&run, Cause::Acquired, None)?;
        check_asset_is_free(cx, &run, chain)?;

        let bearer = Secret::new(BEARER_PREFIX, host::random()?);
        let details = RunDetails {
            by: Some(attribution_of(chain).by),
            secret_sha256: Some(bearer.digest()),
            lease_seconds: Some(self.length().0),
            ..RunDetails::default()
        };
        run_changes::change_with(cx, run_id, Cause::Acquired, details)?;
        run_timers::renew_lease(cx, run_id)?;
        Ok(RunView {
            bearer: Some(bearer),
            ..RunView::load(cx, run_id)?
        })
    }
}

/// A parallel run shares its asset with no other leased run, except those that it is nested in.
pub fn check_asset_is_free(cx: &Cx, run: &Run, chain: &Chain) -> Result<()> {
    let (Some(Mode::Parallel), Some(asset)) = (run.terms.mode, &run.terms.asset) else {
        return Ok(());
    };
    for lease in cx.tx.leases()? {
        if !chain.works_in(&lease.run_id) && works_on(cx, &lease.run_id, asset)? {
            return Err(Code::AssetBusy.because(
                format_args!("another live run works in {asset}"),
                "delegation status",
            ));
        }
    }
    Ok(())
}

/// Whether a run can change any part of `asset`. One with no asset of its own works in all of its grant's.
fn works_on(cx: &Cx, run_id: &RunId, asset: &AbsolutePath) -> Result<bool> {
    let overlaps = |other: &AbsolutePath| other.encloses(asset) || asset.encloses(other);
    let run = cx.tx.need::<Run>(run_id)?;
    if let Some(own) = &run.terms.asset {
        return Ok(overlaps(own));
    }
    let grant = cx.tx.need::<Grant>(&run.grant_id)?;
    Ok(grant.terms.assets.iter().any(overlaps))
}
