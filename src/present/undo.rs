//! What changed in a run, and what an undo did about it.

use super::changes::{AssetChanges, Changes, Reason};
use crate::model::{
    AbsolutePath, RunId,
    text::{visible, visible_but_for_tabs},
};
use serde::Serialize;

/// What stands for the end of a run.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum End {
    LastSnapshot,
    /// The run goes on, so the present does.
    Live,
    /// No last snapshot was taken, so the present does, or the moment of the first undo.
    Missing,
}

/// The result of `run diff`.
#[derive(Serialize)]
pub struct Diff {
    schema: &'static str,
    run_id: RunId,
    pub(super) end: End,
    pub(super) changes: Changes,
    pub(super) assets: Vec<AssetChanges>,
    pub without_snapshots: Vec<AbsolutePath>,
}

/// The result of `run undo`. Its changes are those that the undo made.
#[derive(Serialize)]
pub struct Undone {
    schema: &'static str,
    run_id: RunId,
    end: End,
    redo: bool,
    changes: Changes,
    assets: Vec<AssetChanges>,
    pub without_snapshots: Vec<AbsolutePath>,
    /// The run before it in this folder, which a person who named none may have meant.
    #[serde(skip)]
    pub run_before: Option<RunId>,
}

pub(super) fn warnings(end: End, without_snapshots: &[AbsolutePath]) -> Vec<String> {
    let mut lines = Vec::new();
    match end {
        End::LastSnapshot => {}
        End::Live => {
            lines.push("The run is still live, so this is what has changed so far.".into())
        }
        End::Missing => lines.push(
            "The run has no final snapshot, so changes made after it ended count as its own."
                .into(),
        ),
    }
    lines.extend(
        without_snapshots
            .iter()
            .map(|asset| format!("No snapshot could be made of {}.", visible(asset))),
    );
    lines
}

impl Diff {
    /// No changes yet.
    pub fn new(run_id: RunId, end: End) -> Self {
        Self {
            schema: "delegation.run_diff/v1",
            run_id,
            end,
            changes: Changes::default(),
            assets: Vec::new(),
            without_snapshots: Vec::new(),
        }
    }

    /// Adds one asset's changes.
    pub fn add(&mut self, asset: AssetChanges) {
        self.changes.count(&asset);
        self.assets.push(asset);
    }

    /// The list of changes, and then any patches.
    pub fn text(&self) -> String {
        let mut lines = vec![format!("While {} was live: {}.", self.run_id, self.changes)];
        lines.extend(warnings(self.end, &self.without_snapshots));
        for asset in &self.assets {
            lines.extend(asset.lines(["added", "changed", "deleted"]));
            if let Some(patch) = asset.patch.as_ref().filter(|patch| !patch.is_empty()) {
                lines.push(String::new());
                lines.extend(patch.split_terminator('\n').map(visible_but_for_tabs));
            }
        }
        lines.join("\n")
    }
}

impl Undone {
    /// Nothing done yet.
    pub fn new(run_id: RunId, end: End, redo: bool) -> Self {
        Self {
            schema: "delegation.run_undo/v1",
            run_id,
            end,
            redo,
            changes: Changes::default(),
            assets: Vec::new(),
            without_snapshots: Vec::new(),
            run_before: None,
        }
    }

    /// Adds what was done in one asset.
    pub fn add(&mut self, asset: AssetChanges) {
        self.changes.count(&asset);
        self.assets.push(asset);
    }

    /// Whether nothing had to be left.
    pub fn is_complete(&self) -> bool {
        self.assets.iter().all(|asset| asset.left.is_empty())
    }

    /// What was done, what was left, and how to go on.
    pub fn text(&self) -> String {
        let run_id = &self.run_id;
        let listed: Vec<_> = self
            .assets
            .iter()
            .flat_map(|asset| asset.lines(["put back", "restored", "removed"]))
            .collect();
        let mut lines = vec![match (self.redo, listed.is_empty()) {
            (_, true) => format!("No file or ref of {run_id} is left to restore."),
            (true, false) => format!("Reversed the undo of {run_id}."),
            (false, false) => {
                format!("Undid what changed while {run_id} was live, whoever changed it.")
            }
        }];
        lines.extend(warnings(self.end, &self.without_snapshots));
        if let Some(before) = self.run_before.as_ref().filter(|_| listed.is_empty()) {
            lines.push(format!(
                "To see the run before it: delegation run diff {before} --stat"
            ));
        }
        lines.extend(listed);
        if self
            .assets
            .iter()
            .flat_map(|asset| &asset.left)
            .any(|left| left.reason == Reason::ChangedSince)
        {
            lines
                .push("To replace what has changed since, add --force. It is stored first.".into());
        }
        if !self.redo && self.changes != Changes::default() {
            lines.push(format!(
                "To reverse this: delegation run undo {run_id} --redo"
            ));
        }
        lines.join("\n")
    }
}
