//! A standing rule as it is shown.

use super::context::Cx;
use crate::{
    decide::{chain::Chain, rule_reach},
    ledger::Selection,
    model::{PrincipalRef, ProposalId, Result, Rule, RuleTerms, Status, Time},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

/// A standing rule, with who signed it and how it stands.
#[skip_serializing_none]
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct RuleView {
    pub schema: String,
    #[serde(flatten)]
    pub terms: RuleTerms,
    pub status: Status,
    /// The proposal whose approval made it.
    pub proposal_id: ProposalId,
    pub signed_by: PrincipalRef,
    pub created: Time,
    pub expires_at: Time,
    /// Set if the rule itself was revoked, and not something that it ends with.
    pub revoked_at: Option<Time>,
    pub revoked_by: Option<String>,
}

impl RuleView {
    pub(super) fn of(cx: &Cx, rule: &Rule) -> Result<Self> {
        Ok(Self {
            schema: "delegation.rule/v1".into(),
            terms: rule.terms.clone(),
            status: rule_reach::status(cx.tx, rule, cx.now)?,
            proposal_id: rule.proposal_id.clone(),
            signed_by: rule.signed_by.clone(),
            created: rule.created,
            expires_at: rule.expires_at,
            revoked_at: rule.revoked_at,
            revoked_by: rule.revoked_by.clone(),
        })
    }

    /// The rules that belong on a grant's card. A dead grant has none.
    pub(super) fn of_grant(cx: &Cx, chain: &Chain) -> Result<Vec<Self>> {
        if chain.is_dead(cx.now) {
            return Ok(Vec::new());
        }
        let rules = rules_reaching(cx, chain)?;
        rules.iter().map(|rule| Self::of(cx, rule)).collect()
    }
}

/// The rules that can admit an action of this grant now.
pub(super) fn rules_reaching(cx: &Cx, chain: &Chain) -> Result<Vec<Rule>> {
    let of_its_consent = Selection::With("consent_id", &chain.grant.terms.consent_id);
    let mut reaching = Vec::new();
    for rule in cx.tx.all::<Rule>(of_its_consent)? {
        if rule_reach::reaches(cx.tx, &rule, chain, cx.now)? {
            reaching.push(rule);
        }
    }
    Ok(reaching)
}
