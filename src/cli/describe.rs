//! Log entries and grants, in a few words each.

use super::{card, terminal::Card};
use crate::{
    host,
    model::{text::short, *},
    ops::grants::{GrantRecord, GrantView},
};

/// What happened, and to what.
pub fn event(event: &Event) -> (&'static str, String) {
    let subject = |about: &About| short(about.subject.id().unwrap_or(&about.intent));
    let by = |id: &str, by: &str| format!("{id} by {}", short(by));
    match event {
        Event::Created { ledger_id, .. } => ("created", ledger_id.to_string()),
        Event::Filed { terms, .. } => ("proposed", card::summary(terms)),
        Event::Approved { about, by: signer, proof: Proof::Signed { .. } } => ("signed", by(&subject(about), signer)),
        Event::Approved { about, proof: Proof::Token { minted_with }, .. } => {
            ("minted", by(&subject(about), minted_with))
        }
        Event::Rejected { about, by: who } => ("rejected", by(&about.proposal_id, &who.by)),
        Event::Expired { about } => ("expired", about.proposal_id.to_string()),
        Event::AgentSuspended { agent_id, by: who } => ("suspended", by(agent_id, &who.by)),
        Event::AgentRevoked { agent_id, by: who } => ("revoked", by(agent_id, &who.by)),
        Event::ConsentRevoked { consent_id, by: who, .. } => ("revoked", by(consent_id, &who.by)),
        Event::GrantRevoked { grant_id, by: who, .. } => ("revoked", by(grant_id, &who.by)),
        Event::TokenRevoked { token_id, by: who, .. } => ("revoked", by(token_id, &who.by)),
        Event::Step { grant_id, record } => {
            ("step", format!("{grant_id} {} {}", record.action, text::list(&record.evidence_refs)))
        }
        Event::StepRefused { grant_id, action, code, .. } => {
            ("refused", format!("{grant_id} {action} {}", code.as_str()))
        }
    }
}

pub fn left(until: Time) -> String {
    host::now().until(until).rough()
}

pub fn used(grant: &GrantRecord) -> String {
    match grant.max_actions {
        0 => grant.action_count.to_string(),
        cap => format!("{}/{cap}", grant.action_count),
    }
}

pub fn grant(view: &GrantView) -> Card {
    let GrantView { grant, status, authority, terms } = view;
    let elevated = if terms.level.is_elevated() { "ELEVATED " } else { "" };
    let title = format!("{}: {elevated}{} grant for {}, {status}", grant.grant_id, terms.level, grant.actor_agent_id);
    let remaining = if *status == Status::Active { format!(" (in {})", left(grant.expires_at)) } else { String::new() };
    let revoker = short(authority.revoked_by.as_deref().unwrap_or_default());
    card::places(Card::new(title).line("Allows", card::unasked(terms)), terms)
        .line("Expires", format_args!("{}{remaining}", grant.expires_at.brief()))
        .line("Actions", used(grant))
        .any("Revoked", grant.revoked_at.map(|at| format!("{} by {revoker}", at.brief())))
}
