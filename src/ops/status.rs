//! The one screen that a person checks.

use super::{
    Access, Operation, Paging,
    callers::Viewer,
    context::Cx,
    filter::Wanted,
    grants::{GrantView, visible_grants},
    halt::KillSwitchView,
    proposals::{self, ProposalView},
    rules::{self, RuleView},
    runs::RunView,
    visibility::sees_run,
};
use crate::{
    ledger::{Page, Selection},
    model::{
        LedgerId, PolicyInForce, PrincipalRef, ProposalStatus, Result, Run, RunState, State,
        Status, Tenant,
    },
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

/// How many items each list holds.
const SHOWN: u64 = 20;
/// How long a run that merely failed stays on the screen.
const FAILURE_SHOWN_SECONDS: u64 = 86_400;

/// Shows what is live, and what waits for a person.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct ShowStatus {}

/// How a tenant stands, as far as the caller may see.
#[skip_serializing_none]
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Overview {
    pub schema: String,
    pub vault_id: Tenant,
    pub enabled: bool,
    /// Whether the kill switch or the clock stops all work.
    pub halted: bool,
    pub kill_switch: Option<KillSwitchView>,
    pub ledger_id: Option<LedgerId>,
    pub entries: u64,
    pub principal_ref: Option<PrincipalRef>,
    /// Live grants. Of many, the elevated ones and then those with the most time left.
    pub grants: Vec<GrantView>,
    /// The newest runs that are live, or may need a person.
    pub runs: Vec<RunView>,
    /// The newest proposals that wait.
    pub proposals: Vec<ProposalView>,
    /// The newest standing rules that are in force.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rules: Vec<RuleView>,
    /// Whether any list here was cut short.
    pub more: bool,
    pub warnings: Vec<String>,
}

impl Overview {
    /// The overview of a tenant with no ledger.
    pub fn off(vault_id: Tenant) -> Self {
        Self {
            schema: "delegation.status/v1".into(),
            vault_id,
            enabled: false,
            halted: false,
            kill_switch: None,
            ledger_id: None,
            entries: 0,
            principal_ref: None,
            grants: Vec::new(),
            runs: Vec::new(),
            proposals: Vec::new(),
            rules: Vec::new(),
            more: false,
            warnings: Vec::new(),
        }
    }
}

impl Operation for ShowStatus {
    type Caller = Viewer;
    type Output = Overview;
    const ACCESS: Access = Access::Read;

    fn run(self, cx: &mut Cx, viewer: Viewer) -> Result<Overview> {
        let principal = viewer.principal(cx).ok();
        let kill_switch = KillSwitchView::load(cx)?;
        let grants = active_grants(cx, &viewer)?;
        let runs = notable_runs(cx, &viewer)?;
        let rules = rules::visible_rules(
            cx,
            &viewer,
            Some(Status::Active),
            &Wanted::default(),
            &Paging::newest(SHOWN),
        )?;
        let list_waiting = proposals::List {
            status: Some(ProposalStatus::Waiting),
            paging: Paging::newest(SHOWN),
            ..Default::default()
        };
        let waiting = list_waiting.run(cx, viewer)?;
        Ok(Overview {
            enabled: !cx.gate.disabled,
            halted: cx.is_work_stopped(),
            kill_switch: kill_switch.halted.then_some(kill_switch),
            ledger_id: Some(cx.tx.head.ledger_id.clone()),
            entries: cx.tx.head.seq,
            principal_ref: principal.map(|principal| principal.principal_ref.clone()),
            more: grants.next_cursor.is_some()
                || runs.next_cursor.is_some()
                || rules.next_cursor.is_some()
                || waiting.next_cursor.is_some(),
            grants: grants.items,
            runs: runs.items,
            rules: rules.items,
            proposals: waiting.proposals,
            warnings: warnings(cx)?,
            ..Overview::off(cx.vault_id())
        })
    }
}

fn active_grants(cx: &Cx, viewer: &Viewer) -> Result<Page<GrantView>> {
    let among = Selection::Foremost(cx.now);
    let chains = visible_grants(cx, viewer, among, &Paging::newest(SHOWN), |chain| {
        Ok(chain.status(cx.now) == Status::Active)
    })?;
    let views = chains.items.iter().map(|chain| GrantView::of(cx, chain));
    Ok(Page {
        items: views.collect::<Result<_>>()?,
        next_cursor: chains.next_cursor,
    })
}

fn notable_runs(cx: &Cx, viewer: &Viewer) -> Result<Page<RunView>> {
    cx.tx
        .page(Selection::Unfinished, &Paging::newest(SHOWN), |run: Run| {
            let failed_long_ago =
                run.state == RunState::Failed && run.updated.plus(FAILURE_SHOWN_SECONDS) < cx.now;
            if failed_long_ago || !sees_run(cx, viewer, &run)? {
                return Ok(None);
            }
            RunView::load(cx, &run.run_id).map(Some)
        })
}

fn warnings(cx: &Cx) -> Result<Vec<String>> {
    const NO_POLICY: &str = "there is no policy, so every action is denied: delegation policy apply --starter coding --approve";
    let mut warnings = Vec::new();
    if let Err(behind) = cx.gate.on_time() {
        warnings.push(format!("{behind}; {}", behind.hint));
    }
    let org_policy = cx.tx.get::<PolicyInForce>(PolicyInForce::key_of(None))?;
    if org_policy.is_none() {
        warnings.push(NO_POLICY.into());
    }
    Ok(warnings)
}
