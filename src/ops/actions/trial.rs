//! Deciding a request with no ledger, under a grant that is only supposed.

use super::{case::Case, request::ActionRequest};
use crate::{
    decide::{
        chain::{Chain, Parties},
        gate::Gate,
        policy::Policies,
        verdict::{Verdict, decide},
    },
    model::{
        AbsolutePath, ActionPattern, AgentKind, DestinationPattern, Error, Level, Result, Time, Usd,
    },
};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use std::sync::Arc;

/// Nothing is signed in a trial. The supposed principal's record only has to have some key.
const PUBLIC_KEY: &str =
    "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA";

/// What is supposed in place of a ledger: a fresh grant with no caps of its own, and nobody's approval.
pub struct Trial {
    pub policies: Policies,
    pub at: Time,
    pub spent_today: Usd,
    pub agent_kind: AgentKind,
    pub level: Level,
    pub asset: AbsolutePath,
    pub actions: Vec<ActionPattern>,
    pub destinations: Vec<DestinationPattern>,
}

impl Trial {
    /// What `decide` says about the request.
    pub fn judge(self, request: &ActionRequest) -> Result<Verdict> {
        let gate = Gate {
            clock: self.at,
            ..Gate::default()
        };
        let mut case = Case::without_policies(request, gate, Ok(self.chain()?), &[])?;
        case.facts.policies = self.policies;
        case.facts.spent_today = self.spent_today;
        decide(&case.facts, &case.request)
    }

    fn chain(&self) -> Result<Chain> {
        let principal_ref = format!("uid_hash:{:064}", 0);
        let (agent_id, consent_id) = ("agent_under_test", "dcons_under_test");
        let principal = json!({
            "principal_ref": principal_ref, "public_key": PUBLIC_KEY, "role": "member", "scope": "personal",
            "created": self.at,
        });
        let agent = json!({
            "agent_id": agent_id, "kind": self.agent_kind, "scope_ceiling": "personal", "suspended": false,
            "created": self.at, "updated": self.at,
        });
        let consent = json!({
            "consent_id": consent_id, "principal_ref": principal_ref, "delegate_agent_id": agent_id,
            "scope": "personal", "allowed_flow_ids": [], "allowed_task_kinds": [], "allowed_task_ids": [],
            "approvers": [], "proposal_id": "prop_under_test", "created": self.at,
        });
        let terms = json!({
            "consent_id": consent_id, "actor_agent_id": agent_id, "level": self.level, "assets": [self.asset],
            "origins": {}, "actions": self.actions, "destinations": self.destinations, "exclusions": [],
            "pins": {}, "ttl_seconds": 3600, "max_actions": 0, "max_cost_usd": "1000000000",
        });
        let grant = json!({
            "grant_id": "dgrnt_under_test", "principal_ref": principal_ref, "terms": terms,
            "elevated": self.level.is_elevated(), "issued_at": self.at, "expires_at": self.at.plus(3600),
            "action_count": 0, "external_count": 0, "cost_usd": "0",
        });
        Ok(Chain {
            grant: row(grant)?,
            parties: Parties {
                consent: row(consent)?,
                agent: row(agent)?,
                principal: row(principal)?,
            },
            token: None,
            signers: Vec::new(),
            parent: None,
            runs: Vec::new(),
            is_lease_bearer: false,
            foreign_run: None,
        })
    }
}

/// A record, read from its columns as the ledger would read it. What is left out is unset.
fn row<R: DeserializeOwned>(columns: Value) -> Result<Arc<R>> {
    let row = serde_json::from_value(columns).map_err(Error::damaged)?;
    Ok(Arc::new(row))
}
