//! Paths that make an action graver: what steers an agent or git, and delegation's own files.

use super::machine::Machine;
use crate::model::{ADMIN_ACTION, AbsolutePath, Act, Class, builtin};
use std::{collections::BTreeSet, path::Path};

/// Files and folders that steer, wherever they lie.
const NAMES: [&str; 15] = [
    "claude.md",
    "claude.local.md",
    "agents.md",
    "agents.override.md",
    "gemini.md",
    ".mcp.json",
    ".claude.json",
    ".delegation.toml",
    ".cursorrules",
    "copilot-instructions.md",
    "opencode.json",
    "opencode.jsonc",
    ".opencode",
    ".husky",
    ".gitconfig",
];
const HARNESS_FOLDERS: [&str; 5] = [".claude", ".codex", ".gemini", ".cursor", ".copilot"];
/// What steers Copilot in `.github`, beside the names that begin with its own.
const IN_GITHUB_FOLDER: [&str; 7] = [
    "hooks",
    "instructions",
    "agents",
    "skills",
    "extensions",
    "mcp.json",
    "lsp.json",
];
/// Harnesses keep ordinary checkouts in a folder of this name inside their own.
const CHECKOUTS: &str = "worktrees";
/// What steers git in its own folder, and in that of a worktree or submodule.
const IN_GIT_FOLDER: [&str; 4] = ["config", "config.worktree", "commondir", "hooks"];

/// Whether a path, by its name alone, holds instructions, settings or hooks for an agent or for
/// git.
pub fn steers_an_agent(path: &str) -> bool {
    let path = path.to_lowercase();
    // The empty name at the end gives the last component a next one.
    let names: Vec<&str> = path.split('/').chain([""]).collect();
    let mut pairs = names.array_windows();
    pairs.any(|&[name, next]| is_steering_name(name, next)) || steers_git(&names)
}

fn is_steering_name(name: &str, next: &str) -> bool {
    match name {
        ".github" => IN_GITHUB_FOLDER.contains(&next) || next.starts_with("copilot"),
        ".agents" => matches!(next, "skills" | ""),
        ".config" => matches!(next, "opencode" | "git"),
        "etc" => next == "gitconfig",
        _ if HARNESS_FOLDERS.contains(&name) => next != CHECKOUTS,
        _ => NAMES.contains(&name),
    }
}

fn steers_git(names: &[&str]) -> bool {
    let mut after_each_git_folder = names.split(|name| *name == ".git").skip(1);
    after_each_git_folder.any(|inside| match inside {
        ["modules" | "worktrees", _, rest @ ..] => {
            rest.iter().any(|name| IN_GIT_FOLDER.contains(name))
        }
        [name, ..] => IN_GIT_FOLDER.contains(name),
        [] => false,
    })
}

/// Makes any act on delegation's `own` files `delegation.admin`, and a change to a file with a
/// steering name `agent.modify`.
pub fn guard(acts: Vec<Act>, own: &[AbsolutePath]) -> Vec<Act> {
    let is_own = |path: &AbsolutePath| own.iter().any(|own| own.encloses(path));
    make_graver(acts, |act| {
        if names_of(act).any(is_own) {
            Some(ADMIN_ACTION)
        } else if changes_files(act) && names_of(act).any(|name| steers_an_agent(name)) {
            Some("agent.modify")
        } else {
            None
        }
    })
}

/// Guards what steers under a name that only this machine's settings give, such as the folder of
/// `core.hooksPath`.
pub fn guard_configured(acts: Vec<Act>, machine: &dyn Machine, cwd: &Path) -> Vec<Act> {
    let changes = acts.iter().filter(|act| changes_files(act));
    let changed: Vec<&Path> = changes
        .filter_map(|act| act.path.as_deref())
        .map(Path::new)
        .collect();
    if changed.is_empty() {
        return acts;
    }
    let places = changed.into_iter().chain([cwd]);
    let checkouts: BTreeSet<_> = places.filter_map(|path| machine.checkout(path)).collect();
    let mut steering = machine.harness_folders();
    for checkout in &checkouts {
        steering.extend(machine.git_steering_paths(checkout));
    }
    make_graver(acts, |act| {
        let steers = changes_files(act) && names_of(act).any(|name| lies_in(&steering, name));
        steers.then_some("agent.modify")
    })
}

/// Whether a path is one of `steering`, or lies under one and is not a checkout that is kept there.
pub fn lies_in(steering: &[AbsolutePath], path: &str) -> bool {
    steering
        .iter()
        .filter_map(|folder| Path::new(path).strip_prefix(&**folder).ok())
        .any(|inside| !inside.starts_with(CHECKOUTS))
}

/// The act's path with links followed, and as it was written.
fn names_of(act: &Act) -> impl Iterator<Item = &AbsolutePath> {
    act.path.iter().chain(&act.spelled)
}

fn changes_files(act: &Act) -> bool {
    builtin(&act.action)
        .is_some_and(|action| matches!(action.class, Class::Local | Class::Destructive))
}

fn make_graver(acts: Vec<Act>, graver_action: impl Fn(&Act) -> Option<&'static str>) -> Vec<Act> {
    let mut guarded = Vec::new();
    for act in acts {
        let Some(action) = graver_action(&act).and_then(|action| action.parse().ok()) else {
            guarded.push(act);
            continue;
        };
        let graver = Act {
            action,
            ..act.clone()
        };
        // The graver act replaces a plain read or write. Any other, such as a delete, is kept
        // beside it, so that a rule about deletes still applies.
        if !matches!(&*act.action, "fs.write" | "fs.read" | ADMIN_ACTION) {
            guarded.push(act);
        }
        if !guarded.contains(&graver) {
            guarded.push(graver);
        }
    }
    guarded
}
