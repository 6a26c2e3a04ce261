//! One run: what it asked, the hosts that it reached, and what it did in order.

use super::{
    frame::{Page, Tab},
    now::{self, Listed},
    parts::{self, live},
    remaining, run_changes,
};
use crate::{
    model::{
        Digest, Disposition, Entry, Event, IntentId, Outcome, ProposalStatus, Result, RunState,
        Span,
        text::{self, visible},
    },
    ops::{
        digest::{RunDigest, Tally},
        grants::GrantView,
        principals::PrincipalView,
        proposals::ProposalView,
    },
    present::{Card, Names, acts, confinement, entry, proposal, run, story, undo::Diff},
};
use maud::{Markup, html};
use std::collections::BTreeMap;

const MAX_HOSTS: usize = 200;

/// All that the page shows.
pub struct Run {
    pub digest: RunDigest,
    /// The grant that it has now.
    pub grant: GrantView,
    pub timeline: Timeline,
    pub questions: Listed<Question>,
    /// None where the snapshots are not at hand.
    pub diff: Option<Result<Diff>>,
}

/// A proposal that a run filed, with its command if that is still kept.
pub struct Question {
    pub proposal: ProposalView,
    pub command: Option<String>,
}

/// One page of a run's entries, oldest first.
pub struct Timeline {
    pub entries: Vec<Entry>,
    pub texts: BTreeMap<Digest, String>,
    /// The page's first and last entry, where the run has more beyond it.
    pub earlier: Option<u64>,
    pub later: Option<u64>,
}

/// The page.
pub fn page(run: &Run, me: &PrincipalView, names: &Names) -> Page {
    let view = &run.digest.run;
    let body = html! {
        section.panel { (live("summary", summary(run, me, names))) }
        section.panel { h2 { "Questions" } (live("questions", questions(&run.questions, names))) }
        section.panel { h2 { "Hosts" } (live("hosts", hosts(&run.digest))) }
        section.panel { h2 { "What it did" } (live("timeline", timeline(&run.timeline, names))) }
        section.panel { h2 { "What it changed" } (run_changes::draw(run.diff.as_ref(), &view.run_id)) }
    };
    Page {
        tab: Some(Tab::Now),
        title: view
            .objective
            .clone()
            .unwrap_or_else(|| format!("Run {}", view.run_id)),
        body,
    }
}

fn summary(Run { digest, grant, .. }: &Run, me: &PrincipalView, names: &Names) -> Markup {
    let view = &digest.run;
    let used = [
        Span(view.usage.duration_seconds).rough(),
        text::count(view.usage.spent.actions, "action"),
        format!("{} outward", view.usage.spent.external_actions),
        format!("${}", view.usage.spent.cost_usd),
    ];
    let card = Card::new("")
        .line("State", run::state(view))
        .line(
            "Agent",
            format!(
                "{} for {}",
                view.actor_agent_id,
                names.of(&view.principal_ref)
            ),
        )
        .line(
            "Grant",
            format!("{}, {}, {}", view.grant_id, grant.terms.level, grant.status),
        )
        .list("In", &view.asset)
        .line(
            "Box",
            confinement::of_run(view).unwrap_or("none of its own"),
        )
        .list("Used", used)
        .list(
            "Budget",
            (view.state == RunState::Active).then(|| remaining::of_run(view, grant)),
        )
        .list("Exit", view.exit_status)
        .list("WARNING", run::unchecked(digest));
    html! {
        div.headline { h2 { code { (view.run_id) } } (now::state_badge(view)) }
        p.faint { "Started " (now::moment(view.created)) }
        (parts::rows(&card))
        (now::revoke_run(view, grant, me))
    }
}

fn questions(questions: &Listed<Question>, names: &Names) -> Markup {
    html! {
        @if let Some(cursor) = questions.older { p { a href={ "?questions=" (cursor) "#questions" } { "Earlier questions" } } }
        @if questions.items.is_empty() { p.faint { "It asked nothing." } }
        @else { ul.listing { @for asked in &questions.items { li { (question(asked, names)) } } } }
    }
}

fn question(question: &Question, names: &Names) -> Markup {
    let asked = &question.proposal;
    let by = asked.settled_by.as_deref().unwrap_or_default();
    let (mood, answer) = match asked.status {
        ProposalStatus::Waiting => ("asked", "It waits for an answer".into()),
        ProposalStatus::Approved if asked.signers.is_empty() => {
            ("allowed", format!("Approved by {}", names.of(by)))
        }
        ProposalStatus::Approved => (
            "allowed",
            format!(
                "Approved by {}",
                text::list(asked.signers.iter().map(|who| names.of(who)))
            ),
        ),
        ProposalStatus::Rejected => (
            "refused",
            format!("It was {}", story::rejected(&asked.rejection, by, names)),
        ),
        ProposalStatus::Expired => ("faint", "Nobody answered in time".into()),
    };
    html! {
        h3 { a href={ "/console/proposals/" (asked.about.proposal_id) } { (visible(proposal::summary(&asked.terms, names))) } }
        @if let Some(command) = &question.command { pre { (visible(entry::abridged(command))) } }
        p class=(mood) { (visible(answer)) }
    }
}

fn connections(tallies: &[Tally]) -> impl Iterator<Item = &Tally> {
    let is_connection = |tally: &&Tally| matches!(&*tally.action, "net.fetch" | "net.send");
    tallies.iter().filter(is_connection)
}

fn hosts(digest: &RunDigest) -> Markup {
    let is_boxed = digest.run.confined.is_some();
    // A host can be asked about and then reached. What came of it counts, so that is entered last.
    let mut hosts = BTreeMap::new();
    for tally in connections(&digest.asked) {
        let row = if tally.result == ProposalStatus::Waiting.as_str() {
            ("asked", "waits", "")
        } else {
            ("asked", "not reached", &*tally.result)
        };
        hosts.insert(&tally.destination, row);
    }
    for tally in connections(&digest.refused) {
        hosts.insert(&tally.destination, ("refused", "refused", &tally.result));
    }
    let reached = if is_boxed { "let through" } else { "allowed" };
    for tally in connections(&digest.done) {
        hosts.insert(&tally.destination, ("allowed", reached, ""));
    }
    hosts.remove(&None);
    html! {
        @if hosts.is_empty() { p.faint { "The log has no connection of this run's." } }
        @else {
            ul.listing.close {
                @for (host, (mood, word, why)) in hosts.iter().take(MAX_HOSTS) {
                    li.headline {
                        code { (visible(host.as_deref().unwrap_or_default())) }
                        @if !why.is_empty() { small { (visible(why)) } }
                        span class={ "badge " (mood) } { (word) }
                    }
                }
            }
        }
        @if hosts.len() > MAX_HOSTS { p.faint { "And " (hosts.len() - MAX_HOSTS) " more, which are among its entries below." } }
        @if !is_boxed { p.faint { "It had no box of its own, so only the hosts that its commands named are known." } }
    }
}

fn timeline(timeline: &Timeline, names: &Names) -> Markup {
    let mut begun = Vec::new();
    let mut outcomes = BTreeMap::new();
    let mut shown = Vec::new();
    for entry in &timeline.entries {
        if let Event::Decided(decided) = &entry.event {
            begun.extend(&decided.intent_id);
        }
        // An action's end goes on its own row, if that is on this page.
        if let Event::Finished {
            intent_id, outcome, ..
        } = &entry.event
            && begun.contains(&intent_id)
        {
            outcomes.insert(intent_id, *outcome);
        } else {
            shown.push(entry);
        }
    }
    html! {
        @if shown.is_empty() { p.faint { "There is nothing on this page. " a href="?" { "Go to the start" } } }
        ol.listing.close.timeline {
            @for entry in shown {
                li {
                    a href={ "/console/entries/" (entry.seq) } title={ "Entry " (entry.seq) ", at " (entry.at.brief()) } { (entry.at.timestamp().strftime("%H:%M:%S")) }
                    (step(entry, &outcomes, names))
                    @if let Some(text) = entry.event.kept_command().and_then(|digest| timeline.texts.get(digest)) { pre { (visible(entry::abridged(text))) } }
                }
            }
        }
        @if timeline.earlier.is_some() || timeline.later.is_some() {
            nav.choices aria-label="Pages of the run" {
                @if let Some(seq) = timeline.earlier { a href="?#timeline" { "First" } a href={ "?before=" (seq) "#timeline" } { "Earlier" } }
                @if let Some(seq) = timeline.later { a href={ "?after=" (seq) "#timeline" } { "Later" } a href={ "?before=" (i64::MAX) "#timeline" } { "Latest" } }
            }
        }
    }
}

fn step(entry: &Entry, outcomes: &BTreeMap<&IntentId, Outcome>, names: &Names) -> Markup {
    let described = entry::describe(&entry.event, names);
    let Event::Decided(decided) = &entry.event else {
        return html! { span.faint { (described.what) } span.faint { (visible(described.detail)) } };
    };
    let (mood, note) = match decided.decision {
        Disposition::Allow => (
            "allowed",
            decided
                .intent_id
                .as_ref()
                .and_then(|id| outcomes.get(id))
                .map(|outcome| outcome.as_str()),
        ),
        Disposition::Propose => ("asked", None),
        Disposition::Deny => ("refused", Some(&*decided.reason)),
    };
    html! {
        span class=(mood) { (described.what) }
        span { (visible(acts::of_decision(decided))) @if let Some(note) = note { " " small { (visible(note)) } } }
    }
}
