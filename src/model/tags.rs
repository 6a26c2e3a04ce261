//! What the log can be searched by.

use super::{CLOCK_RESET, Decided, Event, GrantId, PrincipalRef, ProposalRef, StepRecord};
use std::ops::Deref;

/// What a search can ask for. The numbers are stored, so they never change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tag {
    Grant = 1,
    Principal = 2,
    Run = 3,
    Task = 4,
    Action = 5,
    Destination = 6,
    Decision = 7,
}

/// The tags of one entry.
#[derive(Default)]
struct Tags<'a>(Vec<(Tag, &'a str)>);

impl<'a> Tags<'a> {
    fn add(&mut self, tag: Tag, value: &'a str) {
        self.0.push((tag, value));
    }

    fn add_each<T: Deref<Target = str> + 'a>(
        &mut self,
        tag: Tag,
        values: impl IntoIterator<Item = &'a T>,
    ) {
        for value in values {
            self.add(tag, value);
        }
    }

    fn add_grant(&mut self, grant_id: &'a GrantId, principal_ref: &'a PrincipalRef) {
        self.add(Tag::Grant, grant_id);
        self.add(Tag::Principal, principal_ref);
    }

    fn add_proposal(&mut self, about: &'a ProposalRef) {
        self.add_each(Tag::Grant, &about.subject.grant_id);
        self.add_each(Tag::Principal, &about.subject.principal_ref);
        self.add_each(Tag::Run, &about.subject.run_id);
    }

    fn add_step(&mut self, record: &'a StepRecord) {
        self.add_grant(&record.grant_id, &record.principal_ref);
        self.add(Tag::Action, record.action.as_str());
        self.add_each(Tag::Run, &record.run_ref);
        self.add_each(Tag::Task, &record.task_ref);
    }

    fn add_decision(&mut self, decided: &'a Decided) {
        self.add_each(Tag::Grant, &decided.grant_id);
        self.add_each(Tag::Principal, &decided.principal_ref);
        for act in &decided.request.acts {
            self.add(Tag::Action, &act.action);
            self.add_each(Tag::Destination, &act.destination);
        }
        self.add(Tag::Decision, decided.decision.as_str());
        self.add_each(Tag::Run, decided.within.ids());
        self.add_each(Tag::Run, &decided.run_ref);
        self.add_each(Tag::Task, &decided.task_ref);
    }
}

impl Event {
    /// Each value that a search finds this event by, once.
    pub fn tags(&self) -> Vec<(Tag, &str)> {
        let mut tags = Tags::default();
        match self {
            Self::Created { .. } => {}
            Self::Filed { about, by, .. } | Self::Rejected { about, by, .. } => {
                tags.add_proposal(about);
                tags.add(Tag::Principal, &by.by);
                if let Some((_, parent_id)) = self.sub_grant() {
                    tags.add(Tag::Grant, parent_id);
                }
            }
            Self::Approved { about, by, .. } | Self::Signed { about, by, .. } => {
                tags.add_proposal(about);
                tags.add(Tag::Principal, by);
                if self.resets_clock() {
                    tags.add(Tag::Action, CLOCK_RESET);
                }
            }
            Self::Expired { about } => tags.add_proposal(about),
            Self::AgentSuspended { by, .. } | Self::AgentRevoked { by, .. } => {
                tags.add(Tag::Principal, &by.by)
            }
            Self::ConsentRevoked {
                principal_ref, by, ..
            }
            | Self::RuleRevoked {
                principal_ref, by, ..
            }
            | Self::TokenRevoked {
                principal_ref, by, ..
            } => {
                tags.add(Tag::Principal, principal_ref);
                tags.add(Tag::Principal, &by.by);
            }
            Self::Narrowed { principal_ref, .. } => tags.add(Tag::Principal, principal_ref),
            Self::GrantRevoked {
                grant_id,
                principal_ref,
                by,
            } => {
                tags.add_grant(grant_id, principal_ref);
                tags.add(Tag::Principal, &by.by);
            }
            Self::Halted { by, .. } | Self::TextsErased { by, .. } => {
                tags.add_each(Tag::Principal, by)
            }
            Self::Step { record, within, .. } => {
                tags.add_step(record);
                tags.add_each(Tag::Run, within.ids());
            }
            Self::Delegated {
                grant_id, record, ..
            } => {
                tags.add_step(record);
                tags.add(Tag::Grant, grant_id);
            }
            Self::StepRefused {
                grant_id,
                principal_ref,
                within,
                ..
            }
            | Self::Finished {
                grant_id,
                principal_ref,
                within,
                ..
            } => {
                tags.add_grant(grant_id, principal_ref);
                tags.add_each(Tag::Run, within.ids());
            }
            Self::Decided(decided) => tags.add_decision(decided),
            Self::RunCreated {
                run_id,
                grant_id,
                principal_ref,
                ..
            }
            | Self::Shown {
                run_id,
                grant_id,
                principal_ref,
                ..
            } => {
                tags.add_grant(grant_id, principal_ref);
                tags.add(Tag::Run, run_id);
            }
            Self::RunRefused {
                grant_id,
                principal_ref,
                run_ref,
                ..
            } => {
                tags.add_grant(grant_id, principal_ref);
                tags.add_each(Tag::Run, run_ref);
            }
            Self::RunChanged(change) | Self::RunRevoked(change) | Self::BudgetReached(change) => {
                tags.add_grant(&change.grant_id, &change.principal_ref);
                tags.add(Tag::Run, &change.run_id);
            }
        }
        let Tags(mut tags) = tags;
        tags.sort_unstable();
        tags.dedup();
        tags
    }
}
