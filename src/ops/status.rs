//! The one screen that a person checks.

use super::{
    Access, Cx, Operation, Paging,
    grants::GrantView,
    halt::KillSwitchView,
    proposals::{self, ProposalView},
    runs::RunView,
};
use crate::{
    ledger::Selection,
    model::{
        LedgerId, PolicyInForce, PrincipalRef, ProposalStatus, Result, Run, RunState, State,
        Status, Tenant,
    },
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

const SHOWN: u64 = 20;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct ShowStatus {}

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
    /// Whether any list here was cut short.
    pub more: bool,
    pub warnings: Vec<String>,
}

impl Overview {
    /// A tenant with no ledger.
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
            more: false,
            warnings: Vec::new(),
        }
    }
}

impl Operation for ShowStatus {
    type Output = Overview;
    const ACCESS: Access = Access::Read;

    fn run(self, cx: &mut Cx) -> Result<Overview> {
        let paging = Paging::newest(SHOWN);
        let live = cx.chains(Selection::Foremost(cx.now), &paging, |chain| {
            chain.status(cx.now) == Status::Active
        })?;
        let runs = cx.tx.page(Selection::Unfinished, &paging, |run: Run| {
            // One that merely failed is news for a day.
            let stale = run.state == RunState::Failed && run.updated.plus(86_400) < cx.now;
            (!stale && cx.sees_run(&run)?)
                .then(|| cx.run_view(&run.run_id))
                .transpose()
        })?;
        let waiting = proposals::List {
            status: Some(ProposalStatus::Waiting),
            paging,
        }
        .run(cx)?;
        let behind = cx.gate.on_time().err();
        let no_policy = "there is no policy, so every action is denied: delegation policy apply --starter coding --approve";
        let no_policy = cx
            .tx
            .get::<PolicyInForce>(PolicyInForce::key_of(None))?
            .is_none()
            .then(|| no_policy.into());
        Ok(Overview {
            enabled: !cx.gate.disabled,
            halted: cx.gate.halted || behind.is_some(),
            kill_switch: Some(cx.switch()?).filter(|switch| switch.halted),
            warnings: behind
                .map(|error| format!("{error}; {}", error.hint))
                .into_iter()
                .chain(no_policy)
                .collect(),
            ledger_id: Some(cx.tx.head.ledger_id.clone()),
            entries: cx.tx.head.seq,
            principal_ref: cx.me().ok().map(|me| me.principal_ref.clone()),
            grants: live
                .items
                .iter()
                .map(|chain| cx.grant_view(chain))
                .collect::<Result<_>>()?,
            more: live
                .next_cursor
                .or(waiting.next_cursor)
                .or(runs.next_cursor)
                .is_some(),
            runs: runs.items,
            proposals: waiting.proposals,
            ..Overview::off(cx.vault_id())
        })
    }
}
