//! Searching the log.

use super::{grep::Grep, texts::kept_texts};
use crate::{
    ledger::{Page, Paging, Search},
    model::{
        ActionId, Code, Destination, Digest, Disposition, Entry, GrantId, Person, PrincipalRef,
        Result, RunId, StepAction, Tag, TaskId, Tenant,
    },
    ops::{
        Access, Operation,
        callers::Viewer,
        context::Cx,
        filter::{Filter, Owners},
        people::{self, Among},
        visibility::required_tag,
    },
};
use clap::ValueEnum;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_with::skip_serializing_none;
use std::{
    collections::{BTreeMap, BTreeSet},
    time::Instant,
};

// Lists the entries that the caller may read and that pass every filter.
#[skip_serializing_none]
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema, clap::Args)]
#[group(skip)]
pub struct List {
    /// Only entries about this grant
    #[arg(long, value_name = "GRANT")]
    pub grant_id: Option<GrantId>,
    /// Only entries about this run
    #[arg(long, value_name = "RUN")]
    pub run_ref: Option<RunId>,
    /// Only entries about this task
    #[arg(long, value_name = "TASK")]
    pub task_ref: Option<TaskId>,
    /// The same as --principal
    #[arg(long, value_name = "REF", hide = true)]
    pub principal_ref: Option<Person>,
    /// Only this action, such as git.push, or this kind of step, such as advance_step
    #[arg(long)]
    pub action: Option<String>,
    /// Only actions toward this destination
    #[arg(long)]
    pub destination: Option<Destination>,
    /// Only actions with this answer
    #[arg(long)]
    pub decision: Option<Disposition>,
    /// Only actions whose command contains this plain text, in any case, and entries that name this id
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub grep: Option<String>,
    #[command(flatten)]
    #[serde(flatten)]
    pub filter: Filter,
    /// Read forward from this entry, rather than back from the end
    #[arg(long, value_name = "SEQ")]
    pub after: Option<u64>,
    #[command(flatten)]
    #[serde(flatten)]
    pub paging: Paging,
    // For a caller in this process that must not hold a reader for long. Past it, the page may be short and still have a cursor.
    #[arg(skip)]
    #[serde(skip)]
    pub deadline: Option<Instant>,
}

/// A page of entries, each exactly as it was hashed.
#[skip_serializing_none]
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Entries {
    pub schema: String,
    pub vault_id: Tenant,
    pub entries: Vec<Box<RawValue>>,
    /// The commands, labels and reasons that these entries name and that are still kept, by digest.
    #[serde(default)]
    pub texts: BTreeMap<Digest, String>,
    pub next_cursor: Option<u64>,
}

impl Entries {
    /// The entries, parsed.
    pub fn read(&self) -> Result<Vec<Entry>> {
        let lines = self.entries.iter();
        let entries = lines.map(|line| Entry::read(line.get().as_bytes()));
        Ok(entries.collect::<Result<_, _>>()?)
    }
}

impl Operation for List {
    type Caller = Viewer;
    type Output = Entries;
    const ACCESS: Access = Access::Read;

    fn run(self, cx: &mut Cx, viewer: Viewer) -> Result<Entries> {
        Code::Invalid.unless(
            self.action.as_deref().is_none_or(names_an_action),
            "--action names no action",
            "pass one such as git.push or advance_step",
        )?;
        let principal = match &self.principal_ref {
            Some(person) => Some(people::resolve(
                cx,
                &viewer,
                person,
                Among::VisibleOrRemoved,
            )?),
            None => None,
        };
        let mut tags = self.tags(principal.as_ref());
        let mut owners = self.filter.whose.resolve(cx, &viewer)?;
        // A principal is found by their tag and not through their grants, so that what they approved for others is listed too.
        let by_or_for = owners.principal.take();
        tags.extend(by_or_for.as_deref().map(|who| (Tag::Principal, who)));
        tags.extend(required_tag(&viewer));
        let search = Search {
            tags,
            any_grant: grants_of(cx, &owners)?,
            since: self.filter.since,
            until: self.filter.until,
            after: self.after,
            deadline: self.deadline,
        };
        let page = match &self.grep {
            Some(text) => search_commands(cx, &viewer, &search, &self.paging, text)?,
            None => cx.tx.search(&search, &self.paging)?,
        };
        let texts = kept_texts(cx, named_digests(&page.items))?;
        let entries = page.items.into_iter().map(RawValue::from_string);
        Ok(Entries {
            schema: "delegation.entry_list/v1".into(),
            vault_id: cx.vault_id(),
            entries: entries.collect::<Result<_, _>>()?,
            texts,
            next_cursor: page.next_cursor,
        })
    }
}

impl List {
    /// The filters that were given, with those that usually match fewest first.
    fn tags<'a>(&'a self, principal: Option<&'a PrincipalRef>) -> Vec<(Tag, &'a str)> {
        let filters = [
            (Tag::Destination, self.destination.as_deref()),
            (Tag::Run, self.run_ref.as_deref()),
            (Tag::Grant, self.grant_id.as_deref()),
            (Tag::Task, self.task_ref.as_deref()),
            (Tag::Action, self.action.as_deref()),
            (Tag::Decision, self.decision.map(Disposition::as_str)),
            (Tag::Principal, principal.map(|principal| &**principal)),
        ];
        filters
            .into_iter()
            .filter_map(|(tag, value)| Some((tag, value?)))
            .collect()
    }
}

/// Every grant that an agent or a workspace has ever had. None if neither is named.
fn grants_of(cx: &Cx, owners: &Owners) -> Result<Option<Vec<String>>> {
    if owners.names_nobody() {
        return Ok(None);
    }
    let mut grant_ids = Vec::new();
    for parties in owners.consents(cx)? {
        grant_ids.extend(cx.tx.grants_under(&parties.consent.terms.consent_id)?);
    }
    Ok(Some(grant_ids))
}

fn search_commands(
    cx: &Cx,
    viewer: &Viewer,
    search: &Search,
    paging: &Paging,
    text: &str,
) -> Result<Page<String>> {
    let mut grep = Grep::new(cx, text)?;
    // Listing reads everybody's commands, so even the time that it takes is only for those who may read them all.
    // A reader who follows the log asks often, and about few entries. And a listing cannot stop at a deadline.
    if viewer.sees_all() && search.after.is_none() && search.deadline.is_none() {
        grep.list_matches(cx)?;
    }
    cx.tx
        .search_where(search, paging, |line| grep.picks(cx, line))
}

/// A line that cannot be read names nothing. It is still listed, so that a damaged log can be exported and examined.
fn named_digests(lines: &[String]) -> BTreeSet<Digest> {
    let entries = lines
        .iter()
        .filter_map(|line| Entry::read(line.as_bytes()).ok());
    entries
        .filter_map(|entry| entry.event.text_sha256().cloned())
        .collect()
}

fn names_an_action(name: &str) -> bool {
    name.parse::<ActionId>().is_ok() || StepAction::from_str(name, false).is_ok()
}
