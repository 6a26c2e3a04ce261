//! What a grant's terms allow, in words.

use crate::{
    decide::{held_back::HeldBack, risks},
    model::{AbsolutePath, GrantTerms, INVARIANTS, Level, Span, TaskRefs, Usd, text},
    ops::grants::GrantScope,
    present::{card::Card, confinement},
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
pub fn pushes(scope: &GrantScope) -> Vec<String> {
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
    let mut caps = match terms.action_cap() {
        None => "no cap on actions".to_owned(),
        Some(cap) => format!("at most {}", text::count(cap, "action")),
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
