//! Changing and showing policies.

use super::{
    Access, Operation,
    callers::{Enrolled, Viewer},
    context::Cx,
    filing,
    grants::GrantScope,
    lists::passes,
    logging::log,
    people::{self, Among},
    proposals::ProposalView,
    visibility::check_sees_principal,
};
use crate::{
    decide::{
        held_back,
        policy::{Policies, narrowing_of},
    },
    model::{
        BareAction, Blast, Code, Condition, Event, Narrowing, Person, Policy, PolicyInForce,
        PrincipalRef, Restriction, Result, Rules, State, SystemName, Tenant, Terms,
    },
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;
use std::sync::Arc;

/// Proposes a policy, in place of any that is in force.
#[skip_serializing_none]
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Apply {
    /// Whose policy it is; the org's if left out.
    pub member: Option<Person>,
    pub policy: Policy,
}

impl Operation for Apply {
    type Caller = Viewer;
    type Output = ProposalView;
    const ACCESS: Access = Access::Propose;

    fn run(self, cx: &mut Cx, viewer: Viewer) -> Result<ProposalView> {
        let member = find_member(cx, &viewer, self.member)?;
        propose_change(cx, &viewer, member, Some(self.policy))
    }
}

/// Proposes deleting a policy.
#[skip_serializing_none]
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Delete {
    /// Whose policy it is; the org's if left out.
    pub member: Option<Person>,
}

impl Operation for Delete {
    type Caller = Viewer;
    type Output = ProposalView;
    const ACCESS: Access = Access::Propose;

    fn run(self, cx: &mut Cx, viewer: Viewer) -> Result<ProposalView> {
        let member = find_member(cx, &viewer, self.member)?;
        propose_change(cx, &viewer, member, None)
    }
}

/// Narrows the caller's own policy at once. Only a signed change of that policy undoes it.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Narrow(pub Restriction);

/// All that the caller has narrowed so far.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct NarrowingView {
    pub schema: String,
    #[serde(flatten)]
    pub narrowing: Narrowing,
}

impl Operation for Narrow {
    type Caller = Enrolled;
    type Output = NarrowingView;
    const ACCESS: Access = Access::Narrow;

    fn validate(&self) -> Result<()> {
        let Restriction {
            propose,
            deny,
            exclude,
        } = &self.0;
        Code::Invalid.unless(
            propose.is_some() || deny.is_some() || exclude.is_some(),
            "the request narrows nothing",
            "give an action as `propose` or `deny`, or a glob as `exclude`",
        )
    }

    fn run(self, cx: &mut Cx, Enrolled { viewer, principal }: Enrolled) -> Result<NarrowingView> {
        let member = &principal.principal_ref;
        // The policy binds all of a person's agents, and outlasts any one agent's grant.
        Code::PrincipalMismatch.unless(
            viewer.owns(member),
            "an agent cannot narrow its principal's policy",
            "to narrow its own work, it can mint a sub-grant",
        )?;
        let before = narrowing_of(cx.tx, member)?;
        if before.with(&self.0)? != before {
            let narrowed = Event::Narrowed {
                principal_ref: member.clone(),
                via: viewer.attribution().via,
                added: self.0,
            };
            log(cx, narrowed)?;
        }
        Ok(NarrowingView {
            schema: "delegation.narrowing/v1".into(),
            narrowing: narrowing_of(cx.tx, member)?,
        })
    }
}

/// Shows each policy that binds a member, so that a page can say which one decides.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct ShowEach {
    pub member: Person,
}

/// The policies that bind one member.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct EachPolicy {
    pub org: Option<Arc<Policy>>,
    /// The member's, with their narrowing in it.
    pub member: Option<Arc<Policy>>,
    pub narrowing: Narrowing,
}

impl Operation for ShowEach {
    type Caller = Viewer;
    type Output = EachPolicy;
    const ACCESS: Access = Access::Read;

    fn run(self, cx: &mut Cx, viewer: Viewer) -> Result<EachPolicy> {
        let whose = visible_member(cx, &viewer, &self.member)?;
        let Policies { org, member } = Policies::load(cx.tx, Some(&whose))?;
        let narrowing = narrowing_of(cx.tx, &whose)?;
        Ok(EachPolicy {
            org,
            member,
            narrowing,
        })
    }
}

/// The member whose policy is meant, if the viewer may see them. None stands for the org.
fn find_member(cx: &Cx, viewer: &Viewer, member: Option<Person>) -> Result<Option<PrincipalRef>> {
    member
        .map(|member| visible_member(cx, viewer, &member))
        .transpose()
}

fn visible_member(cx: &Cx, viewer: &Viewer, member: &Person) -> Result<PrincipalRef> {
    let member = people::resolve(cx, viewer, member, Among::Visible)?;
    check_sees_principal(cx, viewer, &member)?;
    Ok(member)
}

fn propose_change(
    cx: &mut Cx,
    viewer: &Viewer,
    member: Option<PrincipalRef>,
    policy: Option<Policy>,
) -> Result<ProposalView> {
    let whose = PolicyInForce::key_of(member.as_ref());
    let in_force = cx.tx.get::<PolicyInForce>(whose)?;
    let narrowing = cx.tx.get::<Narrowing>(whose)?;
    let terms = Terms::PolicyChange {
        lifts: narrowing.map(|narrowing| narrowing.seq),
        member,
        policy: policy.map(Arc::new),
        replaces: in_force.map(|in_force| in_force.proposal_id.clone()),
    };
    filing::propose(cx, viewer, terms)
}

/// Shows the policy that is in effect.
#[skip_serializing_none]
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Show {
    /// Whose effective policy to show; the org's if left out.
    pub member: Option<Person>,
}

/// The org's policy, as a member's narrows it if one was named.
#[skip_serializing_none]
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct PolicyView {
    pub schema: String,
    pub vault_id: Tenant,
    pub member: Option<PrincipalRef>,
    pub policy: Policy,
}

impl Operation for Show {
    type Caller = Viewer;
    type Output = PolicyView;
    const ACCESS: Access = Access::Read;

    fn run(self, cx: &mut Cx, viewer: Viewer) -> Result<PolicyView> {
        let member = find_member(cx, &viewer, self.member)?;
        let policy = Policies::load(cx.tx, member.as_ref())?.effective();
        Ok(PolicyView {
            schema: "delegation.policy/v1".into(),
            vault_id: cx.vault_id(),
            member,
            policy,
        })
    }
}

/// Shows the caller's effective policy by system, for a program that enforces it by itself.
#[skip_serializing_none]
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Resolve {
    /// One system, such as git; all if left out.
    pub scope: Option<SystemName>,
}

/// What the caller may do in each system.
#[skip_serializing_none]
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Resolved {
    #[serde(default)]
    pub schema: String,
    /// For a bearer, the assets, destinations and exclusions that bind its allowed actions too.
    pub reach: Option<GrantScope>,
    pub grants: Vec<SystemPolicy>,
}

/// What a principal may do in one system.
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

impl SystemPolicy {
    fn new(cx: &Cx, principal: &PrincipalRef, scope: SystemName, rules: Rules) -> Self {
        Self {
            tenant_id: cx.vault_id(),
            principal: principal.clone(),
            scope,
            allow: rules.allow,
            propose: rules.propose,
            deny: rules.deny,
            autonomous: rules.autonomous,
            conditions: rules.conditions,
            max_blast_radius: rules.max_blast_radius,
            audit: "required".into(),
        }
    }
}

impl Operation for Resolve {
    type Caller = Viewer;
    type Output = Resolved;
    const ACCESS: Access = Access::Read;

    /// A consumer acts on this without asking again, so whatever would deny everything leaves it with nothing.
    fn run(self, cx: &mut Cx, viewer: Viewer) -> Result<Resolved> {
        cx.gate.open()?;
        let principal_ref = viewer.principal(cx)?.principal_ref.clone();
        let policies = Policies::load(cx.tx, Some(&principal_ref))?;
        let (policy, reach) = match &viewer {
            Viewer::Bearer(chain) => {
                chain.check_usable_with_leases(cx.now)?;
                let reach = GrantScope::from(&chain.grant.terms);
                (held_back::policy_under(chain, &policies), Some(reach))
            }
            Viewer::Local(_) | Viewer::Token(..) => (policies.effective(), None),
        };
        let mut grants = Vec::new();
        for (system, rules) in policy.systems {
            if !policy.limits.forbid_delegation && passes(&self.scope, &system) {
                grants.push(SystemPolicy::new(cx, &principal_ref, system, rules));
            }
        }
        Ok(Resolved {
            schema: "delegation.resolved_grants/v1".into(),
            reach,
            grants,
        })
    }
}
