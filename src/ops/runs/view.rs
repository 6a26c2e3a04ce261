//! A run as it is shown.

use crate::{
    ledger::Selection,
    model::{
        AbsolutePath, AgentId, BoxRecord, Budgets, EvidenceRef, Grant, GrantId, Intent, IntentId,
        Mode, PrincipalRef, Result, Run, RunId, RunState, Secret, Spend, State, Time, is_default,
    },
    ops::context::Cx,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;
use std::sync::Arc;

/// A run, with its budget and what it has used.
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
    /// What the run is for.
    pub objective: Option<String>,
    /// The harness that its command is, if it is one.
    pub harness: Option<String>,
    /// Its box, if `start` ran it in one.
    pub confined: Option<BoxRecord>,
    /// Whether `start` ran it with no box.
    #[serde(default, skip_serializing_if = "is_default")]
    pub unconfined: bool,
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

impl RunView {
    pub(in crate::ops) fn load(cx: &Cx, run_id: &RunId) -> Result<Self> {
        let run = Arc::unwrap_or_clone(cx.tx.need::<Run>(run_id)?);
        let grant = cx.tx.need::<Grant>(&run.grant_id)?;
        Ok(Self {
            schema: "delegation.run/v1".into(),
            actor_agent_id: grant.terms.actor_agent_id.clone(),
            usage: Usage::of(&run, cx.now),
            lease_expires_at: cx.tx.lease_expiry(run_id)?,
            deadline: run.deadline(),
            unknown_intents: unknown_intents(cx, run_id)?,
            objective: cx.tx.text(run.terms.objective_sha256.as_ref(), None)?,
            harness: run.terms.harness.as_deref().map(str::to_owned),
            confined: run.terms.confined,
            unconfined: run.terms.unconfined,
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
}

fn unknown_intents(cx: &Cx, run_id: &RunId) -> Result<Vec<IntentId>> {
    let intents = cx.tx.all::<Intent>(Selection::With("run_id", run_id))?;
    let unknown = intents.into_iter().filter(|intent| intent.unknown);
    Ok(unknown.map(|intent| intent.intent_id).collect())
}

/// What a run has used of its budget.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Usage {
    pub duration_seconds: u64,
    pub attempts: u64,
    #[serde(flatten)]
    pub spent: Spend,
}

impl Usage {
    fn of(run: &Run, now: Time) -> Self {
        let end = if run.state == RunState::Active {
            now
        } else {
            run.updated
        };
        Self {
            duration_seconds: run.started_at.map_or(0, |start| start.until(end).0),
            attempts: run.attempts,
            spent: run.spent,
        }
    }
}
