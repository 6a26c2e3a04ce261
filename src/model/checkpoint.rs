//! A place in the log.

use super::Digest;
use serde_with::{DeserializeFromStr, SerializeDisplay};
use std::{fmt, str::FromStr};

/// Written `SEQ:HASH`.
#[derive(Clone, Debug, PartialEq, SerializeDisplay, DeserializeFromStr, schemars::JsonSchema)]
#[schemars(with = "String")]
pub struct Checkpoint {
    pub seq: u64,
    pub hash: Digest,
}

impl FromStr for Checkpoint {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parse = |(seq, hash): (&str, &str)| {
            Some(Self {
                seq: seq.parse().ok()?,
                hash: hash.parse().ok()?,
            })
        };
        let checkpoint = text
            .trim_start_matches('\u{feff}')
            .trim()
            .split_once(':')
            .and_then(parse)
            .filter(|checkpoint| checkpoint.seq > 0);
        checkpoint.ok_or("expected SEQ:HASH, as `delegation audit checkpoint` prints")
    }
}

impl fmt::Display for Checkpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.seq, self.hash)
    }
}
