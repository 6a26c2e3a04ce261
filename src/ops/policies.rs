//! Changing and showing policies.

use super::{Access, Caller, Cx, Operation, grants::GrantScope, proposals::ProposalView};
use crate::{
    decide::{outlook, policy::Policies},
    model::{
        BareAction, Blast, Code, Condition, Policy, PolicyInForce, Principal, PrincipalRef, Result,
        Rules, State, SystemName, Tenant, Terms,
    },
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

impl Cx<'_, '_> {
    fn member(&self, member: Option<&PrincipalRef>) -> Result<()> {
        let visible = |member: &PrincipalRef| {
            self.caller.owns(member) || self.caller.principal() == Some(member)
        };
        member.iter().try_for_each(|one| {
            self.find::<Principal>(one, Code::UnknownPrincipal, |_| Ok(visible(one)))
                .map(drop)
        })
    }
}

#[skip_serializing_none]
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Apply {
    /// Whose policy it is; the org's if left out.
    pub member: Option<PrincipalRef>,
    pub policy: Policy,
}

#[skip_serializing_none]
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Delete {
    /// Whose policy it is; the org's if left out.
    pub member: Option<PrincipalRef>,
}

fn change(
    cx: &mut Cx,
    member: Option<PrincipalRef>,
    policy: Option<Policy>,
) -> Result<ProposalView> {
    cx.member(member.as_ref())?;
    let replaces = cx
        .tx
        .get::<PolicyInForce>(PolicyInForce::key_of(member.as_ref()))?
        .map(|current| current.proposal_id.clone());
    cx.propose(Terms::PolicyChange {
        member,
        policy: policy.map(Into::into),
        replaces,
    })
}

impl Operation for Apply {
    type Output = ProposalView;
    const ACCESS: Access = Access::Propose;

    fn run(self, cx: &mut Cx) -> Result<ProposalView> {
        change(cx, self.member, Some(self.policy))
    }
}

impl Operation for Delete {
    type Output = ProposalView;
    const ACCESS: Access = Access::Propose;

    fn run(self, cx: &mut Cx) -> Result<ProposalView> {
        change(cx, self.member, None)
    }
}

#[skip_serializing_none]
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Show {
    /// Whose effective policy to show; the org's if left out.
    pub member: Option<PrincipalRef>,
}

#[skip_serializing_none]
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct PolicyView {
    pub schema: String,
    pub vault_id: Tenant,
    pub member: Option<PrincipalRef>,
    pub policy: Policy,
}

impl Operation for Show {
    type Output = PolicyView;
    const ACCESS: Access = Access::Read;

    fn run(self, cx: &mut Cx) -> Result<PolicyView> {
        cx.member(self.member.as_ref())?;
        let policy = Policies::load(cx.tx, self.member.as_ref())?.effective();
        Ok(PolicyView {
            schema: "delegation.policy/v1".into(),
            vault_id: cx.vault_id(),
            member: self.member,
            policy,
        })
    }
}

#[skip_serializing_none]
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Resolve {
    /// One system, such as git; all if left out.
    pub scope: Option<SystemName>,
}

#[skip_serializing_none]
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Resolved {
    #[serde(default)]
    pub schema: String,
    /// For a bearer, the assets, destinations and exclusions that bind its allowed actions too.
    pub reach: Option<GrantScope>,
    pub grants: Vec<SystemPolicy>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct SystemPolicy {
    pub tenant_id: Tenant,
    pub principal: PrincipalRef,
    pub scope: SystemName,
    pub allow: Vec<BareAction>,
    pub propose: Vec<BareAction>,
    pub deny: Vec<BareAction>,
    pub autonomous: Vec<BareAction>,
    pub conditions: Vec<Condition>,
    pub max_blast_radius: Blast,
    pub audit: String,
}

impl Operation for Resolve {
    type Output = Resolved;
    const ACCESS: Access = Access::Read;

    /// A consumer acts on this by itself, so whatever would deny everything leaves it with nothing.
    fn run(self, cx: &mut Cx) -> Result<Resolved> {
        cx.gate.open()?;
        let principal = cx.me()?.principal_ref.clone();
        let policies = Policies::load(cx.tx, Some(&principal))?;
        let (
            Policy {
                systems, limits, ..
            },
            reach,
        ) = match &cx.caller {
            Caller::Bearer(chain) => {
                chain.check_usable_with_leases(cx.now)?;
                (
                    outlook::policy_under(chain, &policies),
                    Some(GrantScope::from(&chain.grant.terms)),
                )
            }
            _ => (policies.effective(), None),
        };
        let wanted = systems.into_iter().filter(|(scope, _)| {
            !limits.forbid_delegation && self.scope.iter().all(|one| one == scope)
        });
        let grants = wanted.map(
            |(
                scope,
                Rules {
                    max_blast_radius,
                    allow,
                    propose,
                    deny,
                    autonomous,
                    conditions,
                },
            )| {
                let (tenant_id, principal, audit) =
                    (cx.vault_id(), principal.clone(), "required".into());
                SystemPolicy {
                    tenant_id,
                    principal,
                    scope,
                    allow,
                    propose,
                    deny,
                    autonomous,
                    conditions,
                    max_blast_radius,
                    audit,
                }
            },
        );
        Ok(Resolved {
            schema: "delegation.resolved_grants/v1".into(),
            reach,
            grants: grants.collect(),
        })
    }
}
