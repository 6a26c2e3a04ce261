//! A request for a grant.

use crate::model::{
    AbsolutePath, ActionPattern, AgentId, Confinement, ConsentId, DestinationPattern, Digest,
    Exclusion, HostPattern, Level, RefPattern, TaskRefs, Usd, is_default,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;
use std::collections::BTreeMap;

// Asks for a grant. What is left out comes from the parent, if there is one, and else from the defaults.
#[skip_serializing_none]
#[derive(Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema, clap::Args)]
pub struct Mint {
    /// The consent to mint under [default: your only active one]
    #[arg(long, value_name = "CONSENT")]
    pub consent_id: Option<ConsentId>,
    /// Mint a narrower sub-grant of the presented bearer's grant; this takes no key
    #[arg(long)]
    #[serde(default)]
    pub parent: bool,
    /// The agent, which must be the consent's
    #[arg(long, value_name = "AGENT")]
    pub actor_agent_id: Option<AgentId>,
    /// How far it may go unasked; scoped, operational and full take a typed phrase [default: bounded]
    #[arg(long)]
    pub level: Option<Level>,
    /// Lifetime in seconds, at most 86400 [default: 3600]
    #[arg(long, value_name = "N")]
    pub ttl_seconds: Option<u64>,
    /// The folders that it may change, as absolute paths.
    #[arg(skip)]
    #[serde(default)]
    pub assets: Vec<AbsolutePath>,
    /// For an asset in a repository: its remote, `#`, and its path in the checkout.
    #[arg(skip)]
    pub origins: Option<BTreeMap<AbsolutePath, String>>,
    /// The caller's HOME, for which `~` in an exclusion will always stand; the server's if this and `origins` are left out.
    #[arg(skip)]
    pub home: Option<AbsolutePath>,
    /// The digest of a secret. Whoever presents that with a request vouches for which of its acts can be undone.
    #[arg(skip)]
    pub supervisor_sha256: Option<Digest>,
    /// The box that the supervisor runs the command in.
    #[arg(skip)]
    pub confinement: Option<Confinement>,
    /// The caller's package mirrors, to add to the box's hosts. A token gets only those that its consent lists.
    #[arg(skip)]
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub mirrors: Vec<HostPattern>,
    /// An action that an elevated grant names, such as git.push
    #[arg(long = "action", value_name = "ID", value_delimiter = ',')]
    #[serde(default)]
    pub actions: Vec<ActionPattern>,
    /// Where its outward actions may go, such as github.com/acme/*
    #[arg(long = "destination", value_name = "GLOB")]
    #[serde(default)]
    pub destinations: Vec<DestinationPattern>,
    /// Refuse a push to any other branch or ref, such as 'refs/heads/agent/*'
    #[arg(long = "ref", value_name = "GLOB")]
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub refs: Vec<RefPattern>,
    /// Refuse a push that forces or deletes a ref
    #[arg(long)]
    #[serde(default, skip_serializing_if = "is_default")]
    pub no_force: bool,
    /// A path, action or destination to refuse, whatever else allows it
    #[arg(long = "exclude", value_name = "GLOB")]
    #[serde(default, alias = "excludes")]
    pub exclusions: Vec<Exclusion>,
    /// Cap on actions other than reads; 0 is unlimited [default: 1000]
    #[arg(long, value_name = "N")]
    pub max_actions: Option<u64>,
    /// Cap on outward actions
    #[arg(long, value_name = "N")]
    pub max_external_actions: Option<u64>,
    /// Cap on spending, in dollars [default: 0]
    #[arg(long, value_name = "USD")]
    pub max_cost_usd: Option<Usd>,
    /// Show the card and the phrase, and change nothing
    #[arg(long)]
    #[serde(default)]
    pub dry_run: bool,
    #[command(flatten)]
    #[serde(flatten)]
    pub pins: TaskRefs,
}
