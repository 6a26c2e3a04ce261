//! Recording a step that an agent took.

use super::{Access, Cx, Operation};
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

pub(super) fn check_evidence(refs: &[EvidenceRef]) -> Result<()> {
    let cause = format_args!("evidence is 1 to {MAX_EVIDENCE_REFS} refs");
    Code::Invalid.unless(
        (1..=MAX_EVIDENCE_REFS).contains(&refs.len()),
        cause,
        "pass --evidence-refs KIND:VALUE",
    )
}

impl Operation for Append {
    type Output = StepRecord;
    const ACCESS: Access = Access::Act;

    fn run(self, cx: &mut Cx) -> Result<StepRecord> {
        check_evidence(&self.evidence_refs)?;
        cx.gate.enabled()?;
        let chain = cx
            .bearer()
            .map_err(|missing| cx.gate.open().err().unwrap_or(missing))?;
        let chain = chain.in_named_run(cx.tx, &self.refs)?;
        let permitted = self.permitted(cx, &chain);
        if let Err(refusal) = &permitted {
            cx.log_refused_step(&chain, self.action, refusal.code);
        }
        let refs = permitted?;
        let record = StepRecord {
            step_id: self.step_id,
            execution_location: self.execution_location,
            ..cx.record(&chain, self.action, refs, self.evidence_refs)?
        };
        cx.log(Event::Step {
            grant_id: record.grant_id.clone(),
            within: chain.within(),
            record: record.clone(),
        })?;
        cx.reach_used_up(&chain.within())?;
        Ok(record)
    }
}

impl Append {
    fn permitted(&self, cx: &Cx, chain: &Chain) -> Result<TaskRefs> {
        cx.gate.open()?;
        let (grant, leave_out) = (
            &chain.grant,
            "leave the flag out, or present the right bearer",
        );
        let named = self
            .grant_id
            .as_ref()
            .is_none_or(|id| *id == grant.grant_id);
        Code::ChainInvalid.unless(named, "the bearer is not that of --grant-id", leave_out)?;
        chain.check_usable_with_leases(cx.now)?;
        budget::overrun(chain, Spend::ONE_ACTION).map_or(Ok(()), |(_, error)| Err(error))?;
        let actor = self
            .actor_agent_id
            .as_ref()
            .is_none_or(|id| *id == grant.terms.actor_agent_id);
        Code::ActorMismatch.unless(actor, "the grant is not for --actor-agent-id", leave_out)?;
        // A step names its flow too, so it cannot be a way round the pin or the allowlist.
        let flow_id = self.step_id.as_ref().and_then(StepId::flow);
        let refs = chain.refs(&TaskRefs {
            flow_id: self.refs.flow_id.clone().or(flow_id.clone()),
            ..self.refs.clone()
        })?;
        let agrees = flow_id.is_none() || flow_id == refs.flow_id;
        Code::GrantFlowMismatch.unless(
            agrees,
            "--step-id is not a step of --flow-id",
            "name one flow",
        )?;
        Ok(refs)
    }
}

impl Cx<'_, '_> {
    pub(super) fn log_refused_step(&mut self, chain: &Chain, action: StepAction, code: Code) {
        let (grant_id, principal_ref) = (
            chain.grant.grant_id.clone(),
            chain.grant.principal_ref.clone(),
        );
        self.log_refusal(
            chain,
            Event::StepRefused {
                grant_id,
                principal_ref,
                within: chain.within(),
                action,
                code,
            },
        );
    }

    pub(super) fn record(
        &self,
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
            occurred_at: self.now,
            execution_location: None,
        })
    }
}
