//! Paths that make an action graver: an agent's own instructions and settings, and delegation's own files.

use crate::model::*;

const FILES: [&str; 9] = [
    "claude.md",
    "claude.local.md",
    "agents.md",
    "agents.override.md",
    "gemini.md",
    ".mcp.json",
    ".claude.json",
    ".cursorrules",
    "copilot-instructions.md",
];
const FOLDERS: [&str; 5] = [".claude", ".codex", ".gemini", ".cursor", ".copilot"];

pub fn steers_an_agent(path: &str) -> bool {
    let lower = path.to_lowercase();
    let names: Vec<_> = lower.split('/').chain([""]).collect();
    names.array_windows().any(|&[name, next]| match (name, next) {
        (".github", "hooks" | "copilot") | (".git", "hooks") => true,
        // Harnesses keep ordinary checkouts there.
        (_, "worktrees") => false,
        _ => FOLDERS.contains(&name) || FILES.contains(&name),
    })
}

pub fn guard(acts: Vec<Act>, own: &[AbsolutePath]) -> Vec<Act> {
    let mut guarded = Vec::new();
    for act in acts {
        let mut names = act.path.iter().chain(&act.spelled);
        let changes =
            builtin(&act.action).is_some_and(|known| matches!(known.class, Class::Local | Class::Destructive));
        let graver = match names.clone().any(|name| own.iter().any(|own| own.holds(name))) {
            true => Some(ADMIN_ACTION),
            false => (changes && names.any(|name| steers_an_agent(name))).then_some("agent.modify"),
        };
        let graver = graver.and_then(|action| Some(Act { action: action.parse().ok()?, ..act.clone() }));
        // A plain write is all said by the graver name. Anything more, such as a delete, is still that too.
        let plain = graver.is_some() && matches!(&*act.action, "fs.write" | "fs.read" | ADMIN_ACTION);
        let graver = graver.filter(|graver| !guarded.contains(graver));
        guarded.extend(Some(act).filter(|_| !plain).into_iter().chain(graver));
    }
    guarded
}
