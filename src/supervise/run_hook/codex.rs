//! Codex CLI takes the hook in `-c` overrides, which outrank the user's and the project's settings.

use super::{hook_table::EventHook, hooked::Hooked, refusals};
use crate::model::{Result, sha256};
use serde_json::json;
use std::ffi::OsString;

const SKIPS_HOOKS: &str = "could turn off or replace the hook";

/// Its own sandbox may not nest in ours. Plugins and updates are fetched from GitHub at each start, which would raise a question.
const IN_A_BOX: [&str; 3] = [
    r#"sandbox_mode="danger-full-access""#,
    "features.plugins=false",
    "check_for_update_on_startup=false",
];

/// Codex CLI's arguments with the hook.
pub fn hand_over(arguments: &[OsString], hooks: &[EventHook], is_boxed: bool) -> Result<Hooked> {
    let options = refusals::before_separator(arguments);
    refuse_ways_around(options)?;

    // A `-c` after a subcommand may displace those before it, so ours go beside the person's last one.
    let last_override = values_of_config(options).last().map(|(place, _)| *place);
    let place = last_override.unwrap_or(0);
    let mut words = Vec::new();
    // The shared background server has neither this run's variables nor its lifetime.
    if !options.iter().any(|word| word == "--no-daemon") {
        words.push("--no-daemon".into());
    }
    words.extend(arguments.iter().take(place).cloned());
    for setting in overrides(hooks) {
        words.extend(["-c".into(), setting.into()]);
    }
    if is_boxed {
        for setting in IN_A_BOX {
            words.extend(["-c".into(), setting.into()]);
        }
    }
    words.extend(arguments.iter().skip(place).cloned());

    Ok(Hooked::by_words(words))
}

fn refuse_ways_around(options: &[OsString]) -> Result<()> {
    refusals::refuse_flags(
        options,
        "--dangerously-bypass-hook-trust",
        "would run hooks that you have not trusted, and this run's hook does not need it",
    )?;
    for (_, feature) in values_of(options, "--disable") {
        if feature.contains("hooks") {
            let argument = format!("--disable {feature}");
            return Err(refusals::of_argument(&argument, SKIPS_HOOKS));
        }
    }
    for (_, setting) in values_of_config(options) {
        let key = setting.split('=').next().unwrap_or_default();
        if touches_hooks(key) {
            return Err(refusals::of_argument(&format!("-c {key}"), SKIPS_HOOKS));
        }
    }
    Ok(())
}

/// Whether a dotted key is about hooks, or replaces the whole table of features, which holds their switch.
fn touches_hooks(key: &str) -> bool {
    let names: Vec<&str> = key
        .split('.')
        .map(|name| name.trim().trim_matches(['"', '\'']))
        .collect();
    match names.as_slice() {
        [.., "features"] => true,
        [.., "features", feature] => feature.contains("hook"),
        [first, ..] => first.contains("hook"),
        [] => false,
    }
}

/// Each value of `-c` or `--config`, in order, with the place of its flag.
fn values_of_config(options: &[OsString]) -> Vec<(usize, String)> {
    let mut values = values_of(options, "-c");
    values.extend(values_of(options, "--config"));
    values.sort();
    values
}

/// Each value of a flag, with the place of the flag: `--flag VALUE` or `--flag=VALUE`, and for a short one `-fVALUE` too.
fn values_of(options: &[OsString], flag: &str) -> Vec<(usize, String)> {
    let is_short = !flag.starts_with("--");
    let mut values = Vec::new();
    for (place, word) in options.iter().enumerate() {
        let word = word.to_string_lossy();
        let value = match word.strip_prefix(flag) {
            Some("") => options.get(place + 1).map(|next| next.to_string_lossy()),
            Some(rest) if is_short => Some(rest.strip_prefix('=').unwrap_or(rest).into()),
            Some(rest) => rest.strip_prefix('=').map(Into::into),
            None => None,
        };
        values.extend(value.map(|value| (place, value.into_owned())));
    }
    values
}

/// The settings that turn hooks on, add ours, and trust ours alone. Codex silently skips a hook that is not trusted.
fn overrides(hooks: &[EventHook]) -> Vec<String> {
    let mut settings = vec!["features.hooks=true".to_owned()];
    let mut trusted = Vec::new();
    for hook in hooks {
        let matcher = hook.matcher.map(|it| format!("matcher={},", quoted(it)));
        settings.push(format!(
            r#"hooks.{}=[{{{}hooks=[{{type="command",command={},timeout={}}}]}}]"#,
            hook.event,
            matcher.unwrap_or_default(),
            quoted(&hook.command),
            hook.seconds,
        ));
        trusted.push(format!(
            r#""/<session-flags>/config.toml:{}:0:0"={{enabled=true,trusted_hash="{}"}}"#,
            snake_case(hook.event),
            trusted_hash(hook),
        ));
    }
    settings.push(format!("hooks.state={{{}}}", trusted.join(",")));
    settings
}

/// Codex knows a hook by the digest of this JSON, which has sorted keys and no spaces.
fn trusted_hash(hook: &EventHook) -> String {
    let matcher = hook
        .matcher
        .map(|it| format!(r#","matcher":{}"#, json!(it)));
    let identity = format!(
        r#"{{"event_name":"{}","hooks":[{{"async":false,"command":{},"timeout":{},"type":"command"}}]{}}}"#,
        snake_case(hook.event),
        json!(hook.command),
        hook.seconds,
        matcher.unwrap_or_default(),
    );
    format!(
        "sha256:{}",
        base16ct::lower::encode_string(&sha256(identity))
    )
}

fn quoted(text: &str) -> String {
    toml::Value::from(text).to_string()
}

fn snake_case(event: &str) -> String {
    let mut name = String::new();
    for letter in event.chars() {
        if letter.is_ascii_uppercase() && !name.is_empty() {
            name.push('_');
        }
        name.push(letter.to_ascii_lowercase());
    }
    name
}
