//! An action that the org declares, and for an MCP tool what its arguments mean.

use super::{ActionPattern, Blast, Class, builtin, covers, ids::text_type, is_default};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;
use std::collections::BTreeMap;

text_type!(
    OwnAction,
    "SYSTEM.ACTION in lower case, and not a built-in action, which cannot be redefined",
    |text| { (text.parse::<ActionPattern>().is_ok() && builtin(&text).is_none()).then_some(text) }
);

/// What kind of action something is, and how much it can break.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Rating {
    pub class: Class,
    pub blast_radius: Blast,
}

/// The `[actions]` table of a policy.
pub type DeclaredActions = BTreeMap<OwnAction, DeclaredAction>;

/// One entry of that table.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DeclaredAction {
    pub class: Class,
    pub blast_radius: Blast,
    /// The files that a call of this MCP tool acts on.
    pub path: Option<Templates>,
    /// Where a call of this MCP tool sends something.
    pub destination: Option<Templates>,
    /// Whether it reaches everything under its path. By default, only a read does not.
    pub recursive: Option<bool>,
    /// Whether a request for it has to declare a cost above zero.
    #[serde(default, skip_serializing_if = "is_default")]
    pub needs_cost: bool,
}

impl DeclaredAction {
    /// Its class and blast radius.
    pub fn rating(&self) -> Rating {
        Rating {
            class: self.class,
            blast_radius: self.blast_radius,
        }
    }

    /// Why its mapping of arguments would do nothing for this action, if it would.
    pub fn why_unused(&self, action: &str) -> Option<&'static str> {
        let mappings = || self.path.iter().chain(&self.destination);
        if mappings().any(|templates| templates.each().is_empty()) {
            return Some("has an empty list as its path or destination");
        }
        if mappings().next().is_some() && !action.starts_with("mcp.") {
            return Some("has a path or destination, which only an MCP tool can have");
        }
        if self.recursive.is_some() && self.path.is_none() {
            return Some("says whether it is recursive, and has no path");
        }
        None
    }

    /// Whether it reaches everything under its path.
    pub fn is_recursive(&self) -> bool {
        self.recursive.unwrap_or(self.class != Class::Read)
    }
}

/// The entry with an action's exact name, or else every pattern that covers it.
pub fn declarations_of<'a>(all: &'a DeclaredActions, action: &str) -> Vec<&'a DeclaredAction> {
    if let Some(by_exact_name) = all.get(action) {
        return vec![by_exact_name];
    }
    let covering = all.iter().filter(|(pattern, _)| covers(pattern, action));
    covering.map(|(_, declared)| declared).collect()
}

/// One template, or a list of them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(
    untagged,
    expecting = "expected text such as \"{path}\" or \"github.com/{owner}/{repo}\", or a list of such texts"
)]
pub enum Templates {
    One(Template),
    Several(Vec<Template>),
}

impl Templates {
    /// Each of them.
    pub fn each(&self) -> &[Template] {
        match self {
            Self::One(template) => std::slice::from_ref(template),
            Self::Several(templates) => templates,
        }
    }
}

text_type!(
    Template,
    "at most 256 bytes, in which {name} or {name.inner} stands for an argument",
    |text| ((1..=256).contains(&text.len()) && pieces_of(&text).is_some()).then_some(text)
);

/// A part of a template.
pub enum Piece<'a> {
    Text(&'a str),
    /// An argument's name. Each `.` in it goes into an object.
    Argument(&'a str),
}

impl Template {
    /// Its parts, in order.
    pub fn pieces(&self) -> Vec<Piece<'_>> {
        pieces_of(self).unwrap_or_default()
    }
}

fn pieces_of(template: &str) -> Option<Vec<Piece<'_>>> {
    let mut pieces = Vec::new();
    let mut rest = template;
    while !rest.is_empty() {
        if let Some(opened) = rest.strip_prefix('{') {
            let (name, after) = opened.split_once('}')?;
            if !name.split('.').all(is_argument_name) {
                return None;
            }
            pieces.push(Piece::Argument(name));
            rest = after;
        } else {
            let (text, after) = rest.split_at_checked(rest.find('{').unwrap_or(rest.len()))?;
            if text.contains(|c: char| c == '}' || c.is_control()) {
                return None;
            }
            pieces.push(Piece::Text(text));
            rest = after;
        }
    }
    Some(pieces)
}

fn is_argument_name(name: &str) -> bool {
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || "_-".contains(c);
    !name.is_empty() && name.chars().all(is_allowed)
}
