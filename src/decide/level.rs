//! What a grant's own terms say about an action: its assets, and the table of levels.

use super::answer::Answer;
use crate::model::{
    AbsolutePath, Act, Class, Code, Destination, Disposition, Globs, Grant, GrantTerms, Level,
    covers, text,
};
use std::{cell::OnceCell, path::Path};

#[derive(Clone, Copy)]
enum Cell {
    Allow,
    Propose,
    /// Allowed if the grant names it, else denied.
    Named,
    NamedElsePropose,
}

#[rustfmt::skip]
fn cell(level: Level, class: Class) -> Cell {
    use Cell::*;
    let [local, destructive, outward, strategic] = match level {
        Level::Attended    => [Propose, Propose,          Propose, Propose],
        Level::Bounded     => [Allow,   Propose,          Propose, Propose],
        Level::Scoped      => [Named,   Named,            Named,   Named  ],
        Level::Operational => [Named,   Named,            Named,   Propose],
        Level::Full        => [Allow,   NamedElsePropose, Named,   Named  ],
    };
    match class {
        Class::Read => Allow,
        Class::Local => local,
        Class::Destructive | Class::Unknown => destructive,
        Class::Outward => outward,
        Class::Strategic | Class::SelfModify => strategic,
    }
}

/// A wildcard names only local actions.
pub fn names(terms: &GrantTerms, action: &str, class: Class) -> bool {
    terms
        .actions
        .iter()
        .any(|named| **named == *action || (class == Class::Local && covers(named, action)))
}

/// Whether the level lets a class through with no name and no question.
pub fn is_free(level: Level, class: Class) -> bool {
    matches!(cell(level, class), Cell::Allow)
}

/// The mildest answer that the terms can give about an action, wherever it goes.
pub fn at_best(terms: &GrantTerms, action: &str, class: Class) -> Disposition {
    match (cell(terms.level, class), names(terms, action, class)) {
        (Cell::Allow, _) => Disposition::Allow,
        (Cell::Propose, _) | (Cell::NamedElsePropose, false) => Disposition::Propose,
        (Cell::Named, false) => Disposition::Deny,
        (_, true) if class == Class::Outward && terms.destinations.is_empty() => Disposition::Deny,
        (_, true) => Disposition::Allow,
    }
}

/// One grant's level, with what it names.
pub struct LevelRules<'a> {
    grant: &'a Grant,
    /// Compiled once for a request, and only if it has an outward act.
    destinations: OnceCell<Globs>,
}

impl<'a> LevelRules<'a> {
    pub fn of(grant: &'a Grant) -> Self {
        Self {
            grant,
            destinations: OnceCell::new(),
        }
    }

    /// The level's answer about one act.
    pub fn answer(&self, act: &Act, class: Class) -> Answer {
        let Grant {
            terms, grant_id, ..
        } = self.grant;
        let (level, action) = (terms.level, &act.action);
        match (cell(level, class), names(terms, action, class)) {
            (Cell::Allow, _) => Answer::allow(format_args!("level {level} allows {class} actions")),
            (Cell::Propose, _) | (Cell::NamedElsePropose, false) => {
                Answer::propose(format_args!("level {level} asks before {class} actions"))
            }
            (Cell::Named, false) => outside(
                "outside_action",
                format!("grant {grant_id} does not name {action}"),
                act,
                class,
            ),
            (_, true) if class == Class::Outward => self.answer_for_named_outward(act),
            (_, true) => Answer::allow(format_args!("grant {grant_id} names {action}")),
        }
    }

    fn answer_for_named_outward(&self, act: &Act) -> Answer {
        let grant_id = &self.grant.grant_id;
        if act.destination_unknown {
            return Answer::propose(format_args!(
                "where this {} goes cannot be told",
                act.action
            ));
        }
        if !act
            .destination
            .as_ref()
            .is_some_and(|destination| self.reaches(destination))
        {
            let destination = act
                .destination
                .as_deref()
                .unwrap_or("an unknown destination");
            let cause = format!("grant {grant_id} does not reach {destination}");
            return outside("outside_destination", cause, act, Class::Outward);
        }
        if act.repeated {
            return Answer::propose("an outward action in a loop always asks");
        }
        Answer::allow(format_args!("grant {grant_id} names {}", act.action))
    }

    fn reaches(&self, destination: &Destination) -> bool {
        let patterns = self
            .grant
            .terms
            .destinations
            .iter()
            .map(ToString::to_string);
        self.destinations
            .get_or_init(|| Globs::of_paths(patterns))
            .any_match(Path::new(&**destination))
    }
}

/// A refusal whose hint is the mint that would cover the act.
fn outside(reason: &str, cause: String, act: &Act, class: Class) -> Answer {
    let mut hint = format!(
        "delegation grant mint --level scoped --action {}",
        act.action
    );
    if let Some(destination) = &act.destination {
        hint += &format!(" --destination {}", text::quoted(destination));
    } else if class == Class::Outward {
        hint += " --destination DESTINATION";
    }
    Answer::deny(reason, Code::GrantDenied.because(cause, hint))
}

/// Whether an action works on this machine's files, and so has to say where. Others, such as a note on a ticket, need not.
pub fn needs_path(action: &str) -> bool {
    ["fs.", "git.", "shell.", "agent.", "delegation."]
        .iter()
        .any(|system| action.starts_with(system))
}

/// `whose` has these `assets`. One that has none can change no file.
pub fn within<'a>(
    whose: &str,
    assets: impl Iterator<Item = &'a AbsolutePath> + Clone,
    scratch: &'a [AbsolutePath],
    act: &Act,
    class: Class,
) -> Answer {
    let has_any = assets.clone().next().is_some();
    if class == Class::Read || (has_any && class == Class::SelfModify) {
        return Answer::allow(format_args!(
            "{class} actions are not confined to the assets"
        ));
    }
    let refuse = |cause: String, hint: String| {
        Answer::deny("outside_asset", Code::GrantDenied.because(cause, hint))
    };
    let Some(path) = &act.path else {
        if needs_path(&act.action) {
            let cause = format!(
                "{} names no path, so it is in no asset of {whose}",
                act.action
            );
            return refuse(
                cause,
                "give the absolute path that it acts on as `asset`".into(),
            );
        }
        return Answer::allow("it acts on no path");
    };
    if let Some(folder) = assets
        .chain(scratch)
        .find(|folder| has_any && act.is_in(folder))
    {
        return Answer::allow(format_args!("it is inside {folder}"));
    }
    let parent = Path::new(&**path).parent().and_then(Path::to_str);
    let folder = if &*act.action == "fs.write" {
        parent.unwrap_or(path)
    } else {
        path
    };
    let hint = format!("delegation grant mint --asset {}", text::quoted(folder));
    refuse(format!("{path} is outside the assets of {whose}"), hint)
}
