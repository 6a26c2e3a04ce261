//! Gemini CLI has no flag for settings, so it takes the hook from a home that is made for the run.

use super::{
    gemini_home, gemini_trust,
    hook_table::{EventHook, NAME},
    hooked::Hooked,
    refusals,
    settings_file::{self, Table},
};
use crate::{
    host::{self, harness::Harness, paths},
    model::{Code, Error, Result},
};
use serde_json::{Value, json};
use std::{
    ffi::OsString,
    path::{Path, PathBuf},
};

/// Whether a setting's value leaves the hook alone.
type Test = fn(&Value) -> bool;

const LEAVES_THE_RUN: &str = "moves Gemini CLI into its own sandbox, away from the hook";

/// Gemini CLI can hide variables from a hook, and always does under GitHub Actions. The hook needs these.
const VARIABLES_OF_THE_HOOK: [&str; 5] = [
    "DELEGATION_BEARER",
    "DELEGATION_BEARER_FILE",
    "DELEGATION_HOME",
    "DELEGATION_SUPERVISOR",
    "DELEGATION_TENANT",
];

/// Gemini CLI's arguments as they were, with the variables that give it the hook.
pub fn hand_over(
    arguments: &[OsString],
    hooks: &[EventHook],
    folder: &Path,
    is_boxed: bool,
) -> Result<Hooked> {
    let options = refusals::before_separator(arguments);
    refuse_its_sandbox(options)?;
    let here = paths::working_directory()?;
    let user_folder = Harness::Gemini.user_folder()?;
    let user_file = user_folder.join("settings.json");
    let mut settings = settings_file::read_if_present(&user_file)?;
    refuse_settings(&settings, &user_file, hooks)?;
    for file in [here.join(".gemini/settings.json"), system_file()] {
        refuse_settings(&settings_file::read_if_present(&file)?, &file, hooks)?;
    }
    let trust_file = gemini_trust::file(&user_folder);
    gemini_trust::require(&here, options, &settings, &trust_file)?;

    add_hooks(&mut settings, hooks)?;
    // A project's `.env` sets only variables that are unset, so it cannot undo these.
    let mut variables = vec![
        ("GEMINI_CLI_TRUST_WORKSPACE".into(), "true".into()),
        ("GEMINI_RESTRICTED_MODE".into(), "false".into()),
        ("GEMINI_SANDBOX".into(), "false".into()),
    ];
    let of_settings = if is_boxed {
        let security = settings_file::table_at(&mut settings, "security")?;
        security.insert("toolSandboxing".into(), json!(false));
        // Their host would raise a question in every run.
        settings_file::table_at(&mut settings, "privacy")?
            .insert("usageStatisticsEnabled".into(), json!(false));
        settings_file::create(&settings_for_the_box(folder), settings)?;
        let home = paths::user_home().unwrap_or_default();
        variables.push(("GEMINI_CLI_HOME".into(), home.into()));
        "Gemini CLI's user settings are read-only in the box"
    } else {
        let home = folder.join("gemini-home");
        gemini_home::make(&home, &user_folder, settings)?;
        variables.push(("GEMINI_CLI_HOME".into(), home.into()));
        variables.push(("GEMINI_CLI_TRUSTED_FOLDERS_PATH".into(), trust_file.into()));
        "changes to Gemini CLI's user settings last only for this run"
    };
    Ok(Hooked {
        words: arguments.to_vec(),
        variables,
        notes: vec![of_settings.into()],
    })
}

/// The file in the hook's folder that a box has in place of Gemini CLI's user settings.
pub fn settings_for_the_box(folder: &Path) -> PathBuf {
    folder.join("gemini-settings.json")
}

fn refuse_its_sandbox(options: &[OsString]) -> Result<()> {
    refusals::refuse_flags(options, "--sandbox --s", LEAVES_THE_RUN)?;
    refusals::refuse_short_flag(options, 's', LEAVES_THE_RUN)?;
    refusals::refuse_variables("GEMINI_SANDBOX", LEAVES_THE_RUN)
}

/// The administrator's settings, which outrank all others.
fn system_file() -> PathBuf {
    let usual = if cfg!(target_os = "macos") {
        "/Library/Application Support/GeminiCli/settings.json"
    } else {
        "/etc/gemini-cli/settings.json"
    };
    host::variable("GEMINI_CLI_SYSTEM_SETTINGS_PATH").map_or(usual.into(), PathBuf::from)
}

fn refuse_settings(settings: &Table, file: &Path, hooks: &[EventHook]) -> Result<()> {
    match key_against_the_hook(&Value::Object(settings.clone()), hooks) {
        Some(key) => Err(refusal_of_setting(&key, file)),
        None => Ok(()),
    }
}

fn refusal_of_setting(key: &str, file: &Path) -> Error {
    let file = file.display();
    Code::Invalid.because(
        format!("`{key}` in {file} would keep Gemini CLI from calling the hook"),
        format!("remove `{key}` from {file}"),
    )
}

/// A setting that would win over the hook. Objects and lists are merged with ours, but any other value replaces ours.
fn key_against_the_hook(settings: &Value, hooks: &[EventHook]) -> Option<String> {
    let is_harmless = |key: &str, test: Test| {
        let pointer = format!("/{}", key.replace('.', "/"));
        settings.pointer(&pointer).is_none_or(test)
    };
    let mut rules: Vec<(String, Test)> = vec![
        ("hooksConfig".into(), Value::is_object),
        ("hooksConfig.enabled".into(), |value| value == true),
        ("hooksConfig.disabled".into(), spares_the_hook),
        ("tools.sandbox".into(), |value| value == false),
        ("hooks".into(), Value::is_object),
    ];
    for hook in hooks {
        rules.push((format!("hooks.{}", hook.event), Value::is_array));
    }
    let broken = rules
        .into_iter()
        .find(|(key, test)| !is_harmless(key, *test));
    broken.map(|(key, _)| key)
}

/// Gemini CLI expands variables in its settings, so a name with `$` could be ours.
fn spares_the_hook(disabled: &Value) -> bool {
    let could_be_ours = |name: &str| name == NAME || name.contains('$');
    disabled
        .as_array()
        .is_some_and(|names| !names.iter().filter_map(Value::as_str).any(could_be_ours))
}

fn add_hooks(settings: &mut Table, hooks: &[EventHook]) -> Result<()> {
    let table = settings_file::table_at(settings, "hooks")?;
    for hook in hooks {
        if hook.command.contains('$') {
            return Err(Code::Invalid.because(
                "Gemini CLI would expand the `$` in the hook's command",
                "keep delegation and its home at paths without `$`",
            ));
        }
        let mut group = hook.element.clone();
        if let Some(Value::Object(entry)) = group.pointer_mut("/hooks/0") {
            entry.insert("name".into(), NAME.into());
        }
        settings_file::list_at(table, hook.event)?.insert(0, group);
    }
    settings_file::table_at(settings, "hooksConfig")?.insert("enabled".into(), json!(true));
    let security = settings_file::table_at(settings, "security")?;
    let redaction = settings_file::table_at(security, "environmentVariableRedaction")?;
    settings_file::list_at(redaction, "allowed")?.extend(VARIABLES_OF_THE_HOOK.map(Value::from));
    Ok(())
}
