//! What an approver is shown of a push. All its text is the agent's, with secrets hidden.

use super::push::{ObjectId, RefName};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

/// The commits and changes of a push, and what in them deserves a second look.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct PushPreview {
    /// The refs that it makes or moves. A warning says so if some are left out.
    pub refs: Vec<RefPreview>,
    /// The gravest kind first.
    pub warnings: Vec<PushWarning>,
    /// The start of the changes, as a patch.
    pub diff: String,
    pub is_diff_cut: bool,
}

/// What a push does to one ref.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct RefPreview {
    pub name: RefName,
    /// The commits that the ref gains. For a new ref, those that the remote does not have.
    pub commits: Commits,
    /// The commits that the ref loses, if it is forced.
    pub dropped: Commits,
    pub changes: Diffstat,
}

/// Some commits, of which the newest are listed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Commits {
    pub count: u64,
    /// Whether counting stopped before the end.
    pub has_more: bool,
    pub newest: Vec<Commit>,
}

/// One commit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Commit {
    pub id: ObjectId,
    pub author: String,
    pub subject: String,
}

/// How a ref's files differ once it is pushed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Diffstat {
    pub files: u64,
    /// In lines.
    pub added: u64,
    pub removed: u64,
    /// The files with the most changed lines.
    pub largest: Vec<ChangedFile>,
}

/// One file of a diffstat. A binary file has no counts.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ChangedFile {
    pub path: String,
    pub added: Option<u64>,
    pub removed: Option<u64>,
}

/// One reason to look twice.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct PushWarning {
    pub kind: PushWarningKind,
    /// How many places it is about.
    pub count: u64,
    /// The first few of them. For `incomplete`, each says what was not examined.
    pub places: Vec<String>,
}

/// What a warning is about.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum PushWarningKind {
    /// It adds something that looks like a secret.
    Secret,
    /// It touches a path that the grant or a policy excludes.
    ExcludedPath,
    /// It touches a file that says what CI runs.
    CiWorkflow,
    /// Part of it was not examined, so the other warnings may be missing something.
    Incomplete,
}
