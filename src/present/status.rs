//! The one screen that a person checks, and the kill switch.

use super::{card::Card, grant, names::Names, proposal, rule, run, table::Table};
use crate::{
    model::text,
    ops::{grants::GrantView, halt::KillSwitchView, runs::RunView, status::Overview},
};
use std::fmt::Display;

/// What is live, and what waits.
pub fn screen(overview: &Overview, names: &Names) -> String {
    let mut parts = vec![heading(overview, names).to_string()];
    parts.extend(grants(overview, names));
    parts.extend(runs(&overview.runs));
    if !overview.rules.is_empty() {
        parts.push(format!(
            "Standing rules, until `delegation rule revoke`:\n{}",
            rule::table(&overview.rules)
        ));
    }
    if !overview.proposals.is_empty() {
        let rows = overview.proposals.iter().map(|waiting| {
            [
                waiting.about.proposal_id.to_string(),
                proposal::summary_with_obstacle(waiting, names),
            ]
        });
        parts.push(format!(
            "Waiting for `delegation proposal approve`:\n{}",
            Table::headless(rows)
        ));
    }
    if overview.more {
        parts.push("Not all are shown; each `list` command has the rest.".into());
    }
    parts.join("\n\n")
}

fn heading(overview: &Overview, names: &Names) -> Card {
    let state = if overview.ledger_id.is_none() {
        "off until you run `delegation init`"
    } else if !overview.enabled {
        "off, by DELEGATION_ENABLED"
    } else if overview.halted {
        "HALTED"
    } else {
        "on"
    };
    let mut card = Card::new(format!("delegation is {state}"));
    if let Some(switch) = &overview.kill_switch {
        card = with_stop(card, switch, names);
    }
    card.line("Tenant", &overview.vault_id)
        .list(
            "Log",
            overview
                .ledger_id
                .as_ref()
                .map(|id| format!("{} entries in {id}", overview.entries)),
        )
        .list(
            "You",
            overview.principal_ref.as_deref().map(|me| names.of(me)),
        )
        .lines("Warning", &overview.warnings)
}

/// To stay one screen, several grants are a table, and only the notable ones get a card.
fn grants(overview: &Overview, names: &Names) -> Vec<String> {
    if overview.grants.is_empty() && overview.ledger_id.is_some() {
        return vec!["No live grants.".into()];
    }
    let are_few = overview.grants.len() <= 2;
    let (notable, others): (Vec<_>, Vec<_>) = overview
        .grants
        .iter()
        .partition(|view| are_few || is_notable(view, &overview.runs));
    let mut parts: Vec<String> = notable
        .into_iter()
        .map(|view| grant::card(view, names).to_string())
        .collect();
    if !others.is_empty() {
        let header = ["GRANT", "LEVEL", "LEFT", "ACTIONS", "IN"];
        parts.push(Table::new(header, others.into_iter().map(grant_row)).to_string());
    }
    parts
}

fn is_notable(view: &GrantView, runs: &[RunView]) -> bool {
    let is_at_work = runs
        .iter()
        .any(|run| run.grant_id == view.grant.grant_id && run.lease_expires_at.is_some());
    view.terms.level.is_elevated()
        || !view.allowances.is_empty()
        || view.blocked.is_some()
        || is_at_work
}

fn grant_row(GrantView { grant, terms, .. }: &GrantView) -> [String; 5] {
    [
        grant.grant_id.to_string(),
        terms.level.to_string(),
        grant::time_left(grant.expires_at),
        text::used_of(grant.action_count, grant.action_cap()),
        text::list(&terms.assets),
    ]
}

/// A run that is live, or has an outcome to record, gets a card. The rest are a table.
fn runs(runs: &[RunView]) -> Vec<String> {
    let (notable, others): (Vec<_>, Vec<_>) = runs
        .iter()
        .partition(|run| run.lease_expires_at.is_some() || !run.unknown_intents.is_empty());
    let mut parts: Vec<String> = notable
        .into_iter()
        .map(|view| run::card(view).to_string())
        .collect();
    if !others.is_empty() {
        parts.push(run::table(others).to_string());
    }
    parts
}

/// The answer to `stop`.
pub fn halted(place: impl Display, switch: &KillSwitchView, names: &Names) -> Card {
    with_stop(
        Card::new(format!("All work under {place} is halted")),
        switch,
        names,
    )
}

fn with_stop(card: Card, switch: &KillSwitchView, names: &Names) -> Card {
    let by = switch
        .stopped_by
        .as_deref()
        .map_or("the stop file".into(), |who| names.of(who));
    let mut lines = Vec::from_iter(
        switch
            .since
            .map(|since| format!("{} by {by}", since.brief())),
    );
    lines.extend(switch.reason.clone());
    lines.push("to go on, an admin runs: delegation resume".into());
    card.lines("Stopped", lines)
}
