//! What is live: runs, grants and standing rules, each with what it has left.

use super::{
    forms::Form,
    frame::{Page, Tab},
    parts::{self, live},
    remaining,
};
use crate::{
    model::{
        Role, RunState, Status, Time,
        text::{self, visible},
    },
    ops::{
        grants::{self, GrantView},
        principals::PrincipalView,
        rules::{self, RuleView},
        runs::RunView,
    },
    present::{Card, Names, grant, rule, run},
};
use maud::{Markup, html};

/// One page of a list, oldest first.
pub struct Listed<T> {
    pub items: Vec<T>,
    /// The cursor to those before them.
    pub older: Option<u64>,
}

/// A grant, and whether it or one above it has a box.
pub struct LiveGrant {
    pub view: GrantView,
    pub is_boxed: bool,
}

/// All that the page lists.
pub struct Now {
    pub runs: Listed<(RunView, LiveGrant)>,
    pub grants: Listed<LiveGrant>,
    pub rules: Listed<RuleView>,
    pub recent: Listed<RunView>,
}

/// The page.
pub fn page(now: &Now, me: &PrincipalView, names: &Names) -> Page {
    let runs = section(
        "runs",
        "Live runs",
        "No run is live.",
        &now.runs,
        |(run, grant)| live_run(run, grant, me, names),
    );
    let grants = section(
        "grants",
        "Grants",
        "No grant is live.",
        &now.grants,
        |grant| live_grant(grant, me, names),
    );
    let rules = section(
        "rules",
        "Standing rules",
        "No standing rule is in force.",
        &now.rules,
        |rule| live_rule(rule, me, names),
    );
    let recent = section(
        "recent",
        "Recent runs",
        "No run has been started yet.",
        &now.recent,
        |run| recent_run(run, names),
    );
    Page {
        tab: Some(Tab::Now),
        title: "Now".into(),
        body: html! { (runs) (grants) (rules) (recent) },
    }
}

/// A list, newest first. `id` also names its cursor in the query.
fn section<T>(
    id: &str,
    title: &str,
    if_empty: &str,
    list: &Listed<T>,
    draw: impl Fn(&T) -> Markup,
) -> Markup {
    let content = html! {
        @if list.items.is_empty() { p.faint { (if_empty) } }
        @else { ul.listing { @for item in list.items.iter().rev() { li { (draw(item)) } } } }
        @if let Some(cursor) = list.older { p { a href={ "?" (id) "=" (cursor) "#" (id) } { "Older " (title.to_lowercase()) } } }
    };
    html! { section.panel { h2 { (title) } (live(id, content)) } }
}

fn live_run(run: &RunView, grant: &LiveGrant, me: &PrincipalView, names: &Names) -> Markup {
    html! {
        div.headline {
            h3 { (link_to(run)) }
            @if run.state != RunState::Active { (state_badge(run)) }
            (box_badge(grant.is_boxed))
        }
        p.faint { (visible(&run.actor_agent_id)) " for " (names.of(&run.principal_ref)) @if let Some(asset) = &run.asset { ", in " code { (visible(asset)) } } }
        p { (remaining::of_run(run, &grant.view)) }
        (revoke_run(run, &grant.view, me))
    }
}

fn live_grant(
    LiveGrant { view, is_boxed }: &LiveGrant,
    me: &PrincipalView,
    names: &Names,
) -> Markup {
    let (record, terms) = (&view.grant, &view.terms);
    let id = &record.grant_id;
    let form = Form::calling::<grants::Revoke>(id);
    html! {
        div.headline {
            h3 { (visible(&record.actor_agent_id)) }
            span.badge.elevated[terms.level.is_elevated()] { @if terms.level.is_elevated() { "elevated: " } (terms.level) }
            (box_badge(*is_boxed))
        }
        p.faint { code { (id) } " for " (names.of(&record.principal_ref)) }
        p { (remaining::of_grant(view)) }
        @if let Some(why) = &view.blocked { p.blocked { "Blocked: " (visible(why)) } }
        div.choices {
            details id={ "terms-" (id) } {
                summary id={ "show-" (id) } { "What it allows" }
                (parts::rows(&grant::with_terms(Card::new(""), terms, &view.held_back)))
            }
            (revoke(id, form, "This ends the grant, its sub-grants and any run under them.", "Revoke this grant", me))
        }
    }
}

fn live_rule(view: &RuleView, me: &PrincipalView, names: &Names) -> Markup {
    let id = &view.terms.rule_id;
    let form = Form::calling::<rules::Revoke>(id);
    html! {
        div.headline { h3 { (visible(rule::summary(&view.terms))) } }
        p.faint { code { (id) } ", " (visible(&view.terms.agent_id)) " for " (names.of(&view.terms.principal_ref)) }
        p { (grant::time_left(view.expires_at)) " left, with no cap on uses, in a box or outside one" }
        (revoke(id, form, "The agent will have to ask again each time.", "Revoke this rule", me))
    }
}

fn recent_run(run: &RunView, names: &Names) -> Markup {
    html! {
        div.headline { h3 { (link_to(run)) } (state_badge(run)) }
        p.faint {
            (visible(&run.actor_agent_id)) " for " (names.of(&run.principal_ref)) ", " (moment(run.created)) ", "
            (text::count(run.usage.spent.actions, "action"))
        }
    }
}

fn link_to(run: &RunView) -> Markup {
    html! { a href={ "/console/runs/" (run.run_id) } { (visible(run.objective.as_deref().unwrap_or(&run.run_id))) } }
}

/// A time, to the minute.
pub(super) fn moment(at: Time) -> Markup {
    html! { time datetime=(at) { (at.timestamp().strftime("%Y-%m-%d %H:%M UTC")) } }
}

pub(super) fn state_badge(run: &RunView) -> Markup {
    let (mood, word) = match run.state {
        RunState::Active => ("allowed", "live"),
        RunState::Ready => ("faint", "ready"),
        RunState::Complete => ("faint", "complete"),
        RunState::Cancelled => ("faint", "cancelled"),
        RunState::WaitingApproval | RunState::WaitingExternal => ("asked", "waiting"),
        RunState::Failed => ("refused", "failed"),
        RunState::Halted => ("refused", "halted"),
    };
    html! { span class={ "badge " (mood) } title=(visible(run::state(run))) { (word) } }
}

fn box_badge(is_boxed: bool) -> Markup {
    html! { @if is_boxed { span.badge.allowed { "boxed" } } @else { span.badge.asked { "no box" } } }
}

/// Revoking a run is revoking its grant, which is what ends its processes.
pub(super) fn revoke_run(run: &RunView, grant: &GrantView, me: &PrincipalView) -> Markup {
    if run.state.is_final() || matches!(grant.status, Status::Revoked | Status::Expired) {
        return html! {};
    }
    let form = Form::calling::<grants::Revoke>(&run.grant_id);
    let warning = format!(
        "This revokes its grant, {}, and so ends all work under that.",
        run.grant_id
    );
    revoke(&run.run_id, form, &warning, "Revoke this run", me)
}

/// It takes two taps, since the list can move under a finger and a revocation is final.
fn revoke(id: &str, form: Form, warning: &str, button: &str, me: &PrincipalView) -> Markup {
    html! {
        @if me.role != Role::Auditor {
            details.revoke id={ "revoke-" (id) } {
                summary id={ "ask-" (id) } { "Revoke" }
                (form.around(html! { p { (warning) } button.danger id={ "confirm-" (id) } { (button) } }))
            }
        }
    }
}
