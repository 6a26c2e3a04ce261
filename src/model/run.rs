//! One piece of work under a grant: an asset, an owner and a frozen budget.

use super::{
    AbsolutePath, BoxRecord, Budget, Cause, Digest, EvidenceRef, GrantId, Mode, PrincipalRef,
    RunId, RunState, ShortText, Spend, Time, Usd, is_default,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;
use std::collections::BTreeSet;

/// A worker's turn at a run. It ends when the run's generation is raised.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Lease {
    pub run_id: RunId,
    pub generation: u64,
}

/// A run's caps. One that is not set is left to the grant.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Budgets {
    /// Counted from the first acquisition.
    pub max_duration_seconds: Option<u64>,
    pub max_attempts: Option<u64>,
    pub max_actions: Option<u64>,
    pub max_external_actions: Option<u64>,
    pub max_cost_usd: Option<Usd>,
}

/// What a run was created with.
#[skip_serializing_none]
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RunTerms {
    pub asset: Option<AbsolutePath>,
    /// For an asset in a linked worktree, the same folder in the main checkout.
    pub in_main: Option<AbsolutePath>,
    pub mode: Option<Mode>,
    pub budget: Budgets,
    /// The lease that it was created under, and ends with.
    pub within: Option<Lease>,
    /// The digest of the supervisor's own secret. Without it, the child cannot renew the lease or end the run.
    pub supervisor_sha256: Option<Digest>,
    /// The digest of what the run is for.
    pub objective_sha256: Option<Digest>,
    /// The digest of its command, as that is kept.
    pub text_sha256: Option<Digest>,
    /// The harness that its command is, if it is one.
    pub harness: Option<ShortText>,
    /// Its box, if `start` ran it in one.
    pub confined: Option<BoxRecord>,
    /// Whether `start` ran it with no box.
    #[serde(default, skip_serializing_if = "is_default")]
    pub unconfined: bool,
}

/// A run's row.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Run {
    pub run_id: RunId,
    pub grant_id: GrantId,
    pub principal_ref: PrincipalRef,
    pub terms: RunTerms,
    pub state: RunState,
    pub reason: Option<String>,
    pub generation: u64,
    pub lease_seconds: u64,
    pub attempts: u64,
    pub spent: Spend,
    /// The budgets that the log already says it has reached.
    pub reached: BTreeSet<Budget>,
    /// Whether the log already says that this run lost its present grant to a revocation.
    pub marked: bool,
    pub evidence_refs: Vec<EvidenceRef>,
    pub exit_status: Option<u8>,
    pub created: Time,
    pub started_at: Option<Time>,
    pub updated: Time,
}

/// The entry for a step of a run's life, with the state that it leads to.
#[skip_serializing_none]
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RunChange {
    pub run_id: RunId,
    pub grant_id: GrantId,
    pub principal_ref: PrincipalRef,
    pub cause: Cause,
    pub state: RunState,
    pub reason: Option<String>,
    #[serde(flatten)]
    pub details: RunDetails,
}

/// What a step of a run's life records besides its cause.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RunDetails {
    pub by: Option<String>,
    pub budget: Option<Budget>,
    /// When it came due, for what time brings about. The entry is written when the ledger is next used.
    pub due_at: Option<Time>,
    pub revoked_at: Option<Time>,
    pub revoked_by: Option<String>,
    pub secret_sha256: Option<Digest>,
    pub lease_seconds: Option<u64>,
    pub evidence_refs: Option<Vec<EvidenceRef>>,
    pub exit_status: Option<u8>,
}

/// The runs that an action is charged to.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct InRun {
    pub run_id: Option<RunId>,
    pub generation: Option<u64>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub outer_run_ids: Vec<RunId>,
}

impl InRun {
    /// Each of the runs, innermost first.
    pub fn ids(&self) -> impl Iterator<Item = &RunId> {
        self.run_id.iter().chain(&self.outer_run_ids)
    }

    /// Whether this run is one of them. Anybody can name a run as their `run_ref`, so that proves nothing.
    pub fn includes(&self, run_id: &RunId) -> bool {
        self.ids().any(|own| own == run_id)
    }
}

/// What a principal signs to take up a run again, with a new lease.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Recovery {
    /// The lease that it ends.
    pub from: Lease,
    pub principal_ref: PrincipalRef,
    /// The grant that the run goes on under.
    pub grant_id: GrantId,
    pub secret_sha256: Digest,
    /// Whether the run's supervisor is still there to hold the new lease.
    pub supervised: bool,
}

impl RunState {
    /// Whether nothing can follow this state.
    pub fn is_final(self) -> bool {
        matches!(self, Self::Complete | Self::Cancelled)
    }
}

impl Run {
    /// The lease of its present generation.
    pub fn lease(&self) -> Lease {
        Lease {
            run_id: self.run_id.clone(),
            generation: self.generation,
        }
    }

    /// When its time is up, if it has started and has a cap on its duration.
    pub fn deadline(&self) -> Option<Time> {
        Some(
            self.started_at?
                .plus(self.terms.budget.max_duration_seconds?),
        )
    }

    /// Whether it failed only because its lease ran out.
    pub fn lapsed(&self) -> bool {
        self.state == RunState::Failed && self.reason.as_deref() == Some(Cause::Lapsed.as_str())
    }
}
