//! Reading a policy from TOML. An error gives its line and a suggestion.

use crate::model::{Code, Policy, Result, check_workloads, is_default, text};
use serde::de::DeserializeOwned;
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

/// Reads TOML. `name` says in an error where the text came from, and `form` where to learn how it is written.
pub fn from_toml<T: DeserializeOwned>(text: &str, name: &str, form: &str) -> Result<T> {
    toml::from_str(text).map_err(|error| {
        // serde names the wrong word, and then the right ones, each in backticks.
        let mut words = error.message().split('`').skip(1).step_by(2);
        let near = words.next().and_then(|wrong| text::nearest(wrong, words));
        let hint = near.map_or(format!("correct that line; {form}"), |near| {
            format!("did you mean `{near}`?")
        });
        let place = line_at(text, name, error.span().map_or(0, |span| span.start));
        Code::Invalid.because(format_args!("{place}: {}", error.message()), hint)
    })
}

fn line_at(text: &str, name: &str, offset: usize) -> String {
    let line_ends = text.bytes().take(offset).filter(|byte| *byte == b'\n');
    format!("{name}, line {}", line_ends.count() + 1)
}

/// The policy in a text. `name` says in an error where the text came from.
pub fn parse(text: &str, name: &str) -> Result<Policy> {
    let at = |offset: usize| line_at(text, name, offset);
    let policy: Policy = from_toml(
        text,
        name,
        "`delegation policy check --help` shows the form",
    )?;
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
            let place = at(offset_of(text, system, entry).unwrap_or(0));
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
