//! What an operation is.

use super::{
    callers::{Caller, Viewer},
    context::Cx,
};
use crate::model::{PrincipalRef, Result};
use schemars::JsonSchema;
use serde::{Serialize, de::DeserializeOwned};

/// A request that the ledger answers in one transaction.
pub trait Operation: Serialize + DeserializeOwned + JsonSchema {
    /// Who may call it. Anybody else is refused before `run` begins.
    type Caller: Caller<Self>;
    /// What it answers.
    type Output: Serialize + DeserializeOwned + JsonSchema;
    /// What it does to authority.
    const ACCESS: Access;
    /// Every status that `status` can give.
    const OTHER_STATUSES: &[u16] = &[];

    /// Refuses a request that is malformed whoever sends it. This comes before the caller is identified.
    fn validate(&self) -> Result<()> {
        Ok(())
    }

    /// Whether it only looks after the caller's own tokens or keys. An auditor may write by nothing else.
    fn is_own_upkeep(&self, _: &Cx, _: &Viewer, _caller: &PrincipalRef) -> Result<bool> {
        Ok(false)
    }

    /// Carries the request out. If it fails, its writes are undone.
    fn run(self, cx: &mut Cx, caller: Self::Caller) -> Result<Self::Output>;

    /// The HTTP status, where it is not the route's usual one.
    fn status(_: &Self::Output) -> Option<u16> {
        None
    }
}

/// What an operation does to authority. That decides whether it writes, how urgent it is, and whether it works while
/// delegation is turned off.
#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    /// Reads what anybody may know.
    Public,
    /// Reads what the caller may see.
    Read,
    /// Takes authority away. Needs no key, and always works.
    Narrow,
    /// Narrows everything, by the kill switch.
    Stop,
    /// Files a proposal, which gives nothing by itself.
    Propose,
    /// Carries a principal's signature.
    Sign,
    /// Uses the bearer's grant, and heeds the gate itself, so that a refusal can be logged.
    Act,
    /// Reads about the bearer's grant.
    ReadOwn,
}

impl Access {
    /// Whether a snapshot of the ledger is enough for it.
    pub fn only_reads(self) -> bool {
        matches!(self, Self::Public | Self::Read | Self::ReadOwn)
    }

    /// Whether it goes ahead of other writers, as whatever takes authority away does.
    pub(super) fn is_urgent(self) -> bool {
        matches!(self, Self::Stop | Self::Narrow)
    }

    /// Whether it is a step toward wider authority, and so is refused while delegation is turned off.
    pub(super) fn widens(self) -> bool {
        matches!(self, Self::Propose | Self::Sign)
    }
}
