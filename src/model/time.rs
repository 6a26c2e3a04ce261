//! Instants and lengths of time.

use jiff::{Timestamp, civil::Date, tz::TimeZone};
use schemars::JsonSchema;
use serde_with::{DeserializeFromStr, SerializeDisplay};
use std::{fmt, str::FromStr};

/// An instant, to the millisecond. Written at a fixed width in UTC, so text order is time order.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    SerializeDisplay,
    DeserializeFromStr,
    JsonSchema,
)]
#[schemars(with = "String")]
pub struct Time(i64);

impl Time {
    /// The same instant, as the calendar library has it.
    pub fn timestamp(self) -> Timestamp {
        Timestamp::from_millisecond(self.0).unwrap_or(Timestamp::MAX)
    }

    /// So many seconds later, or else the last instant that can be written.
    pub fn plus(self, seconds: u64) -> Self {
        let millis = i64::try_from(seconds)
            .unwrap_or(i64::MAX)
            .saturating_mul(1000);
        Self(
            self.0
                .saturating_add(millis)
                .min(Timestamp::MAX.as_millisecond()),
        )
    }

    /// So many seconds earlier, and no earlier than the start of 1970.
    pub fn minus(self, seconds: u64) -> Self {
        let millis = i64::try_from(seconds.saturating_mul(1000)).unwrap_or(i64::MAX);
        Self(self.0.saturating_sub(millis).max(0))
    }

    /// The time from here to `later`, to the nearest second. It is zero if that is not later.
    pub fn until(self, later: Self) -> Span {
        Span(u64::try_from(later.0.saturating_sub(self.0).saturating_add(500) / 1000).unwrap_or(0))
    }

    /// Its calendar day in UTC, such as 2030-01-31.
    pub fn utc_day(self) -> String {
        format!("{:.10}", self.to_string())
    }

    /// To the second, for people.
    pub fn brief(self) -> String {
        format!("{:.0}", self.timestamp())
    }
}

impl From<Timestamp> for Time {
    fn from(timestamp: Timestamp) -> Self {
        Self(timestamp.as_millisecond())
    }
}

impl FromStr for Time {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        // A date parser would also take a time that lacks its offset, and drop the hours.
        let parsed = if text.len() == "2030-01-31".len() {
            text.parse::<Date>()
                .and_then(|date| date.to_zoned_datetime(TimeZone::UTC))
                .map(|start| start.timestamp())
        } else {
            text.parse::<Timestamp>()
        };
        let time = parsed.ok().map(Self::from).filter(|time| time.0 >= 0);
        time.ok_or("expected a time such as 2030-01-31T17:00:00Z, or a date such as 2030-01-31")
    }
}

impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.3}", self.timestamp())
    }
}

const UNITS: [(char, u64); 4] = [('d', 86_400), ('h', 3600), ('m', 60), ('s', 1)];

/// A number of seconds, written `90s`, `15m`, `2h`, `30d` or `1h30m`.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    SerializeDisplay,
    DeserializeFromStr,
    JsonSchema,
)]
#[schemars(with = "String")]
pub struct Span(pub u64);

impl Span {
    /// The two largest units, for people.
    pub fn rough(self) -> String {
        self.to_string()
            .split_inclusive(char::is_alphabetic)
            .take(2)
            .collect()
    }
}

impl FromStr for Span {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let seconds = text
            .split_inclusive(|c: char| !c.is_ascii_digit())
            .try_fold(0u64, |total, part| {
                let (number, unit) = UNITS
                    .iter()
                    .find_map(|(unit, size)| Some((part.strip_suffix(*unit)?, size)))?;
                total.checked_add(u64::from(number.parse::<u32>().ok()?) * unit)
            });
        seconds
            .filter(|seconds| *seconds > 0)
            .map(Self)
            .ok_or("expected a length of time such as 90s, 15m, 2h or 30d")
    }
}

impl From<Span> for std::time::Duration {
    fn from(span: Span) -> Self {
        Self::from_secs(span.0)
    }
}

impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut rest = self.0;
        for (unit, size) in UNITS {
            if rest >= size || (self.0 == 0 && size == 1) {
                write!(f, "{}{unit}", rest / size)?;
                rest %= size;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spans_read_and_print_alike() {
        for (text, seconds) in [
            ("45s", 45),
            ("15m", 900),
            ("2h", 7200),
            ("30d", 2_592_000),
            ("1h30m", 5400),
        ] {
            assert_eq!(text.parse(), Ok(Span(seconds)));
            assert_eq!(Span(seconds).to_string(), text);
        }
        for bad in [
            "",
            "0s",
            "10",
            "h",
            "-1h",
            "+1h",
            "1.5h",
            " 1h",
            "1H",
            "99999999999d",
            "1é",
        ] {
            assert!(bad.parse::<Span>().is_err(), "{bad}");
        }
    }

    #[test]
    fn a_time_needs_its_offset_and_a_date_starts_at_midnight_utc() {
        let read = |text: &str| text.parse::<Time>().map(|time| time.to_string()).ok();
        assert_eq!(read("2030-01-31").unwrap(), "2030-01-31T00:00:00.000Z");
        assert_eq!(
            read("2030-01-31T17:00:00+02:00").unwrap(),
            "2030-01-31T15:00:00.000Z"
        );
        for bad in [
            "never",
            "",
            "2030-01-31T17:00:00",
            "2030-02-30",
            "1969-12-31",
        ] {
            assert_eq!(read(bad), None, "{bad}");
        }
    }
}
