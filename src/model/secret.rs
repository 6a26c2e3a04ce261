//! Bearers and tokens. Their prefixes let us find one that strayed into other text.

use super::Digest;
use serde::{Deserialize, Serialize};

/// How every bearer starts.
pub const BEARER_PREFIX: &str = "dgrnt_bearer_";
/// How every token starts.
pub const TOKEN_PREFIX: &str = "dtok_secret_";

/// Half of a secret's digits are enough to count as a leak.
const RECOGNISABLE_DIGITS: usize = 32;

/// Has no `Display` or `Debug`, so printing one takes a call to `reveal`.
#[derive(Clone, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Secret(String);

impl Secret {
    /// Makes a secret from random bytes.
    pub fn new(prefix: &str, random: [u8; 32]) -> Self {
        Self(format!("{prefix}{}", Digest::from(random)))
    }

    /// Takes what a caller presents, which may be anything.
    pub fn presented(text: &str) -> Self {
        Self(text.to_owned())
    }

    /// The secret itself.
    pub fn reveal(&self) -> &str {
        &self.0
    }

    /// What the ledger keeps in its place.
    pub fn digest(&self) -> Digest {
        Digest::of(&self.0)
    }
}

fn secrets_in(text: &str) -> impl Iterator<Item = &str> {
    [BEARER_PREFIX, TOKEN_PREFIX]
        .into_iter()
        .flat_map(|prefix| text.split(prefix).skip(1))
        .filter_map(|rest| {
            rest.split(|c: char| !c.is_ascii_hexdigit())
                .next()
                .filter(|digits| digits.len() >= RECOGNISABLE_DIGITS)
        })
}

/// Whether a bearer or token is in the text.
pub fn contains_secret(text: &str) -> bool {
    secrets_in(text).next().is_some()
}

/// The text with each bearer and token hidden.
pub fn redact(text: &str) -> String {
    secrets_in(text).fold(text.to_owned(), |text, digits| {
        text.replace(digits, "[hidden]")
    })
}
