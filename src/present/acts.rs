//! What a decision in the log was about, in one line.

use super::decision::JudgedAct;
use crate::model::{Act, ActionId, Class, Decided, PushedRef, builtin, text};
use std::collections::BTreeMap;

/// How many acts with one action, or refs of one push, are named.
const MAX_NAMED: usize = 3;

/// The act that decided it, and then each other action of the request that reaches beyond this machine.
pub fn of_decision(decided: &Decided) -> String {
    let deciding = decided.possible_acts();
    let mut line = match deciding.as_slice() {
        [] => decided.action.to_string(),
        [only] => in_words(only),
        several => format!(
            "one of {}",
            first_few(several.iter().copied().map(in_words))
        ),
    };
    // Each action has a list of its own, so that many of one kind cannot push another out of view.
    let mut outward: BTreeMap<&ActionId, Vec<&Act>> = BTreeMap::new();
    for act in &decided.request.acts {
        if is_outward(act) && !deciding.contains(&act) {
            outward.entry(&act.action).or_default().push(act);
        }
    }
    for acts in outward.into_values() {
        line += &format!(", with {}", first_few(acts.into_iter().map(in_words)));
    }
    line
}

/// The log does not say which class a policy gave to an action of its own, so each of those counts as outward.
fn is_outward(act: &Act) -> bool {
    builtin(&act.action).is_none_or(|known| known.class == Class::Outward)
}

fn in_words(act: &Act) -> String {
    let judged = JudgedAct::of_act(act);
    if act.refs.is_empty() {
        return judged.to_string();
    }
    let mut gravest_first = Vec::from_iter(&act.refs);
    gravest_first.sort_by_key(|pushed| !pushed.may_drop_commits());
    let refs = first_few(gravest_first.into_iter().map(ref_in_words));
    format!("{judged} [{refs}]")
}

fn ref_in_words(pushed: &PushedRef) -> String {
    match &pushed.new {
        Some(commit) => format!("{pushed} at {commit:.7}"),
        None => pushed.to_string(),
    }
}

fn first_few(items: impl Iterator<Item = String>) -> String {
    text::first_few(items, MAX_NAMED).join("; ")
}
