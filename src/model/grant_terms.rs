//! The terms of a grant, as its principal signs them.

use super::{
    AbsolutePath, ActionPattern, AgentId, Confinement, ConsentId, DestinationPattern, Digest,
    Exclusion, GrantId, Lease, Level, PrincipalRef, RefPattern, Result, TaskRefs, Usd,
    WorkloadIdentity, is_default,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;
use std::collections::{BTreeMap, BTreeSet};

/// A grant to be minted, with the risks that its signer is shown.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct MintTerms {
    pub grant_id: GrantId,
    pub principal_ref: PrincipalRef,
    pub secret_sha256: Digest,
    pub grant: GrantTerms,
    pub risks_shown: Vec<String>,
    /// The CI job that asked for it with an OIDC token.
    pub workload: Option<WorkloadIdentity>,
}

/// The authority that a grant carries. Sets keep it sorted, so the order of flags does not change the phrase.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GrantTerms {
    pub parent_grant_id: Option<GrantId>,
    /// The lease that a sub-grant was minted under, and ends with.
    pub lease: Option<Lease>,
    pub consent_id: ConsentId,
    pub actor_agent_id: AgentId,
    pub level: Level,
    pub assets: BTreeSet<AbsolutePath>,
    /// For each asset in a repository with a remote: that remote, `#`, and its path there.
    pub origins: BTreeMap<AbsolutePath, String>,
    pub actions: BTreeSet<ActionPattern>,
    pub destinations: BTreeSet<DestinationPattern>,
    /// The only refs that it may push to. With none, it is not narrowed.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub refs: BTreeSet<RefPattern>,
    /// Whether a push that forces or deletes a ref is refused.
    #[serde(default, skip_serializing_if = "is_default")]
    pub no_force: bool,
    pub exclusions: BTreeSet<Exclusion>,
    /// What HOME was at the mint. `~` in an exclusion always stands for this too.
    pub home: Option<AbsolutePath>,
    /// The digest of the secret of the supervisor that `start` made this grant for.
    pub supervisor_sha256: Option<Digest>,
    /// The box that its supervisor runs the command in.
    pub confinement: Option<Confinement>,
    pub pins: TaskRefs,
    pub ttl_seconds: u64,
    /// Zero is unlimited.
    pub max_actions: u64,
    pub max_external_actions: Option<u64>,
    pub max_cost_usd: Usd,
}

impl GrantTerms {
    /// Whether `start` made it for a command with no box.
    pub fn is_unconfined_start(&self) -> bool {
        self.supervisor_sha256.is_some() && self.confinement.is_none()
    }

    /// Whether it has `--ref` or `--no-force`.
    pub fn narrows_pushes(&self) -> bool {
        !self.refs.is_empty() || self.no_force
    }

    /// Whether an action that it does not name is proposed, and not denied. That holds for the grant that `start --ref`
    /// makes, which allows all local work and some branches, since a person is at hand to answer.
    pub fn asks_about_the_rest(&self) -> bool {
        self.level == Level::Full && self.supervisor_sha256.is_some() && !self.refs.is_empty()
    }

    /// The cap on actions, if there is one.
    pub fn action_cap(&self) -> Option<u64> {
        match self.max_actions {
            0 => None,
            cap => Some(cap),
        }
    }

    /// The phrase that confirms an elevation. It is the same in every clone: an asset counts by its origin, and the home
    /// and the supervisor are left out.
    pub fn phrase(&self) -> Result<Option<String>> {
        if !self.level.is_elevated() {
            return Ok(None);
        }
        let mut assets: Vec<&str> = self
            .assets
            .iter()
            .map(|asset| self.origins.get(asset).map_or(&**asset, |origin| origin))
            .collect();
        assets.sort_unstable();
        let portable = Self {
            assets: BTreeSet::new(),
            origins: BTreeMap::new(),
            home: None,
            supervisor_sha256: None,
            ..self.clone()
        };
        Ok(Some(format!(
            "grant {} {:.12}",
            self.level,
            Digest::of_json(&(portable, assets))?
        )))
    }
}
