//! Private keys in PEM form.

use super::scanning::{HIDDEN, skip, text_from};

/// Hides the body of each PEM private key.
pub fn hide_private_keys(text: &str) -> String {
    const BEGIN: &str = "-----BEGIN ";
    let mut blocks = text.split(BEGIN);
    let mut kept = blocks.next().unwrap_or_default().to_owned();
    for block in blocks {
        kept += BEGIN;
        match block.split_once("-----") {
            Some((label, rest)) if label.contains("PRIVATE KEY") => {
                kept.extend([label, "-----", HIDDEN, after_key_body(rest)]);
            }
            _ => kept += block,
        }
    }
    kept
}

/// What follows a key's body. The body ends where its alphabet does, so that it cannot swallow the rest of a command.
fn after_key_body(rest: &str) -> &str {
    // An encrypted key has headers, with `:`, `,` and `-`, before its base64.
    let is_body =
        |c: char| c.is_ascii_alphanumeric() || c.is_ascii_whitespace() || "+/=\\:,-".contains(c);
    let alphabet_end = skip(rest, 0, is_body);
    let last_line = rest.find("-----END ").unwrap_or(alphabet_end);
    text_from(rest, alphabet_end.min(last_line))
}
