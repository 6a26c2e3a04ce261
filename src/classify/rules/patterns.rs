//! Whether the pattern of a rule, which stands before its `=>`, matches a command's arguments.

use super::options::Arguments;
use crate::{classify::shell::word::Word, model::covers};

/// The answer for one pattern.
pub enum Fit {
    /// It matches, and takes this many operands from the start.
    Yes { operands_taken: usize },
    /// It does not match.
    No,
    /// A computed word stands where the pattern wants a subcommand.
    CannotTell,
}

/// Holds a pattern against a command's arguments.
pub fn fit(pattern: &str, arguments: &Arguments) -> Fit {
    let is_about_options = |token: &&str| token.starts_with(['-', '!']);
    let (conditions, operand_tokens): (Vec<_>, Vec<_>) =
        pattern.split_whitespace().partition(is_about_options);
    if !conditions
        .iter()
        .all(|condition| options_meet(condition, arguments))
    {
        return Fit::No;
    }
    fit_operands(&operand_tokens, &arguments.operands)
}

fn options_meet(condition: &str, arguments: &Arguments) -> bool {
    if condition == "!-*" {
        return !arguments.has_any_option();
    }
    if let Some(names) = condition.strip_prefix('!') {
        return !arguments.has(names);
    }
    let is_among = |choices, value: &Word| is_one_of(choices, &value.text.to_lowercase());
    if let Some((names, choices)) = condition.split_once("!=") {
        return arguments
            .values(names)
            .iter()
            .any(|value| !is_among(choices, value));
    }
    if let Some((names, choices)) = condition.split_once('=') {
        return arguments
            .values(names)
            .iter()
            .any(|value| is_among(choices, value));
    }
    arguments.has(condition)
}

fn fit_operands(tokens: &[&str], operands: &[Word]) -> Fit {
    let mut operands_taken = 0;
    let mut may_skip = false;
    for &token in tokens {
        let rest = operands.get(operands_taken..).unwrap_or_default();
        let matches = |operand: &Word| is_one_of(token, &operand.text);
        match (token, rest.first()) {
            ("...", _) | ("$", None) => {}
            ("$", Some(_)) | (_, None) => return Fit::No,
            _ if may_skip => match rest.iter().position(matches) {
                Some(skipped) => operands_taken += skipped + 1,
                None => return Fit::No,
            },
            (_, Some(next)) if matches(next) => operands_taken += 1,
            (_, Some(next)) if next.starts_computed() => return Fit::CannotTell,
            _ => return Fit::No,
        }
        may_skip = token == "...";
    }
    Fit::Yes { operands_taken }
}

fn is_one_of(choices: &str, text: &str) -> bool {
    choices.split('|').any(|choice| covers(choice, text))
}
