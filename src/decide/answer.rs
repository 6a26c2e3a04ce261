//! What one layer of the decision says.

use crate::model::{Code, Disposition, Error};
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;
use std::fmt::Display;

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
    pub fn allow(message: impl Display) -> Self {
        Self {
            decision: Disposition::Allow,
            reason: "allowed".into(),
            code: None,
            message: message.to_string(),
            hint: None,
        }
    }

    pub fn propose(message: impl Display) -> Self {
        let waits = Code::Waiting.because(message, "to ask, run it through `delegation exec`");
        Self {
            decision: Disposition::Propose,
            ..Self::deny("needs_approval", waits)
        }
    }

    pub fn deny(reason: impl Display, error: Error) -> Self {
        let Error {
            error: message,
            code,
            hint,
            ..
        } = error;
        Self {
            decision: Disposition::Deny,
            reason: reason.to_string(),
            code: Some(code),
            message,
            hint: Some(hint),
        }
    }

    /// Of equally strict answers, the first.
    pub fn strictest<T>(
        answers: impl IntoIterator<Item = T>,
        of: impl Fn(&T) -> &Self,
    ) -> Option<T> {
        answers
            .into_iter()
            .min_by_key(|answer| std::cmp::Reverse(of(answer).decision))
    }
}

impl From<Error> for Answer {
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
