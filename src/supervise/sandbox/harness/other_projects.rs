//! Takes the user's other projects out of the settings that list them all.

use super::files::{self, Table};
use crate::supervise::run_hook;
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

/// Claude Code's `.claude.json` grows with every project.
pub const MAX_SETTINGS_BYTES: u64 = 64 << 20;

const ONBOARDED: &str = "hasCompletedOnboarding";
const TRUSTED: &str = "hasTrustDialogAccepted";

/// The box's `.claude.json`, from the user's. Of the box's `earlier` one, only the answers to the first questions last.
pub fn claude_state(mut state: Table, earlier: &Table, assets: &[PathBuf]) -> Table {
    state.remove("githubRepoPaths");
    let mut projects = Table::new();
    for (path, entry) in projects_in(&state) {
        if is_in(assets, path) {
            projects.insert(path.clone(), entry.clone());
        } else if is_above(assets, path) && is_true(entry.get(TRUSTED)) {
            projects.insert(path.clone(), json!({ TRUSTED: true }));
        }
    }
    for (path, entry) in projects_in(earlier) {
        if is_in(assets, path)
            && is_true(entry.get(TRUSTED))
            && let Value::Object(own) = projects.entry(path).or_insert(json!({}))
        {
            own.insert(TRUSTED.into(), true.into());
        }
    }
    state.insert("projects".into(), projects.into());
    if is_true(earlier.get(ONBOARDED)) {
        state.insert(ONBOARDED.into(), true.into());
    }
    state
}

/// Codex CLI's settings without other projects. There are none if the file cannot be read as TOML.
pub fn codex_config(file: &Path, assets: &[PathBuf]) -> Option<String> {
    let bytes = files::read(file, MAX_SETTINGS_BYTES).ok()??;
    let mut config: toml::Table = toml::from_slice(&bytes).ok()?;
    let projects = config.get_mut("projects")?.as_table_mut()?;
    projects.retain(|path, _| is_in(assets, path) || is_above(assets, path));
    toml::to_string(&config).ok()
}

/// The box's `config.json` for Copilot CLI. Of the user's, which may hold a GitHub token, it has only the trust in this project.
pub fn copilot_state(file: &Path, assets: &[PathBuf]) -> Option<String> {
    let state = read_commented(file)?;
    let trusted: Vec<_> = (state.get("trustedFolders")?.as_array()?.iter())
        .filter_map(Value::as_str)
        .filter(|path| is_in(assets, path) || is_above(assets, path))
        .collect();
    Some(json!({ "trustedFolders": trusted }).to_string())
}

/// The settings in a JSON file that may have comments. There are none if it cannot be read.
pub fn read_commented(file: &Path) -> Option<Table> {
    let text = String::from_utf8(files::read(file, MAX_SETTINGS_BYTES).ok()??).ok()?;
    run_hook::parse_settings(text.trim_start_matches('\u{feff}'), "settings").ok()
}

fn projects_in(state: &Table) -> impl Iterator<Item = (&String, &Value)> {
    let projects = state.get("projects").and_then(Value::as_object);
    projects.into_iter().flatten()
}

fn is_true(value: Option<&Value>) -> bool {
    value.is_some_and(|value| value == true)
}

fn is_in(assets: &[PathBuf], path: &str) -> bool {
    let path = Path::new(path);
    assets.iter().any(|asset| path.starts_with(asset))
}

fn is_above(assets: &[PathBuf], path: &str) -> bool {
    assets.iter().any(|asset| asset.starts_with(path))
}
