//! What a grant's own terms say about an action: its assets, and the table of levels.

use super::answer::Answer;
use crate::model::*;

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
    terms.actions.iter().any(|named| **named == *action || (class == Class::Local && covers(named, action)))
}

/// Whether the level lets a class through with no name and no question.
pub fn is_free(level: Level, class: Class) -> bool {
    matches!(cell(level, class), Cell::Allow)
}

pub fn answer(grant: &Grant, act: &Act, class: Class) -> Answer {
    let (terms, action) = (&grant.terms, &act.action);
    let (level, id) = (terms.level, &grant.grant_id);
    let outside = |reason, cause: String| {
        let to = act.destination.as_deref().or((class == Class::Outward).then_some("DESTINATION"));
        let to = to.map(|destination| format!(" --destination {}", text::quoted(destination))).unwrap_or_default();
        let hint = format!("delegation grant mint --level scoped --action {action}{to}");
        Answer::deny(reason, Code::GrantDenied.because(cause, hint))
    };
    let reaches =
        |destination: &Destination| terms.destinations.iter().any(|named| Glob::new(named).matches(&**destination));
    match (cell(level, class), names(terms, action, class)) {
        (Cell::Allow, _) => Answer::allow(format_args!("level {level} allows {class} actions")),
        (Cell::Propose, _) | (Cell::NamedElsePropose, false) => {
            Answer::propose(format_args!("level {level} asks before {class} actions"))
        }
        (Cell::Named, false) => outside("outside_action", format!("grant {id} does not name {action}")),
        (_, true) if class == Class::Outward && !act.destination.as_ref().is_some_and(reaches) => {
            let destination = act.destination.as_deref().unwrap_or("an unknown destination");
            outside("outside_destination", format!("grant {id} does not reach {destination}"))
        }
        (_, true) if class == Class::Outward && act.repeated => {
            Answer::propose("an outward action in a loop always asks")
        }
        (_, true) => Answer::allow(format_args!("grant {id} names {action}")),
    }
}

/// `whose` has these `assets`. One that has none can only read.
pub fn within<'a>(
    whose: &str,
    assets: impl Iterator<Item = &'a AbsolutePath> + Clone,
    scratch: &'a [AbsolutePath],
    act: &Act,
    class: Class,
) -> Answer {
    let has_any = assets.clone().next().is_some();
    if class == Class::Read || (has_any && class == Class::SelfModify) {
        return Answer::allow(format_args!("{class} actions are not confined to the assets"));
    }
    let path = act.path.as_deref().unwrap_or("an unnamed path");
    match assets.chain(scratch).find(|folder| has_any && act.is_in(folder)) {
        Some(folder) => Answer::allow(format_args!("it is inside {folder}")),
        None => {
            let cause = format_args!("{path} is outside the assets of {whose}");
            let folder =
                std::path::Path::new(path).parent().filter(|_| &*act.action == "fs.write").and_then(|it| it.to_str());
            let hint = format!("delegation grant mint --asset {}", text::quoted(folder.unwrap_or(path)));
            Answer::deny("outside_asset", Code::GrantDenied.because(cause, hint))
        }
    }
}
