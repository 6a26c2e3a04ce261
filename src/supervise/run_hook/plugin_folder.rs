//! Copilot CLI and Cursor take the hook as a plugin, from a folder that `--plugin-dir` names.

use super::{
    hook_table::{self, EventHook, NAME},
    hooked::Hooked,
    refusals,
    settings_file::{self, Table},
};
use crate::model::{Code, Explain, Result};
use serde_json::json;
use std::{ffi::OsString, fs, path::Path};

const HOOKS: &str = "hooks.json";

/// Copilot CLI's arguments with the hook.
pub fn for_copilot(arguments: &[OsString], hooks: &[EventHook], folder: &Path) -> Result<Hooked> {
    refusals::refuse_short_flag(
        refusals::before_separator(arguments),
        'C',
        "takes Copilot CLI to a folder whose settings could turn the hook off",
    )?;
    let mut words = make_plugin(folder, ".plugin", hooks)?;
    words.extend_from_slice(arguments);
    Ok(Hooked::by_words(words))
}

/// Cursor's arguments with the hook.
pub fn for_cursor(
    arguments: &[OsString],
    hooks: &[EventHook],
    folder: &Path,
    is_boxed: bool,
) -> Result<Hooked> {
    let mut words = make_plugin(folder, ".cursor-plugin", hooks)?;
    if is_boxed {
        words.extend(["--sandbox".into(), "disabled".into()]);
    }
    words.extend_from_slice(arguments);
    Ok(Hooked::by_words(words))
}

/// Writes the plugin, and gives the words that load it. `manifests` is the folder in it where the harness looks for `plugin.json`.
fn make_plugin(folder: &Path, manifests: &str, hooks: &[EventHook]) -> Result<Vec<OsString>> {
    let plugin = folder.join(NAME);
    let manifests = plugin.join(manifests);
    fs::create_dir_all(&manifests).explain(
        Code::Unavailable,
        format_args!("cannot make {}", manifests.display()),
        "check TMPDIR and the free space",
    )?;
    let manifest = [("name", NAME), ("hooks", HOOKS)].map(|(key, text)| (key.into(), json!(text)));
    settings_file::create(&manifests.join("plugin.json"), Table::from_iter(manifest))?;

    let mut settings = Table::from_iter([("version".into(), json!(1))]);
    hook_table::add_to(&mut settings, hooks)?;
    settings_file::create(&plugin.join(HOOKS), settings)?;
    Ok(vec!["--plugin-dir".into(), plugin.into()])
}
