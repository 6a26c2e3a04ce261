//! The level layer: the table of levels, and the actions and destinations that a grant names.

use super::{answer::Answer, pushes};
use crate::model::{
    Act, Class, Code, Destination, Disposition, Globs, Grant, GrantTerms, Level, covers, text,
};
use std::{cell::OnceCell, path::Path, sync::Arc};

/// What a level says about a class of actions.
#[derive(Clone, Copy, PartialEq)]
enum Cell {
    Allow,
    Propose,
    /// Allowed if the grant names it, and else denied.
    Named,
    /// Allowed if the grant names it, and else proposed.
    NamedElsePropose,
}

#[rustfmt::skip]
fn cell(level: Level, class: Class) -> Cell {
    use Cell::{Allow, Named, NamedElsePropose, Propose};
    let [read, local, destructive, outward, strategic] = match level {
        Level::Attended    => [Allow, Propose, Propose,          Propose, Propose],
        Level::Bounded     => [Allow, Allow,   Propose,          Propose, Propose],
        Level::Scoped      => [Allow, Named,   Named,            Named,   Named  ],
        Level::Operational => [Allow, Named,   Named,            Named,   Propose],
        Level::Full        => [Allow, Allow,   NamedElsePropose, Named,   Named  ],
    };
    match class {
        Class::Read => read,
        Class::Local => local,
        Class::Destructive | Class::Unknown => destructive,
        Class::Outward => outward,
        Class::Strategic | Class::SelfModify => strategic,
    }
}

/// What the table says about one action, once the grant's names have been looked up.
enum Ruling {
    AllowedByLevel,
    AllowedByName,
    Proposed,
    NotNamed,
}

fn ruling(terms: &GrantTerms, action: &str, class: Class) -> Ruling {
    match cell(terms.level, class) {
        Cell::Allow => Ruling::AllowedByLevel,
        Cell::Named | Cell::NamedElsePropose if names(terms, action, class) => {
            Ruling::AllowedByName
        }
        Cell::Propose | Cell::NamedElsePropose => Ruling::Proposed,
        Cell::Named if terms.asks_about_the_rest() => Ruling::Proposed,
        Cell::Named => Ruling::NotNamed,
    }
}

/// Whether the terms name an action. A wildcard names only local actions.
pub fn names(terms: &GrantTerms, action: &str, class: Class) -> bool {
    if class == Class::Local {
        return terms.actions.iter().any(|named| covers(named, action));
    }
    terms.actions.contains(action)
}

/// Whether the level lets a class through with no name and no question.
pub fn allows_unnamed(level: Level, class: Class) -> bool {
    cell(level, class) == Cell::Allow
}

/// The mildest answer that the terms can give about an action, wherever it goes.
pub fn at_best(terms: &GrantTerms, action: &str, class: Class) -> Disposition {
    let has_nowhere_to_go = class == Class::Outward && terms.destinations.is_empty();
    match ruling(terms, action, class) {
        Ruling::AllowedByName if has_nowhere_to_go => Disposition::Deny,
        Ruling::AllowedByLevel | Ruling::AllowedByName => Disposition::Allow,
        Ruling::Proposed => Disposition::Propose,
        Ruling::NotNamed => Disposition::Deny,
    }
}

/// One grant's level, with what it names.
pub struct LevelRules<'a> {
    grant: &'a Grant,
    /// Compiled once for a request, and only if it has an outward act.
    destinations: OnceCell<Arc<Globs>>,
}

impl<'a> LevelRules<'a> {
    /// The rules of this grant alone. Its ancestors have their own.
    pub fn of(grant: &'a Grant) -> Self {
        Self {
            grant,
            destinations: OnceCell::new(),
        }
    }

    /// The level's answer about one act.
    pub fn answer(&self, act: &Act, class: Class) -> Answer {
        let by_table = self.answer_by_table(act, class);
        match pushes::objection(self.grant, act) {
            Some(objection) if objection.decision >= by_table.decision => objection,
            Some(_) | None => by_table,
        }
    }

    fn answer_by_table(&self, act: &Act, class: Class) -> Answer {
        let grant_id = &self.grant.grant_id;
        let level = self.grant.terms.level;
        let action = &act.action;
        match ruling(&self.grant.terms, action, class) {
            Ruling::AllowedByLevel => {
                Answer::allow(format_args!("level {level} allows {class} actions"))
            }
            Ruling::AllowedByName if class == Class::Outward => self.answer_for_named_outward(act),
            Ruling::AllowedByName => Answer::allow(format_args!("grant {grant_id} names {action}")),
            Ruling::Proposed => {
                Answer::propose(format_args!("level {level} asks before {class} actions"))
            }
            Ruling::NotNamed => {
                let cause = format!("grant {grant_id} does not name {action}");
                deny_with_mint("outside_action", &cause, act, class)
            }
        }
    }

    fn answer_for_named_outward(&self, act: &Act) -> Answer {
        let grant_id = &self.grant.grant_id;
        let action = &act.action;
        if act.destination_unknown {
            return Answer::propose(format_args!("where this {action} goes cannot be told"));
        }
        let is_reached = act.destination.as_ref().is_some_and(|to| self.reaches(to));
        if !is_reached {
            let destination = act.destination.as_deref();
            let destination = destination.unwrap_or("an unknown destination");
            let cause = format!("grant {grant_id} does not reach {destination}");
            return deny_with_mint("outside_destination", &cause, act, Class::Outward);
        }
        // Each outward action is charged, and nobody can tell how often a loop will turn.
        if act.repeated {
            return Answer::propose("an outward action in a loop always asks");
        }
        Answer::allow(format_args!("grant {grant_id} names {action}"))
    }

    fn reaches(&self, destination: &Destination) -> bool {
        let globs = self.destinations.get_or_init(|| {
            let patterns = &self.grant.terms.destinations;
            Globs::of_paths(patterns.iter().map(ToString::to_string))
        });
        globs.any_match(Path::new(&**destination))
    }
}

/// A denial whose hint is the mint that would cover the act.
fn deny_with_mint(reason: &str, cause: &str, act: &Act, class: Class) -> Answer {
    let action = &act.action;
    let mut hint = format!("delegation grant mint --level scoped --action {action}");
    if let Some(destination) = &act.destination {
        hint += &format!(" --destination {}", text::quoted(destination));
    } else if class == Class::Outward {
        hint += " --destination DESTINATION";
    }
    Answer::deny(reason, Code::GrantDenied.because(cause, hint))
}
