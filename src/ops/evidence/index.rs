//! Sorting the entries of a grant and its sub-grants by what they show.

use crate::{
    model::{Disposition, Entry, Event, GrantId, Result, RunId, Tag, Time},
    ops::context::Cx,
};
use std::collections::{BTreeMap, BTreeSet};

/// The entries of a grant and its sub-grants, by their numbers alone.
#[derive(Default)]
pub struct Index {
    pub sub_grants: BTreeSet<GrantId>,
    pub runs: BTreeSet<RunId>,
    pub all: BTreeSet<u64>,
    pub checks: BTreeSet<u64>,
    /// The actions that were begun, each with its time.
    pub intents: BTreeMap<u64, Time>,
    /// The refusals, each with its time.
    pub denials: BTreeMap<u64, Time>,
    pub shown: BTreeSet<u64>,
    /// Where each run was marked as having lost its authority.
    pub markers: BTreeMap<RunId, BTreeSet<u64>>,
}

impl Index {
    /// Reads the entries of `root`, and those of each sub-grant that they lead to.
    pub fn of(cx: &Cx, root: &GrantId) -> Result<Self> {
        let mut index = Self::default();
        let mut unread = vec![root.clone()];
        while let Some(grant_id) = unread.pop() {
            cx.tx.each_tagged((Tag::Grant, &grant_id), |line| {
                let entry = Entry::read(line.as_bytes())?;
                if let Some((child, parent)) = entry.event.sub_grant()
                    && *parent == grant_id
                    && !index.sub_grants.contains(child)
                {
                    index.sub_grants.insert(child.clone());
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
            // A recovery brings a run under this grant.
            Event::Approved { about, .. } => self.runs.extend(about.subject.run_id),
            Event::RunRevoked(change) => {
                self.markers.entry(change.run_id).or_default().insert(seq);
            }
            Event::Created { .. }
            | Event::Filed { .. }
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
            | Event::Step { .. }
            | Event::Delegated { .. }
            | Event::Finished { .. }
            | Event::RunChanged(_)
            | Event::BudgetReached(_)
            | Event::TextsErased { .. }
            | Event::Halted { .. } => {}
        }
    }
}
