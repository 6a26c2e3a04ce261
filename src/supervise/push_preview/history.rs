//! Which commits a ref gains or loses.

use super::git::{Git, Unreadable};
use crate::model::ObjectId;
use std::collections::BTreeSet;

/// The most commits that are read for one ref.
pub const MAX_COMMITS: usize = 1000;
const MAX_LISTING_BYTES: usize = 4 << 20;
const MAX_BASES: usize = 64;

/// One commit, as its author wrote it.
pub struct RawCommit {
    pub id: ObjectId,
    parents: Vec<ObjectId>,
    pub author: String,
    pub message: String,
}

/// The commits that one tip has and some others do not, newest first.
#[derive(Default)]
pub struct Range {
    pub commits: Vec<RawCommit>,
    pub is_cut: bool,
}

impl Range {
    /// The commits that `tip` reaches and none of `others` does.
    pub fn read(git: &Git, tip: &ObjectId, others: &[ObjectId]) -> Result<Self, Unreadable> {
        let mut revisions = format!("{tip}\n");
        for other in others {
            revisions += &format!("^{other}\n");
        }
        let max_count = format!("--max-count={}", MAX_COMMITS + 1);
        let format = "--format=%x00%H%x00%P%x00%an%x00%B%x00";
        let arguments = ["rev-list", &max_count, format, "--stdin"];
        let printed = git.read(&arguments, &revisions, MAX_LISTING_BYTES)?;

        let fields: Vec<&str> = printed.text.split('\0').collect();
        let mut commits = Vec::new();
        for [_header, id, parents, author, message] in fields.as_chunks().0 {
            commits.push(RawCommit {
                id: id.parse().map_err(|_| Unreadable)?,
                parents: parents.split(' ').flat_map(str::parse).collect(),
                author: (*author).to_owned(),
                message: (*message).to_owned(),
            });
        }
        let is_cut = printed.is_cut || commits.len() > MAX_COMMITS;
        commits.truncate(MAX_COMMITS);
        Ok(Self { commits, is_cut })
    }

    /// What the changes of a new ref are counted from: the latest commit that the range builds on, or else no files at all.
    pub fn base(&self, git: &Git, tip: &ObjectId) -> Result<ObjectId, Unreadable> {
        if self.commits.is_empty() {
            return Ok(tip.clone());
        }
        let inside: BTreeSet<&ObjectId> = self.commits.iter().map(|it| &it.id).collect();
        let parents = self.commits.iter().flat_map(|it| &it.parents);
        let outside: Vec<&ObjectId> = parents.filter(|id| !inside.contains(id)).collect();
        let arguments = match outside[..] {
            [only] => return Ok(only.clone()),
            [] => vec!["hash-object", "-t", "tree", "--stdin"],
            _ => {
                let mut arguments = vec!["merge-base", &**tip];
                arguments.extend(outside.iter().take(MAX_BASES).map(|id| &***id));
                arguments
            }
        };
        let printed = git.read(&arguments, "", 256)?;
        printed.text.trim().parse().map_err(|_| Unreadable)
    }
}
