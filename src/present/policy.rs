//! A policy as TOML, and the difference between two policies.

use crate::model::{Error, Policy, Result, text};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};

/// The policy as TOML that can be applied again.
pub fn as_toml(policy: &Policy) -> Result<String> {
    let toml = toml::to_string(policy).map_err(Error::damaged)?;
    let lines: Vec<String> = toml.trim_end().lines().map(text::visible).collect();
    Ok(if lines.is_empty() {
        "# No policy: everything is denied.".into()
    } else {
        lines.join("\n")
    })
}

/// A `-` line for each setting that goes, and a `+` line for each that comes.
pub fn difference(old: Option<&Policy>, new: Option<&Policy>) -> Vec<String> {
    let (old, new) = (settings(old), settings(new));
    let mut lines = Vec::new();
    for key in old.keys().chain(new.keys()).collect::<BTreeSet<_>>() {
        if old.get(key) != new.get(key) {
            lines.extend(old.get(key).map(|value| format!("- {key}: {value}")));
            lines.extend(new.get(key).map(|value| format!("+ {key}: {value}")));
        }
    }
    if lines.is_empty() {
        lines.push("nothing".into());
    }
    lines
}

/// One line of words for each system, declared action, limit and list.
fn settings(policy: Option<&Policy>) -> BTreeMap<String, String> {
    let mut settings = BTreeMap::new();
    let Ok(Value::Object(sections)) = serde_json::to_value(policy) else {
        return settings;
    };
    for (section, value) in sections {
        if let Value::Object(table) = &value {
            settings.extend(
                table
                    .iter()
                    .map(|(key, value)| (format!("{section}.{key}"), in_words(value))),
            );
        } else if let ("approvals", Value::Array(rules)) = (&*section, &value) {
            let numbered = (1..).zip(rules);
            settings.extend(
                numbered.map(|(number, rule)| (format!("approval rule {number}"), in_words(rule))),
            );
        } else {
            settings.insert(section, in_words(&value));
        }
    }
    settings
}

fn in_words(value: &Value) -> String {
    match value {
        Value::Object(fields) => {
            let each: Vec<_> = fields
                .iter()
                .map(|(key, value)| format!("{key} {}", in_words(value)))
                .collect();
            each.join("; ")
        }
        Value::Array(items) => format!("[{}]", text::list(items.iter().map(in_words))),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}
