//! The table of a run's transitions, what each does to its row, and who may act in each state.

use crate::model::{Budget, Cause, Code, Error, Result, Run, RunDetails, RunState, Time};

#[derive(Clone, Copy)]
enum Transition {
    To(RunState),
    /// It can happen, and changes neither the state nor its reason.
    Stay,
    /// It cannot happen in this state.
    No,
}

#[rustfmt::skip]
fn transition(state: RunState, cause: Cause) -> Transition {
    use Transition::{No, Stay, To};
    let ready     = To(RunState::Ready);
    let active    = To(RunState::Active);
    let approval  = To(RunState::WaitingApproval);
    let external  = To(RunState::WaitingExternal);
    let failed    = To(RunState::Failed);
    let halted    = To(RunState::Halted);
    let complete  = To(RunState::Complete);
    let cancelled = To(RunState::Cancelled);

    let [from_ready, from_active, from_approval, from_external, from_failed, from_halted] = match cause {
        //                    from: ready      active     approval   external   failed     halted
        Cause::Acquired         => [active,    No,        No,        No,        No,        No       ],
        Cause::Turn             => [No,        active,    No,        No,        No,        No       ],
        Cause::Released         => [No,        ready,     No,        No,        No,        No       ],
        Cause::Retaken          => [No,        No,        No,        No,        active,    No       ],
        Cause::Recovered        => [No,        active,    active,    active,    active,    active   ],
        Cause::Lapsed           => [Stay,      failed,    Stay,      Stay,      Stay,      Stay     ],
        Cause::Revoked          => [Stay,      approval,  Stay,      Stay,      Stay,      Stay     ],
        Cause::Expired          => [Stay,      approval,  Stay,      Stay,      Stay,      Stay     ],
        Cause::ApprovalRequired => [Stay,      approval,  Stay,      Stay,      Stay,      Stay     ],
        Cause::KillSwitch       => [Stay,      halted,    halted,    Stay,      Stay,      Stay     ],
        Cause::BudgetReached    => [failed,    failed,    failed,    Stay,      Stay,      Stay     ],
        Cause::Unknown          => [failed,    failed,    failed,    Stay,      failed,    Stay     ],
        Cause::ExternalUnknown  => [external,  external,  external,  Stay,      external,  Stay     ],
        Cause::Denied           => [Stay,      failed,    Stay,      Stay,      Stay,      Stay     ],
        Cause::CommandFailed    => [Stay,      failed,    Stay,      Stay,      Stay,      Stay     ],
        Cause::CommandEnded     => [Stay,      No,        Stay,      Stay,      Stay,      Stay     ],
        Cause::Completed        => [complete,  complete,  No,        No,        No,        No       ],
        Cause::Cancelled        => [cancelled, cancelled, cancelled, cancelled, cancelled, cancelled],
    };
    match state {
        RunState::Ready           => from_ready,
        RunState::Active          => from_active,
        RunState::WaitingApproval => from_approval,
        RunState::WaitingExternal => from_external,
        RunState::Failed          => from_failed,
        RunState::Halted          => from_halted,
        RunState::Complete | RunState::Cancelled => No,
    }
}

/// The state and reason that `cause` leads to. `budget` is the one that was reached, if that is the cause.
pub fn after(
    run: &Run,
    cause: Cause,
    budget: Option<Budget>,
) -> Result<(RunState, Option<String>)> {
    // A holder can retake a run whose lease lapsed. Any other failure takes a signed recovery.
    if cause == Cause::Retaken && !run.lapsed() {
        return Err(inactive(run));
    }
    match transition(run.state, cause) {
        Transition::No => Err(inactive(run)),
        Transition::Stay => Ok((run.state, run.reason.clone())),
        Transition::To(state @ (RunState::Active | RunState::Complete)) => Ok((state, None)),
        Transition::To(state) => {
            let reason = match budget {
                Some(budget) => format!("{cause}:{budget}"),
                None => cause.to_string(),
            };
            Ok((state, Some(reason)))
        }
    }
}

/// Whether a signed recovery can take a run out of this state.
pub fn can_be_recovered(state: RunState) -> bool {
    matches!(transition(state, Cause::Recovered), Transition::To(_))
}

/// Changes a run's row for a transition that happened at `at`.
pub fn advance(run: &mut Run, cause: Cause, details: &RunDetails, at: Time) -> Result<()> {
    let evidence = details.evidence_refs.as_deref().unwrap_or_default();
    if cause == Cause::Completed && evidence.is_empty() {
        return Err(Code::Invalid.because(
            "completion needs evidence",
            "pass --evidence-refs KIND:VALUE",
        ));
    }
    let (state, reason) = after(run, cause, details.budget)?;
    if state != run.state || reason != run.reason {
        run.state = state;
        run.reason = reason;
        run.updated = at;
    }
    // What time brings about is logged when the ledger is next used, but it happened when it came due.
    if let Some(due_at) = details.due_at {
        run.updated = run.updated.min(due_at);
    }
    if let Some(budget) = details.budget {
        run.reached.insert(budget);
    }
    if let Some(lease_seconds) = details.lease_seconds {
        run.lease_seconds = lease_seconds;
    }
    if let Some(exit_status) = details.exit_status {
        run.exit_status = Some(exit_status);
    }
    run.evidence_refs.extend_from_slice(evidence);

    match cause {
        Cause::Acquired => {
            run.generation += 1;
            run.attempts += 1;
            if run.started_at.is_none() {
                run.started_at = Some(at);
            }
        }
        Cause::Turn => run.attempts += 1,
        Cause::Revoked => run.marked = true,
        Cause::Recovered => {
            run.generation += 1;
            run.marked = false;
            run.exit_status = None;
        }
        Cause::Released
        | Cause::Retaken
        | Cause::Expired
        | Cause::KillSwitch
        | Cause::BudgetReached
        | Cause::Lapsed
        | Cause::Unknown
        | Cause::ExternalUnknown
        | Cause::Denied
        | Cause::ApprovalRequired
        | Cause::CommandFailed
        | Cause::CommandEnded
        | Cause::Completed
        | Cause::Cancelled => {}
    }
    Ok(())
}

/// Refuses unless this generation's holder may act now.
pub fn check_lease(run: &Run, generation: u64) -> Result<()> {
    let run_id = &run.run_id;
    if run.generation != generation {
        return Err(Code::LeaseLost.because(
            format_args!("run {run_id} has passed to generation {}", run.generation),
            format_args!("delegation run show {run_id}"),
        ));
    }
    if run.state == RunState::Active {
        return Ok(());
    }
    let mut refusal = inactive(run);
    let was_released = run.state == RunState::Ready;
    if was_released || run.lapsed() {
        refusal.code = Code::LeaseLost;
    }
    Err(refusal)
}

/// The refusal of something that the run's state does not allow, with the way out of that state.
fn inactive(run: &Run) -> Error {
    let Run { run_id, state, .. } = run;
    let cause = match &run.reason {
        Some(reason) => format!("run {run_id} is {state} ({reason})"),
        None => format!("run {run_id} is {state}"),
    };
    let hint = if *state == RunState::Ready {
        format!("delegation run acquire {run_id}")
    } else if *state == RunState::Active {
        format!("delegation run show {run_id}")
    } else if state.is_final() || !run.reached.is_empty() {
        "start another: delegation run start -- COMMAND".into()
    } else {
        format!("delegation run recover {run_id}")
    };
    Code::RunInactive.because(cause, hint)
}
