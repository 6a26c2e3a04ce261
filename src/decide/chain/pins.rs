//! Which tasks and flows work may belong to: a grant's pins, and a consent's allowlists.

use crate::model::{Code, ConsentTerms, Result, TaskRefs, text};
use std::fmt::Display;

/// What a consent's allowlists are asked about.
#[derive(Clone, Copy, PartialEq)]
pub enum Stage {
    /// A grant or a run, which may serve several kinds of task and so need not name one.
    Preparing,
    /// An action or a recorded step.
    Step,
}

/// Refuses refs that the consent's allowlists do not have.
pub fn check_allowlists(consent: &ConsentTerms, refs: &TaskRefs, stage: Stage) -> Result<()> {
    check_listed(
        &consent.allowed_task_ids,
        refs.task_ref.as_ref(),
        Code::TaskDenied,
        "--task-ref",
    )?;
    if refs.task_kind.is_some() || stage == Stage::Step {
        check_listed(
            &consent.allowed_task_kinds,
            refs.task_kind.as_ref(),
            Code::TaskDenied,
            "--task-kind",
        )?;
    }
    check_listed(
        &consent.allowed_flow_ids,
        refs.flow_id.as_ref(),
        Code::FlowDenied,
        "--flow-id",
    )
}

/// An empty allowlist allows anything. Under any other, leaving the ref out is refused like naming a wrong one.
fn check_listed<T: PartialEq + Display>(
    allowlist: &[T],
    given: Option<&T>,
    code: Code,
    flag: &str,
) -> Result<()> {
    if allowlist.is_empty() {
        return Ok(());
    }
    let cause = match given {
        Some(given) if allowlist.contains(given) => return Ok(()),
        Some(given) => format!("the consent does not allow {given}"),
        None => format!("the consent has an allowlist, so {flag} is required"),
    };
    let hint = format!("pass {flag} with one of: {}", text::list(allowlist));
    Err(code.because(cause, hint))
}

/// `given`, with the pins that it leaves out filled in. It may not contradict one.
pub fn inherit(pins: &TaskRefs, given: &TaskRefs) -> Result<TaskRefs> {
    Ok(TaskRefs {
        task_ref: inherit_one(&pins.task_ref, &given.task_ref, Code::TaskDenied)?,
        task_kind: inherit_one(&pins.task_kind, &given.task_kind, Code::TaskDenied)?,
        run_ref: inherit_one(&pins.run_ref, &given.run_ref, Code::ChainInvalid)?,
        flow_id: inherit_one(&pins.flow_id, &given.flow_id, Code::GrantFlowMismatch)?,
        flow_version: inherit_one(
            &pins.flow_version,
            &given.flow_version,
            Code::GrantFlowMismatch,
        )?,
    })
}

fn inherit_one<T: Clone + PartialEq + Display>(
    pin: &Option<T>,
    given: &Option<T>,
    code: Code,
) -> Result<Option<T>> {
    match (pin, given) {
        (Some(pin), Some(given)) if pin != given => Err(code.because(
            format_args!("the grant is pinned to {pin}, not {given}"),
            "leave the flag out to use the pin, or mint a grant for this work",
        )),
        (Some(_), _) => Ok(pin.clone()),
        (None, _) => Ok(given.clone()),
    }
}
