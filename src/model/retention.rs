//! How long commands are kept.

use super::time::Span;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, de};
use serde_with::SerializeDisplay;
use std::fmt;

/// How long a command is kept after it was last judged: a length of time such as `90d`, or `0` for not at all.
#[derive(Clone, Copy, Debug, PartialEq, SerializeDisplay, JsonSchema)]
#[schemars(with = "String")]
pub struct Retention {
    pub seconds: u64,
}

impl Retention {
    /// Nothing is kept.
    pub const NEVER: Self = Self { seconds: 0 };
}

impl Default for Retention {
    fn default() -> Self {
        Self {
            seconds: 90 * 86_400,
        }
    }
}

impl fmt::Display for Retention {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if *self == Self::NEVER {
            f.write_str("0")
        } else {
            Span(self.seconds).fmt(f)
        }
    }
}

impl<'de> Deserialize<'de> for Retention {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged)]
        enum Written {
            Length(Span),
            Number(u64),
            Text(String),
        }
        match Written::deserialize(deserializer) {
            Ok(Written::Length(Span(seconds))) => Ok(Self { seconds }),
            Ok(Written::Number(0)) => Ok(Self::NEVER),
            Ok(Written::Text(text)) if matches!(&*text, "0" | "0s" | "0d") => Ok(Self::NEVER),
            _ => Err(de::Error::custom(
                "expected a length of time such as \"90d\", or 0 to keep no commands",
            )),
        }
    }
}
