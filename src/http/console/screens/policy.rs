//! `/console/policy`. Each answer here is `decide`'s, on the imaginary machine of `policy test`, and nothing is logged.

use crate::{
    decide::{policy::Policies, verdict::Verdict},
    host,
    http::console::visit::Visit,
    model::{
        ActionId, AgentId, AgentKind, AgentStatus, BUILTINS, Code, Person, PrincipalRef, Result,
        Role, Status,
    },
    ops::{
        Paging,
        agents::{self, Identity},
        policies::ShowEach,
        principals, rules,
    },
    present::console::{
        frame::Page,
        policy::{self, Outlook},
    },
    request::policy_cases::PolicyCase,
};
use std::{collections::BTreeSet, thread};

/// The table decides each action anew whenever it is drawn.
const MAX_ACTIONS: usize = 300;
const MAX_COMMAND_BYTES: usize = 4096;
/// Reading a deeply nested command takes as much stack as a main thread has.
const STACK_BYTES: usize = 8 << 20;

pub fn show(visit: &mut Visit) -> Result<Page> {
    let member: Person = visit
        .field("person")?
        .unwrap_or(visit.me.principal_ref.clone().into());
    let each = visit.call(ShowEach { member })?;
    let policies = Policies {
        org: each.org,
        member: each.member,
    };
    let person = each.narrowing.principal_ref.clone();

    let agents = agents_of(visit, &person)?;
    let wanted: Option<AgentId> = visit.field("agent")?;
    let chosen = agents
        .iter()
        .find(|agent| Some(&agent.agent_id) == wanted.as_ref());
    let agent = chosen.or(agents.first());
    let kind = agent.map_or(AgentKind::UserOwned, |agent| agent.kind);

    let known = known_actions(&policies);
    let mut answers = Vec::new();
    for action in known.iter().take(MAX_ACTIONS) {
        let verdict = PolicyCase::of_action(action, &policies, kind, host::now())?.judge(&policies);
        answers.push((action.clone(), verdict));
    }
    let command = visit.asked.query.get("command").cloned();
    let tried = command.map(|line| {
        let verdict = try_command(&line, &policies, kind);
        (line, verdict)
    });

    let mut rules = visit
        .call(rules::List {
            status: Some(Status::Active),
            paging: Paging::most(),
            ..Default::default()
        })?
        .rules;
    rules.retain(|rule| {
        rule.terms.principal_ref == person
            && Some(&rule.terms.agent_id) == agent.map(|agent| &agent.agent_id)
    });
    let people = people(visit)?;
    let names = visit.names(&(&person, policies.org.as_ref().map(|org| &org.groups)));
    let outlook = Outlook {
        people: &people,
        agents: &agents,
        agent,
        policies: &policies,
        narrowing: &each.narrowing,
        left_out: known.len() - answers.len(),
        answers,
        rules,
        tried,
    };
    Ok(policy::page(&outlook, &visit.me, &names))
}

fn try_command(line: &str, policies: &Policies, kind: AgentKind) -> Result<Verdict> {
    Code::Invalid.unless(
        line.len() <= MAX_COMMAND_BYTES && !line.trim().is_empty(),
        format_args!("type a command of at most {MAX_COMMAND_BYTES} bytes"),
        "delegation policy test",
    )?;
    let case = PolicyCase::of_command(line, kind, host::now())?;
    thread::scope(|scope| {
        let judge = thread::Builder::new()
            .stack_size(STACK_BYTES)
            .spawn_scoped(scope, || case.judge(policies));
        let ended = judge.ok().and_then(|judge| judge.join().ok());
        ended.unwrap_or_else(|| {
            Err(Code::Unavailable.because("the command could not be read", "try again"))
        })
    })
}

/// Those whose policy the visitor may see. An auditor has no agents, so theirs says nothing.
fn people(visit: &mut Visit) -> Result<Vec<principals::PrincipalView>> {
    if visit.me.role == Role::Member {
        return Ok(Vec::new());
    }
    let list = visit.call(principals::List {
        status: Some(Status::Active),
        filter: Default::default(),
        paging: Paging::most(),
    })?;
    Ok(list.principals)
}

/// The agents that could act for a person, with their own first.
fn agents_of(visit: &mut Visit, person: &PrincipalRef) -> Result<Vec<Identity>> {
    let list = agents::List {
        kind: None,
        status: None,
        filter: Default::default(),
        paging: Paging::most(),
    };
    let mut agents = visit.call(list)?.identities;
    let is_own = |agent: &Identity| agent.owner_ref == **person;
    agents.retain(|agent| {
        agent.status != AgentStatus::Revoked
            && (is_own(agent) || agent.kind != AgentKind::UserOwned)
    });
    agents.sort_by_key(|agent| !is_own(agent));
    Ok(agents)
}

/// The built-in actions, and then each that a policy names with no wildcard.
fn known_actions(policies: &Policies) -> Vec<ActionId> {
    let mut named = BTreeSet::new();
    for policy in policies.both() {
        named.extend(policy.actions.keys().map(ToString::to_string));
        named.extend(policy.commands.values().map(ToString::to_string));
        named.extend(
            policy
                .approvals
                .iter()
                .flat_map(|rule| &rule.actions)
                .map(ToString::to_string),
        );
        for (system, rules) in &policy.systems {
            named.extend(rules.entries().map(|name| format!("{system}.{name}")));
        }
    }
    named.retain(|id| BUILTINS.iter().all(|builtin| builtin.id != id));
    let built_in = BUILTINS.iter().map(|builtin| builtin.id);
    let all = built_in.chain(named.iter().map(String::as_str));
    all.filter_map(|id| id.parse().ok()).collect()
}
