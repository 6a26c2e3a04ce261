//! Changing and showing policies.

use super::{Access, Cx, Op, proposals::ProposalView};
use crate::{decide::policy::Policies, model::*};
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

impl Cx<'_, '_> {
    fn member(&self, member: Option<&PrincipalRef>) -> Result<()> {
        let visible = |member: &PrincipalRef| self.caller.owns(member) || self.caller.principal() == Some(member);
        member
            .iter()
            .try_for_each(|one| self.find::<Principal>(one, Code::UnknownPrincipal, |_| Ok(visible(one))).map(drop))
    }
}

#[skip_serializing_none]
#[derive(Serialize, Deserialize)]
pub struct Apply {
    /// Whose policy it is; the org's if left out.
    pub member: Option<PrincipalRef>,
    pub policy: Policy,
}

#[skip_serializing_none]
#[derive(Serialize, Deserialize)]
pub struct Delete {
    /// Whose policy it is; the org's if left out.
    pub member: Option<PrincipalRef>,
}

fn change(cx: &mut Cx, member: Option<PrincipalRef>, policy: Option<Policy>) -> Result<ProposalView> {
    cx.member(member.as_ref())?;
    let replaces = cx.tx.get::<Applied>(Applied::key_of(member.as_ref()))?.map(|current| current.proposal_id.clone());
    cx.propose(Terms::PolicyChange { member, policy: policy.map(Into::into), replaces })
}

impl Op for Apply {
    type Output = ProposalView;
    const ACCESS: Access = Access::Propose;

    fn run(self, cx: &mut Cx) -> Result<ProposalView> {
        change(cx, self.member, Some(self.policy))
    }
}

impl Op for Delete {
    type Output = ProposalView;
    const ACCESS: Access = Access::Propose;

    fn run(self, cx: &mut Cx) -> Result<ProposalView> {
        change(cx, self.member, None)
    }
}

#[skip_serializing_none]
#[derive(Serialize, Deserialize)]
pub struct Show {
    /// Whose effective policy to show; the org's if left out.
    pub member: Option<PrincipalRef>,
}

#[skip_serializing_none]
#[derive(Serialize, Deserialize)]
pub struct PolicyView {
    pub schema: String,
    pub vault_id: Tenant,
    pub member: Option<PrincipalRef>,
    pub policy: Policy,
}

impl Op for Show {
    type Output = PolicyView;
    const ACCESS: Access = Access::Look;

    fn run(self, cx: &mut Cx) -> Result<PolicyView> {
        cx.member(self.member.as_ref())?;
        let policy = Policies::load(cx.tx, self.member.as_ref())?.effective();
        Ok(PolicyView { schema: "delegation.policy/v1".into(), vault_id: cx.vault_id(), member: self.member, policy })
    }
}
