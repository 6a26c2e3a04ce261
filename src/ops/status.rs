//! The one screen that a person checks.

use super::{
    Access, Cx, Op, Paging,
    grants::GrantView,
    proposals::{self, ProposalView},
};
use crate::{host, ledger::Among, model::*};
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

const SHOWN: u64 = 20;

#[derive(Serialize, Deserialize)]
pub struct Look {}

#[skip_serializing_none]
#[derive(Serialize, Deserialize)]
pub struct Overview {
    pub schema: String,
    pub vault_id: Tenant,
    pub enabled: bool,
    pub ledger_id: Option<LedgerId>,
    pub entries: u64,
    pub principal_ref: Option<PrincipalRef>,
    /// The newest live grants.
    pub grants: Vec<GrantView>,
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
            ledger_id: None,
            entries: 0,
            principal_ref: None,
            grants: Vec::new(),
            proposals: Vec::new(),
            more: false,
            warnings: Vec::new(),
        }
    }
}

impl Op for Look {
    type Output = Overview;
    const ACCESS: Access = Access::Look;

    fn run(self, cx: &mut Cx) -> Result<Overview> {
        let paging = Paging::newest(SHOWN);
        let live = cx.chains(Among::Live(cx.now), &paging, |chain| chain.status(cx.now) == Status::Active)?;
        let waiting = proposals::List { status: Some(ProposalStatus::Waiting), paging }.run(cx)?;
        Ok(Overview {
            enabled: host::home::gate_is_on(),
            ledger_id: Some(cx.tx.head.ledger_id.clone()),
            entries: cx.tx.head.seq,
            principal_ref: cx.me().ok().map(|me| me.principal_ref.clone()),
            grants: live.items.iter().map(|chain| cx.grant_view(chain)).collect::<Result<_>>()?,
            more: live.next_cursor.or(waiting.next_cursor).is_some(),
            proposals: waiting.proposals,
            ..Overview::off(cx.vault_id())
        })
    }
}
