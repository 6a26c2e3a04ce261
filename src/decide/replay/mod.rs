//! Verifies a log line by line: its links, its signatures and signers, and the state that it gives.

mod line;

pub use line::Line;

use super::{
    admit::admit_grant,
    apply::apply,
    approval::{self, Effect},
    auditor, keys, limits, was_allowed, workloads,
};
use crate::model::{
    Change, Checkpoint, Code, Digest, Entry, Error, Event, FORMAT, Grant, GrantTerms, KeyId,
    LedgerId, Principal, PrincipalRef, Proof, Proposal, ProposalRef, ProposalStatus, Result, Row,
    Terms, Time,
};
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;
use std::{fmt::Display, sync::Arc};

const CREATED_ONCE: &str = "a log starts with its creation, once";

/// What was kept outside the log, to hold it to.
#[derive(Default)]
pub struct Anchors {
    /// An entry that the log must have, unchanged.
    pub checkpoint: Option<Checkpoint>,
    /// If not empty, the first admin must have signed with one of these.
    pub trusted: Vec<KeyId>,
}

/// What a replay that found no fault can say about the log.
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

/// A log that is being verified, and the state that its entries have made so far.
pub struct Replay<S> {
    anchors: Anchors,
    pub state: S,
    /// The hash of each line that has passed.
    hashes: Vec<[u8; 32]>,
    ledger_id: Option<LedgerId>,
    first_admin: Option<PrincipalRef>,
    /// Whether the first admin has signed with a trusted key.
    is_vouched_for: bool,
    signatures: u64,
    /// The latest time that the log has shown, since the clock was last reset.
    latest: Time,
}

/// The error for a log that does not verify. `seq` is the entry at fault, where one is.
pub fn failed(seq: Option<u64>, what: impl Display) -> Error {
    let hint = "keep this copy as evidence, and compare it with a backup or an earlier export";
    Error {
        seq,
        ..Code::VerificationFailed.because(what, hint)
    }
}

fn fault_in(seq: u64, what: impl Display) -> Error {
    failed(Some(seq), format_args!("entry {seq} {what}"))
}

/// Puts the blame for an error on an entry, unless it is trouble with this machine, which says nothing about the log.
fn blame_entry(seq: u64, error: Error) -> Error {
    if error.code == Code::Unavailable && !error.is_damage() {
        return error;
    }
    fault_in(seq, format_args!("is not valid: {error}"))
}

impl<S: Change> Replay<S> {
    /// Starts before the first entry. `state` has to be empty.
    pub fn new(anchors: Anchors, state: S) -> Self {
        Self {
            anchors,
            state,
            hashes: Vec::new(),
            ledger_id: None,
            first_admin: None,
            is_vouched_for: false,
            signatures: 0,
            latest: Time::default(),
        }
    }

    /// Verifies the next line, and applies its entry.
    pub fn feed<'a>(&mut self, line: &'a Line) -> Result<&'a Entry> {
        let seq = self.entries() + 1;
        let entry = match &line.entry {
            Ok(entry) => entry,
            Err(error) => return Err(fault_in(seq, format_args!("cannot be read: {error}"))),
        };
        self.check_link(entry, seq)?;
        if let Err(error) = self.check_and_apply(entry, line.signer.as_ref()) {
            return Err(blame_entry(seq, error));
        }
        self.hashes.push(line.hash);
        self.check_checkpoint(seq)?;
        Ok(entry)
    }

    /// Ends the replay. `state_checked` says whether the caller compares the state with a ledger's tables.
    pub fn finish(&self, state_checked: bool) -> Result<Verified> {
        let entries = self.entries();
        let anchored_to = self.anchors.checkpoint.as_ref().map(|kept| kept.seq);
        if let Some(seq) = anchored_to
            && seq > entries
        {
            let what = format!(
                "the log ends at entry {entries}, before the checkpoint at {seq}: its tail was cut"
            );
            return Err(failed(Some(entries + 1), what));
        }
        let (Some(ledger_id), Some(first_admin), Some(hash)) =
            (&self.ledger_id, &self.first_admin, self.hash_at(entries))
        else {
            let what = "is missing: the log ends before its first admin is enrolled";
            return Err(fault_in(entries + 1, what));
        };
        self.check_trust()?;
        Ok(Verified {
            schema: "delegation.verification/v1".into(),
            ok: true,
            ledger_id: ledger_id.clone(),
            entries,
            signatures: self.signatures,
            head: Checkpoint { seq: entries, hash },
            first_admin: first_admin.clone(),
            anchored: anchored_to.is_some(),
            anchored_to,
            state_checked,
            texts: None,
        })
    }

    /// Refuses a log whose first admin has, so far, signed with no trusted key.
    pub fn check_trust(&self) -> Result<()> {
        if self.first_admin.is_some() && !self.anchors.trusted.is_empty() && !self.is_vouched_for {
            let what =
                "is not valid: the first admin is not a key that you trust, and signed with none";
            return Err(Error {
                hint: "give --trust the key of whoever ran `delegation init`; if you did, keep this copy as evidence".into(),
                ..fault_in(approval::FOUNDING_SEQ + 1, what)
            });
        }
        Ok(())
    }

    fn entries(&self) -> u64 {
        self.hashes.len() as u64
    }

    fn hash_at(&self, seq: u64) -> Option<Digest> {
        let index = usize::try_from(seq.checked_sub(1)?).ok()?;
        self.hashes.get(index).map(|hash| Digest::from(*hash))
    }

    /// An entry has the next number, and the hash of the line before it. The first has zeros there.
    fn check_link(&self, entry: &Entry, seq: u64) -> Result<()> {
        if entry.seq != seq {
            let found = entry.seq;
            let what = format!("is missing or out of order: entry {found} stands in its place");
            return Err(fault_in(seq, what));
        }
        let previous_hash = self.hashes.last().copied().unwrap_or([0; 32]);
        if entry.prev != Digest::from(previous_hash) {
            let previous = self.entries().max(1);
            let what = format!("was altered, or else its link in entry {seq}");
            return Err(fault_in(previous, what));
        }
        Ok(())
    }

    fn check_checkpoint(&self, seq: u64) -> Result<()> {
        if let Some(kept) = &self.anchors.checkpoint
            && kept.seq == seq
            && self.hash_at(seq).as_ref() != Some(&kept.hash)
        {
            return Err(fault_in(
                seq,
                "is not the checkpoint's: the log was rewritten at or before it, or is another ledger's",
            ));
        }
        Ok(())
    }

    fn check_and_apply(&mut self, entry: &Entry, ssh_key: Option<&KeyId>) -> Result<()> {
        let key = line::passkey_of(&self.state, entry)?.or(ssh_key);
        let signer = key.map(|key| keys::holder(&self.state, key)).transpose()?;
        match self.ledger_id.clone() {
            None => self.start(entry)?,
            Some(ledger_id) => self.check_authority(&ledger_id, entry, signer.as_ref())?,
        }
        if let Some(key) = key
            && signer == self.first_admin
        {
            self.note_key_of_first_admin(key);
        }
        self.advance_clock(entry);
        was_allowed::check(&self.state, &entry.event, self.latest)?;
        limits::check_entry(&self.state, entry, self.latest)?;
        apply(&mut self.state, entry)
    }

    /// An entry is judged at the latest time so far, so that backdating one cannot revive an expired grant.
    fn advance_clock(&mut self, entry: &Entry) {
        if entry.event.resets_clock() || entry.at > self.latest {
            self.latest = entry.at;
        }
    }

    fn start(&mut self, first: &Entry) -> Result<()> {
        let Event::Created {
            ledger_id, format, ..
        } = &first.event
        else {
            return Err(failed(None, CREATED_ONCE));
        };
        if *format > FORMAT {
            let what = "a newer version of delegation wrote this log; upgrade to verify it";
            return Err(failed(None, what));
        }
        self.ledger_id = Some(ledger_id.clone());
        Ok(())
    }

    /// Checks the entries by which authority is asked for and given. `was_allowed` checks what agents did with it.
    fn check_authority(
        &mut self,
        ledger_id: &LedgerId,
        entry: &Entry,
        signer: Option<&PrincipalRef>,
    ) -> Result<()> {
        match &entry.event {
            Event::Created { .. } => Err(failed(None, CREATED_ONCE)),
            Event::Filed { about, terms, .. } => {
                if *about != ProposalRef::new(&about.proposal_id, terms) {
                    return Err(failed(None, "it misnames its terms"));
                }
                if let Terms::Mint(mint) = terms {
                    workloads::check_filing(&self.state, mint, entry.at.max(self.latest))?;
                }
                Ok(())
            }
            Event::Approved { about, by, proof } | Event::Signed { about, by, proof } => {
                let proposal = self.waiting_proposal(about)?;
                let claim = (by, proof, signer);
                let hash_at = |seq| Ok(self.hash_at(seq));
                let effect =
                    approval::check(&self.state, ledger_id, &proposal, claim, hash_at, entry.at)?;
                match (effect, matches!(entry.event, Event::Approved { .. })) {
                    (Effect::Counts, true) => {
                        return Err(failed(
                            None,
                            "it approves a proposal that is short of its quorum",
                        ));
                    }
                    (Effect::Approves, false) => {
                        return Err(failed(None, "its proposal waited for no other signature"));
                    }
                    (Effect::Approves, true) | (Effect::Counts, false) => {}
                }
                if let Proof::Signed { .. } = proof {
                    self.signatures += 1;
                }
                if self.first_admin.is_none() {
                    self.first_admin = Some(by.clone());
                }
                Ok(())
            }
            Event::Rejected { about, .. } | Event::Expired { about } => {
                self.waiting_proposal(about)?;
                Ok(())
            }
            Event::Narrowed { principal_ref, .. } => {
                self.state.need::<Principal>(principal_ref)?;
                auditor::check_is_none(&self.state, principal_ref, "narrow a policy")
            }
            Event::Delegated { terms, .. } => self.check_unsigned_sub_grant(terms, entry.at),
            Event::AgentSuspended { .. }
            | Event::AgentRevoked { .. }
            | Event::ConsentRevoked { .. }
            | Event::GrantRevoked { .. }
            | Event::TokenRevoked { .. }
            | Event::RuleRevoked { .. }
            | Event::Step { .. }
            | Event::StepRefused { .. }
            | Event::Decided(_)
            | Event::Finished { .. }
            | Event::RunCreated { .. }
            | Event::RunRefused { .. }
            | Event::RunChanged(_)
            | Event::RunRevoked(_)
            | Event::BudgetReached(_)
            | Event::TextsErased { .. }
            | Event::Shown { .. }
            | Event::Halted { .. } => Ok(()),
        }
    }

    fn waiting_proposal(&self, about: &ProposalRef) -> Result<Arc<Proposal>> {
        let proposal = self.state.need::<Proposal>(&about.proposal_id)?;
        if *about != ProposalRef::new(&proposal.proposal_id, &proposal.terms) {
            return Err(failed(None, "it misnames its proposal"));
        }
        if proposal.status != ProposalStatus::Waiting {
            return Err(failed(None, "its proposal was settled before"));
        }
        Ok(proposal)
    }

    /// Every later signer is enrolled by the first admin, so trust in the log comes down to trust in them.
    ///
    /// A key counts once it has signed, and not when it is added: a forger could add anybody's public key to their own.
    fn note_key_of_first_admin(&mut self, key: &KeyId) {
        if self.anchors.trusted.contains(key) {
            self.is_vouched_for = true;
        }
    }

    fn check_unsigned_sub_grant(&self, terms: &GrantTerms, at: Time) -> Result<()> {
        let Some(parent_id) = &terms.parent_grant_id else {
            return Err(Grant::missing("its parent"));
        };
        let parent = self.state.need::<Grant>(parent_id)?;
        if parent.terms.consent_id != terms.consent_id {
            return Err(failed(None, "a sub-grant for another agent needs approval"));
        }
        admit_grant(&self.state, terms, at)
    }
}
