//! Hiding the secrets in a command or a diff before it is kept.
//!
//! Secrets are told by their shape, or by the name that they are given. One that has neither is not found. Each pass
//! reads the text once, so that no command can make a check slow.

mod private_keys;
mod scanning;
mod word;

use super::secret::{contains_secret, redact};
use private_keys::hide_private_keys;
use scanning::{HIDDEN, text_from};
use word::{MIN_CREDENTIAL_BYTES, Word};

/// The most that is kept of one command, with the note that says it was cut.
const MAX_KEPT_BYTES: usize = 16 << 10;

/// A command as the ledger keeps it: its secrets hidden, and cut short if it is long.
pub fn text_to_keep(command: &str) -> String {
    // The cut comes last, or it could leave half a secret that is no longer recognised.
    cut(hide_secrets(command))
}

/// The text with all that may be a secret hidden.
pub fn hide_secrets(text: &str) -> String {
    let without_own_secrets = redact(text);
    let without_keys = hide_private_keys(&without_own_secrets);
    hide_credentials(&without_keys)
}

/// Whether a file's text holds something that is worth a warning. It takes more than hiding does, since code is full of
/// names such as `token` that are given no secret.
pub fn looks_like_secret(text: &str) -> bool {
    if contains_secret(text) || hide_private_keys(text) != text {
        return true;
    }
    let mut at = 0;
    while let Some(word) = Word::next(text, at) {
        at = word.end;
        let Some(secret) = word.secret() else {
            continue;
        };
        let value = text.get(secret.clone()).unwrap_or_default();
        if word.well_known_credential().is_some() || looks_random(value) {
            return true;
        }
        at = at.max(secret.end);
    }
    false
}

/// Whether a value is one long run of letters and digits, as a made-up credential is and a name or a phrase is not.
fn looks_random(value: &str) -> bool {
    let is_mixed = |part: &str| {
        part.len() >= MIN_CREDENTIAL_BYTES
            && part.contains(|c: char| c.is_ascii_digit())
            && part.contains(|c: char| c.is_ascii_alphabetic())
    };
    !value.contains(' ') && value.split(['_', '-', '.', ':']).any(is_mixed)
}

fn cut(mut text: String) -> String {
    if text.len() <= MAX_KEPT_BYTES {
        return text;
    }
    let note = format!("… [cut: {} bytes in all]", text.len());
    text.truncate(text.floor_char_boundary(MAX_KEPT_BYTES - note.len()));
    text + &note
}

/// Goes from word to word, and hides whatever secret each word is or introduces.
fn hide_credentials(text: &str) -> String {
    let mut kept = String::with_capacity(text.len());
    let mut copied_to = 0;
    let mut at = 0;
    while let Some(word) = Word::next(text, at) {
        at = word.end;
        if let Some(secret) = word.secret().filter(|secret| !secret.is_empty()) {
            kept += text.get(copied_to..secret.start).unwrap_or_default();
            kept += HIDDEN;
            copied_to = secret.end;
            at = at.max(secret.end);
        }
    }
    kept + text_from(text, copied_to)
}

#[cfg(test)]
mod tests;
