//! A consent.

use super::{card::Card, confinement, names::Names, principal, table::Table};
use crate::{
    host,
    model::{ConsentTerms, Status, Time},
    ops::consents::ConsentRecord,
};

/// Adds what a consent lets an agent be given.
pub fn with_terms(card: Card, terms: &ConsentTerms, names: &Names) -> Card {
    let (agent, person) = (&terms.delegate_agent_id, names.of(&terms.principal_ref));
    let mut card = card
        .line(
            "Lets",
            format!("{agent} be given grants to act for {person}"),
        )
        .line(
            "Scope",
            principal::scope(terms.scope, terms.workspace_id.as_ref()),
        )
        .list("Flows", &terms.allowed_flow_ids)
        .list("Tasks", &terms.allowed_task_ids)
        .list("Kinds", &terms.allowed_task_kinds)
        .list(
            "Approvers",
            terms.approvers.iter().map(|approver| names.of(approver)),
        );
    if let Some(listed) = &terms.confinement {
        card = card.line("Box", "a token may mint one that also has what follows");
        card = confinement::with_lists(card, listed);
    }
    card.line(
        "Until",
        terms.expires_at.map_or("revoked".into(), Time::brief),
    )
    .unwrapped(
        "Revoke",
        format!("delegation consent revoke {}", terms.consent_id),
    )
}

/// One consent. Its record has no field for approvers, so the signed terms are shown where they can be had.
pub fn card(consent: &ConsentRecord, signed: Option<&ConsentTerms>, names: &Names) -> Card {
    let title = Card::new(format!("{} is {}", consent.consent_id, status(consent)));
    let card = match signed {
        Some(terms) => with_terms(title, terms, names),
        None => title.line("Agent", &consent.delegate_agent_id),
    };
    card.list("Revoked", consent.revoked_at.map(Time::brief))
}

/// A list of consents.
pub fn table(consents: &[ConsentRecord]) -> Table {
    let row = |consent: &ConsentRecord| {
        [
            consent.consent_id.to_string(),
            consent.delegate_agent_id.to_string(),
            consent.scope.to_string(),
            status(consent).to_string(),
            consent.expires_at.map_or("-".into(), Time::brief),
        ]
    };
    Table::new(
        ["CONSENT", "AGENT", "SCOPE", "STATUS", "EXPIRES"],
        consents.iter().map(row),
    )
}

fn status(consent: &ConsentRecord) -> Status {
    Status::of(consent.revoked_at, consent.expires_at, host::now())
}
