//! What is around every page: the tabs, Stop, and the notices.

use super::{forms::Form, parts::live};
use crate::{
    model::{Error, Result, Role, Terms, text},
    ops::{halt, principals::PrincipalView, revocations::RevokeAll, status::Overview},
};
use maud::{DOCTYPE, Markup, html};
use serde_json::json;

/// The part of the console that a page belongs to.
#[derive(Clone, Copy, PartialEq)]
pub enum Tab {
    Waiting,
    Now,
    History,
    Policy,
    You,
}

const TABS: [(Tab, &str, &str); 5] = [
    (Tab::Waiting, "Waiting", "/console"),
    (Tab::Now, "Now", "/console/now"),
    (Tab::History, "History", "/console/history"),
    (Tab::Policy, "Policy", "/console/policy"),
    (Tab::You, "You", "/console/you"),
];

/// One page, without its frame.
pub struct Page {
    pub tab: Option<Tab>,
    pub title: String,
    pub body: Markup,
}

impl Page {
    /// The page for something that was refused, or is not there.
    pub fn of_error(error: &Error) -> Self {
        Self {
            tab: None,
            title: "That cannot be shown".into(),
            body: html! { p.panel role="alert" { (text::visible(&error.error)) } },
        }
    }
}

/// A whole page, for somebody who is signed in.
pub fn around(page: &Page, me: &PrincipalView, overview: &Overview) -> Result<String> {
    let waiting = overview
        .proposals
        .iter()
        .filter(|proposal| proposal.awaits_answer())
        .count();
    let tabs = html! {
        @for (tab, name, address) in TABS {
            a href=(address) aria-current=[(page.tab == Some(tab)).then_some("page")] {
                (name)
                @if tab == Tab::Waiting && waiting > 0 { span.count { (waiting) } }
            }
        }
    };
    let body = html! {
        body data-principal=(me.principal_ref) {
            a.skip href="#main" { "Skip to the page" }
            header {
                div.bar {
                    a.brand href="/console" { "delegation" }
                    nav #tabs aria-label="Console" data-live=(waiting) { (tabs) }
                    (stop(me))
                }
            }
            div #notices aria-live="polite" {
                div #lost .notice.refused hidden { p { "The connection is lost. What you see may be out of date." } }
                (live("halted", halted(me, overview)?))
            }
            main #main tabindex="-1" {
                h1 { (text::visible(&page.title)) }
                (page.body)
            }
        }
    };
    let count = if waiting > 0 {
        format!("({waiting}) ")
    } else {
        String::new()
    };
    Ok(document(&format!("{count}{}", page.title), body))
}

/// The page in place of any other, for somebody who is not signed in.
pub fn sign_in() -> String {
    let body = html! {
        body {
            main {
                section.panel.narrow {
                    h1 { "Sign in to delegation" }
                    p.faint { "See what your agents do, and answer what they ask." }
                    (Form::of_script("sign-in").around(html! { button.primary { "Sign in with a passkey" } }))
                    p.faint { "No passkey yet? Run " code { "delegation console" } " in a terminal, and open the link that it prints." }
                    noscript { p { "The console needs JavaScript." } }
                }
            }
        }
    };
    document("Sign in", body)
}

/// A page with no frame, for when the ledger cannot say who is there.
pub fn trouble(error: &Error) -> String {
    let page = Page::of_error(error);
    let body = html! { body { main { h1 { (page.title) } (page.body) p { (text::visible(&error.hint)) } } } };
    document(&page.title, body)
}

fn document(title: &str, body: Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (text::visible(title)) " · delegation" }
                link rel="icon" href="data:,";
                link rel="stylesheet" href="/console/style.css";
                script src="/console/script.js" defer {}
            }
            (body)
        }
    };
    page.into_string()
}

/// Only an admin halts everybody. A member's Stop revokes all their own grants, and an auditor changes nothing.
fn stop(me: &PrincipalView) -> Markup {
    let (form, words, button) = match me.role {
        Role::Auditor => return html! {},
        Role::Admin => (
            Form::calling::<halt::Stop>(""),
            "This halts every agent at once. Work goes on only when an admin signs to resume.",
            "Stop all work",
        ),
        Role::Member => (
            Form::calling::<RevokeAll>("")
                .with(json!({ "kind": "grant", "principal": me.principal_ref }))
                .then("/console/now"),
            "This revokes every grant in your name, which ends your agents' runs.",
            "Stop my agents",
        ),
    };
    html! {
        button.danger popovertarget="stop" { "Stop" }
        div #stop .panel popover role="dialog" aria-label=(button) {
            h2 { (button) "?" }
            (form.around(html! {
                p { (words) }
                button.danger { (button) }
                button type="button" popovertarget="stop" popovertargetaction="hide" { "Cancel" }
            }))
        }
    }
}

fn halted(me: &PrincipalView, overview: &Overview) -> Result<Markup> {
    let resume =
        Form::calling::<halt::Resume>("").signing(&Terms::Resume { reset_clock: false }, None)?;
    let reason = overview
        .kill_switch
        .as_ref()
        .and_then(|switch| switch.reason.as_ref());
    Ok(html! {
        @if overview.halted {
            div.notice.refused {
                p { strong { "All work is halted." } @if let Some(reason) = reason { " " (text::visible(reason)) } }
                @if me.role == Role::Admin { (resume.around(html! { button { "Resume with your passkey" } })) }
            }
        }
        @for warning in &overview.warnings { div.notice.asked { p { (text::visible(warning)) } } }
    })
}
