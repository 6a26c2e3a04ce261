//! What a person's agent is allowed, asked and denied, and why.

use super::{
    forms::Form,
    frame::{Page, Tab},
    parts::live,
};
use crate::{
    decide::{policy::Policies, verdict::Verdict},
    model::{
        ActionId, AgentStatus, ApprovalRule, Disposition, GrantId, Groups, Layer, Narrowing,
        Result, Role, builtin,
        text::{self, visible},
    },
    ops::{agents::Identity, policies::Narrow, principals::PrincipalView, rules::RuleView},
    present::{Names, decision::JudgedAct, names::labelled, policy, rule},
};
use maud::{Markup, html};

/// How things stand for one person and one agent.
pub struct Outlook<'a> {
    /// Those who can be chosen. A member has no choice.
    pub people: &'a [PrincipalView],
    pub agents: &'a [Identity],
    pub agent: Option<&'a Identity>,
    pub policies: &'a Policies,
    /// The person's.
    pub narrowing: &'a Narrowing,
    pub answers: Vec<(ActionId, Result<Verdict>)>,
    /// How many more actions the policies name.
    pub left_out: usize,
    /// The agent's standing rules.
    pub rules: Vec<RuleView>,
    /// The command in the box, with its verdict.
    pub tried: Option<(String, Result<Verdict>)>,
}

/// The page.
pub fn page(outlook: &Outlook, me: &PrincipalView, names: &Names) -> Page {
    let may_narrow =
        me.role != Role::Auditor && me.principal_ref == outlook.narrowing.principal_ref;
    let body = html! {
        section.panel {
            (chooser(outlook, names))
            nav.choices aria-label="On this page" {
                a href="#allowed" { "Allowed" } a href="#asked" { "Asks first" } a href="#refused" { "Denied" }
                @if may_narrow { a href="#narrow" { "Narrow it" } }
            }
        }
        section.panel #try { h2 { "Try a command" } (trial(outlook)) }
        (live("answers", answers(outlook, names)))
        @if may_narrow { section.panel { h2 { "Narrow your policy" } (live("narrow", narrow(outlook))) } }
    };
    Page {
        tab: Some(Tab::Policy),
        title: "Policy".into(),
        body,
    }
}

fn chooser(
    Outlook {
        people,
        agents,
        agent,
        narrowing,
        policies,
        ..
    }: &Outlook,
    names: &Names,
) -> Markup {
    let person = &narrowing.principal_ref;
    html! {
        p {
            "For " strong { (agent.map_or("an agent".into(), |agent| labelled(agent.label.as_ref(), &agent.agent_id))) }
            " acting for " strong { (names.of(person)) } ", under a fresh " (policies.limits().default_level()) " grant with no box."
        }
        @if people.len() > 1 || agents.len() > 1 {
            form.inline method="get" action="/console/policy" {
                @if people.len() > 1 {
                    label { "Person" select name="person" {
                        @for one in *people {
                            option value=(one.principal_ref) selected[one.principal_ref == *person] { (labelled(one.label.as_ref(), &text::short(&one.principal_ref))) }
                        }
                    } }
                }
                @if agents.len() > 1 {
                    label { "Agent" select name="agent" {
                        @for one in *agents {
                            option value=(one.agent_id) selected[agent.is_some_and(|agent| agent.agent_id == one.agent_id)] { (labelled(one.label.as_ref(), &one.agent_id)) }
                        }
                    } }
                }
                button { "Show" }
            }
        }
    }
}

fn trial(
    Outlook {
        agent,
        narrowing,
        tried,
        ..
    }: &Outlook,
) -> Markup {
    html! {
        form.inline method="get" action="/console/policy" {
            input type="hidden" name="person" value=(narrowing.principal_ref);
            @if let Some(agent) = agent { input type="hidden" name="agent" value=(agent.agent_id); }
            label {
                span {
                    "Nothing is run or logged. Give paths from the project's root: the command is read in an empty "
                    code { "/home/user/project" } ", so scripts and git remotes are unknown."
                }
                input.command name="command" value=[tried.as_ref().map(|(line, _)| visible(line))] placeholder="git push origin main" required
                    autofocus[tried.is_some()] aria-describedby="tried" autocomplete="off" autocapitalize="off" spellcheck="false";
            }
            button.primary { "Try it" }
        }
        (live("tried", html! {
            @match tried {
                None => {}
                Some((_, Err(error))) => div.notice.refused role="status" { p { "It cannot be judged: " (visible(&error.error)) } },
                Some((_, Ok(verdict))) => {
                    @let (mood, word) = heading(verdict.answer.decision);
                    div class={ "notice " (mood) } role="status" {
                        p { strong { (word) ": " } code { (visible(JudgedAct::of_act(&verdict.act))) } }
                        @for reason in reasons(verdict) { p { (reason) } }
                    }
                    p.faint { "Where a line does several things, this is the one that decides." }
                }
            }
        }))
    }
}

fn heading(decision: Disposition) -> (&'static str, &'static str) {
    match decision {
        Disposition::Allow => ("allowed", "Allowed"),
        Disposition::Propose => ("asked", "Asks first"),
        Disposition::Deny => ("refused", "Denied"),
    }
}

/// What each layer says that gives the verdict's answer. Of the many that allow, the policy and the level matter.
fn reasons(verdict: &Verdict) -> Vec<String> {
    let decision = verdict.answer.decision;
    let deciding = verdict.layers.iter().filter(|finding| {
        let matters =
            decision != Disposition::Allow || matches!(finding.layer, Layer::Policy | Layer::Level);
        matters && finding.answer.decision == decision
    });
    deciding
        .map(|finding| sentence(&without_grant_id(&finding.answer.message)))
        .collect()
}

/// The grant is only supposed, so its id would mean nothing to the reader.
fn without_grant_id(message: &str) -> String {
    let words = message
        .split(' ')
        .map(|word| match word.parse::<GrantId>() {
            Ok(_) => "the grant",
            Err(_) => word,
        });
    words.collect::<Vec<_>>().join(" ")
}

/// A message may start with an action's id, which keeps its case.
fn sentence(message: &str) -> String {
    let mut sentence = visible(message) + ".";
    let starts_with_word = message
        .split(' ')
        .next()
        .is_some_and(|word| word.chars().all(|c| c.is_ascii_alphabetic()));
    if starts_with_word && let Some(first) = sentence.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    sentence
}

/// What cannot be judged is refused.
fn decision_of(verdict: &Result<Verdict>) -> Disposition {
    verdict
        .as_ref()
        .map_or(Disposition::Deny, |verdict| verdict.answer.decision)
}

fn answers(outlook: &Outlook, names: &Names) -> Markup {
    let effective = outlook.policies.effective();
    html! {
        @if outlook.agent.is_some_and(|agent| agent.status == AgentStatus::Suspended) {
            div.notice.refused { p { "This agent is suspended, so everything is denied. What follows holds once that is lifted." } }
        }
        @for decision in [Disposition::Allow, Disposition::Propose, Disposition::Deny] { (group(outlook, decision)) }
        section.panel {
            h2 { "Other rules" }
            @if outlook.left_out > 0 { p.asked { "The policy names " (text::count(outlook.left_out as u64, "more action")) ", which its text shows." } }
            dl {
                dt { "Excluded" }
                dd { @if effective.exclude.is_empty() { "nothing" } @else { code { (visible(text::list(&effective.exclude))) } } }
                @for (number, rule) in (1..).zip(&effective.approvals) {
                    dt { "Approval rule " (number) }
                    dd { (visible(approval_rule(rule, &effective.groups, names))) }
                }
                @for view in &outlook.rules { dt { "Standing rule" } dd { "No question for " (visible(rule::line(view))) } }
                @if outlook.narrowing.seq > 0 { dt { "Narrowed" } dd { (visible(outlook.narrowing)) } }
            }
            details #policy-text {
                summary { "The policy's text" }
                pre { (policy::as_toml(&effective).unwrap_or_else(|error| visible(error.error))) }
            }
        }
    }
}

fn group(outlook: &Outlook, decision: Disposition) -> Markup {
    let (mood, word) = heading(decision);
    let rows = Vec::from_iter(
        outlook
            .answers
            .iter()
            .filter(|(_, verdict)| decision_of(verdict) == decision),
    );
    html! {
        section.panel id=(mood) {
            h2 class=(mood) { (word) }
            @if rows.is_empty() { p.faint { "Nothing." } }
            ul.listing.close.answers {
                @for (action, verdict) in rows {
                    li {
                        div { code { (action) } @if let Some(known) = builtin(action) { small { "It can " (known.risk) "." } } }
                        p { (verdict.as_ref().map_or_else(|error| sentence(&error.error), |verdict| reasons(verdict).join(" "))) }
                    }
                }
            }
        }
    }
}

fn approval_rule(rule: &ApprovalRule, groups: &Groups, names: &Names) -> String {
    let changes = rule
        .changes
        .iter()
        .map(|change| format!("a change of {change}"));
    let mut words = text::list(rule.actions.iter().map(ToString::to_string).chain(changes));
    if !rule.destinations.is_empty() {
        words += &format!(", to {},", text::list(&rule.destinations));
    }
    let members = text::list(
        groups
            .get(&rule.by)
            .into_iter()
            .flatten()
            .map(|who| names.of(who)),
    );
    let apart = if rule.not_requester {
        ". Whoever asks does not count"
    } else {
        ""
    };
    format!(
        "{words} takes {} of {}: {members}{apart}.",
        rule.quorum, rule.by
    )
}

fn narrow(outlook: &Outlook) -> Markup {
    let form = |inputs| Form::calling::<Narrow>("").around(html! { div.inline { (inputs) } });
    // What asks already may not under an elevated grant, so it is on offer too.
    let choice = |field: &str, label: &str| {
        let open = outlook
            .answers
            .iter()
            .filter(|(_, verdict)| decision_of(verdict) != Disposition::Deny);
        html! {
            label { (label) select name=(field) required {
                option value="" { "Choose an action" }
                @for (action, _) in open { option { (action) } }
            } }
        }
    };
    html! {
        p.faint {
            "This binds all your agents at once, under any grant. Only a signed change of your policy undoes it: "
            code { "delegation policy apply" } " or " code { "delete" } ", with " code { "--member me" } "."
        }
        @if outlook.narrowing.seq > 0 { div.notice.allowed role="status" { p { "So far: " (visible(outlook.narrowing)) "." } } }
        (form(html! { (choice("propose", "Always ask before")) button { "Make it ask" } }))
        (form(html! { (choice("deny", "Never allow")) button { "Deny it" } }))
        (form(html! {
            label { "Keep away from a path or a destination" input #exclude name="exclude" placeholder="*.pem" required maxlength="256" autocomplete="off" autocapitalize="off" spellcheck="false"; }
            button { "Exclude it" }
        }))
    }
}
