//! The assets layer: whatever changes files has to happen inside an asset, or in the policy's scratch folders.

use super::{answer::Answer, chain::Chain, containment};
use crate::model::{AbsolutePath, Act, Class, Code, Containment, text};
use std::path::Path;

/// The systems whose actions work on this machine's files.
const FILE_SYSTEMS: [&str; 5] = ["fs.", "git.", "shell.", "agent.", "delegation."];

/// Whether an action has to say where it works. One such as a note on a ticket need not.
pub fn needs_path(action: &str) -> bool {
    FILE_SYSTEMS.iter().any(|system| action.starts_with(system))
}

/// A grant or a run, with the folders that it may change.
pub struct Owner<'a> {
    id: &'a str,
    assets: Vec<&'a AbsolutePath>,
    /// Whether it works in a box, and may change all that the box can.
    has_whole_box: bool,
}

/// Each run that has an asset, and each grant of the chain.
pub fn owners(chain: &Chain) -> Vec<Owner<'_>> {
    let mut owners = Vec::new();
    for (run, _) in &chain.runs {
        if let Some(asset) = &run.terms.asset {
            owners.push(owner(chain, &run.run_id, vec![asset]));
        }
    }
    for Chain { grant, .. } in chain.links() {
        owners.push(owner(
            chain,
            &grant.grant_id,
            grant.terms.assets.iter().collect(),
        ));
    }
    owners
}

/// The box's `--write` paths count as assets, except for an owner that was narrowed to a part of the box's assets.
fn owner<'a>(chain: &'a Chain, id: &'a str, mut assets: Vec<&'a AbsolutePath>) -> Owner<'a> {
    let mut topmost = chain.root().grant.terms.assets.iter();
    let is_as_wide =
        !assets.is_empty() && topmost.all(|asset| assets.iter().any(|own| own.encloses(asset)));
    let whole_box = containment::box_of(chain).filter(|_| is_as_wide);
    if let Some(confinement) = whole_box {
        assets.extend(&confinement.write);
    }
    Owner {
        id,
        assets,
        has_whole_box: whole_box.is_some(),
    }
}

/// The answer of one grant or run about one act. An owner with no assets can change no file, even in scratch.
pub fn answer(
    Owner {
        id: owner,
        assets,
        has_whole_box,
    }: &Owner,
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
    // The path of such an act is only the folder that it starts in.
    let is_held_by_box = containment::is_boxed_program(act) || containment::is_left_to_a_door(act);
    if is_held_by_box && *has_whole_box {
        return Answer::allow("the box keeps it to the assets");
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
