//! Verifies a log line by line: its links, its signatures and signers, and the state that it gives.

use super::{admit::admit_grant, apply::apply, approval, conduct};
use crate::model::{
    CLOCK_RESET, Change, Checkpoint, Code, Digest, Entry, Error, Event, FORMAT, Grant, LedgerId,
    PrincipalRef, Proof, Proposal, ProposalRef, ProposalStatus, Result, Time, sha256,
};
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;
use std::fmt::Display;

/// What was kept outside the log, to hold it to.
#[derive(Default)]
pub struct Anchors {
    pub checkpoint: Option<Checkpoint>,
    /// If not empty, the first admin must be one of these.
    pub trusted: Vec<PrincipalRef>,
}

#[skip_serializing_none]
#[derive(Serialize, Deserialize)]
pub struct Verified {
    pub schema: String,
    pub ok: bool,
    pub ledger_id: LedgerId,
    pub entries: u64,
    pub signatures: u64,
    pub head: Checkpoint,
    pub first_admin: PrincipalRef,
    /// Whether a checkpoint vouched for the log. Without one, a cut tail or a full rewrite would pass.
    pub anchored: bool,
    pub anchored_to: Option<u64>,
    /// Whether the state tables were compared with the replay. An export has none.
    pub state_checked: bool,
    /// For an export, how many texts it has. Each was checked against an entry's digest.
    pub texts: Option<u64>,
}

/// All that can be told of a line without those before it.
pub struct Line {
    entry: serde_json::Result<Entry>,
    hash: [u8; 32],
    signer: Option<PrincipalRef>,
}

impl Line {
    pub fn read(bytes: &[u8]) -> Self {
        let entry = Entry::read(bytes);
        let signer = match entry.as_ref().map(|entry| &entry.event) {
            Ok(Event::Approved {
                proof: Proof::Signed {
                    message, signature, ..
                },
                ..
            }) => approval::signer(message, signature).ok(),
            _ => None,
        };
        Self {
            entry,
            hash: sha256(bytes),
            signer,
        }
    }
}

pub struct Replay<S> {
    anchors: Anchors,
    pub state: S,
    hashes: Vec<[u8; 32]>,
    ledger_id: Option<LedgerId>,
    first_admin: Option<PrincipalRef>,
    signatures: u64,
    /// The latest time that the log has shown, since the clock was last reset.
    latest: Time,
}

pub fn failed(seq: Option<u64>, what: impl Display) -> Error {
    let hint = "keep this copy as evidence, and compare it with a backup or an earlier export";
    Error {
        seq,
        ..Code::VerificationFailed.because(what, hint)
    }
}

impl<S: Change> Replay<S> {
    pub fn new(anchors: Anchors, state: S) -> Self {
        Self {
            anchors,
            state,
            hashes: Vec::new(),
            ledger_id: None,
            first_admin: None,
            signatures: 0,
            latest: Time::default(),
        }
    }

    fn entries(&self) -> u64 {
        self.hashes.len() as u64
    }

    fn hash_at(&self, seq: u64) -> Option<Digest> {
        let index = usize::try_from(seq.checked_sub(1)?).ok()?;
        self.hashes.get(index).map(|hash| Digest::from(*hash))
    }

    pub fn feed<'a>(
        &mut self,
        Line {
            entry,
            hash,
            signer,
        }: &'a Line,
    ) -> Result<&'a Entry> {
        let (before, seq) = (self.entries(), self.entries() + 1);
        let bad = |what: &dyn Display| failed(Some(seq), format_args!("entry {seq} {what}"));
        let entry = entry
            .as_ref()
            .map_err(|error| bad(&format_args!("cannot be read: {error}")))?;
        if entry.seq != seq {
            return Err(bad(&format_args!(
                "is missing or out of order: entry {} stands in its place",
                entry.seq
            )));
        }
        if entry.prev != self.hashes.last().copied().unwrap_or_default().into() {
            let what = format_args!(
                "entry {} was altered, or else its link in entry {seq}",
                before.max(1)
            );
            return Err(failed(Some(before.max(1)), what));
        }
        // Trouble with this machine says nothing about the log.
        let invalid = |error: Error| match error.code == Code::Unavailable && !error.is_damage() {
            true => error,
            false => bad(&format_args!("is not valid: {error}")),
        };
        self.judge(entry, signer.as_ref()).map_err(invalid)?;
        let now = self.advance_clock(entry);
        conduct::check(&self.state, &entry.event, now).map_err(invalid)?;
        apply(&mut self.state, entry).map_err(invalid)?;
        self.hashes.push(*hash);
        match &self.anchors.checkpoint {
            Some(kept) if kept.seq == seq && self.hash_at(seq).as_ref() != Some(&kept.hash) => {
                Err(bad(
                    &"is not the checkpoint's: the log was rewritten at or before it, or is another ledger's",
                ))
            }
            _ => Ok(entry),
        }
    }

    /// An entry is judged at the latest time so far, so that backdating one cannot revive an expired grant.
    fn advance_clock(&mut self, entry: &Entry) -> Time {
        let is_reset =
            matches!(&entry.event, Event::Approved { about, .. } if about.intent == CLOCK_RESET);
        self.latest = if is_reset {
            entry.at
        } else {
            self.latest.max(entry.at)
        };
        self.latest
    }

    fn judge(&mut self, entry: &Entry, signer: Option<&PrincipalRef>) -> Result<()> {
        let demand = |holds: bool, what: &str| {
            if holds {
                Ok(())
            } else {
                Err(failed(None, what))
            }
        };
        let ledger_id = match (&entry.event, &self.ledger_id) {
            (
                Event::Created {
                    ledger_id, format, ..
                },
                None,
            ) => {
                self.ledger_id = Some(ledger_id.clone());
                return demand(
                    *format <= FORMAT,
                    "a newer version of delegation wrote this log; upgrade to verify it",
                );
            }
            (Event::Created { .. }, Some(_)) | (_, None) => {
                return demand(false, "a log starts with its creation, once");
            }
            (_, Some(ledger_id)) => ledger_id,
        };
        let waiting = |about: &ProposalRef| {
            let proposal = self.state.need::<Proposal>(&about.proposal_id)?;
            demand(
                *about == ProposalRef::new(&proposal.proposal_id, &proposal.terms),
                "it misnames its proposal",
            )?;
            demand(
                proposal.status == ProposalStatus::Waiting,
                "its proposal was settled before",
            )?;
            Ok::<_, Error>(proposal)
        };
        match &entry.event {
            Event::Filed { about, terms, .. } => demand(
                *about == ProposalRef::new(&about.proposal_id, terms),
                "it misnames its terms",
            ),
            Event::Rejected { about, .. } | Event::Expired { about } => waiting(about).map(drop),
            Event::Approved { about, by, proof } => {
                let proposal = waiting(about)?;
                let hash_at = |seq| Ok(self.hash_at(seq));
                approval::check(
                    &self.state,
                    ledger_id,
                    &proposal,
                    (by, proof, signer),
                    hash_at,
                    entry.at,
                )?;
                self.signatures += u64::from(matches!(proof, Proof::Signed { .. }));
                let first = self.first_admin.get_or_insert_with(|| by.clone());
                let trusted = &self.anchors.trusted;
                demand(
                    trusted.is_empty() || trusted.contains(first),
                    "the first admin is not a key that you trust",
                )
            }
            Event::Delegated { terms, .. } => {
                let parent = self
                    .state
                    .need::<Grant>(terms.parent_grant_id.as_deref().unwrap_or("its parent"))?;
                demand(
                    parent.terms.consent_id == terms.consent_id,
                    "a sub-grant for another agent needs approval",
                )?;
                admit_grant(&self.state, terms, entry.at)
            }
            _ => Ok(()),
        }
    }

    pub fn finish(&self, state_checked: bool) -> Result<Verified> {
        let entries = self.entries();
        let anchored_to = self.anchors.checkpoint.as_ref().map(|kept| kept.seq);
        if let Some(seq) = anchored_to.filter(|seq| *seq > entries) {
            let what = format_args!(
                "the log ends at entry {entries}, before the checkpoint at {seq}: its tail was cut"
            );
            return Err(failed(Some(entries + 1), what));
        }
        let (Some(ledger_id), Some(first_admin), Some(hash)) = (
            self.ledger_id.clone(),
            self.first_admin.clone(),
            self.hash_at(entries),
        ) else {
            let what = format_args!(
                "entry {} is missing: the log ends before its first admin is enrolled",
                entries + 1
            );
            return Err(failed(Some(entries + 1), what));
        };
        Ok(Verified {
            schema: "delegation.verification/v1".into(),
            ok: true,
            ledger_id,
            entries,
            signatures: self.signatures,
            head: Checkpoint { seq: entries, hash },
            first_admin,
            anchored: anchored_to.is_some(),
            anchored_to,
            state_checked,
            texts: None,
        })
    }
}
