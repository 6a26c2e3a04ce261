//! The folders to which variables move the harnesses' settings.

use std::path::PathBuf;

pub fn claude() -> Option<PathBuf> {
    named_by("CLAUDE_CONFIG_DIR")
}

pub fn codex() -> Option<PathBuf> {
    named_by("CODEX_HOME")
}

pub fn gemini() -> Option<PathBuf> {
    Some(named_by("GEMINI_CLI_HOME")?.join(".gemini"))
}

pub fn moved() -> Vec<PathBuf> {
    [claude(), codex(), gemini()]
        .into_iter()
        .flatten()
        .collect()
}

fn named_by(variable: &str) -> Option<PathBuf> {
    std::path::absolute(std::env::var_os(variable)?).ok()
}
