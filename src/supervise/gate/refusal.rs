//! Why a connection was not made.

use crate::model::ProposalId;
use std::{fmt::Display, time::Instant};

/// A host that the box may not reach.
#[derive(Clone)]
pub struct Refusal {
    /// The reason, which names the proposal if there is one.
    pub why: String,
    pub lasts: Lasts,
    /// Whether `--allow-host` would have made a difference.
    pub wants_listing: bool,
}

/// How long a refusal is repeated before its host is judged again.
#[derive(Clone)]
pub enum Lasts {
    ForTheRun,
    WhileWaiting(ProposalId),
    Until(Instant),
}

impl Refusal {
    /// One that nothing in this run will change.
    pub fn for_the_run(why: impl Display, wants_listing: bool) -> Self {
        Self {
            why: why.to_string(),
            lasts: Lasts::ForTheRun,
            wants_listing,
        }
    }

    /// That of a host whose address is not public. It does not tell the box the address.
    pub(super) fn not_public() -> Self {
        Self::for_the_run(
            "it leads to a loopback, private or link-local address, and the grant does not list that very host",
            true,
        )
    }

    /// For the place where people answer the box's questions.
    pub fn console() -> Self {
        Self::for_the_run("it is the console, which no box may reach", false)
    }
}

/// What stopped a request.
pub enum Failure {
    Refused(Refusal),
    /// Too many connections wait for a decision.
    Busy,
    /// The host was admitted, and did not answer.
    Unreachable(anyhow::Error),
}

impl<E: Into<anyhow::Error>> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::Unreachable(error.into())
    }
}
