//! Log entries and grants, in a few words each.

use super::{
    card,
    terminal::{self, Card},
};
use crate::{
    host,
    model::{
        Allowance, Disposition, Event, GRANT_MINT, GrantId, Level, Proof, ProposalRef, Status,
        Time, Usd, text, text::short,
    },
    ops::grants::{GrantScope, GrantView},
};

/// What happened, and to what.
pub fn event(event: &Event) -> (&'static str, String) {
    // An approval that only names a grant must not read like the one that made it.
    let subject = |about: &ProposalRef| match about
        .subject
        .grant_id
        .as_ref()
        .filter(|_| about.intent != GRANT_MINT)
    {
        Some(_) => format!("{} {}", about.intent, about.proposal_id),
        None => short(about.subject.id().unwrap_or(&about.intent)),
    };
    let by = |id: &str, by: &str| format!("{id} by {}", short(by));
    match event {
        Event::Created { ledger_id, .. } => ("created", ledger_id.to_string()),
        Event::Filed { terms, .. } => ("proposed", card::summary(terms)),
        Event::Approved {
            about,
            by: signer,
            proof: Proof::Signed { .. },
        } => ("signed", by(&subject(about), signer)),
        Event::Approved {
            about,
            proof: Proof::Token { minted_with },
            ..
        } => ("minted", by(&subject(about), minted_with)),
        Event::Rejected { about, by: who } => ("rejected", by(&about.proposal_id, &who.by)),
        Event::Expired { about } => ("expired", about.proposal_id.to_string()),
        Event::AgentSuspended {
            agent_id, by: who, ..
        } => ("suspended", by(agent_id, &who.by)),
        Event::AgentRevoked { agent_id, by: who } => ("revoked", by(agent_id, &who.by)),
        Event::ConsentRevoked {
            consent_id,
            by: who,
            ..
        } => ("revoked", by(consent_id, &who.by)),
        Event::GrantRevoked {
            grant_id, by: who, ..
        } => ("revoked", by(grant_id, &who.by)),
        Event::TokenRevoked {
            token_id, by: who, ..
        } => ("revoked", by(token_id, &who.by)),
        Event::Step {
            grant_id, record, ..
        } => (
            "step",
            format!(
                "{grant_id} {} {}",
                record.action,
                text::list(&record.evidence_refs)
            ),
        ),
        Event::StepRefused {
            grant_id,
            action,
            code,
            ..
        } => ("refused", format!("{grant_id} {action} {}", code.as_str())),
        Event::RunRefused {
            grant_id,
            operation,
            code,
            ..
        } => (
            "refused",
            format!("{grant_id} {operation} {}", code.as_str()),
        ),
        Event::Delegated {
            grant_id, record, ..
        } => ("delegated", by(grant_id, &record.grant_id)),
        Event::Decided(decided) => {
            let act = decided
                .request
                .acts
                .iter()
                .find(|act| act.action == decided.action);
            let place = act
                .and_then(|act| act.destination.as_deref().or(act.path.as_deref()))
                .unwrap_or_default();
            let (what, why) = match decided.decision {
                Disposition::Allow if decided.intent_id.is_some() => ("allowed", String::new()),
                Disposition::Allow => ("checked", String::new()),
                Disposition::Propose if decided.proposal_id.is_none() => {
                    ("checked", " (would ask)".into())
                }
                Disposition::Propose => ("asked", String::new()),
                Disposition::Deny => ("denied", format!(" ({})", decided.reason)),
            };
            (
                what,
                format!(
                    "{} {} {place}{why}",
                    decided.grant_id.as_deref().unwrap_or("-"),
                    decided.action
                ),
            )
        }
        Event::Finished {
            intent_id, outcome, ..
        } => ("finished", format!("{intent_id} {outcome}")),
        Event::RunCreated {
            run_id, grant_id, ..
        } => ("run", format!("{run_id} under {grant_id}")),
        Event::RunChanged(it) | Event::RunRevoked(it) | Event::BudgetReached(it) => {
            let budget = it
                .details
                .budget
                .iter()
                .map(|budget| format!(":{budget}"))
                .collect::<String>();
            (
                "run",
                format!("{} {}{budget}, now {}", it.run_id, it.cause, it.state),
            )
        }
        Event::Shown {
            run_id,
            level,
            moment,
            ..
        } => ("shown", format!("{run_id} {level} grant, at its {moment}")),
        Event::TextsErased { count, by: who, .. } => (
            "erased",
            by(
                &text::count(*count, "command"),
                who.as_deref().unwrap_or("age"),
            ),
        ),
        Event::Halted { by: who, .. } => (
            "halted",
            by("all work", who.as_deref().unwrap_or("the stop file")),
        ),
    }
}

pub fn left(until: Time) -> String {
    host::now().until(until).rough()
}

pub fn used(count: u64, cap: u64) -> String {
    if cap == 0 {
        count.to_string()
    } else {
        format!("{count}/{cap}")
    }
}

pub fn grant(view: &GrantView) -> Card {
    let GrantView {
        grant,
        status,
        authority,
        terms,
        spent,
        blocked,
        allowances,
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
    let remaining = if *status == Status::Active {
        format!(" (in {})", left(grant.expires_at))
    } else {
        String::new()
    };
    let revoker = short(authority.revoked_by.as_deref().unwrap_or_default());
    let budgets = [
        Some(format!(
            "{} actions",
            used(grant.action_count, grant.max_actions)
        )),
        terms
            .max_external_actions
            .map(|cap| format!("{}/{cap} outward", spent.external_actions)),
        (terms.max_cost_usd > Usd::ZERO)
            .then(|| format!("${} of ${}", spent.cost_usd, terms.max_cost_usd)),
    ];
    let allowance = |it: &Allowance| match &it.kinds {
        Some(kinds) => format!(
            "similar {}: {} more, for {}",
            text::list(kinds),
            it.remaining,
            left(it.expires_at)
        ),
        None => format!("{}, once", it.proposal_id),
    };
    card::places(
        Card::new(title).line("Allows", card::unasked(terms, &view.held_back)),
        terms,
    )
    .line(
        "Expires",
        format_args!("{}{remaining}", grant.expires_at.brief()),
    )
    .any("Spent", budgets.into_iter().flatten())
    .lines("Approved", allowances.iter().map(allowance))
    .any("Blocked", blocked)
    .any(
        "Revoked",
        grant
            .revoked_at
            .filter(|_| *status == Status::Revoked)
            .map(|at| format!("{} by {revoker}", at.brief())),
    )
}

/// An elevated grant's level, scope, expiry and state, which no flag hides.
pub fn elevated(id: &GrantId, level: Level, scope: &GrantScope, expires_at: Time, status: Status) {
    let part = |word: &str, list: String| {
        if list.is_empty() {
            list
        } else {
            format!("{word} {list} ")
        }
    };
    let parts = [
        part("for", text::list(&scope.actions)),
        part("to", text::list(&scope.destinations)),
        part("in", text::list(&scope.assets)),
        part("except", text::list(&scope.exclusions)),
    ];
    if level.is_elevated() {
        terminal::tell(
            "ELEVATED",
            format_args!(
                "{level} grant {id} ({status}) {}until {}",
                parts.concat(),
                expires_at.brief()
            ),
        );
    }
}

impl GrantView {
    pub fn announce(&self) {
        elevated(
            &self.grant.grant_id,
            self.terms.level,
            &self.authority.scope,
            self.grant.expires_at,
            self.status,
        );
    }
}
