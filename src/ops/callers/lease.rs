//! The caller who presents a run's lease.

use super::{bearer::presented_chain, caller::Caller};
use crate::{
    decide::{chain::Chain, runs},
    model::{Code, Result, Run, RunId, Secret},
    ops::{context::Cx, credentials::Credentials},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;
use std::sync::Arc;

// What a request says of its lease, beside the bearer itself.
#[skip_serializing_none]
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema, clap::Args)]
pub struct HeldLease {
    /// The run's id, which the bearer names anyway
    pub run_id: Option<RunId>,
    /// The supervisor's own secret.
    #[arg(skip)]
    pub supervisor: Option<Secret>,
}

/// An operation whose caller is a [`LeaseHolder`].
pub trait UnderLease {
    /// What the request says of its lease.
    fn lease(&self) -> &HeldLease;
}

/// The latest lease of a run. Its grant is live, unless the caller has also proved to be the run's supervisor.
pub struct LeaseHolder {
    pub run: Arc<Run>,
    pub chain: Chain,
}

impl<O: UnderLease> Caller<O> for LeaseHolder {
    fn identify(cx: &Cx, credentials: &Credentials, op: &O) -> Result<Self> {
        let HeldLease { run_id, supervisor } = op.lease();
        let chain = presented_chain(cx, credentials)?;
        // A supervisor has to see its run out, whatever has become of the grant. Its secret is checked below.
        if supervisor.is_none() {
            chain.check_not_dead(cx.now)?;
        }
        let (run, generation) = leased_run(&chain, run_id.as_ref())?;
        if run.generation != generation {
            runs::check_lease(&run, generation)?;
        }
        check_supervisor(&run, supervisor.as_ref())?;
        Ok(Self { run, chain })
    }
}

/// The run that the bearer is a lease of, and the lease's generation. A sub-grant made under a lease is not that lease.
fn leased_run(chain: &Chain, named: Option<&RunId>) -> Result<(Arc<Run>, u64)> {
    if chain.is_lease_bearer
        && let Some((run, generation)) = chain.runs.first()
        && named.is_none_or(|named| *named == run.run_id)
    {
        return Ok((run.clone(), *generation));
    }
    Err(Code::LeaseLost.because(
        "the bearer is not this run's lease",
        "use the one that `delegation run acquire` printed",
    ))
}

/// A supervised run answers only to its supervisor's secret, and any other run only to a caller who presents none.
pub fn check_supervisor(run: &Run, presented: Option<&Secret>) -> Result<()> {
    Code::GrantDenied.unless(
        run.terms.supervisor_sha256 == presented.map(Secret::digest),
        format_args!("only its supervisor keeps or ends {}", run.run_id),
        format_args!("delegation run close {} --cancel", run.run_id),
    )
}
