//! What the org's policy and a member's say about an action. Each answers alone, and the stricter holds.

use super::answer::Answer;
use crate::model::{
    ADMIN_ACTION, ActionId, Agent, AgentKind, BareAction, Blast, Class, Code, Condition,
    Disposition, Error, Limits, Policy, PolicyInForce, PrincipalRef, Rating, Request, Result,
    Rules, State, Time, Zone, builtin, covers, text,
};
use std::sync::Arc;

#[derive(Clone, Default)]
pub struct Policies {
    pub org: Option<Arc<Policy>>,
    pub member: Option<Arc<Policy>>,
}

impl Policies {
    pub fn load(state: &impl State, member: Option<&PrincipalRef>) -> Result<Self> {
        let of = |whose| {
            Ok::<_, Error>(
                state
                    .get::<PolicyInForce>(PolicyInForce::key_of(whose))?
                    .map(|row| row.policy.clone()),
            )
        };
        Ok(Self {
            org: of(None)?,
            member: member.map(|member| of(Some(member))).transpose()?.flatten(),
        })
    }

    pub fn both(&self) -> impl Iterator<Item = &Policy> + Clone {
        self.org.iter().chain(&self.member).map(|policy| &**policy)
    }

    /// Built-in actions come first, then the org's by exact name, then the gravest of its patterns.
    pub fn rating(&self, action: &str) -> Rating {
        if let Some(known) = builtin(action) {
            return Rating {
                class: known.class,
                blast_radius: known.blast,
            };
        }
        let declared = self
            .org
            .iter()
            .flat_map(|org| &org.actions)
            .filter(|(pattern, _)| covers(pattern, action));
        let best = declared.max_by_key(|(pattern, rating)| {
            (&***pattern == action, rating.class, rating.blast_radius)
        });
        best.map_or(
            Rating {
                class: Class::Outward,
                blast_radius: Blast::High,
            },
            |(_, rating)| *rating,
        )
    }

    pub fn limits(&self) -> Limits {
        let each = self.both().map(|policy| &policy.limits);
        Limits {
            default_ttl: each.clone().filter_map(|limits| limits.default_ttl).min(),
            max_ttl: each.clone().filter_map(|limits| limits.max_ttl).min(),
            max_actions: each.clone().filter_map(|limits| limits.max_actions).min(),
            forbid_delegation: each.clone().any(|limits| limits.forbid_delegation),
            org_owned_agents_only: each.clone().any(|limits| limits.org_owned_agents_only),
            keep_commands: self.org.as_ref().and_then(|org| org.limits.keep_commands),
        }
    }

    /// Whether this agent may be delegated to at all.
    pub fn accept(&self, agent: &Agent) -> Result<()> {
        let limits = self.limits();
        Code::PolicyForbidden.unless(
            !limits.forbid_delegation,
            "the policy forbids delegation",
            SHOW,
        )?;
        let accepted = !limits.org_owned_agents_only || agent.kind == AgentKind::OrgOwned;
        Code::PolicyForbidden.unless(accepted, "the policy allows only org_owned agents", SHOW)
    }

    pub fn answer(&self, action: &ActionId, request: &Request, now: Time) -> Answer {
        self.answer_if(action, |condition| holds(condition, request, now))
    }

    /// The answer where every condition is met.
    pub fn at_best(&self, action: &ActionId) -> Disposition {
        self.answer_if(action, |_| true).decision
    }

    fn answer_if(&self, action: &ActionId, is_met: impl Fn(&Condition) -> bool) -> Answer {
        if &**action == ADMIN_ACTION {
            let cause = "no grant reaches delegation's own keys, ledger, stop file or approvals";
            return Code::PolicyForbidden
                .because(cause, "run it yourself, in your own terminal")
                .into();
        }
        let Some(org) = &self.org else {
            let hint = "delegation policy apply --starter coding --approve";
            return Code::PolicyForbidden
                .because("with no policy, everything is denied", hint)
                .into();
        };
        let (system, bare) = action.split();
        let Some(org_rules) = org.systems.get(system) else {
            return Code::PolicyForbidden
                .because(
                    format_args!("the org policy has no [systems.{system}]"),
                    SHOW,
                )
                .into();
        };
        let blast = self.rating(action).blast_radius;
        let opted_in = org_rules.autonomous.iter().any(|name| &**name == bare);
        let ask = |whose: &str, rules: &Rules, hint: &str| {
            let on = |list: &[BareAction]| list.iter().any(|pattern| covers(pattern, bare));
            let failed = rules.conditions.iter().find(|condition| !is_met(condition));
            let denial = match failed {
                _ if on(&rules.deny) => "is on the deny list".into(),
                _ if !on(&rules.allow) && !on(&rules.propose) => "is on no list".into(),
                _ if blast > rules.max_blast_radius => {
                    format!(
                        "has a {blast} blast radius, above the ceiling of {}",
                        rules.max_blast_radius
                    )
                }
                Some(condition) => format!(
                    "fails the condition {}",
                    text::json(condition).unwrap_or_default()
                ),
                None if on(&rules.propose) => {
                    return Answer::propose(format_args!("the {whose} policy proposes {action}"));
                }
                None if blast == Blast::High && !opted_in => {
                    return Answer::propose(format_args!(
                        "{action} has a high blast radius and is not autonomous"
                    ));
                }
                None => return Answer::allow(format_args!("the policy allows {action}")),
            };
            Code::PolicyForbidden
                .because(
                    format_args!("in the {whose} policy, {action} {denial}"),
                    hint,
                )
                .into()
        };
        let answer = ask("org", org_rules, SHOW);
        let member = self
            .member
            .as_ref()
            .and_then(|member| member.systems.get(system));
        let narrowed =
            member.map(|rules| ask("member", rules, "delegation policy show --member me"));
        narrowed
            .filter(|narrowed| narrowed.decision > answer.decision)
            .unwrap_or(answer)
    }
}

const SHOW: &str = "delegation policy show";

fn holds(condition: &Condition, request: &Request, now: Time) -> bool {
    let Condition {
        key,
        one_of,
        days,
        from,
        to,
        zone,
    } = condition;
    if let Some(key) = key {
        return request
            .context
            .get(key)
            .is_some_and(|value| one_of.iter().flatten().any(|one| **one == **value));
    }
    let Some(zone) = Zone::rules_of(zone.as_deref().unwrap_or("UTC")) else {
        return false;
    };
    let local = now.timestamp().to_zoned_datetime(zone);
    let time = format!("{:02}:{:02}", local.hour(), local.minute());
    let (from, to) = (
        from.as_deref().unwrap_or("00:00"),
        to.as_deref().unwrap_or("24:00"),
    );
    // A window that runs past midnight belongs to the day on which it opened.
    let opened = match (*time >= *from, *time < *to, from < to) {
        (true, true, _) | (true, _, false) => local.weekday(),
        (_, true, false) => local.weekday().previous(),
        _ => return false,
    };
    days.as_ref().is_none_or(|days| {
        days.iter()
            .any(|day| *day as i8 == opened.to_monday_zero_offset())
    })
}
