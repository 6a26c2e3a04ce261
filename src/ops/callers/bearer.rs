//! Callers who present a grant's bearer.

use super::caller::Caller;
use crate::{
    decide::chain::Chain,
    model::{Attribution, Code, Credential, Grant, Result, State, Via},
    ops::{context::Cx, credentials::Credentials},
};

/// A bearer whose grant is neither revoked nor expired.
pub struct LiveBearer(pub Chain);

impl<O> Caller<O> for LiveBearer {
    fn identify(cx: &Cx, credentials: &Credentials, _: &O) -> Result<Self> {
        let chain = presented_chain(cx, credentials)?;
        chain.check_not_dead(cx.now)?;
        Ok(Self(chain))
    }
}

/// One of this ledger's bearers, which may be dead. The operation checks it, and logs the refusal.
pub struct AnyBearer(pub Chain);

impl<O> Caller<O> for AnyBearer {
    fn identify(cx: &Cx, credentials: &Credentials, _: &O) -> Result<Self> {
        let chain = presented_chain(cx, credentials);
        if chain.is_err() {
            // A better bearer would not help while work is halted, so the halt is the reason to give.
            cx.gate.open()?;
        }
        chain.map(Self)
    }
}

/// The chain behind the presented bearer, whether or not it can still be used.
pub fn presented_chain(cx: &Cx, credentials: &Credentials) -> Result<Chain> {
    let Some(bearer) = &credentials.bearer else {
        return Err(Credentials::no_bearer());
    };
    let known = cx.tx.get::<Credential>(&bearer.digest())?;
    let Some(Credential {
        grant_id: Some(grant_id),
        lease,
        ..
    }) = known.as_deref()
    else {
        return Err(Code::ChainInvalid.because(
            "the bearer is not one of this ledger's",
            "delegation grant mint",
        ));
    };
    if cx.tx.get::<Grant>(grant_id)?.is_none() {
        return Err(Code::ChainInvalid.because(
            format_args!("grant {grant_id} has not been approved"),
            "delegation proposal approve",
        ));
    }
    Chain::leased(cx.tx, grant_id, lease.as_ref())
}

/// Refuses unless work may go on, and the bearer's grant and leases can all be used.
pub fn check_can_work(cx: &Cx, bearer: &Chain) -> Result<()> {
    cx.gate.open()?;
    bearer.check_usable_with_leases(cx.now)
}

/// How the log names a bearer.
pub fn attribution_of(bearer: &Chain) -> Attribution {
    Attribution {
        by: bearer.grant.grant_id.to_string(),
        via: Via::Bearer,
    }
}
