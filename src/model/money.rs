//! Dollars as exact decimals.

use rust_decimal::Decimal;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::{fmt, str::FromStr};

/// Written as a JSON string, so that no reader rounds it; read from a string or a number.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(try_from = "Written", into = "String")]
pub struct Usd(Decimal);

#[derive(Deserialize, JsonSchema)]
#[serde(untagged)]
enum Written {
    Text(String),
    Number(f64),
}

impl Usd {
    /// No money.
    pub const ZERO: Self = Self(Decimal::ZERO);

    /// The sum of the two, which never wraps.
    pub fn plus(self, more: Self) -> Self {
        Self(self.0.saturating_add(more.0).normalize())
    }

    /// What is left once `spent` is taken away, which is never less than nothing.
    pub fn minus(self, spent: Self) -> Self {
        Self(self.0.saturating_sub(spent.0).normalize()).max(Self::ZERO)
    }
}

impl FromStr for Usd {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let plain = text
            .bytes()
            .all(|byte| byte.is_ascii_digit() || byte == b'.');
        let amount = Decimal::from_str_exact(text)
            .ok()
            .map(|amount| amount.normalize());
        amount
            .filter(|amount| {
                plain && amount.scale() <= 9 && *amount <= Decimal::from(1_000_000_000)
            })
            .map(Self)
            .ok_or("expected dollars from 0 to 1000000000 with at most 9 decimals, such as 0.25")
    }
}

impl TryFrom<Written> for Usd {
    type Error = &'static str;

    fn try_from(written: Written) -> Result<Self, Self::Error> {
        match written {
            Written::Text(text) => text.parse(),
            Written::Number(number) => number.to_string().parse(),
        }
    }
}

impl From<Usd> for String {
    fn from(amount: Usd) -> Self {
        amount.to_string()
    }
}

impl fmt::Display for Usd {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
