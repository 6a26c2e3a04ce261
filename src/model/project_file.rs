//! A project's usual `start` flags, as a principal signs them.

use super::{AbsolutePath, Confinement, Digest, Exclusion};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;
use std::collections::BTreeSet;

/// The file's name, at the top of a checkout.
pub const PROJECT_FILE: &str = ".delegation.toml";

/// A project's file, and what it means on this machine. Its paths have every link followed, so a link that is
/// pointed elsewhere gives other terms, which nobody has signed.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ProjectFile {
    /// The asset that it is for.
    pub asset: AbsolutePath,
    /// The digest of its text, without a byte-order mark and with each line ending in a line feed alone.
    pub contents_sha256: Digest,
    /// What it adds to the box.
    pub confinement: Confinement,
    pub exclusions: BTreeSet<Exclusion>,
    pub ttl_seconds: Option<u64>,
}
