//! Listing and revoking standing rules.

use crate::{
    ledger::{Page, Paging, Selection},
    model::{Event, Result, Rule, RuleId, State, Status},
    ops::{
        Access, Operation,
        callers::Viewer,
        context::Cx,
        filter::{Filter, Owners, Wanted},
        lists::{list, passes},
        logging::log,
        rule_view::RuleView,
        visibility::{find_own_rule, sees_rule},
    },
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

list! {
    /// A page of standing rules.
    StandingRules, "delegation.rule_list/v1", rules: RuleView
}

// Lists the standing rules that the caller may see.
#[skip_serializing_none]
#[derive(Default, Serialize, Deserialize, JsonSchema, clap::Args)]
pub struct List {
    /// Only those in this state
    #[arg(long)]
    pub status: Option<Status>,
    #[command(flatten)]
    #[serde(flatten)]
    pub filter: Filter,
    #[command(flatten)]
    #[serde(flatten)]
    pub paging: Paging,
}

impl Operation for List {
    type Caller = Viewer;
    type Output = StandingRules;
    const ACCESS: Access = Access::Read;

    fn run(self, cx: &mut Cx, viewer: Viewer) -> Result<StandingRules> {
        let wanted = self.filter.resolve(cx, &viewer)?;
        let page = visible_rules(cx, &viewer, self.status, &wanted, &self.paging)?;
        Ok(StandingRules::new(cx, page))
    }
}

/// A page of the rules that the viewer may see, that are wanted, and that have this status if one is given.
pub(in crate::ops) fn visible_rules(
    cx: &Cx,
    viewer: &Viewer,
    status: Option<Status>,
    wanted: &Wanted,
    paging: &Paging,
) -> Result<Page<RuleView>> {
    cx.tx.page(Selection::All, paging, |rule: Rule| {
        let owners = || Owners::of_consent(cx, &rule.consent_id);
        if !sees_rule(cx, viewer, &rule)? || !wanted.includes(rule.created, owners)? {
            return Ok(None);
        }
        let view = RuleView::of(cx, &rule)?;
        Ok(passes(&status, &view.status).then_some(view))
    })
}

// Revokes a standing rule. One that was revoked already is left as it is.
#[derive(Serialize, Deserialize, JsonSchema, clap::Args)]
pub struct Revoke {
    /// The rule's id, as `rule list` prints it
    pub rule_id: RuleId,
}

impl Operation for Revoke {
    type Caller = Viewer;
    type Output = RuleView;
    const ACCESS: Access = Access::Narrow;

    fn run(self, cx: &mut Cx, viewer: Viewer) -> Result<RuleView> {
        let rule = find_own_rule(cx, &viewer, &self.rule_id)?;
        if rule.revoked_at.is_none() {
            let revoked = Event::RuleRevoked {
                rule_id: rule.rule_id.clone(),
                principal_ref: rule.terms.principal_ref.clone(),
                by: viewer.attribution(),
            };
            log(cx, revoked)?;
        }
        let rule = cx.tx.need::<Rule>(&self.rule_id)?;
        RuleView::of(cx, &rule)
    }
}
