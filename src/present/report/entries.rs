//! The entries that the page shows. They are gathered while the log goes by, and capped so that a browser can hold them.

use super::answers::Answers;
use crate::{
    decide::apply::apply,
    model::{
        Agent, Digest, Entry, Error, Event, GRANT_MINT, GrantId, Principal, PrincipalRef, Proof,
        ProposalId, Result, State, Tag, Time,
        text::{self, visible},
    },
    ops::ReplayState,
    present::{entry, lane::Lane, names::Names},
};
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet, HashMap, VecDeque};

/// How many routine entries are kept, and how many others. They are counted apart, so that routine work cannot crowd
/// out what was asked, approved, denied or revoked.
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

/// An entry, as the page has it.
#[derive(Serialize)]
struct Mark {
    seq: u64,
    at: Time,
    lane: Lane,
    what: &'static str,
    detail: String,
    /// The grants and the principals by which `audit list` finds it.
    about: Vec<String>,
    proposals: Vec<ProposalId>,
    #[serde(skip)]
    text_sha256: Option<Digest>,
}

/// How many decisions allowed, asked and denied.
#[derive(Clone, Copy, Default, Serialize)]
pub struct Counts(u64, u64, u64);

impl Counts {
    fn add(&mut self, lane: Lane) {
        match lane {
            Lane::Allowed => self.0 += 1,
            Lane::Asked => self.1 += 1,
            Lane::Denied => self.2 += 1,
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
    /// The last entry that was taken, in the period or not.
    last_seq: u64,
    notable: VecDeque<Mark>,
    routine: VecDeque<Mark>,
    /// What became of each proposal that one of those names.
    outcomes: BTreeMap<ProposalId, String>,
    #[serde(skip)]
    answers: Answers,
    /// Each grant, oldest first, with the word on which it was made.
    #[serde(skip)]
    pub(super) minted: Vec<(GrantId, String)>,
    #[serde(skip)]
    pub(super) counts_by_grant: HashMap<String, Counts>,
    /// An entry is vouched for by the link in the next, so the story stays one behind.
    #[serde(skip)]
    unvouched: Option<Entry>,
    /// The replay has applied a forged entry by the time that it finds the forgery, so the story keeps a state of its own.
    #[serde(skip)]
    pub(super) state: ReplayState,
    /// Why that state could not be kept, such as a full disk.
    #[serde(skip)]
    trouble: Option<Error>,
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
        if let Some(before) = self.unvouched.replace(entry.clone())
            && self.trouble.is_none()
        {
            self.trouble = self.add(&before).err();
        }
    }

    /// Takes the last entry too, unless it is the one that the replay found to be at fault.
    pub fn finish(&mut self, at_fault: Option<u64>) -> Result<()> {
        if let Some(trouble) = self.trouble.take() {
            return Err(trouble);
        }
        match self.unvouched.take() {
            Some(last) if Some(last.seq) != at_fault => self.add(&last),
            _ => Ok(()),
        }
    }

    /// The digests of everybody's names, and of the commands and reasons that go with the entries on the page.
    pub fn wanted_texts(&self) -> Result<BTreeSet<Digest>> {
        let marks = self.notable.iter().chain(&self.routine);
        let mut wanted = BTreeSet::from_iter(marks.filter_map(|mark| mark.text_sha256.clone()));
        for who in self.state.keys::<Principal>() {
            wanted.extend(self.state.need::<Principal>(who)?.label_sha256.clone());
        }
        for who in self.state.keys::<Agent>() {
            wanted.extend(self.state.need::<Agent>(who)?.label_sha256.clone());
        }
        Ok(wanted)
    }

    /// The names that the log last gave to its principals.
    pub(super) fn names(&self, texts: &HashMap<Digest, String>) -> Result<Names> {
        let mut people = Vec::new();
        for who in self.state.keys::<Principal>() {
            let label = self.state.need::<Principal>(who)?.label_sha256.clone();
            people.push((who, label.and_then(|digest| texts.get(&digest))));
        }
        Ok(Names::of_people(people))
    }

    /// Adds its text and its proposals' outcomes to each entry, and a name to each ref.
    pub(super) fn add_texts(&mut self, texts: &HashMap<Digest, String>, names: &Names) {
        for mark in self.notable.iter_mut().chain(&mut self.routine) {
            let text = mark.text_sha256.as_ref().and_then(|it| texts.get(it));
            mark.detail = visible(entry::with_text(names.in_text(&mark.detail), text));
            for id in &mark.proposals {
                let outcome = || visible(names.in_text(&self.answers.to(id)));
                self.outcomes.entry(id.clone()).or_insert_with(outcome);
            }
        }
    }

    fn add(&mut self, entry: &Entry) -> Result<()> {
        apply(&mut self.state, entry)?;
        self.last_seq = entry.seq;
        self.minted.extend(minted_by(&entry.event));
        let proposals = self.answers.hear(entry);
        if self.period.overlaps(entry.at, entry.at) {
            let mark = Mark::of(entry, proposals);
            self.count(&entry.event, mark.lane);
            self.keep(mark);
        }
        Ok(())
    }

    fn count(&mut self, event: &Event, lane: Lane) {
        self.entries += 1;
        self.counts.add(lane);
        for (tag, id) in event.tags() {
            if tag == Tag::Grant {
                self.counts_by_grant.entry(id.into()).or_default().add(lane);
            }
        }
    }

    fn keep(&mut self, mark: Mark) {
        let is_routine =
            matches!(mark.lane, Lane::Allowed | Lane::Other) && mark.proposals.is_empty();
        let marks = if is_routine {
            &mut self.routine
        } else {
            &mut self.notable
        };
        if marks.len() == MAX_MARKS {
            marks.pop_front();
        }
        marks.push_back(mark);
    }
}

impl Mark {
    fn of(Entry { seq, at, event, .. }: &Entry, proposals: Vec<ProposalId>) -> Self {
        let described = entry::describe(event, &Names::default());
        let is_kept = |tag, id: &str| {
            tag == Tag::Grant || (tag == Tag::Principal && id.starts_with(PrincipalRef::PREFIX))
        };
        let about = event
            .tags()
            .into_iter()
            .filter(|(tag, id)| is_kept(*tag, id));
        Self {
            seq: *seq,
            at: *at,
            lane: Lane::of(event),
            what: described.what,
            detail: described.detail,
            about: about.map(|(_, id)| text::short(id)).collect(),
            proposals,
            text_sha256: event.text_sha256().cloned(),
        }
    }
}

/// The grant that an event makes, and on whose word.
fn minted_by(event: &Event) -> Option<(GrantId, String)> {
    if let Event::Delegated {
        grant_id, record, ..
    } = event
    {
        return Some((
            grant_id.clone(),
            format!("handed on by {}", record.grant_id),
        ));
    }
    let Event::Approved { about, by, proof } = event else {
        return None;
    };
    let on_the_word_of = match proof {
        Proof::Token { minted_with } => format!("minted with {minted_with}"),
        Proof::Workload { minted_for } => format!("minted for a job at {minted_for}"),
        Proof::Signed { .. } if about.subject.principal_ref.as_ref() == Some(by) => {
            "signed by them".into()
        }
        Proof::Signed { .. } => format!("signed by {by}"),
    };
    let grant_id = about
        .subject
        .grant_id
        .clone()
        .filter(|_| about.intent == GRANT_MINT)?;
    Some((grant_id, on_the_word_of))
}
