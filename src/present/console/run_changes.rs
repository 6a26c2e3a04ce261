//! What a run changed in its assets.

use super::parts;
use crate::{
    model::{Code, Result, RunId, text::visible},
    present::{
        changes::AssetChanges,
        undo::{self, Diff},
    },
};
use maud::{Markup, html};

/// How much of each asset's patch a page holds.
pub const MAX_PATCH_BYTES: u64 = 128 << 10;
const MAX_LISTED: usize = 200;

/// The changes, or why they cannot be shown.
pub fn draw(diff: Option<&Result<Diff>>, run_id: &RunId) -> Markup {
    let command = html! { code { "delegation run diff " (run_id) } };
    match diff {
        None => {
            html! { p.faint { "Its snapshots stay on the machine where it ran. There, use " (command) "." } }
        }
        Some(Err(error)) if error.code == Code::UnknownRun => {
            html! { p.faint { "It has no snapshots here. Only runs of " code { "delegation start" } " have them, for 14 days." } }
        }
        Some(Err(error)) => html! { p.refused { (visible(&error.error)) } },
        Some(Ok(diff)) => {
            html! {
                p { (diff.changes) " moved." }
                @for warning in undo::warnings(diff.end, &diff.without_snapshots) { p.asked { (warning) } }
                @for asset in &diff.assets { (of_asset(asset, &command)) }
            }
        }
    }
}

fn of_asset(asset: &AssetChanges, command: &Markup) -> Markup {
    let mut lines = asset.lines(["added", "changed", "deleted"]);
    let patch = asset.patch.as_deref().unwrap_or_default();
    let is_cut = lines.len() > MAX_LISTED || patch.len() as u64 >= MAX_PATCH_BYTES;
    lines.truncate(MAX_LISTED);
    html! {
        @if !lines.is_empty() { pre { (lines.join("\n")) } }
        @if !patch.is_empty() { (parts::diff(patch)) }
        @if is_cut { p.asked { "There is more. " (command) " shows all of it." } }
    }
}
