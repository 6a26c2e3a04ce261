//! A grant. Its terms are described here alone, for the proposal's card, `grant show`, a digest and the report.

use super::{card::Card, confinement, names::Names, rule, table::Table, workload};
use crate::{
    decide::{held_back::HeldBack, risks},
    host::{self, terminal},
    model::{
        AbsolutePath, Allowance, GrantId, GrantTerms, INVARIANTS, Level, Secret, Span, Spend,
        Status, TaskRefs, Time, Usd, text,
    },
    ops::{
        grants::{GrantScope, GrantView, Grants},
        mint::Granted,
    },
};

/// Adds what the terms allow, where, and what they are tied to.
pub fn with_terms(card: Card, terms: &GrantTerms, held_back: &HeldBack) -> Card {
    let TaskRefs {
        task_ref,
        task_kind,
        run_ref,
        flow_id,
        flow_version,
    } = &terms.pins;
    let pins = [
        task_ref.as_deref(),
        task_kind.as_deref(),
        run_ref.as_deref(),
        flow_id.as_deref(),
        flow_version.as_deref(),
    ];
    let card = card
        .line("Allows", allowed_unasked(terms, held_back))
        .list("Parent", &terms.parent_grant_id)
        .list(
            "In",
            terms
                .assets
                .iter()
                .map(|asset| asset_with_origin(asset, terms)),
        )
        .list("To", &terms.destinations)
        .list("Pushes", pushes(&GrantScope::from(terms)))
        .list("Never", &terms.exclusions)
        .list("Pinned to", pins.into_iter().flatten());
    confinement::with_box_of(card, terms)
}

/// How `--ref` and `--no-force` narrow its pushes.
fn pushes(scope: &GrantScope) -> Vec<String> {
    let mut bounds = Vec::new();
    if !scope.refs.is_empty() {
        bounds.push(format!("only to {}", text::list(&scope.refs)));
    }
    if scope.no_force {
        bounds.push("never forcing or deleting".into());
    }
    bounds
}

/// What a grant lets through without asking, once the policies have had their say.
fn allowed_unasked(terms: &GrantTerms, held_back: &HeldBack) -> String {
    let named = named_actions(terms, held_back);
    let mut text = match (terms.level, named.is_empty()) {
        (Level::Attended, _) => "reads; everything else asks you".to_owned(),
        (Level::Bounded, _) => "reads, edits, builds and tests; everything else asks you".into(),
        (Level::Scoped | Level::Operational, true) => "reads, and nothing else unasked".into(),
        (Level::Scoped, false) => format!("{named}, without asking; all else but reads is refused"),
        (Level::Operational, false) => {
            format!("{named}, without asking; changes to its mission or itself still ask")
        }
        (Level::Full, true) => "all local work".into(),
        (Level::Full, false) => format!("all local work, and {named}, without asking"),
    };
    if terms.asks_about_the_rest() {
        text += "; other actions ask you";
    }
    if !held_back.asks.is_empty() {
        text += &format!(
            ". But the policy asks you before {}",
            text::list(&held_back.asks)
        );
    }
    if !held_back.refuses.is_empty() {
        text += &format!(". The policy refuses {}", text::list(&held_back.refuses));
    }
    text
}

fn named_actions(terms: &GrantTerms, held_back: &HeldBack) -> String {
    let named = risks::added(terms).filter(|action| !held_back.includes(action));
    let (patterns, exact): (Vec<_>, Vec<_>) = named
        .map(ToString::to_string)
        .partition(|action| action.contains('*'));
    let patterns = patterns
        .iter()
        .map(|pattern| format!("what is local in {pattern}"));
    text::list(exact.into_iter().chain(patterns))
}

fn asset_with_origin(asset: &AbsolutePath, terms: &GrantTerms) -> String {
    match terms.origins.get(asset) {
        Some(origin) => format!("{asset} ({})", origin.trim_end_matches('#')),
        None => asset.to_string(),
    }
}

/// A grant that is asked for. An elevation's card has all that a person needs in order to refuse it.
pub fn proposed(
    terms: &GrantTerms,
    held_back: &HeldBack,
    risks: &[String],
    grant_id: &str,
) -> Card {
    let GrantTerms {
        level,
        actor_agent_id,
        consent_id,
        ..
    } = terms;
    let kind = if level.is_elevated() {
        "ELEVATION to"
    } else {
        "Grant at level"
    };
    let title = Card::new(format!(
        "{kind} {level} for {actor_agent_id}, under {consent_id}"
    ));
    let card = with_terms(title, terms, held_back)
        .line(
            "For",
            format!("{} from approval; {}", Span(terms.ttl_seconds), caps(terms)),
        )
        .bullets("Risks", risks);
    let card = with_revoke_command(card, grant_id);
    if level.is_elevated() {
        card.list("Always", INVARIANTS.iter().map(|(_, words)| words))
    } else {
        card
    }
}

fn caps(terms: &GrantTerms) -> String {
    let mut caps = match terms.max_actions {
        0 => "no cap on actions".to_owned(),
        cap => format!("at most {}", text::count(cap, "action")),
    };
    if let Some(cap) = terms.max_external_actions {
        caps += &format!(", {cap} outward");
    }
    if terms.max_cost_usd == Usd::ZERO {
        format!("{caps}; no spending")
    } else {
        format!("{caps}; up to ${}", terms.max_cost_usd)
    }
}

/// Adds the command that ends the grant.
pub fn with_revoke_command(card: Card, grant_id: &str) -> Card {
    card.unwrapped("Revoke", format!("delegation grant revoke {grant_id}"))
}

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
            used_of(grant.action_count, grant.max_actions),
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

/// A count against its cap, of which zero is none.
pub fn used_of(count: u64, cap: u64) -> String {
    if cap == 0 {
        count.to_string()
    } else {
        format!("{count}/{cap}")
    }
}

/// What is said of an elevated grant wherever it is used, whatever the flags.
pub struct Elevation<'a> {
    pub grant_id: &'a GrantId,
    pub level: Level,
    pub scope: &'a GrantScope,
    pub expires_at: Time,
    pub status: Status,
}

impl<'a> Elevation<'a> {
    /// That of a grant as it stands.
    pub fn of(view: &'a GrantView) -> Self {
        Self {
            grant_id: &view.grant.grant_id,
            level: view.terms.level,
            scope: &view.authority.scope,
            expires_at: view.grant.expires_at,
            status: view.status,
        }
    }

    /// Says it on stderr, if the grant is elevated.
    pub fn announce(&self) {
        let Self {
            grant_id,
            level,
            scope,
            expires_at,
            status,
        } = self;
        if !level.is_elevated() {
            return;
        }
        let mut line = format!("{level} grant {grant_id} ({status})");
        let parts = [
            ("for", text::list(&scope.actions)),
            ("to", text::list(&scope.destinations)),
            ("pushing", text::list(pushes(scope))),
            ("in", text::list(&scope.assets)),
            ("except", text::list(&scope.exclusions)),
        ];
        for (word, list) in parts.iter().filter(|(_, list)| !list.is_empty()) {
            line += &format!(" {word} {list}");
        }
        terminal::tell("ELEVATED", format!("{line} until {}", expires_at.brief()));
    }
}
