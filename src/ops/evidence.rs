//! One bundle that shows a grant's whole life.

use super::{
    Access, Cx, Operation, audit::Approval, consents::ConsentRecord, grants::GrantView,
    runs::RunView,
};
use crate::{
    decide::chain::Chain,
    model::{
        Checkpoint, Code, Disposition, Entry, Error, Event, Grant, GrantId, LedgerId, Proposal,
        Result, RunId, State, Tag, Terms, Time,
    },
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Serialize, Deserialize, JsonSchema, clap::Args)]
pub struct GatherEvidence {
    /// The grant's id
    pub grant_id: GrantId,
    /// Give `entry_seqs` in place of `entries`, so that a long life can be fetched in pieces.
    #[arg(skip)]
    #[serde(default)]
    pub by_number: bool,
}

/// The lists of numbers point into `entries`.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Evidence {
    pub ledger_id: LedgerId,
    pub checkpoint: Checkpoint,
    #[serde(flatten)]
    pub grant: GrantView,
    pub consent: ConsentRecord,
    /// The signatures on the grant, its ancestors and their consents.
    pub confirmations: Vec<Approval>,
    pub sub_grants: Vec<GrantId>,
    pub runs: Vec<RunView>,
    /// Every decision. Each has the level, which the action boundary showed.
    pub checks: Vec<u64>,
    pub intents: Vec<u64>,
    pub denials: Vec<u64>,
    /// Where a run showed the elevated grant: at its start, and with the digest at its close.
    pub shown: Vec<u64>,
    pub revocation: Option<Revocation>,
    /// Every entry about the grant and its sub-grants, as it was hashed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub entries: Option<Vec<Box<RawValue>>>,
    /// Their numbers, if it was gathered by number.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub entry_seqs: Option<Vec<u64>>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Revocation {
    pub revoked_at: Time,
    pub revoked_by: Option<String>,
    /// The `authority_revoked` entries of each run.
    pub markers: BTreeMap<RunId, Vec<u64>>,
    pub denials_after: Vec<u64>,
    /// Empty, unless the grant was somehow restored.
    pub intents_after: Vec<u64>,
}

/// What the entries of a grant and its sub-grants say, by their numbers alone.
#[derive(Default)]
struct Index {
    family: BTreeSet<GrantId>,
    all: BTreeSet<u64>,
    checks: BTreeSet<u64>,
    /// Each with its time.
    intents: BTreeMap<u64, Time>,
    denials: BTreeMap<u64, Time>,
    shown: BTreeSet<u64>,
    runs: BTreeSet<RunId>,
    markers: BTreeMap<RunId, BTreeSet<u64>>,
}

impl Index {
    fn of(cx: &Cx, root: &GrantId) -> Result<Self> {
        let mut index = Self {
            family: BTreeSet::from([root.clone()]),
            ..Self::default()
        };
        let mut unread = vec![root.clone()];
        while let Some(grant_id) = unread.pop() {
            cx.tx.each_tagged((Tag::Grant, &grant_id), |line| {
                let entry = Entry::read(line.as_bytes())?;
                if let Some((child, parent)) = entry.event.sub_grant()
                    && *parent == grant_id
                    && index.family.insert(child.clone())
                {
                    unread.push(child.clone());
                }
                index.add(entry);
                Ok(())
            })?;
        }
        Ok(index)
    }

    fn add(&mut self, Entry { seq, at, event, .. }: Entry) {
        self.all.insert(seq);
        match event {
            Event::Decided(decided) => {
                self.checks.insert(seq);
                if decided.intent_id.is_some() {
                    self.intents.insert(seq, at);
                }
                if decided.decision == Disposition::Deny {
                    self.denials.insert(seq, at);
                }
            }
            Event::StepRefused { .. } | Event::RunRefused { .. } => {
                self.denials.insert(seq, at);
            }
            Event::Shown { .. } => {
                self.shown.insert(seq);
            }
            Event::RunCreated { run_id, .. } => {
                self.runs.insert(run_id);
            }
            Event::Approved { about, .. } => self.runs.extend(about.subject.run_id),
            Event::RunRevoked(change) => {
                self.markers.entry(change.run_id).or_default().insert(seq);
            }
            _ => {}
        }
    }

    fn revocation(&self, revoked_at: Time, revoked_by: Option<String>) -> Revocation {
        let markers = self
            .markers
            .iter()
            .map(|(run_id, seqs)| (run_id.clone(), seqs.iter().copied().collect()));
        Revocation {
            revoked_at,
            revoked_by,
            markers: markers.collect(),
            denials_after: self
                .denials
                .iter()
                .filter(|(_, at)| **at >= revoked_at)
                .map(|(seq, _)| *seq)
                .collect(),
            intents_after: self
                .intents
                .iter()
                .filter(|(_, at)| **at > revoked_at)
                .map(|(seq, _)| *seq)
                .collect(),
        }
    }
}

impl Operation for GatherEvidence {
    type Output = Evidence;
    const ACCESS: Access = Access::Read;

    fn run(self, cx: &mut Cx) -> Result<Evidence> {
        let chain = cx.chain(&self.grant_id)?;
        let index = Index::of(cx, &self.grant_id)?;
        let (entries, entry_seqs) = if self.by_number {
            (None, Some(index.all.iter().copied().collect()))
        } else {
            (
                Some(
                    index
                        .all
                        .iter()
                        .map(|seq| raw_line(cx, *seq))
                        .collect::<Result<_>>()?,
                ),
                None,
            )
        };
        Ok(Evidence {
            ledger_id: cx.tx.head.ledger_id.clone(),
            checkpoint: cx.tx.head.checkpoint(),
            grant: GrantView {
                schema: "delegation.evidence/v1".into(),
                ..cx.grant_view(&chain)?
            },
            consent: (&chain.parties).into(),
            confirmations: cx.approvals_of(chain.links().flat_map(Chain::proposals))?,
            revocation: chain.revocation().map(|(at, by)| index.revocation(at, by)),
            sub_grants: index
                .family
                .into_iter()
                .filter(|id| *id != self.grant_id)
                .collect(),
            runs: index
                .runs
                .iter()
                .map(|id| cx.run_view(id))
                .collect::<Result<_>>()?,
            checks: index.checks.into_iter().collect(),
            intents: index.intents.into_keys().collect(),
            denials: index.denials.into_keys().collect(),
            shown: index.shown.into_iter().collect(),
            entries,
            entry_seqs,
        })
    }
}

fn raw_line(cx: &Cx, seq: u64) -> Result<Box<RawValue>> {
    Ok(RawValue::from_string(
        cx.tx.line(seq)?.ok_or_else(no_such_entry)?,
    )?)
}

fn no_such_entry() -> Error {
    Code::UnknownEntry.because(
        "no such entry in that grant's evidence",
        "delegation audit evidence GRANT",
    )
}

/// Fetches entries of a bundle that was gathered by number.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct FetchEvidence {
    pub grant_id: GrantId,
    /// At most 1000 of the bundle's `entry_seqs`.
    pub seqs: Vec<u64>,
}

impl FetchEvidence {
    pub const MAX_ENTRIES: usize = 1000;
    const MAX_BYTES: usize = 4 << 20;
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Fetched {
    pub schema: String,
    /// The first of those that were asked for, as many as fit in a few MiB.
    pub entries: Vec<Box<RawValue>>,
}

impl Operation for FetchEvidence {
    type Output = Fetched;
    const ACCESS: Access = Access::Read;

    fn run(self, cx: &mut Cx) -> Result<Fetched> {
        let cause = format_args!("at most {} entries are fetched at once", Self::MAX_ENTRIES);
        Code::Invalid.unless(self.seqs.len() <= Self::MAX_ENTRIES, cause, "ask for fewer")?;
        cx.chain(&self.grant_id)?;
        let (mut entries, mut bytes) = (Vec::new(), 0);
        for seq in self.seqs {
            let line = raw_line(cx, seq)?;
            if !is_about_family(
                cx,
                &Entry::read(line.get().as_bytes())?.event,
                &self.grant_id,
            )? {
                return Err(no_such_entry());
            }
            bytes += line.get().len();
            entries.push(line);
            if bytes > Self::MAX_BYTES {
                break;
            }
        }
        Ok(Fetched {
            schema: "delegation.evidence_entries/v1".into(),
            entries,
        })
    }
}

/// Whether an event is about `root` or one of its sub-grants, even one that was never approved.
fn is_about_family(cx: &Cx, event: &Event, root: &GrantId) -> Result<bool> {
    let mut grant_ids: Vec<String> = event
        .tags()
        .into_iter()
        .filter(|(tag, _)| *tag == Tag::Grant)
        .map(|(_, id)| id.to_owned())
        .collect();
    if let Event::Rejected { about, .. } | Event::Expired { about } = event
        && let Terms::Mint(mint) = &cx.tx.need::<Proposal>(&about.proposal_id)?.terms
    {
        grant_ids.extend(mint.grant.parent_grant_id.as_ref().map(ToString::to_string));
    }
    for id in grant_ids {
        if cx.tx.get::<Grant>(&id)?.is_some() && Chain::load(cx.tx, &id)?.descends_from(root) {
            return Ok(true);
        }
    }
    Ok(false)
}
