//! The refs that a push changes, and the patterns by which a grant names them.

use super::{
    catalogue::covers,
    ids::{is_lower_hex, text_type},
    is_default,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

fn is_ref(text: &str) -> bool {
    let printable = !text.chars().any(|c| c.is_control() || c.is_whitespace());
    text.starts_with("refs/") && text.len() <= 256 && printable
}

text_type!(
    RefName,
    "a git ref of at most 256 bytes, such as refs/heads/main",
    |text| is_ref(&text).then_some(text)
);
text_type!(
    /// Refs, where `*` stands for any text, `/` included, as in a refspec. A short name is a branch's.
    RefPattern,
    "a branch or a ref, such as 'agent/*' or 'refs/tags/v*'; the only wildcard is *",
    |text| {
        let full = if text.starts_with("refs/") { text } else { format!("refs/heads/{text}") };
        let is_plain = !full.contains(['?', '[', '\\', ':', '^', '~']) && !full.contains("..");
        (is_ref(&full) && is_plain && !full.ends_with('/')).then_some(full)
    }
);
text_type!(
    /// The full id of a git object. Git writes a ref that does not exist as all zeros, which is no id.
    ObjectId,
    "a git object id: 40 or 64 lower-case hex digits, not all zero",
    |text| {
        let is_null = text.bytes().all(|byte| byte == b'0');
        (matches!(text.len(), 40 | 64) && is_lower_hex(&text) && !is_null).then_some(text)
    }
);

impl RefPattern {
    /// Whether it matches this ref, or every ref that this pattern does.
    pub fn covers(&self, name: &str) -> bool {
        !name.contains("..") && covers(self, name)
    }
}

/// One ref that a push changes at the remote.
#[skip_serializing_none]
#[derive(
    Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(deny_unknown_fields)]
pub struct PushedRef {
    /// Such as refs/heads/main, or refs/tags/* for all tags. None if it could not be told.
    pub name: Option<RefName>,
    /// Where the remote has it. Only the grant's supervisor gives ids, for a push whose objects have arrived.
    pub old: Option<ObjectId>,
    /// Where the push puts it.
    pub new: Option<ObjectId>,
    /// Whether it may overwrite history.
    #[serde(default, skip_serializing_if = "is_default")]
    pub force: bool,
    /// Whether it may delete the ref.
    #[serde(default, skip_serializing_if = "is_default")]
    pub delete: bool,
}

impl PushedRef {
    /// Whether it is known from the push itself, and not only from the words of a command.
    pub fn has_ids(&self) -> bool {
        self.old.is_some() || self.new.is_some()
    }

    /// Whether it may take commits from the remote, by forcing or by deleting.
    pub fn may_drop_commits(&self) -> bool {
        self.force || self.delete
    }

    /// What this push shares with later ones to the same ref.
    pub fn without_ids(&self) -> Self {
        Self {
            old: None,
            new: None,
            ..self.clone()
        }
    }
}

impl std::fmt::Display for PushedRef {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let how = match (self.delete, self.force) {
            (true, true) => "forcing or deleting ",
            (true, false) => "deleting ",
            (false, true) => "forcing ",
            (false, false) => "",
        };
        let name = self.name.as_deref().unwrap_or("an unknown branch");
        write!(
            f,
            "{how}{}",
            name.strip_prefix("refs/heads/").unwrap_or(name)
        )
    }
}
