//! The refs that a remote has just now.

use crate::model::{ObjectId, RefName};
use std::collections::BTreeMap;

/// Forges keep a ref for each review. There can be very many, and nobody pushes to them.
const REVIEW_REFS: [&str; 6] = [
    "refs/pull/",
    "refs/pull-requests/",
    "refs/merge-requests/",
    "refs/pipelines/",
    "refs/keep-around/",
    "refs/changes/",
];

/// Each ref by its name. `HEAD` is among them.
#[derive(Default)]
pub struct Listing(pub BTreeMap<String, Listed>);

/// One ref.
pub struct Listed {
    pub id: ObjectId,
    /// The ref that it stands for, if it is symbolic.
    pub target: Option<String>,
    /// The object behind it, if it is an annotated tag.
    pub peeled: Option<ObjectId>,
}

impl Listing {
    /// Reads what `git ls-remote --symref` prints.
    pub fn parse(text: &str) -> Self {
        let mut refs: BTreeMap<String, Listed> = BTreeMap::new();
        let mut target = None;
        for (value, name) in text.lines().filter_map(|line| line.split_once('\t')) {
            if let Some(other) = value.strip_prefix("ref: ") {
                target = Some(other.to_owned());
                continue;
            }
            let Ok(id) = value.parse() else { continue };
            match name.strip_suffix("^{}").and_then(|tag| refs.get_mut(tag)) {
                Some(tag) => tag.peeled = Some(id),
                None => {
                    let listed = Listed {
                        id,
                        target: target.take(),
                        peeled: None,
                    };
                    refs.insert(name.into(), listed);
                }
            }
        }
        Self(refs)
    }

    /// The refs that a push may build on or change.
    pub fn tips(&self) -> BTreeMap<RefName, ObjectId> {
        self.0
            .iter()
            .filter(|(name, _)| !REVIEW_REFS.iter().any(|start| name.starts_with(start)))
            .filter_map(|(name, listed)| Some((name.parse().ok()?, listed.id.clone())))
            .collect()
    }
}
