//! Completing or cancelling a run.

use super::view::RunView;
use crate::{
    decide::{chain::Chain, runs},
    model::{Cause, Code, Error, EvidenceRef, Result, Run, RunDetails, RunId, RunState},
    ops::{
        Access, Credentials, Operation,
        callers::{Caller, Viewer, attribution_of, check_supervisor, presented_chain},
        context::Cx,
        intents, run_changes,
        steps::check_evidence,
        visibility::find_run,
    },
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

// Completes a run on some evidence, or cancels it.
#[derive(Serialize, Deserialize, JsonSchema, clap::Args)]
#[group(skip)]
pub struct Close {
    /// The run's id
    pub run_id: RunId,
    /// Complete it, on this evidence, such as commit:9fceb02
    #[arg(long, value_name = "REF", num_args = 1.., value_delimiter = ',', required_unless_present = "cancel")]
    #[serde(default)]
    pub evidence_refs: Vec<EvidenceRef>,
    /// Give it up; this takes no key
    #[arg(long, conflicts_with = "evidence_refs")]
    #[serde(default)]
    pub cancel: bool,
}

/// A viewer, with the bearer that they also present, which may be dead.
pub struct Closer {
    viewer: Viewer,
    bearer: Option<Chain>,
}

impl Caller<Close> for Closer {
    fn identify(cx: &Cx, credentials: &Credentials, close: &Close) -> Result<Self> {
        let viewer = Viewer::identify(cx, credentials, close)?;
        let bearer = match presented_chain(cx, credentials) {
            Ok(chain) => Some(chain),
            // Cancelling only narrows, so a bad bearer must not stand in its way.
            Err(_) if close.cancel || credentials.bearer.is_none() => None,
            Err(unknown) => return Err(unknown),
        };
        Ok(Self { viewer, bearer })
    }
}

impl Operation for Close {
    type Caller = Closer;
    type Output = RunView;
    const ACCESS: Access = Access::Narrow;

    fn run(self, cx: &mut Cx, closer: Closer) -> Result<RunView> {
        let run = find_run(cx, &closer.viewer, &self.run_id)?;
        if let Some(bearer) = closer.bearer_bound_by_leases(&run) {
            check_is_worker_or_creator(bearer, &run)?;
        }
        if self.cancel {
            cancel(cx, &closer, &run)?;
        } else {
            complete(cx, &closer, &run, self.evidence_refs)?;
        }
        RunView::load(cx, &self.run_id)
    }
}

impl Closer {
    /// The bearer, if it is of the run's own grant or works in some run. Such a bearer may close only the run that it
    /// holds or created, whatever key or token comes with it.
    fn bearer_bound_by_leases(&self, run: &Run) -> Option<&Chain> {
        let bearer = self.bearer.as_ref()?;
        let is_bound = bearer.grant.grant_id == run.grant_id || !bearer.runs.is_empty();
        is_bound.then_some(bearer)
    }
}

fn check_is_worker_or_creator(bearer: &Chain, run: &Run) -> Result<()> {
    let lease = bearer.lease();
    let is_worker = lease == Some(run.lease());
    let is_creator = lease == run.terms.within;
    if bearer.grant.grant_id == run.grant_id && (is_worker || is_creator) {
        return Ok(());
    }
    Err(not_its_run(run))
}

fn cancel(cx: &mut Cx, closer: &Closer, run: &Run) -> Result<()> {
    if run.state == RunState::Cancelled {
        return Ok(());
    }
    runs::after(run, Cause::Cancelled, None)?;
    let canceller = match closer.bearer_bound_by_leases(run) {
        Some(bearer) => attribution_of(bearer),
        None => closer.viewer.attribution(),
    };
    intents::end_lease(cx, &run.run_id)?;
    let details = RunDetails {
        by: Some(canceller.by),
        ..RunDetails::default()
    };
    run_changes::change_with(cx, &run.run_id, Cause::Cancelled, details)
}

/// Completing claims that the work was done. So a presented bearer is judged as itself, even beside a key or a token.
fn complete(
    cx: &mut Cx,
    closer: &Closer,
    run: &Run,
    evidence_refs: Vec<EvidenceRef>,
) -> Result<()> {
    check_evidence(&evidence_refs)?;
    cx.gate.open()?;
    let run_chain = Chain::load(cx.tx, &run.grant_id)?;
    let completer = match &closer.bearer {
        Some(bearer) => {
            check_bearer_may_complete(cx, bearer, run, &run_chain)?;
            attribution_of(bearer)
        }
        None => {
            closer.viewer.principal(cx)?;
            closer.viewer.attribution()
        }
    };
    check_usable_or_exhausted(cx, &run_chain)?;
    check_outcomes_are_recorded(cx, run)?;
    intents::end_lease(cx, &run.run_id)?;
    let details = RunDetails {
        by: Some(completer.by),
        evidence_refs: Some(evidence_refs),
        ..RunDetails::default()
    };
    run_changes::change_with(cx, &run.run_id, Cause::Completed, details)
}

fn check_bearer_may_complete(cx: &Cx, bearer: &Chain, run: &Run, run_chain: &Chain) -> Result<()> {
    if !run_chain.descends_from(&bearer.grant.grant_id) {
        return Err(not_its_run(run));
    }
    check_supervisor(run, None)?;
    let run_id = &run.run_id;
    let is_present_lease = bearer.is_lease_bearer && bearer.lease() == Some(run.lease());
    Code::LeaseLost.unless(
        is_present_lease || run.state != RunState::Active,
        format_args!("a worker holds {run_id}, and only its lease completes it"),
        format_args!("present that lease, or give it up: delegation run close {run_id} --cancel"),
    )?;
    bearer.check_not_dead(cx.now)
}

/// A run may spend its grant's last action and still complete.
fn check_usable_or_exhausted(cx: &Cx, chain: &Chain) -> Result<()> {
    match chain.check_usable(cx.now) {
        Err(error) if error.code != Code::GrantExhausted => Err(error),
        Ok(()) | Err(_) => Ok(()),
    }
}

/// A harness may never report the end of a call, so only other actions stand in the way.
fn check_outcomes_are_recorded(cx: &Cx, run: &Run) -> Result<()> {
    let open = intents::open_in(cx, &run.run_id)?;
    let Some(intent) = open.iter().find(|intent| intent.call_sha256.is_none()) else {
        return Ok(());
    };
    let intent_id = &intent.intent_id;
    Err(Code::Conflict.because(
        format_args!("{intent_id} has no outcome yet"),
        format_args!("delegation action finish {intent_id} --outcome succeeded"),
    ))
}

fn not_its_run(run: &Run) -> Error {
    Code::LeaseLost.because(
        format_args!("this bearer does not hold {}", run.run_id),
        "unset DELEGATION_BEARER",
    )
}
