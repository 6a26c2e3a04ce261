//! Recording a step that an agent took.

use super::{Access, Operation, callers::AnyBearer, context::Cx, logging::log, run_changes};
use crate::{
    decide::{budget, chain::Chain},
    host,
    model::{
        AgentId, Code, Event, EvidenceRef, GrantId, Location, Result, Spend, StepAction, StepId,
        StepRecord, TaskRefs,
    },
};
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

const MAX_EVIDENCE_REFS: usize = 32;

// Records a step under the bearer's grant, which spends one action.
#[skip_serializing_none]
#[derive(Serialize, Deserialize, schemars::JsonSchema, clap::Args)]
pub struct Append {
    /// What kind of step it was
    #[arg(long, value_name = "A")]
    pub action: StepAction,
    /// Pointers to its evidence, such as commit:9fceb02; at most 32
    #[arg(long, value_name = "REF", required = true, num_args = 1.., value_delimiter = ',')]
    pub evidence_refs: Vec<EvidenceRef>,
    /// Refuse unless the bearer is this grant's
    #[arg(long, value_name = "GRANT")]
    pub grant_id: Option<GrantId>,
    /// Refuse unless the grant is this agent's
    #[arg(long, value_name = "AGENT")]
    pub actor_agent_id: Option<AgentId>,
    /// Where it ran
    #[arg(long, value_name = "WHERE")]
    pub execution_location: Option<Location>,
    /// The flow's step, such as flow_release#2
    #[arg(long, value_name = "STEP")]
    pub step_id: Option<StepId>,
    #[command(flatten)]
    #[serde(flatten)]
    pub refs: TaskRefs,
}

impl Operation for Append {
    type Caller = AnyBearer;
    type Output = StepRecord;
    const ACCESS: Access = Access::Act;

    fn validate(&self) -> Result<()> {
        check_evidence(&self.evidence_refs)
    }

    fn run(self, cx: &mut Cx, AnyBearer(chain): AnyBearer) -> Result<StepRecord> {
        // While delegation is turned off, not even the refusal is logged.
        cx.gate.enabled()?;
        let chain = chain.in_named_run(cx.tx, &self.refs)?;
        let refs = match self.permitted_refs(cx, &chain) {
            Ok(refs) => refs,
            Err(refusal) => {
                log_refused_step(cx, &chain, self.action, refusal.code);
                return Err(refusal);
            }
        };
        let record = StepRecord {
            step_id: self.step_id,
            execution_location: self.execution_location,
            ..step_record(cx, &chain, self.action, refs, self.evidence_refs)?
        };
        let step = Event::Step {
            grant_id: record.grant_id.clone(),
            within: chain.within(),
            record: record.clone(),
        };
        log(cx, step)?;
        run_changes::reach_used_up_budgets(cx, &chain.within())?;
        Ok(record)
    }
}

impl Append {
    /// The refs to record the step under, if the bearer may take it.
    fn permitted_refs(&self, cx: &Cx, chain: &Chain) -> Result<TaskRefs> {
        const LEAVE_OUT: &str = "leave the flag out, or present the right bearer";
        let grant = &chain.grant;
        cx.gate.open()?;
        Code::ChainInvalid.unless(
            self.grant_id
                .as_ref()
                .is_none_or(|id| *id == grant.grant_id),
            "the bearer is not that of --grant-id",
            LEAVE_OUT,
        )?;
        chain.check_usable_with_leases(cx.now)?;
        if let Some((_, over_budget)) = budget::overrun(chain, Spend::ONE_ACTION) {
            return Err(over_budget);
        }
        Code::ActorMismatch.unless(
            self.actor_agent_id
                .as_ref()
                .is_none_or(|id| *id == grant.terms.actor_agent_id),
            "the grant is not for --actor-agent-id",
            LEAVE_OUT,
        )?;
        self.refs_under(chain)
    }

    /// A step's id names a flow too, so that flow is held to the grant's pin and the consent's allowlist.
    fn refs_under(&self, chain: &Chain) -> Result<TaskRefs> {
        let flow_of_step = self.step_id.as_ref().and_then(StepId::flow);
        let given = TaskRefs {
            flow_id: self.refs.flow_id.clone().or(flow_of_step.clone()),
            ..self.refs.clone()
        };
        let refs = chain.refs(&given)?;
        Code::GrantFlowMismatch.unless(
            flow_of_step.is_none() || flow_of_step == refs.flow_id,
            "--step-id is not a step of --flow-id",
            "name one flow",
        )?;
        Ok(refs)
    }
}

/// Refuses too few pointers to evidence, or too many.
pub(super) fn check_evidence(refs: &[EvidenceRef]) -> Result<()> {
    Code::Invalid.unless(
        (1..=MAX_EVIDENCE_REFS).contains(&refs.len()),
        format_args!("evidence is 1 to {MAX_EVIDENCE_REFS} refs"),
        "pass --evidence-refs KIND:VALUE",
    )
}

/// Has the refusal of a step logged, although its operation fails.
pub(super) fn log_refused_step(cx: &mut Cx, chain: &Chain, action: StepAction, code: Code) {
    let refused = Event::StepRefused {
        grant_id: chain.grant.grant_id.clone(),
        principal_ref: chain.grant.principal_ref.clone(),
        within: chain.within(),
        action,
        code,
    };
    cx.log_after_failure(chain, refused);
}

/// The record of a step that is taken now under this grant.
pub(super) fn step_record(
    cx: &Cx,
    chain: &Chain,
    action: StepAction,
    refs: TaskRefs,
    evidence_refs: Vec<EvidenceRef>,
) -> Result<StepRecord> {
    Ok(StepRecord {
        schema: "knowtation.delegation_audit/v0".into(),
        audit_id: host::fresh()?,
        grant_id: chain.grant.grant_id.clone(),
        actor_agent_id: chain.grant.terms.actor_agent_id.clone(),
        principal_ref: chain.grant.principal_ref.clone(),
        task_ref: refs.task_ref,
        run_ref: refs.run_ref,
        flow_id: refs.flow_id,
        flow_version: refs.flow_version,
        step_id: None,
        action,
        evidence_refs,
        occurred_at: cx.now,
        execution_location: None,
    })
}
