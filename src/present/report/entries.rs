//! The entries that the page shows. They are gathered while the log goes by, and capped so that a browser can hold them.

use crate::{
    model::{
        Digest, Disposition, Entry, Event, GRANT_MINT, GrantId, Outcome, Proof, Tag, Time,
        text::visible,
    },
    present::{entry, names::Names},
};
use serde::Serialize;
use std::collections::{BTreeSet, HashMap, VecDeque};

/// Of each of two kinds, so that routine work cannot crowd out what was asked, refused or revoked.
const MAX_MARKS: usize = 50_000;

/// The time that the page is about.
#[derive(Clone, Copy, Default, Serialize)]
pub struct Period {
    pub since: Option<Time>,
    pub until: Option<Time>,
}

impl Period {
    pub(super) fn overlaps(self, from: Time, to: Time) -> bool {
        self.since.is_none_or(|since| since <= to) && self.until.is_none_or(|until| from < until)
    }
}

/// Where an entry is drawn on a grant's timeline.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
enum Lane {
    Allowed,
    Asked,
    Refused,
    /// A turn in the life of a grant or a run.
    Turn,
    Other,
}

impl Lane {
    fn of(event: &Event) -> Self {
        match event {
            Event::Decided(decided) => match decided.decision {
                Disposition::Allow if decided.intent_id.is_some() => Self::Allowed,
                Disposition::Propose if decided.proposal_id.is_some() => Self::Asked,
                // A check began nothing, and asked nobody.
                Disposition::Allow | Disposition::Propose => Self::Other,
                Disposition::Deny => Self::Refused,
            },
            Event::Step { .. } => Self::Allowed,
            Event::StepRefused { .. } | Event::RunRefused { .. } => Self::Refused,
            Event::Finished {
                outcome: Outcome::Unknown,
                ..
            } => Self::Turn,
            Event::Finished { .. } | Event::Filed { .. } | Event::Shown { .. } => Self::Other,
            Event::Created { .. }
            | Event::Approved { .. }
            | Event::Signed { .. }
            | Event::Rejected { .. }
            | Event::Expired { .. }
            | Event::AgentSuspended { .. }
            | Event::AgentRevoked { .. }
            | Event::ConsentRevoked { .. }
            | Event::GrantRevoked { .. }
            | Event::TokenRevoked { .. }
            | Event::RuleRevoked { .. }
            | Event::Narrowed { .. }
            | Event::Delegated { .. }
            | Event::RunCreated { .. }
            | Event::RunChanged(_)
            | Event::RunRevoked(_)
            | Event::BudgetReached(_)
            | Event::TextsErased { .. }
            | Event::Halted { .. } => Self::Turn,
        }
    }
}

/// An entry: its number, time and lane, what happened and to what, the grants that it is about, and its text's digest.
#[derive(Serialize)]
struct Mark(
    u64,
    Time,
    Lane,
    &'static str,
    String,
    Vec<String>,
    #[serde(skip)] Option<Digest>,
);

/// How many actions were allowed, asked and refused.
#[derive(Clone, Copy, Default, Serialize)]
pub struct Counts(u64, u64, u64);

impl Counts {
    fn add(&mut self, lane: Lane) {
        match lane {
            Lane::Allowed => self.0 += 1,
            Lane::Asked => self.1 += 1,
            Lane::Refused => self.2 += 1,
            Lane::Turn | Lane::Other => {}
        }
    }
}

/// What the page shows of the log's entries.
#[derive(Default, Serialize)]
pub struct Story {
    #[serde(flatten)]
    pub(super) period: Period,
    counts: Counts,
    entries: u64,
    notable: VecDeque<Mark>,
    routine: VecDeque<Mark>,
    /// Each grant, oldest first, with the principal, token or grant on whose word it was made.
    #[serde(skip)]
    pub(super) minted: Vec<(GrantId, String)>,
    #[serde(skip)]
    pub(super) counts_by_grant: HashMap<String, Counts>,
    /// An entry is vouched for by the link in the next, so the story stays one behind.
    #[serde(skip)]
    unvouched: Option<Entry>,
}

impl Story {
    /// A story that has heard no entry yet.
    pub fn new(period: Period) -> Self {
        Self {
            period,
            ..Self::default()
        }
    }

    /// Takes the next entry that has passed the replay.
    pub fn hear(&mut self, entry: &Entry) {
        if let Some(before) = self.unvouched.replace(entry.clone()) {
            self.add(&before);
        }
    }

    /// Takes the last entry too, unless it is the one that the replay found to be at fault.
    pub fn finish(&mut self, at_fault: Option<u64>) {
        if let Some(last) = self.unvouched.take()
            && Some(last.seq) != at_fault
        {
            self.add(&last);
        }
    }

    /// The digests of the commands, names and reasons that go with the entries on the page.
    pub fn wanted_texts(&self) -> BTreeSet<Digest> {
        let marks = self.notable.iter().chain(&self.routine);
        marks
            .filter_map(|Mark(.., digest)| digest.clone())
            .collect()
    }

    /// Adds its text to each entry that has one here, and a name to each ref.
    pub fn add_texts(&mut self, texts: &HashMap<Digest, String>, names: &Names) {
        for Mark(_, _, _, _, detail, _, digest) in self.notable.iter_mut().chain(&mut self.routine)
        {
            let text = digest.as_ref().and_then(|digest| texts.get(digest));
            *detail = visible(entry::with_text(names.in_text(detail), text));
        }
    }

    fn add(&mut self, Entry { seq, at, event, .. }: &Entry) {
        self.minted.extend(minted_by(event));
        if !self.period.overlaps(*at, *at) {
            return;
        }
        let lane = Lane::of(event);
        let grant_tags = event
            .tags()
            .into_iter()
            .filter(|(tag, _)| *tag == Tag::Grant);
        let grants: Vec<String> = grant_tags.map(|(_, id)| id.into()).collect();
        self.entries += 1;
        self.counts.add(lane);
        if let Some(grant_id) = grants.first() {
            self.counts_by_grant
                .entry(grant_id.clone())
                .or_default()
                .add(lane);
        }

        let described = entry::describe(event, &Names::default());
        let marks = if matches!(lane, Lane::Allowed | Lane::Other) {
            &mut self.routine
        } else {
            &mut self.notable
        };
        if marks.len() == MAX_MARKS {
            marks.pop_front();
        }
        marks.push_back(Mark(
            *seq,
            *at,
            lane,
            described.what,
            visible(described.detail),
            grants,
            event.text_sha256().cloned(),
        ));
    }
}

/// The grant that an event makes, and on whose word.
fn minted_by(event: &Event) -> Option<(GrantId, String)> {
    if let Event::Delegated {
        grant_id, record, ..
    } = event
    {
        return Some((grant_id.clone(), record.grant_id.to_string()));
    }
    let Event::Approved { about, by, proof } = event else {
        return None;
    };
    let on_the_word_of = match proof {
        Proof::Token { minted_with } => minted_with.to_string(),
        Proof::Workload { minted_for } => format!("a job at {minted_for}"),
        Proof::Signed { .. } => by.to_string(),
    };
    let grant_id = about
        .subject
        .grant_id
        .clone()
        .filter(|_| about.intent == GRANT_MINT)?;
    Some((grant_id, on_the_word_of))
}
