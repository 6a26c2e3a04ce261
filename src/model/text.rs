//! Text for people: keeping other people's words from acting on a terminal, and wording lists and counts.

use super::{PrincipalRef, Result};
use std::fmt::Display;

/// Control characters, and the invisible ones that reorder, hide or break text.
fn acts_on_terminal(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61c}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}')
}

fn escape(text: &str, escaped: impl Fn(char) -> String) -> String {
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        if acts_on_terminal(c) {
            safe.push_str(&escaped(c))
        } else {
            safe.push(c)
        }
    }
    safe
}

/// One line that shows as what it is.
pub fn visible(text: impl Display) -> String {
    escape(&text.to_string(), |c| c.escape_default().to_string())
}

/// The same for a line of a patch, whose tabs stay.
pub fn visible_but_for_tabs(line: &str) -> String {
    line.split('\t').map(visible).collect::<Vec<_>>().join("\t")
}

/// Compact JSON that is safe to print. Such characters occur only inside strings, where `\u` means the same.
pub fn json(value: &impl serde::Serialize) -> Result<String> {
    let json = serde_json::to_string(value)?;
    Ok(if json.bytes().all(|byte| byte < 0x7f) {
        json
    } else {
        escape(&json, |c| format!("\\u{:04x}", u32::from(c)))
    })
}

/// The items, with commas between them.
pub fn list<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    items
        .into_iter()
        .map(|item| item.to_string())
        .collect::<Vec<_>>()
        .join(", ")
}

/// The first `most` items, and then `and 3 more` if any are left out.
pub fn first_few<T: Display>(items: impl IntoIterator<Item = T>, most: usize) -> Vec<String> {
    let mut items = items.into_iter();
    let mut shown = Vec::from_iter(items.by_ref().take(most).map(|item| item.to_string()));
    let left_out = items.count();
    if left_out > 0 {
        shown.push(format!("and {left_out} more"));
    }
    shown
}

/// `3/10`, or `3` where there is no cap.
pub fn used_of<T: Display>(used: T, cap: Option<T>) -> String {
    match cap {
        Some(cap) => format!("{used}/{cap}"),
        None => used.to_string(),
    }
}

/// `1 action`, `2 actions`.
pub fn count(number: u64, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Shortens a principal's ref for display, as git does a commit's.
pub fn short(who: &str) -> String {
    if who.starts_with(PrincipalRef::PREFIX) {
        who.chars().take(21).collect()
    } else {
        who.to_owned()
    }
}

/// A word that a shell reads back as itself.
pub fn quoted(word: &str) -> std::borrow::Cow<'_, str> {
    shlex::Quoter::new()
        .allow_nul(true)
        .quote(word)
        .unwrap_or(word.into())
}

/// The choice that `wrong` was probably meant to be.
pub fn nearest<'a>(wrong: &str, choices: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let scored = choices
        .into_iter()
        .map(|choice| (strsim::jaro(&wrong.to_lowercase(), choice), choice));
    scored
        .filter(|(score, _)| *score > 0.75)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, choice)| choice)
}
