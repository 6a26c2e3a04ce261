//! The log, with its search and filters, and one entry with the chain of authority behind it.

use super::{
    frame::{Page, Tab},
    parts,
};
use crate::{
    model::{Entry, Error, Event, Result, Tag, Time, text},
    ops::audit::{Entries, Provenance},
    present::{Names, entry, lane::Lane, provenance, story},
};
use maud::{Markup, html};
use std::collections::BTreeMap;

const ADDRESS: &str = "/console/history";
const DECISIONS: [(&str, &str); 4] = [
    ("", "any"),
    ("allow", "allowed"),
    ("propose", "asked"),
    ("deny", "denied"),
];
/// The filters behind the fold: the field of `audit list`, its label, and an example.
const FILTERS: [(&str, &str, &str); 10] = [
    ("action", "Action", "git.push"),
    ("destination", "Destination", "github.com/acme/site"),
    ("agent", "Agent", "agent_…"),
    ("principal", "Person", "a name or a ref"),
    ("grant_id", "Grant", "dgrnt_…"),
    ("run_ref", "Run", "run_…"),
    ("task_ref", "Task", "task_…"),
    ("workspace", "Workspace", ""),
    ("since", "From", ""),
    ("until", "Before", ""),
];

/// What the form sent, by the names of the fields of `audit list`.
pub type Query = BTreeMap<String, String>;

/// Whether the form or its links can send this field.
pub fn takes(name: &str) -> bool {
    ["grep", "decision", "cursor"].contains(&name) || FILTERS.iter().any(|(own, ..)| *own == name)
}

/// The form, over what it found.
pub fn page(query: &Query, found: Markup) -> Page {
    let given = |name: &str| query.get(name).map(text::visible).unwrap_or_default();
    let in_use = FILTERS
        .iter()
        .filter(|(name, ..)| query.contains_key(*name))
        .count();
    // A date's box would drop a whole time that came in a link.
    let kind = |name| match name {
        "since" | "until" if given(name).len() <= "2030-01-31".len() => "date",
        _ => "text",
    };
    let body = html! {
        form.search method="get" action=(ADDRESS) role="search" {
            label.words { "Search commands and ids" input type="search" name="grep" value=(given("grep")) placeholder="git push" autocapitalize="off" spellcheck="false"; }
            label { "Decision"
                select name="decision" {
                    @for (value, word) in DECISIONS { option value=(value) selected[given("decision") == value] { (word) } }
                }
            }
            button.primary { "Search" }
            details open[in_use > 0] {
                summary { "More filters" @if in_use > 0 { " (" (in_use) " in use)" } }
                div.filters {
                    @for (name, label, example) in FILTERS {
                        label { (label) input type=(kind(name)) name=(name) value=(given(name)) placeholder=(example) autocapitalize="off" spellcheck="false"; }
                    }
                    button { "Apply" }
                }
            }
            @if !query.is_empty() { a.clear href=(ADDRESS) { "Clear" } }
        }
        (found)
    };
    Page {
        tab: Some(Tab::History),
        title: "History".into(),
        body,
    }
}

/// Why the search could not be made.
pub fn refusal(error: &Error) -> Markup {
    html! { div.notice.refused role="alert" { p { "That search cannot be made: " (text::visible(&error.error)) } } }
}

/// The entries, newest first. A page with fewer than `full` that has a cursor is from a search that ran out of time.
pub fn rows(query: &Query, found: &Entries, full: u64, names: &Names) -> Result<Markup> {
    let mut entries = found.read()?;
    entries.reverse();
    let stopped_at = found.next_cursor.filter(|_| (entries.len() as u64) < full);
    Ok(html! {
        @if !entries.is_empty() {
            ol.panel.entries aria-label="Entries, newest first" {
                @for entry in &entries {
                    @let [seq, _, what, detail] = entry::row(entry, &found.texts, names);
                    li {
                        a.seq href={ "/console/entries/" (seq) } { "#" (seq) }
                        (time(entry.at))
                        b class=(Lane::of(&entry.event).class()) { (what) }
                        div { span.detail { (text::visible(detail)) } " " span.links { (links(&entry.event)) } }
                    }
                }
            }
        }
        @if let Some(seq) = stopped_at {
            p.empty role="status" { "The search has gone back as far as entry " (seq) ". Older entries may match." }
        } @else if entries.is_empty() {
            p.empty role="status" { "No entry matches." }
        }
        nav.pages aria-label="Pages" {
            @if query.contains_key("cursor") { a href=(address(query, None)) { "Newest" } }
            span.faint { "Times are UTC." }
            @if found.next_cursor.is_some() {
                a rel="next" href=(address(query, found.next_cursor)) { @if stopped_at.is_some() { "Search further back" } @else { "Older" } }
            }
        }
    })
}

/// One entry, and each step of authority that led to it.
pub fn entry(provenance: &Provenance, names: &Names) -> Result<Page> {
    let line = provenance.entry.get();
    let entry = Entry::read(line.as_bytes())?;
    let facts = provenance::facts(&entry, provenance, names)
        .list("Result", story::result(&provenance.story));
    let grant_id = provenance.grant.as_ref().map(|view| &view.grant.grant_id);
    let body = html! {
        p { (time(entry.at)) span.faint { " UTC" } }
        section.panel {
            (parts::rows(&facts))
            p.links {
                (links(&entry.event))
                @if let Some(id) = grant_id { a href={ (ADDRESS) "?grant_id=" (id) } { "History of its grant" } }
            }
        }
        @if !provenance.story.steps.is_empty() {
            h2 { "The chain of authority" }
            ol.panel.chain {
                @for step in &provenance.story.steps {
                    li aria-current=[(step.seq == entry.seq).then_some("step")] {
                        a.seq href={ "/console/entries/" (step.seq) } { "#" (step.seq) } " " (time(step.at))
                        p { (text::visible(story::sentence(&step.happening, names))) "." }
                    }
                }
            }
        }
        details { summary { "The entry as it was hashed" } pre { (text::visible(line)) } }
    };
    Ok(Page {
        tab: Some(Tab::History),
        title: format!("Entry {}", entry.seq),
        body,
    })
}

fn time(at: Time) -> Markup {
    html! { time.faint datetime=(at) { (at.timestamp().strftime("%Y-%m-%d %H:%M:%S")) } }
}

/// The pages of the proposal and the runs that an entry is about.
fn links(event: &Event) -> Markup {
    html! {
        @if let Some(id) = entry::proposal_of(event) { a href={ "/console/proposals/" (id) } aria-label={ "Proposal " (id) } { "Proposal" } " " }
        @for (tag, id) in event.tags() {
            @if tag == Tag::Run { a href={ "/console/runs/" (id) } aria-label={ "Run " (id) } { "Run" } " " }
        }
    }
}

/// The same search, from another place in the log.
fn address(query: &Query, cursor: Option<u64>) -> String {
    let filters = query.iter().filter(|(name, _)| *name != "cursor");
    let mut encoded = url::form_urlencoded::Serializer::new(String::new());
    encoded.extend_pairs(filters);
    encoded.extend_pairs(cursor.map(|seq| ("cursor", seq.to_string())));
    format!("{ADDRESS}?{}", encoded.finish())
}
