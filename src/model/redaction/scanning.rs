//! Finding where a value starts and ends. Every position is a byte offset into the whole text.

use std::ops::Range;

/// What stands in a secret's place.
pub const HIDDEN: &str = "[hidden]";

/// Passes over `Bearer ` or the like, if that is what stands at `at`.
pub fn after_scheme(text: &str, at: usize) -> usize {
    const SCHEMES: [&str; 8] = [
        "bearer",
        "basic",
        "token",
        "digest",
        "apikey",
        "bot",
        "oauth",
        "negotiate",
    ];
    let end = skip(text, at, |c| c.is_ascii_alphabetic());
    let word = text.get(at..end).unwrap_or_default();
    let is_scheme = SCHEMES
        .iter()
        .any(|scheme| word.eq_ignore_ascii_case(scheme));
    if is_scheme && text_from(text, end).starts_with(' ') {
        skip(text, end, |c| c == ' ')
    } else {
        at
    }
}

/// The value that starts at `start`, inside `quote` if that is not empty.
///
/// A variable or a command substitution is not a secret, and hiding one would hide what was run.
pub fn literal(text: &str, start: usize, quote: &str) -> Option<Range<usize>> {
    let expands = quote != "'";
    if expands && text_from(text, start).starts_with(['$', '`', '{']) {
        return None;
    }
    let Some(end) = closing_quote(text, start, quote) else {
        return Some(start..skip(text, start, is_bare_char));
    };
    let value = text.get(start..end)?;
    if expands && value.contains("$(") {
        return None;
    }
    // In a shell, what directly follows the closing quote is part of the same word.
    let after_quote = end + quote.len();
    if text_from(text, after_quote).starts_with(|c: char| c.is_alphanumeric()) {
        return Some(start..skip(text, after_quote, is_bare_char));
    }
    Some(start..end)
}

/// Where the quote closes, if it does so on the same line.
fn closing_quote(text: &str, start: usize, quote: &str) -> Option<usize> {
    if quote.is_empty() {
        return None;
    }
    let mut chars = text_from(text, start).char_indices();
    while let Some((offset, c)) = chars.next() {
        if text_from(text, start + offset).starts_with(quote) {
            return Some(start + offset);
        }
        if c == '\n' {
            return None;
        }
        if c == '\\' && quote != "'" {
            chars.next();
        }
    }
    None
}

/// The quote that stands at `at`, or nothing. Inside a JSON string, a double quote is escaped.
pub fn quote_at(text: &str, at: usize) -> &'static str {
    let rest = text_from(text, at);
    let quote = ["\"", "'", "\\\""]
        .into_iter()
        .find(|quote| rest.starts_with(quote));
    quote.unwrap_or_default()
}

/// Whether a `Word` goes on through this character.
pub fn is_word_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || c == '-'
}

/// Whether a value that is not quoted goes on through this character.
fn is_bare_char(c: char) -> bool {
    !c.is_whitespace() && !"\"'`\\;&|<>()".contains(c)
}

/// Where the run of such characters that starts at `at` ends.
pub fn skip(text: &str, at: usize, is_skipped: impl Fn(char) -> bool) -> usize {
    text.len() - text_from(text, at).trim_start_matches(is_skipped).len()
}

/// The text from `at` on.
pub fn text_from(text: &str, at: usize) -> &str {
    text.get(at..).unwrap_or_default()
}
