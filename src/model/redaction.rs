//! Hiding the secrets in a command or a diff before it is kept.
//!
//! Secrets are told by their shape, or by the name that they are given. One that has neither is not found. Each pass
//! reads the text once, so that no command can make a check slow.

use super::secret::{contains_secret, redact};
use std::ops::Range;

/// The most that is kept of one command, with the note that says it was cut.
const MAX_KEPT_BYTES: usize = 16 << 10;
const HIDDEN: &str = "[hidden]";

/// How well-known credentials begin. These are found anywhere in a word.
const DISTINCT_PREFIXES: [&str; 17] = [
    "ghp_",
    "gho_",
    "ghu_",
    "ghs_",
    "ghr_",
    "github_pat_",
    "glpat-",
    "xoxa-",
    "xoxb-",
    "xoxe-",
    "xoxp-",
    "xoxr-",
    "xoxs-",
    "xapp-",
    "AKIA",
    "ASIA",
    "AIza",
];
/// These also occur in ordinary names, so they count only at the start of a word that does not read as one.
const SHORT_PREFIXES: [&str; 8] = [
    "sk-", "sk_live_", "sk_test_", "rk_live_", "npm_", "pypi-", "hf_", "xox",
];
/// How much has to follow a prefix.
const MIN_CREDENTIAL_BYTES: usize = 12;
const MAX_LOOK_BACK_BYTES: usize = 128;
const MAX_USER_NAME_BYTES: usize = 128;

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

/// Hides the body of each PEM private key.
fn hide_private_keys(text: &str) -> String {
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
    from(rest, alphabet_end.min(last_line))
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
    kept + from(text, copied_to)
}

/// A run of letters, digits, `_` and `-`, and where it stands.
struct Word<'a> {
    text: &'a str,
    word: &'a str,
    start: usize,
    end: usize,
}

impl<'a> Word<'a> {
    fn next(text: &'a str, at: usize) -> Option<Self> {
        let start = at + from(text, at).find(is_word_char)?;
        let end = skip(text, start, is_word_char);
        let word = text.get(start..end)?;
        Some(Self {
            text,
            word,
            start,
            end,
        })
    }

    fn secret(&self) -> Option<Range<usize>> {
        if from(self.text, self.end).starts_with("://") {
            return self.url_credentials();
        }
        self.json_web_token()
            .or_else(|| self.well_known_credential())
            .or_else(|| self.user_password())
            .or_else(|| self.password_option())
            .or_else(|| self.named_value())
    }

    /// Where the word would start if it follows an escaped line end or tab, as it can in a tool call's JSON.
    fn unescaped_start(&self) -> usize {
        let follows_backslash = self
            .text
            .get(..self.start)
            .is_some_and(|before| before.ends_with('\\'));
        let is_escape = follows_backslash && self.word.starts_with(['n', 'r', 't']);
        self.start + usize::from(is_escape)
    }

    /// `https://user:pass@host`. A user alone is often a token, except over SSH.
    fn url_credentials(&self) -> Option<Range<usize>> {
        let start = self.end + "://".len();
        let end = skip(self.text, start, |c| {
            !c.is_whitespace() && !"/\"'`".contains(c)
        });
        let (user, _) = self.text.get(start..end)?.rsplit_once('@')?;
        let is_ssh_user = self.word.ends_with("ssh") && !user.contains(':');
        (!is_ssh_user).then_some(start..start + user.len())
    }

    fn json_web_token(&self) -> Option<Range<usize>> {
        let start = self.unescaped_start();
        let has_header =
            from(self.text, start).starts_with("eyJ") && self.word.len() >= MIN_CREDENTIAL_BYTES;
        if !has_header || !from(self.text, self.end).starts_with('.') {
            return None;
        }
        Some(start..skip(self.text, start, |c| is_word_char(c) || c == '.'))
    }

    /// The prefix stays, since it tells a reader what kind of credential was there.
    fn well_known_credential(&self) -> Option<Range<usize>> {
        if self.word.len() <= MIN_CREDENTIAL_BYTES {
            return None;
        }
        let after_prefix = self
            .after_distinct_prefix()
            .or_else(|| self.after_short_prefix())?;
        (self.end - after_prefix >= MIN_CREDENTIAL_BYTES).then_some(after_prefix..self.end)
    }

    fn after_distinct_prefix(&self) -> Option<usize> {
        // A word that is given a value is a name, such as ASIA_PACIFIC_REGION.
        if from(self.text, self.end).starts_with('=') {
            return None;
        }
        let after = |prefix: &&str| Some(self.start + self.word.find(prefix)? + prefix.len());
        DISTINCT_PREFIXES.iter().filter_map(after).min()
    }

    fn after_short_prefix(&self) -> Option<usize> {
        let word = self.text.get(self.unescaped_start()..self.end)?;
        let rest = SHORT_PREFIXES
            .iter()
            .find_map(|prefix| word.strip_prefix(prefix))?;
        // A name such as npm_config_registry is made of short words.
        let reads_as_name = rest
            .split(['_', '-'])
            .all(|part| part.len() < MIN_CREDENTIAL_BYTES);
        (!reads_as_name).then_some(self.end - rest.len())
    }

    /// `-u user:pass`, as curl takes it.
    fn user_password(&self) -> Option<Range<usize>> {
        let after_flag = match self.word {
            "-u" | "-U" | "--user" | "--proxy-user" => {
                skip(self.text, self.end, |c| c == ' ' || c == '=')
            }
            joined if joined.starts_with("-u") => self.start + "-u".len(),
            _ => return None,
        };
        let quote = quote_at(self.text, after_flag);
        let user_start = after_flag + quote.len();
        let mut user = from(self.text, user_start)
            .bytes()
            .take(MAX_USER_NAME_BYTES);
        let colon =
            user_start + user.position(|byte| byte == b':' || byte.is_ascii_whitespace())?;
        if !from(self.text, colon).starts_with(':') || from(self.text, colon).starts_with("://") {
            return None;
        }
        // `docker run -u 1000:1000` names a user and a group.
        let is_user_id = self.text.get(user_start..colon)?.parse::<u32>().is_ok();
        if is_user_id {
            return None;
        }
        literal(self.text, colon + 1, quote)
    }

    /// The short option by which a well-known program takes a password, as in `mysql -pSECRET`.
    fn password_option(&self) -> Option<Range<usize>> {
        let is_in = |programs: &[&str]| {
            programs
                .iter()
                .any(|program| self.earlier_in_command().contains(program))
        };
        let value_at = match self.word {
            "-p" if is_in(&["sshpass", " login ", "mongo"]) => {
                skip(self.text, self.end, |c| c == ' ')
            }
            "-a" if is_in(&["redis-cli"]) => skip(self.text, self.end, |c| c == ' '),
            joined if joined.starts_with("-p") && is_in(&["mysql", "mariadb"]) => {
                self.start + "-p".len()
            }
            _ => return None,
        };
        let quote = quote_at(self.text, value_at);
        literal(self.text, value_at + quote.len(), quote)
    }

    /// What stands shortly before the word, in the same simple command.
    fn earlier_in_command(&self) -> &str {
        let start = self
            .text
            .ceil_char_boundary(self.start.saturating_sub(MAX_LOOK_BACK_BYTES));
        let earlier = self.text.get(start..self.start).unwrap_or_default();
        earlier
            .rsplit([';', '&', '|', '\n'])
            .next()
            .unwrap_or_default()
    }

    /// `NAME=value`, `"name": "value"`, `Name: value` and `--name value`, where the name says that it is a secret.
    fn named_value(&self) -> Option<Range<usize>> {
        let name = self.word.to_ascii_lowercase();
        let is_authorization = name.ends_with("authorization");
        if !is_authorization && !names_a_secret(&name) {
            return None;
        }
        let value_at = self.after_assignment().or_else(|| self.after_flag())?;
        let quote = quote_at(self.text, value_at);
        let mut start = value_at + quote.len();
        if is_authorization {
            start = after_scheme(self.text, start);
        }
        literal(self.text, start, quote)
    }

    fn after_assignment(&self) -> Option<usize> {
        let after_name = self.end + quote_at(self.text, self.end).len();
        let sign_at = skip(self.text, after_name, |c| c == ' ');
        let sign = from(self.text, sign_at);
        if !sign.starts_with(['=', ':']) || sign.starts_with("==") || sign.starts_with("::") {
            return None;
        }
        // In `TOKEN= make`, the value is empty and the next word is the program.
        let is_shell_assignment = sign_at == self.end && sign.starts_with('=');
        if is_shell_assignment {
            return Some(sign_at + 1);
        }
        Some(skip(self.text, sign_at + 1, |c| c == ' '))
    }

    /// A flag's value follows a space, or a comma in a JSON list of arguments.
    fn after_flag(&self) -> Option<usize> {
        let after_name = self.end + quote_at(self.text, self.end).len();
        let value_at = skip(self.text, after_name, |c| c == ' ' || c == ',');
        let value = from(self.text, value_at + quote_at(self.text, value_at).len());
        // `aws configure set NAME VALUE` and `npm config set NAME VALUE` give a setting its value in the same way.
        let takes_value = self.word.starts_with('-') || self.earlier_in_command().contains(" set ");
        let has_value = takes_value && value_at > after_name && !value.starts_with('-');
        has_value.then_some(value_at)
    }
}

/// Whether a lower-case name is that of a secret, and not of a switch or of the place where a secret is.
fn names_a_secret(name: &str) -> bool {
    const ANYWHERE: [&str; 8] = [
        "token",
        "secret",
        "password",
        "passwd",
        "passphrase",
        "credential",
        "key_",
        "key-",
    ];
    const ENDINGS: [&str; 7] = ["key", "_pass", "-pass", "_pwd", "_auth", "-auth", "cookie"];
    const HARMLESS_ENDINGS: [&str; 5] = ["-stdin", "-file", "_file", "-path", "_path"];
    let is_harmless =
        name.starts_with("--no-") || HARMLESS_ENDINGS.iter().any(|ending| name.ends_with(ending));
    let says_so = ANYWHERE.iter().any(|word| name.contains(word))
        || ENDINGS.iter().any(|ending| name.ends_with(ending));
    says_so && !is_harmless
}

/// Passes over `Bearer ` or the like, if that is what stands at `at`.
fn after_scheme(text: &str, at: usize) -> usize {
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
    if is_scheme && from(text, end).starts_with(' ') {
        skip(text, end, |c| c == ' ')
    } else {
        at
    }
}

/// The value that starts at `start`, inside `quote` if that is not empty.
///
/// A variable or a command substitution is not a secret, and hiding one would hide what was run.
fn literal(text: &str, start: usize, quote: &str) -> Option<Range<usize>> {
    let expands = quote != "'";
    if expands && from(text, start).starts_with(['$', '`', '{']) {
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
    if from(text, after_quote).starts_with(|c: char| c.is_alphanumeric()) {
        return Some(start..skip(text, after_quote, is_bare_char));
    }
    Some(start..end)
}

/// Where the quote closes, if it does so on the same line.
fn closing_quote(text: &str, start: usize, quote: &str) -> Option<usize> {
    if quote.is_empty() {
        return None;
    }
    let mut chars = from(text, start).char_indices();
    while let Some((offset, c)) = chars.next() {
        if from(text, start + offset).starts_with(quote) {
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
fn quote_at(text: &str, at: usize) -> &'static str {
    let rest = from(text, at);
    let quote = ["\"", "'", "\\\""]
        .into_iter()
        .find(|quote| rest.starts_with(quote));
    quote.unwrap_or_default()
}

fn is_word_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || c == '-'
}

/// Whether a value that is not quoted goes on through this character.
fn is_bare_char(c: char) -> bool {
    !c.is_whitespace() && !"\"'`\\;&|<>()".contains(c)
}

/// Where the run of such characters that starts at `at` ends.
fn skip(text: &str, at: usize, is_skipped: impl Fn(char) -> bool) -> usize {
    text.len() - from(text, at).trim_start_matches(is_skipped).len()
}

fn from(text: &str, at: usize) -> &str {
    text.get(at..).unwrap_or_default()
}

#[cfg(test)]
mod tests;
