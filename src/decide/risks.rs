//! What could realistically go wrong with a grant, derived from its own terms.

use crate::model::{
    ADMIN_ACTION, ActionPattern, Blast, Builtin, Class, GrantTerms, Level, Span, Usd, builtin,
    covers, text,
};

/// The named actions that naming really lets through.
pub fn added(grant: &GrantTerms) -> impl Iterator<Item = &ActionPattern> {
    grant.actions.iter().filter(|action| {
        let still_asks = grant.level == Level::Operational
            && builtin(action).is_some_and(|known| known.class >= Class::Strategic);
        &***action != ADMIN_ACTION
            && !still_asks
            && !grant
                .exclusions
                .iter()
                .any(|exclusion| covers(exclusion, action))
    })
}

const READS_ANYWHERE: &str =
    "Reads are not confined to the assets: it can read any file that you can, unless excluded.";

pub fn risks(grant: &GrantTerms) -> Vec<String> {
    let mut risks = Vec::new();
    let mut local: Vec<&str> = Vec::new();
    let mut gravest_first: Vec<_> = added(grant).collect();
    gravest_first.sort_by_key(|action| {
        std::cmp::Reverse(builtin(action).map_or(Blast::High, |known| known.blast))
    });
    for action in gravest_first {
        match builtin(action) {
            Some(Builtin {
                class: Class::Read, ..
            }) => {}
            Some(Builtin {
                class: Class::Local,
                risk,
                ..
            }) => local.push(risk),
            None if action.contains('*') => local.push("change files and run uninspected code"),
            Some(Builtin {
                class: Class::Outward,
                ..
            }) if grant.destinations.is_empty() => {
                risks.push(format!(
                    "{action} will be refused: no --destination is named."
                ));
            }
            Some(Builtin {
                class: Class::Outward,
                risk,
                ..
            }) => {
                risks.push(format!(
                    "It can {risk}, at {}.",
                    text::list(&grant.destinations)
                ));
            }
            Some(known) => risks.push(format!("It can {}.", known.risk)),
            None => risks.push(format!(
                "It can do {action} in your name, which may not be undoable."
            )),
        }
    }
    if matches!(grant.level, Level::Bounded | Level::Full) && !grant.assets.is_empty() {
        local = vec!["change any file and run uninspected code"];
    }
    local.dedup();
    if !local.is_empty() {
        risks.push(format!("In its assets it can {}.", local.join("; ")));
    }
    if grant.assets.iter().any(|asset| &**asset == "/") {
        risks.push("Its assets are the whole machine.".into());
    }
    let wide: Vec<_> = grant
        .destinations
        .iter()
        .filter(|destination| destination.contains('*'))
        .collect();
    if !wide.is_empty() {
        risks.push(format!(
            "{} also matches places that are made later.",
            text::list(wide)
        ));
    }
    if grant.max_cost_usd > Usd::ZERO {
        risks.push(format!(
            "Up to ${} may be spent and not recovered.",
            grant.max_cost_usd
        ));
    }
    if grant.max_actions == 0 {
        risks.push(format!(
            "With no cap on actions, a loop can repeat any of this for {}.",
            Span(grant.ttl_seconds)
        ));
    }
    risks.push(READS_ANYWHERE.into());
    risks
}
