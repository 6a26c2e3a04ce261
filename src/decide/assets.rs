//! The assets layer: whatever changes files has to happen inside an asset, or in the policy's scratch folders.

use super::answer::Answer;
use crate::model::{AbsolutePath, Act, Class, Code, Containment, text};
use std::path::Path;

/// The systems whose actions work on this machine's files.
const FILE_SYSTEMS: [&str; 5] = ["fs.", "git.", "shell.", "agent.", "delegation."];

/// Whether an action has to say where it works. One such as a note on a ticket need not.
pub fn needs_path(action: &str) -> bool {
    FILE_SYSTEMS.iter().any(|system| action.starts_with(system))
}

/// The answer of one grant or run, `owner`, about one act. An owner with no assets can change no file, even in scratch.
pub fn answer(
    owner: &str,
    assets: &[&AbsolutePath],
    scratch: &[AbsolutePath],
    act: &Act,
    class: Class,
    is_in_run: bool,
) -> Answer {
    // An agent's own settings mostly lie outside its project, so the level judges a change to them.
    let is_unconfined = class == Class::Read || (class == Class::SelfModify && !assets.is_empty());
    if is_unconfined {
        return Answer::allow(format!("{class} actions are not confined to the assets"));
    }
    if act.contained == Some(Containment::OwnFiles) && !assets.is_empty() {
        return Answer::allow("it is among the run's own temporary files");
    }
    let Some(path) = &act.path else {
        return answer_without_path(owner, act);
    };
    if !assets.is_empty() {
        for folder in assets.iter().copied().chain(scratch) {
            if act.is_in(folder) {
                return Answer::allow(format_args!("it is inside {folder}"));
            }
        }
    }
    let asset = text::quoted(asset_to_suggest(act, path));
    outside_asset(
        &format!("{path} is outside the assets of {owner}"),
        &way_forward(assets, scratch, &asset, is_in_run),
    )
}

fn answer_without_path(owner: &str, act: &Act) -> Answer {
    let action = &act.action;
    if needs_path(action) {
        return outside_asset(
            &format!("{action} names no path, so it is in no asset of {owner}"),
            "give the absolute path that it acts on as `asset`",
        );
    }
    Answer::allow("it acts on no path")
}

/// No approval lifts this denial, and no bearer can widen its own assets. So the agent moves, or a person starts again.
fn way_forward(
    assets: &[&AbsolutePath],
    scratch: &[AbsolutePath],
    wanted: &str,
    is_in_run: bool,
) -> String {
    let by_a_person = if is_in_run {
        format!("have the person start the run again with --asset {wanted}")
    } else {
        format!("have the person give you the bearer of a new grant with --asset {wanted}")
    };
    if assets.is_empty() {
        return by_a_person;
    }
    let folders = text::list(assets.iter().copied().chain(scratch));
    if is_in_run {
        return format!(
            "work inside {folders} (under `delegation start`, also in $TMPDIR), or {by_a_person}"
        );
    }
    format!("work inside {folders}, or {by_a_person}")
}

/// An asset is a folder, and the path of a write is a file.
fn asset_to_suggest<'a>(act: &Act, path: &'a str) -> &'a str {
    if &*act.action != "fs.write" {
        return path;
    }
    let folder = Path::new(path).parent().and_then(Path::to_str);
    folder.unwrap_or(path)
}

fn outside_asset(cause: &str, hint: &str) -> Answer {
    Answer::deny("outside_asset", Code::GrantDenied.because(cause, hint))
}
