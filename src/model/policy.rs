//! A policy, as it is written in TOML and as it is signed. What is not set is left out, so its digest never changes.

use super::{
    AbsolutePath, ActionId, ActionPattern, ApprovalRule, Blast, ContextKey, Day, DeclaredActions,
    Disposition, Exclusion, Groups, Level, Result, Retention, Span, Usd, Workload, covers,
    ids::{self, text_type},
    is_default,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;
use std::collections::BTreeMap;

/// The org's rules, or a member's.
#[serde_with::apply(
    Vec => #[serde(skip_serializing_if = "Vec::is_empty")],
    BTreeMap => #[serde(skip_serializing_if = "BTreeMap::is_empty")],
)]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Policy {
    pub exclude: Vec<Exclusion>,
    pub scratch: Vec<AbsolutePath>,
    #[serde(skip_serializing_if = "is_default")]
    pub limits: Limits,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub actions: DeclaredActions,
    pub commands: BTreeMap<CommandPattern, ActionId>,
    pub systems: BTreeMap<SystemName, Rules>,
    #[serde(skip_serializing_if = "is_default")]
    pub groups: Groups,
    pub approvals: Vec<ApprovalRule>,
    pub workloads: Vec<Workload>,
}

/// What a policy lets a grant be.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Limits {
    pub default_ttl: Option<Span>,
    pub max_ttl: Option<Span>,
    pub max_actions: Option<std::num::NonZeroU32>,
    pub max_level: Option<Level>,
    /// For each principal, across their grants, in one calendar day in UTC.
    pub max_cost_usd_per_day: Option<Usd>,
    #[serde(skip_serializing_if = "is_default")]
    pub forbid_delegation: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub org_owned_agents_only: bool,
    /// Whether `start --unconfined` is refused.
    #[serde(skip_serializing_if = "is_default")]
    pub require_confinement: bool,
    /// How long judged commands are kept. Only the org's value counts.
    pub keep_commands: Option<Retention>,
}

impl Limits {
    /// The level of a grant that asks for none.
    pub fn default_level(&self) -> Level {
        Level::Bounded.min(self.max_level.unwrap_or(Level::Bounded))
    }
}

/// One system's rules.
#[serde_with::apply(Vec => #[serde(default, skip_serializing_if = "Vec::is_empty")])]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Rules {
    pub max_blast_radius: Blast,
    pub allow: Vec<BareAction>,
    pub propose: Vec<BareAction>,
    pub deny: Vec<BareAction>,
    pub autonomous: Vec<BareAction>,
    pub conditions: Vec<Condition>,
}

text_type!(
    SystemName,
    "a system's name in lower case, such as git",
    |text| { ids::is_word(&text, 64, "_-").then_some(text) }
);
text_type!(
    BareAction,
    "an action without its system, such as push or ticket.*",
    |text| {
        format!("mcp.{text}")
            .parse::<ActionPattern>()
            .is_ok()
            .then_some(text)
    }
);
text_type!(
    CommandPattern,
    "a program and its first operands, with one space between and no options",
    |text| {
        (text.len() <= 256
            && text
                .split(' ')
                .all(|word| !word.is_empty() && !word.starts_with('-')))
        .then_some(text)
    }
);
text_type!(
    ClockTime,
    "a time of day from \"00:00\" to \"24:00\"",
    |text| {
        let valid = text.len() == 5
            && jiff::civil::Time::strptime("%H:%M", &text).is_ok()
            && !text.contains(' ');
        (valid || text == "24:00").then_some(text)
    }
);
text_type!(Zone, "a time zone such as \"Europe/Paris\"", |text| {
    Zone::rules_of(&text).map(|_| text)
});

impl Zone {
    /// The zones are built in, so that a policy means the same on every machine.
    pub fn rules_of(name: &str) -> Option<jiff::tz::TimeZone> {
        jiff::tz::TimeZoneDatabase::bundled()
            .get(name)
            .ok()
            .filter(|zone| !zone.is_unknown())
    }
}

/// Either a test of the request's context, or a window of time.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, remote = "Self")]
#[schemars(!remote)]
pub struct Condition {
    pub key: Option<ContextKey>,
    pub one_of: Option<Vec<String>>,
    pub days: Option<Vec<Day>>,
    pub from: Option<ClockTime>,
    pub to: Option<ClockTime>,
    pub zone: Option<Zone>,
}

impl Serialize for Condition {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Self::serialize(self, serializer)
    }
}

impl<'de> Deserialize<'de> for Condition {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let condition = Self::deserialize(deserializer)?;
        if !condition.is_context_test() && !condition.is_window() {
            return Err(serde::de::Error::custom(
                "a condition has either key and one_of, or a window: days, or two different times from and to",
            ));
        }
        Ok(condition)
    }
}

impl Condition {
    fn is_context_test(&self) -> bool {
        let has_times = self.from.is_some() || self.to.is_some();
        let has_part_of_window = self.days.is_some() || has_times || self.zone.is_some();
        self.key.is_some() && self.one_of.is_some() && !has_part_of_window
    }

    fn is_window(&self) -> bool {
        if self.key.is_some() || self.one_of.is_some() {
            return false;
        }
        match (&self.from, &self.to) {
            (Some(from), Some(to)) => from != to,
            (None, None) => self.days.is_some(),
            (Some(_), None) | (None, Some(_)) => false,
        }
    }
}

impl BareAction {
    /// An action's id without its system, if it is in this system.
    pub fn within(system: &str, action: &str) -> Option<Self> {
        action.strip_prefix(system)?.strip_prefix('.')?.parse().ok()
    }
}

/// Whether an entry of a policy's list covers this action, or all that this pattern does.
pub fn is_listed(list: &[BareAction], name: &str) -> bool {
    list.iter().any(|pattern| covers(pattern, name))
}

impl Policy {
    /// The first entry of a list that would never match what its writer meant, and what to write instead.
    pub fn misread(&self) -> Option<(&SystemName, &BareAction, String)> {
        for (system, rules) in &self.systems {
            for entry in rules.entries() {
                if let Some(instead) = correction(system, rules, entry) {
                    return Some((system, entry, instead));
                }
            }
        }
        None
    }
}

fn correction(system: &SystemName, rules: &Rules, entry: &BareAction) -> Option<String> {
    if let Some(bare) = entry.strip_prefix(&format!("{system}.")) {
        return Some(format!("leave the system out: \"{bare}\""));
    }
    if format!("{system}.{entry}")
        .parse::<ActionPattern>()
        .is_err()
    {
        return Some(format!(
            "write it in lower case: \"{}\"",
            entry.to_lowercase()
        ));
    }
    if entry.contains('*') && rules.autonomous.contains(entry) {
        return Some("name each autonomous action exactly".into());
    }
    None
}

impl Rules {
    /// The strictest list that an action is on. One that is on none is denied.
    pub fn listing(&self, action: &str) -> Disposition {
        if is_listed(&self.deny, action) {
            Disposition::Deny
        } else if is_listed(&self.propose, action) {
            Disposition::Propose
        } else if is_listed(&self.allow, action) {
            Disposition::Allow
        } else {
            Disposition::Deny
        }
    }

    /// The entries that let an action through, with or without a question.
    pub fn allowed_or_proposed(&self) -> Vec<BareAction> {
        [&self.allow[..], &self.propose].concat()
    }

    /// Every entry of every list.
    pub fn entries(&self) -> impl Iterator<Item = &BareAction> {
        [&self.allow, &self.propose, &self.deny, &self.autonomous]
            .into_iter()
            .flatten()
    }
}
