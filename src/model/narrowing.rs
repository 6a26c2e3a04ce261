//! What a member has narrowed without a signature. It is kept apart from their signed policy, which it never changes.

use super::{
    ActionId, BareAction, Blast, Code, Disposition, Error, Exclusion, Policy, PrincipalRef, Result,
    Rules, text,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;
use std::{collections::BTreeSet, fmt};

/// Each decision reads them all, and no signature bounds them.
const MAX_ITEMS: usize = 128;

/// What one request adds to a member's narrowing.
#[skip_serializing_none]
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Restriction {
    /// An action that is to ask first.
    pub propose: Option<ActionId>,
    /// An action that is to be denied.
    pub deny: Option<ActionId>,
    /// What is to be excluded from every grant.
    pub exclude: Option<Exclusion>,
}

/// All that one member has narrowed, since a signed change of their policy last lifted it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Narrowing {
    pub principal_ref: PrincipalRef,
    pub propose: BTreeSet<ActionId>,
    pub deny: BTreeSet<ActionId>,
    pub exclude: BTreeSet<Exclusion>,
    /// The entry that last added to it.
    pub seq: u64,
}

impl Narrowing {
    /// That of a member who has narrowed nothing.
    pub fn none(principal_ref: &PrincipalRef) -> Self {
        Self {
            principal_ref: principal_ref.clone(),
            propose: BTreeSet::new(),
            deny: BTreeSet::new(),
            exclude: BTreeSet::new(),
            seq: 0,
        }
    }

    /// The same, with more added.
    pub fn with(&self, added: &Restriction) -> Result<Self> {
        let mut more = self.clone();
        more.propose.extend(added.propose.clone());
        more.deny.extend(added.deny.clone());
        more.exclude.extend(added.exclude.clone());
        Code::Invalid.unless(
            more.propose.len() + more.deny.len() + more.exclude.len() <= MAX_ITEMS,
            format_args!("at most {MAX_ITEMS} things can be narrowed without a signature"),
            "sign them as a policy: delegation policy apply FILE --member me --approve",
        )?;
        // What could not be added to a policy would leave the member with none that can be read.
        more.added_to(Policy::default())?;
        Ok(more)
    }

    /// The member's signed policy, with this added.
    pub fn added_to(&self, mut policy: Policy) -> Result<Policy> {
        policy.exclude.extend(self.exclude.iter().cloned());
        for action in &self.propose {
            let (rules, name) = rules_for(&mut policy, action)?;
            // An action that is on no list is denied, so proposing that one would widen the policy.
            if rules.listing(&name) == Disposition::Allow {
                rules.propose.push(name);
            }
        }
        for action in &self.deny {
            let (rules, name) = rules_for(&mut policy, action)?;
            rules.deny.push(name);
        }
        Ok(policy)
    }
}

/// The rules of an action's system, and its name there. A member's policy objects to nothing in a system that it does
/// not name, so such a system starts with rules that object to nothing.
fn rules_for<'a>(policy: &'a mut Policy, action: &ActionId) -> Result<(&'a mut Rules, BareAction)> {
    let (system, name) = action.split();
    let no_objection = Rules {
        max_blast_radius: Blast::High,
        allow: vec!["*".parse().map_err(Error::damaged)?],
        propose: Vec::new(),
        deny: Vec::new(),
        autonomous: Vec::new(),
        conditions: Vec::new(),
    };
    let (Ok(system), Ok(name)) = (system.parse(), name.parse()) else {
        let cause = format!("no policy can name {action}");
        return Err(Code::Invalid.because(cause, "name an action such as git.push"));
    };
    Ok((policy.systems.entry(system).or_insert(no_objection), name))
}

fn in_words<'a>(
    propose: impl IntoIterator<Item = &'a ActionId>,
    deny: impl IntoIterator<Item = &'a ActionId>,
    exclude: impl IntoIterator<Item = &'a Exclusion>,
) -> String {
    let lists = [
        ("ask before", text::list(propose)),
        ("deny", text::list(deny)),
        ("exclude", text::list(exclude)),
    ];
    let filled = lists.iter().filter(|(_, items)| !items.is_empty());
    Vec::from_iter(filled.map(|(verb, items)| format!("{verb} {items}"))).join("; ")
}

impl fmt::Display for Restriction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&in_words(&self.propose, &self.deny, &self.exclude))
    }
}

impl fmt::Display for Narrowing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&in_words(&self.propose, &self.deny, &self.exclude))
    }
}
