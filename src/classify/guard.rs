//! Paths that make an action graver: what steers an agent or git, and delegation's own files.

use super::Machine;
use crate::model::{ADMIN_ACTION, AbsolutePath, Act, Class, builtin};
use std::{collections::BTreeSet, path::Path};

/// Files and folders that steer, wherever they lie.
const NAMES: [&str; 14] = [
    "claude.md",
    "claude.local.md",
    "agents.md",
    "agents.override.md",
    "gemini.md",
    ".mcp.json",
    ".claude.json",
    ".cursorrules",
    "copilot-instructions.md",
    "opencode.json",
    "opencode.jsonc",
    ".opencode",
    ".husky",
    ".gitconfig",
];
const HARNESS_FOLDERS: [&str; 5] = [".claude", ".codex", ".gemini", ".cursor", ".copilot"];
/// Harnesses keep ordinary checkouts in a folder of this name inside their own.
const CHECKOUTS: &str = "worktrees";
/// What steers git in its own folder, and in that of a worktree or submodule.
const IN_GIT_FOLDER: [&str; 4] = ["config", "config.worktree", "commondir", "hooks"];

pub fn steers_an_agent(path: &str) -> bool {
    let lower = path.to_lowercase();
    let names: Vec<_> = lower.split('/').chain([""]).collect();
    let by_name = names
        .array_windows()
        .any(|&[name, next]| match (name, next) {
            (".github", _) => {
                matches!(next, "hooks" | "instructions") || next.starts_with("copilot")
            }
            (".agents", "skills" | "") | (".config", "opencode" | "git") | ("etc", "gitconfig") => {
                true
            }
            _ => NAMES.contains(&name) || (HARNESS_FOLDERS.contains(&name) && next != CHECKOUTS),
        });
    by_name || steers_git(&names)
}

fn steers_git(names: &[&str]) -> bool {
    names
        .split(|name| *name == ".git")
        .skip(1)
        .any(|inside| match inside {
            ["modules" | "worktrees", _, rest @ ..] => {
                rest.iter().any(|name| IN_GIT_FOLDER.contains(name))
            }
            [name, ..] => IN_GIT_FOLDER.contains(name),
            [] => false,
        })
}

pub fn guard(acts: Vec<Act>, own: &[AbsolutePath]) -> Vec<Act> {
    make_graver(acts, |act| {
        if names(act).any(|name| own.iter().any(|own| own.encloses(name))) {
            return Some(ADMIN_ACTION);
        }
        (changes_files(act) && names(act).any(|name| steers_an_agent(name)))
            .then_some("agent.modify")
    })
}

/// Guards what steers under a name that only this machine's settings give, such as the folder of `core.hooksPath`.
pub fn guard_configured(acts: Vec<Act>, machine: &dyn Machine, cwd: &Path) -> Vec<Act> {
    let changed: Vec<_> = acts
        .iter()
        .filter(|act| changes_files(act))
        .filter_map(|act| act.path.as_deref())
        .collect();
    if changed.is_empty() {
        return acts;
    }
    let places = changed.into_iter().map(Path::new).chain([cwd]);
    let checkouts: BTreeSet<_> = places.filter_map(|path| machine.checkout(path)).collect();
    let mut steering = machine.harness_folders();
    steering.extend(
        checkouts
            .iter()
            .flat_map(|checkout| machine.git_steering_paths(checkout)),
    );
    make_graver(acts, |act| {
        (changes_files(act) && names(act).any(|name| lies_in(&steering, name)))
            .then_some("agent.modify")
    })
}

pub fn lies_in(steering: &[AbsolutePath], path: &str) -> bool {
    let mut inside = steering
        .iter()
        .filter_map(|folder| Path::new(path).strip_prefix(&**folder).ok());
    inside.any(|rest| !rest.starts_with(CHECKOUTS))
}

fn names(act: &Act) -> impl Iterator<Item = &AbsolutePath> {
    act.path.iter().chain(&act.spelled)
}

fn changes_files(act: &Act) -> bool {
    builtin(&act.action)
        .is_some_and(|known| matches!(known.class, Class::Local | Class::Destructive))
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
        // A plain write is all said by the graver name. Anything more, such as a delete, is still that too.
        if !matches!(&*act.action, "fs.write" | "fs.read" | ADMIN_ACTION) {
            guarded.push(act);
        }
        if !guarded.contains(&graver) {
            guarded.push(graver);
        }
    }
    guarded
}
