//! What the log can be searched by.

use super::{CLOCK_RESET, Event, GrantId, PrincipalRef, ProposalRef, StepRecord};

/// The numbers are stored.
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

#[derive(Default)]
struct Tags<'a>(Vec<(Tag, &'a str)>);

impl<'a> Tags<'a> {
    fn and<T: std::ops::Deref<Target = str> + 'a>(
        mut self,
        tag: Tag,
        values: impl IntoIterator<Item = &'a T>,
    ) -> Self {
        self.0
            .extend(values.into_iter().map(|value| (tag, &**value)));
        self
    }

    fn word(mut self, tag: Tag, word: &'a str) -> Self {
        self.0.push((tag, word));
        self
    }

    fn grant(grant_id: &'a GrantId, principal: &'a PrincipalRef) -> Self {
        Self::default()
            .word(Tag::Grant, grant_id)
            .word(Tag::Principal, principal)
    }

    fn about(ProposalRef { subject, .. }: &'a ProposalRef) -> Self {
        Self::default()
            .and(Tag::Grant, &subject.grant_id)
            .and(Tag::Principal, &subject.principal_ref)
            .and(Tag::Run, &subject.run_id)
    }

    fn step(record: &'a StepRecord) -> Self {
        let tags = Self::grant(&record.grant_id, &record.principal_ref)
            .word(Tag::Action, record.action.as_str());
        tags.and(Tag::Run, &record.run_ref)
            .and(Tag::Task, &record.task_ref)
    }
}

impl Event {
    pub fn tags(&self) -> Vec<(Tag, &str)> {
        use Tag::*;
        let none = Tags::default();
        let Tags(mut tags) = match self {
            Self::Created { .. } => none,
            Self::Filed { about, by, .. } | Self::Rejected { about, by } => Tags::about(about)
                .word(Principal, &by.by)
                .and(Grant, self.sub_grant().map(|(_, parent)| parent)),
            Self::Approved { about, by, .. } => Tags::about(about).word(Principal, by).and(
                Action,
                Some(&about.intent).filter(|intent| *intent == CLOCK_RESET),
            ),
            Self::Expired { about } => Tags::about(about),
            Self::AgentSuspended { by, .. } | Self::AgentRevoked { by, .. } => {
                none.word(Principal, &by.by)
            }
            Self::ConsentRevoked {
                principal_ref, by, ..
            }
            | Self::TokenRevoked {
                principal_ref, by, ..
            } => none.word(Principal, principal_ref).word(Principal, &by.by),
            Self::GrantRevoked {
                grant_id,
                principal_ref,
                by,
            } => Tags::grant(grant_id, principal_ref).word(Principal, &by.by),
            Self::Halted { by, .. } | Self::TextsErased { by, .. } => none.and(Principal, by),
            Self::Step { record, within, .. } => Tags::step(record).and(Run, within.ids()),
            Self::Delegated {
                grant_id, record, ..
            } => Tags::step(record).word(Grant, grant_id),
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
            } => Tags::grant(grant_id, principal_ref).and(Run, within.ids()),
            Self::Decided(decided) => none
                .and(Grant, &decided.grant_id)
                .and(Principal, &decided.principal_ref)
                .and(Action, decided.request.acts.iter().map(|act| &act.action))
                .and(
                    Destination,
                    decided.request.acts.iter().flat_map(|act| &act.destination),
                )
                .word(Decision, decided.decision.as_str())
                .and(Run, decided.within.ids().chain(&decided.run_ref))
                .and(Task, &decided.task_ref),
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
            } => Tags::grant(grant_id, principal_ref).word(Run, run_id),
            Self::RunRefused {
                grant_id,
                principal_ref,
                run_ref,
                ..
            } => Tags::grant(grant_id, principal_ref).and(Run, run_ref),
            Self::RunChanged(change) | Self::RunRevoked(change) | Self::BudgetReached(change) => {
                Tags::grant(&change.grant_id, &change.principal_ref).word(Run, &change.run_id)
            }
        };
        tags.sort_unstable();
        tags.dedup();
        tags
    }
}
