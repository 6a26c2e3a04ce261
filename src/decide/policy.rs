//! The policy layer: what the org's policy and a member's say about an action. Each answers alone, and the stricter holds.

use super::{answer::Answer, conditions};
use crate::model::{
    ADMIN_ACTION, ActionId, ActionPattern, Agent, AgentKind, BUILTINS, BareAction, Blast, Class,
    Code, Condition, DeclaredAction, Disposition, Limits, Narrowing, Policy, PolicyInForce,
    PrincipalRef, Rating, Request, Result, Rules, State, Terms, Time, builtin, declarations_of,
    is_listed, text,
};
use std::sync::Arc;

const SHOW_ORG: &str = "delegation policy show";
const SHOW_MEMBER: &str = "delegation policy show --member me";

/// An action that is neither built in nor declared is assumed to be as bad as an action can be.
const UNDECLARED: Rating = Rating {
    class: Class::Outward,
    blast_radius: Blast::High,
};

/// The policies that bind one principal.
#[derive(Clone, Default)]
pub struct Policies {
    /// With none, everything is denied.
    pub org: Option<Arc<Policy>>,
    /// It can only narrow the org's.
    pub member: Option<Arc<Policy>>,
}

impl Policies {
    /// Reads the org's policy, and this member's.
    pub fn load(state: &impl State, member: Option<&PrincipalRef>) -> Result<Self> {
        Ok(Self {
            org: in_force(state, None)?,
            member: match member {
                Some(member) => of_member(state, member)?,
                None => None,
            },
        })
    }

    /// The org's policy and then the member's, where they exist.
    pub fn both(&self) -> impl Iterator<Item = &Policy> + Clone {
        self.org.iter().chain(&self.member).map(|policy| &**policy)
    }

    /// An action's class and blast radius. Only the org can declare them, and not for a built-in action.
    pub fn rating(&self, action: &str) -> Rating {
        if let Some(known) = builtin(action) {
            return Rating {
                class: known.class,
                blast_radius: known.blast,
            };
        }
        let Some(org) = &self.org else {
            return UNDECLARED;
        };
        let declared = declarations_of(&org.actions, action);
        let gravest = declared
            .into_iter()
            .map(DeclaredAction::rating)
            .max_by_key(|rating| (rating.class, rating.blast_radius));
        gravest.unwrap_or(UNDECLARED)
    }

    /// The class of what a grant names by this pattern. A wildcard names only local actions, whatever else its text matches.
    pub fn class_named_by(&self, pattern: &ActionPattern) -> Class {
        if pattern.contains('*') {
            return Class::Local;
        }
        self.rating(pattern).class
    }

    /// Whether the org says which of this MCP tool's arguments is a path.
    pub fn maps_a_path(&self, action: &str) -> bool {
        let mut declared = self
            .org
            .iter()
            .flat_map(|org| declarations_of(&org.actions, action));
        declared.any(|entry| entry.path.is_some())
    }

    /// A system's built-in and declared actions.
    pub(super) fn known_actions(&self, system: &str) -> Vec<BareAction> {
        let mut ids: Vec<&str> = BUILTINS.iter().map(|builtin| builtin.id).collect();
        if let Some(org) = &self.org {
            ids.extend(org.actions.keys().map(|id| &**id));
        }
        ids.into_iter()
            .filter_map(|id| BareAction::within(system, id))
            .collect()
    }

    /// The stricter of each limit.
    pub fn limits(&self) -> Limits {
        let each = || self.both().map(|policy| &policy.limits);
        Limits {
            default_ttl: each().filter_map(|limits| limits.default_ttl).min(),
            max_ttl: each().filter_map(|limits| limits.max_ttl).min(),
            max_actions: each().filter_map(|limits| limits.max_actions).min(),
            max_level: each().filter_map(|limits| limits.max_level).min(),
            max_cost_usd_per_day: each()
                .filter_map(|limits| limits.max_cost_usd_per_day)
                .min(),
            forbid_delegation: each().any(|limits| limits.forbid_delegation),
            org_owned_agents_only: each().any(|limits| limits.org_owned_agents_only),
            require_confinement: each().any(|limits| limits.require_confinement),
            keep_commands: self.org.as_ref().and_then(|org| org.limits.keep_commands),
        }
    }

    /// Refuses an agent that may not be delegated to at all.
    pub fn accept(&self, agent: &Agent) -> Result<()> {
        let limits = self.limits();
        if limits.forbid_delegation {
            let cause = "the policy forbids delegation";
            return Err(Code::PolicyForbidden.because(cause, SHOW_ORG));
        }
        if limits.org_owned_agents_only && agent.kind != AgentKind::OrgOwned {
            let cause = "the policy allows only org_owned agents";
            return Err(Code::PolicyForbidden.because(cause, SHOW_ORG));
        }
        Ok(())
    }

    /// The policy layer's answer about one action of a request.
    pub fn answer(&self, action: &ActionId, request: &Request, now: Time) -> Answer {
        self.answer_with(action, &|condition| {
            conditions::is_met(condition, request, now)
        })
    }

    /// The answer where every condition is met.
    pub fn at_best(&self, action: &ActionId) -> Disposition {
        self.answer_with(action, &|_| true).decision
    }

    fn answer_with(&self, action: &ActionId, is_met: &dyn Fn(&Condition) -> bool) -> Answer {
        if &**action == ADMIN_ACTION {
            return forbid(
                "no grant reaches delegation's own keys, ledger, stop file or approvals",
                "run it yourself, in your own terminal",
            );
        }
        let Some(org) = &self.org else {
            return forbid(
                "with no policy, everything is denied",
                "delegation policy apply --starter coding --approve",
            );
        };
        let (system, name) = action.split();
        let Some(org_rules) = org.systems.get(system) else {
            let cause = format!("the org policy has no [systems.{system}]");
            return forbid(&cause, SHOW_ORG);
        };
        let question = Question {
            action,
            blast_radius: self.rating(action).blast_radius,
            is_autonomous: org_rules.autonomous.iter().any(|named| &**named == name),
            is_met,
        };
        let of_org = question.put_to(org_rules, "org", SHOW_ORG);

        // A member's policy says nothing about a system that it does not name.
        if let Some(member) = &self.member
            && let Some(member_rules) = member.systems.get(system)
        {
            let of_member = question.put_to(member_rules, "member", SHOW_MEMBER);
            if of_member.decision > of_org.decision {
                return of_member;
            }
        }
        of_org
    }
}

fn in_force(state: &impl State, member: Option<&PrincipalRef>) -> Result<Option<Arc<Policy>>> {
    let row = state.get::<PolicyInForce>(PolicyInForce::key_of(member))?;
    Ok(row.map(|row| row.policy.clone()))
}

/// A member's signed policy, with what they have narrowed since.
fn of_member(state: &impl State, member: &PrincipalRef) -> Result<Option<Arc<Policy>>> {
    let signed = in_force(state, Some(member))?;
    let Some(narrowing) = state.get::<Narrowing>(member)? else {
        return Ok(signed);
    };
    let signed = signed.as_deref().cloned().unwrap_or_default();
    Ok(Some(Arc::new(narrowing.added_to(signed)?)))
}

/// What a member has narrowed without a signature, which may be nothing.
pub fn narrowing_of(state: &impl State, member: &PrincipalRef) -> Result<Narrowing> {
    let row = state.get::<Narrowing>(member)?;
    Ok(row.map_or_else(|| Narrowing::none(member), Arc::unwrap_or_clone))
}

/// The narrowing that a change of policy would lift now. One that has grown since the change was proposed stays whole,
/// because the signer may not have seen it.
pub fn lifted_by(state: &impl State, terms: &Terms) -> Result<Option<Arc<Narrowing>>> {
    let Terms::PolicyChange {
        member: Some(member),
        lifts: Some(seq),
        ..
    } = terms
    else {
        return Ok(None);
    };
    Ok(state
        .get::<Narrowing>(member)?
        .filter(|narrowing| narrowing.seq == *seq))
}

/// An action, with what the org alone says about it.
struct Question<'a> {
    action: &'a ActionId,
    blast_radius: Blast,
    is_autonomous: bool,
    is_met: &'a dyn Fn(&Condition) -> bool,
}

impl Question<'_> {
    /// The answer of one policy's rules for the action's system.
    fn put_to(&self, rules: &Rules, whose: &str, hint: &str) -> Answer {
        let action = self.action;
        let (_, name) = action.split();
        if let Some(why) = self.why_denied(rules) {
            return forbid(&format!("in the {whose} policy, {action} {why}"), hint);
        }
        if is_listed(&rules.propose, name) {
            return Answer::propose(format_args!("the {whose} policy proposes {action}"));
        }
        if self.blast_radius == Blast::High && !self.is_autonomous {
            return Answer::propose(format_args!(
                "{action} has a high blast radius and is not autonomous"
            ));
        }
        Answer::allow(format_args!("the policy allows {action}"))
    }

    fn why_denied(&self, rules: &Rules) -> Option<String> {
        let (_, name) = self.action.split();
        if is_listed(&rules.deny, name) {
            return Some("is on the deny list".into());
        }
        if !is_listed(&rules.allow, name) && !is_listed(&rules.propose, name) {
            return Some("is on no list".into());
        }
        if self.blast_radius > rules.max_blast_radius {
            return Some(format!(
                "has a {} blast radius, above the ceiling of {}",
                self.blast_radius, rules.max_blast_radius
            ));
        }
        for condition in &rules.conditions {
            if !(self.is_met)(condition) {
                let written = text::json(condition).unwrap_or_default();
                return Some(format!("fails the condition {written}"));
            }
        }
        None
    }
}

fn forbid(cause: &str, hint: &str) -> Answer {
    Answer::from(Code::PolicyForbidden.because(cause, hint))
}
