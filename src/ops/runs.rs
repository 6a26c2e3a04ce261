//! Creating, showing, recovering and closing runs.

use super::{
    Access, Caller, Cx, Operation, Paging, approvals::Signed, list, steps::check_evidence,
};
use crate::{
    decide::{
        chain::{Chain, MAX_DEPTH, Stage},
        runs,
    },
    host,
    ledger::Selection,
    model::{
        AbsolutePath, AgentId, Budgets, Cause, Code, Digest, Event, EvidenceRef, Grant, GrantId,
        Intent, IntentId, Lease, Mode, PrincipalRef, Recovery, Result, Run, RunDetails, RunId,
        RunOperation, RunState, RunTerms, Secret, Spend, State, TaskRefs, Terms, Time,
    },
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;
use std::rc::Rc;

#[skip_serializing_none]
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct RunView {
    pub schema: String,
    pub run_id: RunId,
    pub state: RunState,
    #[serialize_always]
    pub reason: Option<String>,
    pub grant_id: GrantId,
    pub principal_ref: PrincipalRef,
    pub actor_agent_id: AgentId,
    pub generation: u64,
    pub budget: Budgets,
    pub usage: Usage,
    pub asset: Option<AbsolutePath>,
    pub mode: Option<Mode>,
    pub parent_run_id: Option<RunId>,
    pub lease_expires_at: Option<Time>,
    pub deadline: Option<Time>,
    /// Actions whose outcome nobody has recorded.
    pub unknown_intents: Vec<IntentId>,
    pub evidence_refs: Vec<EvidenceRef>,
    pub exit_status: Option<u8>,
    pub created: Time,
    pub updated: Time,
    /// Only from `acquire` and `recover`.
    pub bearer: Option<Secret>,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Usage {
    pub duration_seconds: u64,
    pub attempts: u64,
    #[serde(flatten)]
    pub spent: Spend,
}

list!(Runs, "delegation.run_list/v1", runs: RunView);

impl Cx<'_, '_> {
    pub(super) fn run_view(&self, run_id: &RunId) -> Result<RunView> {
        let run = Rc::unwrap_or_clone(self.tx.need::<Run>(run_id)?);
        let intents = self.tx.all::<Intent>(Selection::With("run_id", run_id))?;
        let end = if run.state == RunState::Active {
            self.now
        } else {
            run.updated
        };
        let duration_seconds = run.started_at.map_or(0, |start| start.until(end).0);
        Ok(RunView {
            schema: "delegation.run/v1".into(),
            actor_agent_id: self
                .tx
                .need::<Grant>(&run.grant_id)?
                .terms
                .actor_agent_id
                .clone(),
            usage: Usage {
                duration_seconds,
                attempts: run.attempts,
                spent: run.spent,
            },
            lease_expires_at: self.tx.lease_expiry(run_id)?,
            deadline: run.deadline(),
            unknown_intents: intents
                .into_iter()
                .filter(|intent| intent.unknown)
                .map(|intent| intent.intent_id)
                .collect(),
            parent_run_id: run.terms.within.map(|lease| lease.run_id),
            run_id: run.run_id,
            state: run.state,
            reason: run.reason,
            grant_id: run.grant_id,
            principal_ref: run.principal_ref,
            generation: run.generation,
            budget: run.terms.budget,
            asset: run.terms.asset,
            mode: run.terms.mode,
            evidence_refs: run.evidence_refs,
            exit_status: run.exit_status,
            created: run.created,
            updated: run.updated,
            bearer: None,
        })
    }

    /// Logs that a known bearer lacked the authority to create or take a run.
    pub(super) fn log_refused_run(
        &mut self,
        operation: RunOperation,
        run_ref: Option<RunId>,
        code: Code,
    ) {
        let Ok(chain) = self.bearer() else { return };
        // A run that the bearer may not see is answered as unknown, and that is a refusal too.
        if code.is_refusal() || code == Code::UnknownRun {
            let (grant_id, principal_ref) = (
                chain.grant.grant_id.clone(),
                chain.grant.principal_ref.clone(),
            );
            self.log_refusal(
                &chain,
                Event::RunRefused {
                    grant_id,
                    principal_ref,
                    operation,
                    run_ref,
                    code,
                },
            );
        }
    }

    pub(super) fn sees_run(&self, run: &Run) -> Result<bool> {
        let holds_it = matches!(&self.caller, Caller::Bearer(own) if own.runs.iter().any(|(held, _)| held.run_id == run.run_id));
        Ok(holds_it
            || self
                .caller
                .owns_grant(&Chain::load(self.tx, &run.grant_id)?))
    }

    pub(super) fn run(&self, id: &RunId) -> Result<Rc<Run>> {
        self.find(id, Code::UnknownRun, |run| self.sees_run(run))
    }
}

#[skip_serializing_none]
#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct Create {
    pub run_id: Option<RunId>,
    /// The one folder that it may change; the grant's if left out.
    pub asset: Option<AbsolutePath>,
    /// For an asset in a linked worktree, the same folder in the main checkout.
    pub in_main: Option<AbsolutePath>,
    pub mode: Option<Mode>,
    pub supervisor_sha256: Option<Digest>,
    #[serde(flatten)]
    pub budget: Budgets,
}

impl Operation for Create {
    type Output = RunView;
    const ACCESS: Access = Access::Act;

    fn run(self, cx: &mut Cx) -> Result<RunView> {
        let run_id = self.run_id.clone();
        let created = self.create(cx);
        if let Err(refusal) = &created {
            cx.log_refused_run(RunOperation::Create, run_id, refusal.code);
        }
        created
    }
}

impl Create {
    fn create(self, cx: &mut Cx) -> Result<RunView> {
        let Self {
            run_id,
            asset,
            in_main,
            mode,
            supervisor_sha256,
            budget,
        } = self;
        let chain = cx.working_bearer()?;
        let (grant, run_id) = (
            &chain.grant,
            run_id
                .or(chain.grant.terms.pins.run_ref.clone())
                .map_or_else(host::fresh, Ok)?,
        );
        chain.refs_at(
            Stage::Preparing,
            &TaskRefs {
                run_ref: Some(run_id.clone()).filter(|_| chain.runs.is_empty()),
                ..TaskRefs::default()
            },
        )?;
        Code::Conflict.unless(
            cx.tx.get::<Run>(&run_id)?.is_none(),
            format_args!("{run_id} exists already"),
            "pass another --run-id",
        )?;
        let some = ![budget.max_duration_seconds, budget.max_attempts].contains(&Some(0));
        Code::Invalid.unless(
            some,
            "a run needs some time and one attempt",
            "pass --max-attempts 1",
        )?;
        let cause = format_args!("runs nest at most {MAX_DEPTH} deep");
        Code::GrantDenied.unless(
            chain.runs.len() < MAX_DEPTH,
            cause,
            "start it from a run higher up",
        )?;
        let outer = chain
            .runs
            .first()
            .and_then(|(outer, _)| outer.terms.asset.as_ref());
        let assets: Vec<_> =
            outer.map_or_else(|| grant.terms.assets.iter().collect(), |outer| vec![outer]);
        let inside = asset.is_none()
            || asset
                .iter()
                .chain(&in_main)
                .any(|name| assets.iter().any(|own| own.encloses(name)));
        Code::GrantDenied.unless(
            inside,
            "the run's asset is outside the bearer's",
            "pass an --asset inside it",
        )?;
        let asset = asset.or(<[_; 1]>::try_from(assets).ok().map(|[only]| only.clone()));
        let alone = asset.is_some() || !matches!(mode, Some(Mode::Auto | Mode::Parallel));
        Code::Invalid.unless(
            alone,
            "this mode works on exactly one asset",
            "pass one --asset",
        )?;
        let terms = Box::new(RunTerms {
            asset,
            in_main,
            mode,
            budget,
            within: chain.lease(),
            supervisor_sha256,
        });
        let (grant_id, principal_ref) = (grant.grant_id.clone(), grant.principal_ref.clone());
        cx.log(Event::RunCreated {
            run_id: run_id.clone(),
            grant_id,
            principal_ref,
            terms,
        })?;
        cx.run_view(&run_id)
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Recover {
    pub terms: Recovery,
    #[serde(flatten)]
    pub signed: Signed,
}

impl Operation for Recover {
    type Output = RunView;
    const ACCESS: Access = Access::Sign;

    fn run(self, cx: &mut Cx) -> Result<RunView> {
        let run_id = self.terms.from.run_id.clone();
        cx.enact(Terms::Recover(self.terms), self.signed)?;
        cx.renew_lease(&run_id)?;
        cx.run_view(&run_id)
    }
}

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

impl Operation for Close {
    type Output = RunView;
    const ACCESS: Access = Access::Narrow;

    fn run(self, cx: &mut Cx) -> Result<RunView> {
        let Self {
            run_id,
            evidence_refs,
            cancel,
        } = self;
        let run = cx.run(&run_id)?;
        if let Some(chain) = cx
            .bearer()
            .ok()
            .filter(|chain| chain.grant.grant_id == run.grant_id || !chain.runs.is_empty())
        {
            let current = Some(Lease {
                run_id: run_id.clone(),
                generation: run.generation,
            });
            let owns = chain.grant.grant_id == run.grant_id
                && [current, run.terms.within.clone()].contains(&chain.lease());
            Code::LeaseLost.unless(
                owns,
                format_args!("this bearer does not hold {run_id}"),
                "unset DELEGATION_BEARER",
            )?;
            cx.caller = Caller::Bearer(chain);
        }
        let by = Some(cx.caller.by().by);
        if cancel && run.state != RunState::Cancelled {
            runs::after(&run, Cause::Cancelled, None)?;
            cx.end_lease(&run_id)?;
            cx.change(
                &run_id,
                Cause::Cancelled,
                RunDetails {
                    by,
                    ..RunDetails::default()
                },
            )?;
        } else if !cancel {
            check_evidence(&evidence_refs)?;
            cx.gate.open()?;
            cx.may_complete(&run)?;
            cx.end_lease(&run_id)?;
            cx.change(
                &run_id,
                Cause::Completed,
                RunDetails {
                    by,
                    evidence_refs: Some(evidence_refs),
                    ..RunDetails::default()
                },
            )?;
        }
        cx.run_view(&run_id)
    }
}

impl Cx<'_, '_> {
    fn may_complete(&self, run: &Run) -> Result<()> {
        match &self.caller {
            Caller::Bearer(chain) => {
                self.unsupervised(run, None)?;
                let present_lease = Lease {
                    run_id: run.run_id.clone(),
                    generation: run.generation,
                };
                let is_holder = chain.is_lease_bearer && chain.lease() == Some(present_lease);
                let cause = format_args!(
                    "a worker holds {}, and only its lease completes it",
                    run.run_id
                );
                let hint = format_args!(
                    "present that lease, or give it up: delegation run close {} --cancel",
                    run.run_id
                );
                Code::LeaseLost.unless(is_holder || run.state != RunState::Active, cause, hint)?;
            }
            _ => drop(self.me()?),
        }
        let chain = Chain::load(self.tx, &run.grant_id)?;
        chain.check_usable(self.now).or_else(|error| {
            if error.code == Code::GrantExhausted {
                Ok(())
            } else {
                Err(error)
            }
        })?;
        self.open_intents(&run.run_id)?
            .iter()
            .find(|open| open.call_sha256.is_none())
            .map_or(Ok(()), |open| {
                let hint = format_args!(
                    "delegation action finish {} --outcome succeeded",
                    open.intent_id
                );
                Err(Code::Conflict
                    .because(format_args!("{} has no outcome yet", open.intent_id), hint))
            })
    }
}

#[skip_serializing_none]
#[derive(Serialize, Deserialize, JsonSchema, clap::Args)]
pub struct List {
    /// Only those in this state
    #[arg(long, alias = "status")]
    pub state: Option<RunState>,
    #[command(flatten)]
    #[serde(flatten)]
    pub paging: Paging,
}

impl Operation for List {
    type Output = Runs;
    const ACCESS: Access = Access::Read;

    fn run(self, cx: &mut Cx) -> Result<Runs> {
        let among = self.state.map_or(Selection::All, |state| {
            Selection::With("state", state.as_str())
        });
        let pick = |run: Run| {
            cx.sees_run(&run)?
                .then(|| cx.run_view(&run.run_id))
                .transpose()
        };
        Ok(Runs::new(cx, cx.tx.page(among, &self.paging, pick)?))
    }
}

#[derive(Serialize, Deserialize, JsonSchema, clap::Args)]
pub struct Show {
    /// The run's id
    pub run_id: RunId,
}

impl Operation for Show {
    type Output = RunView;
    const ACCESS: Access = Access::Read;

    fn run(self, cx: &mut Cx) -> Result<RunView> {
        cx.run(&self.run_id)?;
        cx.run_view(&self.run_id)
    }
}
