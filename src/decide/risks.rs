//! What could realistically go wrong with a grant, derived from its own terms.

use crate::model::{
    ADMIN_ACTION, ActionPattern, Blast, Class, Confinement, GrantTerms, Level, Span, Usd, builtin,
    covers, text,
};
use std::cmp::Reverse;

const READS_ANYWHERE: &str =
    "Reads are not confined to the assets: it can read any file that you can, unless excluded.";

/// The named actions that naming really lets through.
pub fn added(grant: &GrantTerms) -> impl Iterator<Item = &ActionPattern> {
    let named = grant.actions.iter();
    named.filter(|action| naming_lets_through(grant, action))
}

fn naming_lets_through(grant: &GrantTerms, action: &str) -> bool {
    let is_excluded = grant.exclusions.iter().any(|glob| covers(glob, action));
    let class = builtin(action).map(|known| known.class);
    let still_asks = grant.level == Level::Operational
        && matches!(class, Some(Class::Strategic | Class::SelfModify));
    action != ADMIN_ACTION && !is_excluded && !still_asks
}

/// The sentences that a card shows before a grant is signed, gravest first.
pub fn risks(grant: &GrantTerms) -> Vec<String> {
    let mut actions: Vec<&ActionPattern> = added(grant).collect();
    actions.sort_by_key(|action| Reverse(builtin(action).map_or(Blast::High, |known| known.blast)));

    let mut risks = Vec::new();
    for action in &actions {
        risks.extend(risk_beyond_local_work(grant, action));
    }
    risks.extend(risk_of_local_work(grant, &actions));
    if grant.assets.contains("/") {
        risks.push("Its assets are the whole machine.".into());
    }
    risks.extend(risk_of_wildcard_destinations(grant));
    if grant.max_cost_usd > Usd::ZERO {
        let cost = grant.max_cost_usd;
        risks.push(format!("Up to ${cost} may be spent and not recovered."));
    }
    if grant.action_cap().is_none() {
        let ttl = Span(grant.ttl_seconds);
        risks.push(format!(
            "With no cap on actions, a loop can repeat any of this for {ttl}."
        ));
    }
    match &grant.confinement {
        Some(confinement) => risks.extend(risks_of_box(confinement)),
        None => risks.push(READS_ANYWHERE.into()),
    }
    risks
}

fn risks_of_box(confinement: &Confinement) -> Vec<String> {
    let mut risks = Vec::new();
    if !confinement.write.is_empty() {
        risks.push("What it changes in a --write path may be beyond undoing.".into());
    }
    if !confinement.usual_hosts.is_empty() || !confinement.hosts.is_empty() {
        risks.push("It can send whatever it can read to each host that its box reaches.".into());
    }
    risks
}

fn risk_beyond_local_work(grant: &GrantTerms, action: &ActionPattern) -> Option<String> {
    // A wildcard names only local actions.
    if action.contains('*') {
        return None;
    }
    let Some(known) = builtin(action) else {
        return Some(format!(
            "It can do {action} in your name, which may not be undoable."
        ));
    };
    let risk = known.risk;
    match known.class {
        Class::Read | Class::Local => None,
        Class::Outward if grant.destinations.is_empty() => Some(format!(
            "{action} will be refused: no --destination is named."
        )),
        Class::Outward if &**action == "git.push" && grant.narrows_pushes() => {
            Some(risk_of_narrowed_push(grant))
        }
        Class::Outward => {
            let destinations = text::list(&grant.destinations);
            Some(format!("It can {risk}, at {destinations}."))
        }
        Class::Destructive | Class::Unknown | Class::Strategic | Class::SelfModify => {
            Some(format!("It can {risk}."))
        }
    }
}

fn risk_of_narrowed_push(grant: &GrantTerms) -> String {
    let mut risk = "It can push broken code or secrets".to_owned();
    if !grant.no_force {
        risk += ", or overwrite history";
    }
    if !grant.refs.is_empty() {
        risk += &format!(", on {}", text::list(&grant.refs));
    }
    let destinations = text::list(&grant.destinations);
    format!("{risk}, at {destinations}. CI may run what it pushes.")
}

/// All local work shares one sentence.
fn risk_of_local_work(grant: &GrantTerms, actions: &[&ActionPattern]) -> Option<String> {
    let level_allows_it_all = matches!(grant.level, Level::Bounded | Level::Full);
    if level_allows_it_all && !grant.assets.is_empty() {
        return Some("In its assets it can change any file and run uninspected code.".into());
    }
    let mut risks = Vec::new();
    for action in actions {
        if action.contains('*') {
            risks.push("change files and run uninspected code");
        } else if let Some(known) = builtin(action)
            && known.class == Class::Local
        {
            risks.push(known.risk);
        }
    }
    risks.dedup();
    if risks.is_empty() {
        return None;
    }
    Some(format!("In its assets it can {}.", risks.join("; ")))
}

fn risk_of_wildcard_destinations(grant: &GrantTerms) -> Option<String> {
    let destinations = grant.destinations.iter();
    let wild: Vec<_> = destinations.filter(|named| named.contains('*')).collect();
    if wild.is_empty() {
        return None;
    }
    let wild = text::list(wild);
    Some(format!("{wild} also matches places that are made later."))
}
