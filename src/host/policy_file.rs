//! Reading a policy from TOML. An error gives its line and a suggestion.

use super::toml_text;
use crate::model::{Code, Policy, Result, check_workloads, is_default};
use std::path::Path;

/// A policy that is built in.
#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Starter {
    Coding,
}

impl Starter {
    /// Its rules.
    pub fn policy(self) -> Result<Policy> {
        parse(
            include_str!("../../examples/policies/coding.toml"),
            "coding.toml",
        )
    }
}

/// The policy in a file.
pub fn read(path: &Path) -> Result<Policy> {
    parse(&super::read_text(path)?, &path.display().to_string())
}

/// The policy in a text. `name` says in an error where the text came from.
pub fn parse(text: &str, name: &str) -> Result<Policy> {
    let form = "`delegation policy check --help` shows the form";
    let policy: Policy = toml_text::parse(text, name, Some(form))?;
    Code::Invalid.unless(
        !is_default(&policy),
        format_args!("{name} is empty"),
        "to deny everything: delegation policy delete",
    )?;
    for (action, declared) in &policy.actions {
        if let Some(why) = declared.why_unused(action) {
            let cause = format_args!("{name}: the action {action} {why}");
            return Err(Code::Invalid.because(cause, "correct or remove that key"));
        }
    }
    check_workloads(&policy.workloads)?;
    match policy.misread() {
        None => Ok(policy),
        Some((system, entry, instead)) => {
            let place = toml_text::line_at(text, name, offset_of(text, system, entry).unwrap_or(0));
            Err(Code::Invalid.because(
                format_args!("{place}: \"{entry}\" can never match in {system}"),
                instead,
            ))
        }
    }
}

fn offset_of(text: &str, system: &str, entry: &str) -> Option<usize> {
    let document = toml::de::DeTable::parse(text).ok()?;
    let rules = document
        .get_ref()
        .get("systems")?
        .get_ref()
        .get(system)?
        .get_ref()
        .as_table()?;
    let items = rules
        .values()
        .filter_map(|list| list.get_ref().as_array())
        .flatten();
    items
        .filter(|item| item.get_ref().as_str() == Some(entry))
        .map(|item| item.span().start)
        .next_back()
}
