//! One word of a text, and the secret that it is or introduces.

use super::scanning::{after_scheme, is_word_char, literal, quote_at, skip, text_from};
use std::ops::Range;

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
pub const MIN_CREDENTIAL_BYTES: usize = 12;
const MAX_LOOK_BACK_BYTES: usize = 128;
const MAX_USER_NAME_BYTES: usize = 128;

/// A run of letters, digits, `_` and `-`, and where it stands.
pub struct Word<'a> {
    text: &'a str,
    word: &'a str,
    start: usize,
    pub end: usize,
}

impl<'a> Word<'a> {
    /// The first word at or after the byte `at`.
    pub fn next(text: &'a str, at: usize) -> Option<Self> {
        let start = at + text_from(text, at).find(is_word_char)?;
        let end = skip(text, start, is_word_char);
        let word = text.get(start..end)?;
        Some(Self {
            text,
            word,
            start,
            end,
        })
    }

    /// Where in the text the secret lies, if there is one.
    pub fn secret(&self) -> Option<Range<usize>> {
        if text_from(self.text, self.end).starts_with("://") {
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
        let has_header = text_from(self.text, start).starts_with("eyJ")
            && self.word.len() >= MIN_CREDENTIAL_BYTES;
        if !has_header || !text_from(self.text, self.end).starts_with('.') {
            return None;
        }
        Some(start..skip(self.text, start, |c| is_word_char(c) || c == '.'))
    }

    /// The prefix stays, since it tells a reader what kind of credential was there.
    pub fn well_known_credential(&self) -> Option<Range<usize>> {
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
        if text_from(self.text, self.end).starts_with('=') {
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
        let mut user = text_from(self.text, user_start)
            .bytes()
            .take(MAX_USER_NAME_BYTES);
        let colon =
            user_start + user.position(|byte| byte == b':' || byte.is_ascii_whitespace())?;
        if !text_from(self.text, colon).starts_with(':')
            || text_from(self.text, colon).starts_with("://")
        {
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
        let sign = text_from(self.text, sign_at);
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
        let value = text_from(self.text, value_at + quote_at(self.text, value_at).len());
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
