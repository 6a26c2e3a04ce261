//! Keeps other people's text from becoming a link or a mention in a chat or a notification.

use super::{ActionId, builtin, redaction::hide_secrets, text};

/// Escaped, this many characters still fit Slack's 3,000 and ntfy's 4,096 bytes.
const MAX_CHARS: usize = 500;
/// The full stop, and what a browser takes for one in a host's name.
const DOTS: [char; 5] = ['.', '\u{3002}', '\u{ff0e}', '\u{ff61}', '\u{2024}'];

/// One short line with no known form of secret in it.
pub fn brief(text: &str) -> String {
    let line = text::visible(hide_secrets(text));
    let mut kept: String = line.chars().take(MAX_CHARS).collect();
    if kept.len() < line.len() {
        kept.push('…');
    }
    kept
}

/// The same line, in which no program finds an address, a mention or a channel: `example[.]com`, `[at]here`.
pub fn inert(text: &str) -> String {
    let words: Vec<_> = brief(text).split(' ').map(inert_word).collect();
    words.join(" ")
}

/// Escapes the three characters that Slack's and a desktop's markup are made of.
pub fn without_markup(text: &str) -> String {
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
}

fn inert_word(word: &str) -> String {
    if is_builtin_action(word.trim_end_matches([',', '.'])) {
        return word.into();
    }
    let mut inert = String::new();
    let mut chars = word.chars().peekable();
    while let Some(c) = chars.next() {
        let is_inside = chars.peek().is_some();
        match c {
            '@' => inert += "[at]",
            '#' => inert += "[#]",
            ':' if is_inside && !inert.ends_with("uid_hash") => inert += "[:]",
            _ if is_inside && DOTS.contains(&c) => inert += "[.]",
            _ => inert.push(c),
        }
    }
    inert
}

/// These names are ours. Any other action's may have been chosen by an agent.
fn is_builtin_action(word: &str) -> bool {
    word.parse::<ActionId>()
        .is_ok_and(|action| builtin(&action).is_some())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_address_or_mention_survives() {
        for (text, expected) in [
            ("git.push to a.example.", "git.push to a[.]example."),
            ("https://a.example/x", "https[:]//a[.]example/x"),
            ("mcp.a.example", "mcp[.]a[.]example"),
            ("a\u{3002}example tel:5", "a[.]example tel[:]5"),
            ("@here #ops a@b.example", "[at]here [#]ops a[at]b[.]example"),
            ("by: uid_hash:f0618a8e41c2", "by: uid_hash:f0618a8e41c2"),
            ("a\r\nClick: b", "a\\r\\nClick: b"),
        ] {
            assert_eq!(inert(text), expected);
        }
    }

    #[test]
    fn the_longest_text_fits_slack_and_ntfy() {
        for c in ["&", "@", "\u{1f600}", "\0"] {
            assert!(without_markup(&inert(&c.repeat(9000))).len() < 2600);
        }
    }
}
