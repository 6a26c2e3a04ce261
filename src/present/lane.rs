//! The kinds of entry that a page colours and counts.

use crate::model::{Disposition, Event, Outcome};
use serde::Serialize;

/// An entry's kind. The first three are exactly what `audit list --decision` finds.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Lane {
    Allowed,
    Asked,
    Denied,
    /// A turn in the life of a proposal, a grant or a run.
    Turn,
    Other,
}

impl Lane {
    /// The kind of this event.
    pub fn of(event: &Event) -> Self {
        match event {
            Event::Decided(decided) => match decided.decision {
                Disposition::Allow => Self::Allowed,
                Disposition::Propose => Self::Asked,
                Disposition::Deny => Self::Denied,
            },
            Event::Finished {
                outcome: Outcome::Unknown,
                ..
            } => Self::Turn,
            Event::Step { .. } | Event::Finished { .. } | Event::Shown { .. } => Self::Other,
            Event::Created { .. }
            | Event::Filed { .. }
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
            | Event::StepRefused { .. }
            | Event::Delegated { .. }
            | Event::RunCreated { .. }
            | Event::RunRefused { .. }
            | Event::RunChanged(_)
            | Event::RunRevoked(_)
            | Event::BudgetReached(_)
            | Event::TextsErased { .. }
            | Event::Halted { .. } => Self::Turn,
        }
    }

    /// The class that gives it its colour.
    pub fn class(self) -> &'static str {
        match self {
            Self::Allowed => "allowed",
            Self::Asked => "asked",
            Self::Denied => "denied",
            Self::Turn => "turn",
            Self::Other => "faint",
        }
    }
}
