//! The record of one step that an agent took for a principal.

use super::{
    AgentId, AuditId, EvidenceRef, FlowId, FlowVersion, GrantId, Location, PrincipalRef, RunId,
    StepAction, StepId, TaskId, Time,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

/// `knowtation.delegation_audit/v0`.
#[skip_serializing_none]
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct StepRecord {
    pub schema: String,
    pub audit_id: AuditId,
    pub grant_id: GrantId,
    pub actor_agent_id: AgentId,
    pub principal_ref: PrincipalRef,
    pub task_ref: Option<TaskId>,
    pub run_ref: Option<RunId>,
    pub flow_id: Option<FlowId>,
    pub flow_version: Option<FlowVersion>,
    pub step_id: Option<StepId>,
    pub action: StepAction,
    pub evidence_refs: Vec<EvidenceRef>,
    pub occurred_at: Time,
    pub execution_location: Option<Location>,
}
