//! A policy as lines, and the difference between two.

use crate::model::{Policy, text};
use serde_json::Value;
use std::collections::BTreeMap;

/// One line for each system, declared action, limit and list.
fn lines(policy: Option<&Policy>) -> BTreeMap<String, String> {
    fn words(value: &Value) -> String {
        match value {
            Value::Object(fields) => fields
                .iter()
                .map(|(key, it)| format!("{key} {}", words(it)))
                .collect::<Vec<_>>()
                .join("; "),
            Value::Array(items) => format!("[{}]", text::list(items.iter().map(words))),
            Value::String(text) => text.clone(),
            other => other.to_string(),
        }
    }
    let mut lines = BTreeMap::new();
    for (section, value) in serde_json::to_value(policy)
        .unwrap_or_default()
        .as_object()
        .into_iter()
        .flatten()
    {
        match value.as_object() {
            Some(table) => lines.extend(
                table
                    .iter()
                    .map(|(key, value)| (format!("{section}.{key}"), words(value))),
            ),
            None => drop(lines.insert(section.clone(), words(value))),
        }
    }
    lines
}

pub fn difference(old: Option<&Policy>, new: Option<&Policy>) -> Vec<String> {
    let (old, new) = (lines(old), lines(new));
    let only = |these: &BTreeMap<String, String>, those: &BTreeMap<String, String>, added: bool| {
        let differing = these
            .iter()
            .filter(|(key, value)| those.get(*key) != Some(value));
        differing
            .map(|(key, value)| (key.clone(), added, value.clone()))
            .collect::<Vec<_>>()
    };
    let mut changes = [only(&old, &new, false), only(&new, &old, true)].concat();
    changes.sort();
    let lines: Vec<_> = changes
        .iter()
        .map(|(key, added, value)| format!("{} {key}: {value}", if *added { '+' } else { '-' }))
        .collect();
    if lines.is_empty() {
        vec!["nothing".into()]
    } else {
        lines
    }
}
