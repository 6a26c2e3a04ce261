//! Logging that a bearer lacked the authority to create or take a run.

use crate::{
    decide::chain::Chain,
    model::{Code, Event, RunId, RunOperation},
    ops::context::Cx,
};

/// Has the refusal logged, although its operation fails. A request that was only malformed is not logged.
pub fn log_refused_run(
    cx: &mut Cx,
    bearer: &Chain,
    operation: RunOperation,
    run_ref: Option<RunId>,
    code: Code,
) {
    // A run that the bearer may not see is answered as unknown, and that is a refusal too.
    if !code.is_refusal() && code != Code::UnknownRun {
        return;
    }
    let refused = Event::RunRefused {
        grant_id: bearer.grant.grant_id.clone(),
        principal_ref: bearer.grant.principal_ref.clone(),
        operation,
        run_ref,
        code,
    };
    cx.log_after_failure(bearer, refused);
}
