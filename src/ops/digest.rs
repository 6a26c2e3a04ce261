//! What a run did, asked and was refused, as the log has it.

use super::{
    Access, Operation,
    callers::{HeldLease, LeaseHolder, UnderLease, Viewer},
    context::Cx,
    grants::GrantView,
    proposals::Rejection,
    runs::RunView,
    visibility::find_run,
};
use crate::decide::{chain::Chain, containment};
use crate::model::{
    Decided, Destination, Digest, Disposition, Entry, Event, GrantId, IntentId, Outcome, Proposal,
    ProposalId, Result, RunId, State, StepAction, Tag,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;
use std::collections::BTreeMap;

/// How many commands a tally shows.
const MAX_COMMANDS: usize = 5;
/// How many of the newest it picks those from, since some may have been erased.
const CANDIDATES: usize = 500;

// Shows what a run did.
#[derive(Serialize, Deserialize, JsonSchema, clap::Args)]
pub struct ShowDigest {
    /// The run's id
    pub run_id: RunId,
}

impl Operation for ShowDigest {
    type Caller = Viewer;
    type Output = RunDigest;
    const ACCESS: Access = Access::Read;

    fn run(self, cx: &mut Cx, viewer: Viewer) -> Result<RunDigest> {
        let run = find_run(cx, &viewer, &self.run_id)?;
        let mut digest = History::read(cx, &run.run_id)?.into_digest(cx)?;
        // A sub-grant sees the run that it works in, but not the entries of the grant above it.
        if !viewer.owns_grant(&Chain::load(cx.tx, &run.grant_id)?) {
            digest.hide_commands();
        }
        Ok(digest)
    }
}

/// The digest of the presented lease's run. A supervisor gets it even after the grant has died.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct ShowLeasedDigest(pub HeldLease);

impl UnderLease for ShowLeasedDigest {
    fn lease(&self) -> &HeldLease {
        &self.0
    }
}

impl Operation for ShowLeasedDigest {
    type Caller = LeaseHolder;
    type Output = RunDigest;
    const ACCESS: Access = Access::ReadOwn;

    fn run(self, cx: &mut Cx, holder: LeaseHolder) -> Result<RunDigest> {
        History::read(cx, &holder.run.run_id)?.into_digest(cx)
    }
}

/// A run, with what it did, what it asked for and what it was refused.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct RunDigest {
    #[serde(flatten)]
    pub run: RunView,
    /// Each grant that it ran under, in order.
    pub authority: Vec<GrantView>,
    pub done: Vec<Tally>,
    pub asked: Vec<Tally>,
    pub refused: Vec<Tally>,
    /// How many of its decisions came through a harness's hook, allowed or not.
    #[serde(default)]
    pub hook_calls: u64,
}

impl RunDigest {
    fn hide_commands(&mut self) {
        for tallies in [&mut self.done, &mut self.asked, &mut self.refused] {
            for tally in tallies {
                tally.commands.clear();
            }
        }
    }
}

/// How often one action, toward one destination, had one result.
#[skip_serializing_none]
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Tally {
    pub action: String,
    pub destination: Option<Destination>,
    /// How it ended, how its proposal stands, or why it was refused.
    pub result: String,
    pub count: u64,
    /// Up to five distinct commands that are still kept, newest last.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub commands: Vec<String>,
}

/// One thing that a run did or tried.
struct Attempt {
    action: String,
    destination: Option<Destination>,
    result: String,
    /// The digest of its kept command, and the entry that names it.
    command: Option<(Digest, u64)>,
}

impl Attempt {
    fn of_step(action: StepAction, result: &str) -> Self {
        Self {
            action: action.to_string(),
            destination: None,
            result: result.into(),
            command: None,
        }
    }

    fn of_decision(seq: u64, decided: &Decided, result: &str) -> Self {
        Self {
            action: decided.action.to_string(),
            destination: decided.act().and_then(|act| act.destination.clone()),
            result: result.into(),
            command: decided.text_sha256.clone().map(|digest| (digest, seq)),
        }
    }
}

/// Attempts, grouped by their action, destination and result.
#[derive(Default)]
struct Tallies(BTreeMap<(String, Option<Destination>, String), Group>);

/// Attempts that were alike.
#[derive(Default)]
struct Group {
    count: u64,
    /// Their latest commands, each with the newest entry that names it.
    commands: BTreeMap<Digest, u64>,
}

impl Tallies {
    fn add(&mut self, attempt: Attempt) {
        let key = (attempt.action, attempt.destination, attempt.result);
        let group = self.0.entry(key).or_default();
        group.count += 1;
        if let Some((digest, seq)) = attempt.command {
            let newest = group.commands.entry(digest).or_default();
            *newest = seq.max(*newest);
        }
        if group.commands.len() > 2 * CANDIDATES {
            group.commands = group.newest_first().take(CANDIDATES).collect();
        }
    }

    fn into_list(self, cx: &Cx) -> Result<Vec<Tally>> {
        let mut list = Vec::new();
        for ((action, destination, result), group) in self.0 {
            list.push(Tally {
                action,
                destination,
                result,
                count: group.count,
                commands: group.newest_commands(cx)?,
            });
        }
        Ok(list)
    }
}

impl Group {
    fn newest_first(&self) -> impl Iterator<Item = (Digest, u64)> + use<> {
        let mut by_age = Vec::from_iter(self.commands.clone());
        by_age.sort_by_key(|(_, seq)| *seq);
        by_age.into_iter().rev()
    }

    /// The newest few commands that are still kept, newest last.
    fn newest_commands(&self, cx: &Cx) -> Result<Vec<String>> {
        let mut newest = self.newest_first();
        let mut commands = Vec::new();
        while commands.len() < MAX_COMMANDS
            && let Some((digest, _)) = newest.next()
        {
            commands.extend(cx.tx.text_of_entry(&digest)?);
        }
        commands.reverse();
        Ok(commands)
    }
}

/// What the entries of one run say.
struct History<'a> {
    run_id: &'a RunId,
    grants: Vec<GrantId>,
    /// Actions that were begun, and have no final outcome. A later entry may give the result.
    begun: BTreeMap<IntentId, Attempt>,
    /// Requests that needed approval. One that was repeated counts once.
    asked: BTreeMap<ProposalId, Attempt>,
    done: Tallies,
    refused: Tallies,
    hook_calls: u64,
}

impl<'a> History<'a> {
    fn read(cx: &Cx, run_id: &'a RunId) -> Result<Self> {
        let mut history = Self {
            run_id,
            grants: Vec::new(),
            begun: BTreeMap::new(),
            asked: BTreeMap::new(),
            done: Tallies::default(),
            refused: Tallies::default(),
            hook_calls: 0,
        };
        cx.tx.each_tagged((Tag::Run, run_id), |line| {
            history.add(Entry::read(line.as_bytes())?);
            Ok(())
        })?;
        history.grants.dedup();
        Ok(history)
    }

    fn add(&mut self, entry: Entry) {
        match entry.event {
            Event::RunCreated {
                run_id, grant_id, ..
            } => {
                if run_id == *self.run_id {
                    self.grants.push(grant_id);
                }
            }
            // The only approval that names a run is its recovery, which may bring a new grant.
            Event::Approved { about, .. } => self.grants.extend(about.subject.grant_id),
            Event::Step { record, within, .. } => {
                if within.includes(self.run_id) {
                    self.done.add(Attempt::of_step(record.action, "recorded"));
                }
            }
            Event::StepRefused {
                action,
                code,
                within,
                ..
            } => {
                if within.includes(self.run_id) {
                    self.refused.add(Attempt::of_step(action, code.as_str()));
                }
            }
            Event::Decided(decided) => {
                if decided.within.includes(self.run_id) {
                    self.add_decision(entry.seq, &decided);
                }
            }
            Event::Finished {
                intent_id, outcome, ..
            } => self.add_outcome(intent_id, outcome),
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
            | Event::Delegated { .. }
            | Event::RunRefused { .. }
            | Event::RunChanged(_)
            | Event::RunRevoked(_)
            | Event::BudgetReached(_)
            | Event::Shown { .. }
            | Event::TextsErased { .. }
            | Event::Halted { .. } => {}
        }
    }

    /// A check begins nothing and files nothing, so it counts only if it was refused or met a waiting proposal.
    fn add_decision(&mut self, seq: u64, decided: &Decided) {
        if decided.call_sha256.is_some() {
            self.hook_calls += 1;
        }
        let attempt = |result| Attempt::of_decision(seq, decided, result);
        match decided.decision {
            Disposition::Allow => {
                if let Some(intent_id) = &decided.intent_id
                    && !containment::was_left_to_a_door(decided)
                {
                    self.begun.insert(intent_id.clone(), attempt("under way"));
                }
            }
            Disposition::Propose => {
                if let Some(proposal_id) = &decided.proposal_id {
                    self.asked.insert(proposal_id.clone(), attempt("asked"));
                }
            }
            Disposition::Deny => self.refused.add(attempt(&decided.reason)),
        }
    }

    /// An outcome that is unknown may yet be put right. Any other is final, so a long run's actions need not all be held.
    fn add_outcome(&mut self, intent_id: IntentId, outcome: Outcome) {
        let Some(mut attempt) = self.begun.remove(&intent_id) else {
            return;
        };
        attempt.result = outcome.to_string();
        if outcome == Outcome::Unknown {
            self.begun.insert(intent_id, attempt);
        } else {
            self.done.add(attempt);
        }
    }

    fn into_digest(self, cx: &Cx) -> Result<RunDigest> {
        let mut done = self.done;
        for attempt in self.begun.into_values() {
            done.add(attempt);
        }
        let mut asked = Tallies::default();
        for (proposal_id, attempt) in self.asked {
            let proposal = cx.tx.need::<Proposal>(&proposal_id)?;
            let result = match Rejection::of(cx, &proposal)?.withdrawn {
                Some(_) => "withdrawn".into(),
                None => proposal.status.to_string(),
            };
            asked.add(Attempt { result, ..attempt });
        }
        let authority = self.grants.iter().map(|id| GrantView::load(cx, id));
        Ok(RunDigest {
            run: RunView {
                schema: "delegation.run_digest/v1".into(),
                ..RunView::load(cx, self.run_id)?
            },
            authority: authority.collect::<Result<_>>()?,
            done: done.into_list(cx)?,
            asked: asked.into_list(cx)?,
            refused: self.refused.into_list(cx)?,
            hook_calls: self.hook_calls,
        })
    }
}
