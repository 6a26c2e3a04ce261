//! What one layer of the decision says.

use crate::model::{Code, Disposition, Error};
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;
use std::fmt::Display;

/// Allow, propose or deny, with the reason and the next step.
#[skip_serializing_none]
#[derive(Clone, Debug, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Answer {
    pub decision: Disposition,
    pub reason: String,
    #[serialize_always]
    pub code: Option<Code>,
    pub message: String,
    #[serialize_always]
    pub hint: Option<String>,
}

impl Answer {
    /// The layer has no objection.
    pub fn allow(message: impl Display) -> Self {
        Self {
            decision: Disposition::Allow,
            reason: "allowed".into(),
            code: None,
            message: message.to_string(),
            hint: None,
        }
    }

    /// A person has to approve first.
    pub fn propose(message: impl Display) -> Self {
        let waiting = Code::Waiting.because(message, "to ask, run it through `delegation exec`");
        Self::objection(Disposition::Propose, "needs_approval", waiting)
    }

    /// The layer refuses, and no approval can lift that.
    pub fn deny(reason: impl Display, error: Error) -> Self {
        Self::objection(Disposition::Deny, reason, error)
    }

    fn objection(decision: Disposition, reason: impl Display, error: Error) -> Self {
        Self {
            decision,
            reason: reason.to_string(),
            code: Some(error.code),
            message: error.error,
            hint: Some(error.hint),
        }
    }

    /// The item with the strictest answer. Of equally strict ones, it is the first.
    pub fn strictest<T>(
        items: impl IntoIterator<Item = T>,
        answer_of: impl Fn(&T) -> &Self,
    ) -> Option<T> {
        items.into_iter().reduce(|strictest, next| {
            if answer_of(&next).decision > answer_of(&strictest).decision {
                next
            } else {
                strictest
            }
        })
    }
}

impl From<Error> for Answer {
    /// A denial, with the reason that the manual gives for the error's code.
    fn from(error: Error) -> Self {
        let reason = match error.code {
            Code::Disabled => "disabled",
            Code::KillSwitch
            | Code::ClockRegressed
            | Code::TooManyProposals
            | Code::RunInactive
            | Code::LeaseLost => error.code.as_str(),
            Code::GrantRevoked | Code::ConsentRevoked => "revoked",
            Code::GrantExpired | Code::ConsentExpired => "expired",
            Code::GrantExhausted => "exhausted",
            _ => "denied",
        };
        Self::deny(reason, error)
    }
}
