//! A standing rule: the card that is signed, and its line on other cards.

use super::{card::Card, table::Table};
use crate::{
    model::{RuleTerms, Span, Terms, text},
    ops::rules::RuleView,
};

const NEVER: &str = "a forced push, a deleted branch, a change to the agent itself, spending, or what the policy denies";

/// What a rule admits, and where.
pub fn summary(rule: &RuleTerms) -> String {
    let RuleTerms { kind, asset, .. } = rule;
    if rule.programs.is_empty() {
        return format!("{kind} in {asset}");
    }
    format!("{kind} through {} in {asset}", text::list(&rule.programs))
}

/// What a person reads before they sign a standing rule. Other terms get a card that says that they are none.
pub fn card(terms: &Terms) -> Card {
    let Terms::StandingRule(rule) = terms else {
        return Card::new(format!("{} is not a standing rule", terms.intent()));
    };
    let adds = match &rule.kind.path {
        Some(_) => "this action, at that path or under it, any number of times without asking",
        None => "this action, any number of times without asking",
    };
    let lasts = Span(rule.ttl_seconds);
    Card::new(format!("STANDING RULE for {}", rule.kind))
        .line("Agent", &rule.agent_id)
        .line("In", &rule.asset)
        .list("Through", &rule.programs)
        .line("Adds", adds)
        .line("Never", NEVER)
        .line(
            "For",
            format!(
                "{lasts}, in this run and later ones under {}",
                rule.consent_id
            ),
        )
        .unwrapped("Revoke", format!("delegation rule revoke {}", rule.rule_id))
}

/// A rule on the card of a grant that it reaches.
pub fn line(view: &RuleView) -> String {
    let until = view.expires_at.brief();
    format!(
        "{} until {until} ({})",
        summary(&view.terms),
        view.terms.rule_id
    )
}

/// A list of rules.
pub fn table(rules: &[RuleView]) -> Table {
    let row = |view: &RuleView| {
        [
            view.terms.rule_id.to_string(),
            view.status.to_string(),
            view.expires_at.brief(),
            view.terms.agent_id.to_string(),
            summary(&view.terms),
        ]
    };
    Table::new(
        ["RULE", "STATUS", "UNTIL", "AGENT", "ALLOWS"],
        rules.iter().map(row),
    )
}
