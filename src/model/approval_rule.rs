//! A policy's `[groups]` and `[[approvals]]`: what takes several people's signatures, and whose.

use super::{
    ActionPattern, DestinationPattern, Governed, PrincipalRef,
    ids::{self, text_type},
    is_default,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::{
    collections::{BTreeMap, BTreeSet},
    num::NonZeroU8,
};

text_type!(
    GroupName,
    "a group's name in lower case, such as release",
    |text| ids::is_word(&text, 64, "_-").then_some(text)
);

/// Each group's members, by their full refs.
pub type Groups = BTreeMap<GroupName, BTreeSet<PrincipalRef>>;

/// Some actions, or some changes to the ledger, that need a quorum of one group.
#[serde_with::apply(Vec => #[serde(default, skip_serializing_if = "Vec::is_empty")])]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ApprovalRule {
    pub actions: Vec<ActionPattern>,
    /// With none, the actions are bound wherever they go.
    pub destinations: Vec<DestinationPattern>,
    pub changes: Vec<Governed>,
    /// The group.
    pub by: GroupName,
    /// How many of its members have to sign.
    #[serde(default = "one")]
    pub quorum: NonZeroU8,
    /// Whether the principal for whom the agent acts is left out. For a change, that is the admin who signs it first.
    #[serde(default, skip_serializing_if = "is_default")]
    pub not_requester: bool,
}

fn one() -> NonZeroU8 {
    NonZeroU8::MIN
}
