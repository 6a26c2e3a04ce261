//! What the log says of a run's box.

use super::{AbsolutePath, HostPattern, is_default};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// What a run's box could read, write and reach when it started. Parts of these folders may have been hidden or read-only.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct BoxRecord {
    /// The machine's files and folders that it could only read.
    pub read: BTreeSet<AbsolutePath>,
    /// Those that it could change.
    pub write: BTreeSet<AbsolutePath>,
    /// How many more paths there were than the entry has room for.
    #[serde(skip_serializing_if = "is_default")]
    pub unlisted: u64,
    /// The hosts that it could reach without asking. The ledger takes these from the grant.
    pub reach: BTreeSet<HostPattern>,
}

impl BoxRecord {
    /// The most bytes that its paths take together.
    pub const MAX_PATH_BYTES: usize = 8 << 10;

    /// The bytes that its paths take together.
    pub fn path_bytes(&self) -> usize {
        self.read
            .iter()
            .chain(&self.write)
            .map(|path| path.len())
            .sum()
    }
}
