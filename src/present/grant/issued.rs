//! A grant that exists: what it has spent, how long it has left, and how it stands.

use super::terms::{with_revoke_command, with_terms};
use crate::{
    host,
    model::{Allowance, GrantTerms, Secret, Spend, Status, Time, Usd, text},
    ops::{
        grants::{GrantView, Grants},
        mint::Granted,
    },
    present::{card::Card, names::Names, rule, table::Table, workload},
};

/// Adds what has been spent, against each cap.
pub fn with_spending(card: Card, terms: &GrantTerms, spent: Spend) -> Card {
    let mut parts = vec![match terms.action_cap() {
        Some(cap) => format!("{}/{cap} actions", spent.actions),
        None => text::count(spent.actions, "action"),
    }];
    if let Some(cap) = terms.max_external_actions {
        parts.push(format!("{}/{cap} outward", spent.external_actions));
    }
    if terms.max_cost_usd > Usd::ZERO {
        parts.push(format!("${} of ${}", spent.cost_usd, terms.max_cost_usd));
    }
    card.list("Spent", parts)
}

/// A grant as it stands now.
pub fn card(view: &GrantView, names: &Names) -> Card {
    let GrantView {
        grant,
        status,
        terms,
        ..
    } = view;
    let elevated = if terms.level.is_elevated() {
        "ELEVATED "
    } else {
        ""
    };
    let title = format!(
        "{}: {elevated}{} grant for {}, {status}",
        grant.grant_id, terms.level, grant.actor_agent_id
    );
    let expires = if *status == Status::Active {
        expiry(grant.expires_at)
    } else {
        grant.expires_at.brief()
    };
    let card = with_terms(Card::new(title), terms, &view.held_back).line("Expires", expires);
    let card = with_spending(card, terms, view.spent)
        .lines("Approved", view.allowances.iter().map(allowance))
        .lines("Rules", view.rules.iter().map(rule::line))
        .list("Workload", view.workload.as_ref().map(workload::line))
        .list("Blocked", &view.blocked);
    match (status, grant.revoked_at, &view.authority.revoked_by) {
        (Status::Revoked, Some(at), Some(by)) => {
            card.line("Revoked", format!("{} by {}", at.brief(), names.of(by)))
        }
        _ => card,
    }
}

/// A grant with its consent, its confirmation and its risks.
pub fn full_card(view: &GrantView, names: &Names) -> Card {
    card(view, names)
        .line(
            "Consent",
            format!(
                "{} of {}",
                view.grant.consent_id,
                names.of(&view.grant.principal_ref)
            ),
        )
        .list(
            "Confirmed",
            view.authority
                .confirmation_text
                .as_deref()
                .map(|text| names.in_text(text)),
        )
        .bullets("Risks", &view.authority.risks_shown)
}

fn allowance(allowance: &Allowance) -> String {
    match &allowance.kinds {
        Some(kinds) => {
            let left = time_left(allowance.expires_at);
            format!(
                "similar {}: {} more, for {left}",
                text::list(kinds),
                allowance.remaining
            )
        }
        None => format!("{}, once", allowance.proposal_id),
    }
}

/// A grant that has just been made, with its bearer.
pub fn minted(granted: &Granted) -> String {
    let Granted {
        grant,
        authority,
        bearer,
        ..
    } = granted;
    let card = Card::new(format!(
        "{}: {} grant for {}",
        grant.grant_id, authority.level, authority.actor
    ))
    .list("In", &authority.scope.assets)
    .line("Expires", expiry(grant.expires_at))
    .bullets("Risks", &authority.risks_shown);
    let card = with_revoke_command(card, &grant.grant_id);
    with_bearer(card, "Give it to the agent as DELEGATION_BEARER", bearer)
}

/// A bearer under what it is the bearer of.
pub fn with_bearer(above: impl std::fmt::Display, advice: &str, bearer: &Secret) -> String {
    format!(
        "{above}\nIts bearer is shown once. {advice}:\n{}",
        bearer.reveal()
    )
}

/// A list of grants.
pub fn table(grants: &Grants) -> Table {
    let mut rows = Vec::new();
    for grant in &grants.list.grants {
        let Some(detail) = grants.details.get(&grant.grant_id) else {
            continue;
        };
        let state = match detail.status {
            Status::Active if detail.blocked.is_some() => "blocked".into(),
            Status::Active => format!("{} left", time_left(grant.expires_at)),
            ended => ended.to_string(),
        };
        rows.push([
            grant.grant_id.to_string(),
            detail.level.to_string(),
            state,
            text::used_of(grant.action_count, grant.action_cap()),
            grant.actor_agent_id.to_string(),
        ]);
    }
    Table::new(["GRANT", "LEVEL", "STATUS", "ACTIONS", "AGENT"], rows)
}

/// How long it is until then, roughly.
pub fn time_left(until: Time) -> String {
    host::now().until(until).rough()
}

fn expiry(at: Time) -> String {
    format!("{} (in {})", at.brief(), time_left(at))
}
