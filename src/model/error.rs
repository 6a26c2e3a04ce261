//! Every failure is a stable code, one line that names the cause, and the next step.

use super::redact;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;
use std::fmt::Display;

/// A result whose error has a code.
pub type Result<T, E = Error> = std::result::Result<T, E>;

macro_rules! codes {
    ($($variant:ident = $name:literal, $exit:literal;)*) => {
        /// What went wrong, in a word that never changes.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
        pub enum Code { $(#[serde(rename = $name)] $variant),* }

        impl Code {
            /// The code as JSON has it.
            pub fn as_str(self) -> &'static str { match self { $(Self::$variant => $name),* } }
            /// The exit status that goes with it.
            pub fn exit(self) -> u8 { match self { $(Self::$variant => $exit),* } }
        }
    };
}

codes! {
    Invalid = "invalid_input", 2;
    Conflict = "conflict", 2;
    VerificationFailed = "verification_failed", 65;
    UnknownAgent = "unknown_agent", 66;
    UnknownConsent = "unknown_consent", 66;
    UnknownGrant = "unknown_grant", 66;
    UnknownProposal = "unknown_proposal", 66;
    UnknownPrincipal = "unknown_principal", 66;
    UnknownToken = "unknown_token", 66;
    UnknownKey = "unknown_key", 66;
    UnknownEntry = "unknown_entry", 66;
    UnknownIntent = "unknown_intent", 66;
    UnknownRule = "unknown_rule", 66;
    UnknownRun = "unknown_run", 66;
    UnknownRoute = "unknown_route", 66;
    UnknownPolicy = "unknown_policy", 66;
    KillSwitch = "kill_switch", 69;
    ClockRegressed = "clock_regressed", 69;
    CommittedStateUnknown = "committed_state_unknown", 69;
    Unavailable = "unavailable", 74;
    Waiting = "waiting_approval", 75;
    AssetBusy = "asset_busy", 75;
    Unauthenticated = "unauthenticated", 77;
    KeyUnavailable = "key_unavailable", 77;
    BadSignature = "bad_signature", 77;
    ProposalClosed = "proposal_closed", 77;
    TooManyProposals = "too_many_proposals", 77;
    RunInactive = "run_inactive", 77;
    LeaseLost = "lease_lost", 77;
    BudgetReached = "budget_reached", 77;
    Duplicate = "duplicate", 77;
    Disabled = "DELEGATION_DISABLED", 77;
    PolicyForbidden = "DELEGATION_POLICY_FORBIDDEN", 77;
    IdentityDenied = "DELEGATION_IDENTITY_DENIED", 77;
    IdentityScopeDenied = "DELEGATION_IDENTITY_SCOPE_DENIED", 77;
    ConsentRequired = "DELEGATION_CONSENT_REQUIRED", 77;
    ConsentRevoked = "DELEGATION_CONSENT_REVOKED", 77;
    ConsentExpired = "DELEGATION_CONSENT_EXPIRED", 77;
    GrantDenied = "DELEGATION_GRANT_DENIED", 77;
    GrantExpired = "DELEGATION_GRANT_EXPIRED", 77;
    GrantRevoked = "DELEGATION_GRANT_REVOKED", 77;
    GrantExhausted = "DELEGATION_GRANT_EXHAUSTED", 77;
    GrantFlowMismatch = "DELEGATION_GRANT_FLOW_MISMATCH", 77;
    TaskDenied = "DELEGATION_TASK_DENIED", 77;
    FlowDenied = "DELEGATION_FLOW_DENIED", 77;
    ActorMismatch = "DELEGATION_ACTOR_MISMATCH", 77;
    PrincipalMismatch = "DELEGATION_PRINCIPAL_MISMATCH", 77;
    ChainInvalid = "DELEGATION_CHAIN_INVALID", 77;
}

impl Code {
    /// Whether it says that authority was lacking or work was halted, and not that the request was malformed.
    pub fn is_refusal(self) -> bool {
        matches!(self, Self::KillSwitch | Self::ClockRegressed)
            || (self.exit() == 77 && self != Self::Disabled)
    }

    /// An error with this code. A bearer or token that strayed into the text is hidden.
    pub fn because(self, cause: impl Display, hint: impl Display) -> Error {
        Error {
            error: redact(&cause.to_string()),
            code: self,
            hint: redact(&hint.to_string()),
            seq: None,
        }
    }

    /// Refuses with this code unless the condition is true.
    pub fn unless(self, condition: bool, cause: impl Display, hint: impl Display) -> Result<()> {
        if condition {
            Ok(())
        } else {
            Err(self.because(cause, hint))
        }
    }
}

/// A failure or a refusal: its cause, its code, and the next step.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Error {
    pub error: String,
    pub code: Code,
    pub hint: String,
    /// The log entry at which verification failed.
    pub seq: Option<u64>,
}

const AFTER_DAMAGE: &str = "it was left as it is; run `delegation audit verify`, or restore a copy made by `delegation backup`";

impl Error {
    /// The ledger holds something that this program never writes.
    pub fn damaged(what: impl Display) -> Self {
        Code::Unavailable.because(format_args!("the ledger is damaged: {what}"), AFTER_DAMAGE)
    }

    /// Whether `damaged` made it.
    pub fn is_damage(&self) -> bool {
        self.hint == AFTER_DAMAGE
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.error)
    }
}

impl std::error::Error for Error {}

impl From<serde_json::Error> for Error {
    fn from(error: serde_json::Error) -> Self {
        Self::damaged(error)
    }
}

/// Gives a library's error a code, a subject and a next step.
pub trait Explain<T> {
    fn explain(self, code: Code, what: impl Display, hint: impl Display) -> Result<T>;
}

impl<T, E: Display> Explain<T> for Result<T, E> {
    fn explain(self, code: Code, what: impl Display, hint: impl Display) -> Result<T> {
        self.map_err(|error| code.because(format_args!("{what}: {error:#}"), hint))
    }
}
