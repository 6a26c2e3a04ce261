//! Keeping an auditor to reading. The transaction wrapper asks here before any operation that can write.

use super::{
    callers::{Caller, Viewer},
    context::Cx,
    credentials::Credentials,
    operation::Operation,
};
use crate::{
    decide::auditor,
    model::{Code, Result},
};

/// Refuses an operation that can write, if the caller's token or key is an auditor's and it is not their own upkeep.
pub fn check_may_call<O: Operation>(cx: &Cx, credentials: &Credentials, op: &O) -> Result<()> {
    let names_a_person = credentials.token.is_some() || credentials.local.is_some();
    if O::ACCESS.only_reads() || !names_a_person {
        return Ok(());
    }
    let viewer = match Viewer::identify(cx, credentials, op) {
        Ok(viewer) => viewer,
        // A bad token gives nothing, and the operation may not need one.
        Err(refusal) if refusal.code == Code::Unauthenticated => return Ok(()),
        Err(trouble) => return Err(trouble),
    };
    if let Some(caller) = viewer.principal_ref()
        && auditor::is_auditor(cx.tx, caller)?
        && !op.is_own_upkeep(cx, &viewer, caller)?
    {
        return Err(auditor::refusal());
    }
    Ok(())
}
