//! A run's life: one table of transitions, and what each does to its row.

use super::chain::Chain;
use crate::model::{
    AbsolutePath, Budget, Cause, Code, Credential, Error, Grant, Recovery, Result, Run, RunDetails,
    RunState, State, Time, text,
};

#[derive(Clone, Copy)]
enum Step {
    To(RunState),
    /// It can happen, and changes neither the state nor its reason.
    Stay,
    No,
}

#[rustfmt::skip]
fn step(state: RunState, cause: Cause) -> Step {
    use {RunState::*, Step::*};
    let [ready, active, approval, external, failed, halted] =
        [Ready, Active, WaitingApproval, WaitingExternal, Failed, Halted].map(To);
    let (complete, cancelled) = (To(Complete), To(Cancelled));
    let row = match cause {
        //                    from: ready      active     approval   external   failed     halted
        Cause::Acquired        => [active,    No,        No,        No,        No,        No       ],
        Cause::Turn            => [No,        active,    No,        No,        No,        No       ],
        Cause::Released        => [No,        ready,     No,        No,        No,        No       ],
        Cause::Retaken         => [No,        No,        No,        No,        active,    No       ],
        Cause::Recovered       => [No,        active,    active,    active,    active,    active   ],
        Cause::Lapsed          => [Stay,      failed,    Stay,      Stay,      Stay,      Stay     ],
        Cause::Revoked
        | Cause::Expired
        | Cause::ApprovalRequired         => [Stay,      approval,  Stay,      Stay,      Stay,      Stay     ],
        Cause::KillSwitch      => [Stay,      halted,    halted,    Stay,      Stay,      Stay     ],
        Cause::BudgetReached   => [failed,    failed,    failed,    Stay,      Stay,      Stay     ],
        Cause::Unknown         => [failed,    failed,    failed,    Stay,      failed,    Stay     ],
        Cause::ExternalUnknown => [external,  external,  external,  Stay,      external,  Stay     ],
        Cause::Denied
        | Cause::CommandFailed => [Stay,      failed,    Stay,      Stay,      Stay,      Stay     ],
        Cause::CommandEnded    => [Stay,      No,        Stay,      Stay,      Stay,      Stay     ],
        Cause::Completed       => [complete,  complete,  No,        No,        No,        No       ],
        Cause::Cancelled       => [cancelled, cancelled, cancelled, cancelled, cancelled, cancelled],
    };
    row.get(state as usize).copied().unwrap_or(No)
}

/// The state and reason that `cause` leads to.
pub fn after(
    run: &Run,
    cause: Cause,
    budget: Option<Budget>,
) -> Result<(RunState, Option<String>)> {
    match step(run.state, cause) {
        Step::No => Err(inactive(run)),
        Step::To(_) if cause == Cause::Retaken && !run.lapsed() => Err(inactive(run)),
        Step::To(state @ (RunState::Active | RunState::Complete)) => Ok((state, None)),
        Step::To(state) => Ok((
            state,
            Some(budget.map_or(cause.to_string(), |budget| format!("{cause}:{budget}"))),
        )),
        Step::Stay => Ok((run.state, run.reason.clone())),
    }
}

pub fn can_be_recovered(state: RunState) -> bool {
    matches!(step(state, Cause::Recovered), Step::To(_))
}

pub fn inactive(run: &Run) -> Error {
    let (id, why) = (
        &run.run_id,
        run.reason
            .iter()
            .map(|reason| format!(" ({reason})"))
            .collect::<String>(),
    );
    let hint = match run.state {
        RunState::Ready => format!("delegation run acquire {id}"),
        RunState::Active => format!("delegation run show {id}"),
        state if state.is_final() || !run.reached.is_empty() => {
            "start another: delegation run start -- COMMAND".into()
        }
        _ => format!("delegation run recover {id}"),
    };
    Code::RunInactive.because(format_args!("run {id} is {}{why}", run.state), hint)
}

/// Applies a step to a run's row.
pub fn advance(run: &mut Run, cause: Cause, details: &RunDetails, at: Time) -> Result<()> {
    let evidence = details.evidence_refs.clone().unwrap_or_default();
    let proven = cause != Cause::Completed || !evidence.is_empty();
    Code::Invalid.unless(
        proven,
        "completion needs evidence",
        "pass --evidence-refs KIND:VALUE",
    )?;
    let before = (run.state, run.reason.clone());
    (run.state, run.reason) = after(run, cause, details.budget)?;
    if before != (run.state, run.reason.clone()) {
        run.updated = at;
    }
    if let Some(due_at) = details.due_at {
        run.updated = run.updated.min(due_at);
    }
    run.generation += u64::from(matches!(cause, Cause::Acquired | Cause::Recovered));
    run.attempts += u64::from(matches!(cause, Cause::Acquired | Cause::Turn));
    run.started_at = run.started_at.or((cause == Cause::Acquired).then_some(at));
    run.marked = (run.marked || cause == Cause::Revoked) && cause != Cause::Recovered;
    run.reached.extend(details.budget);
    run.lease_seconds = details.lease_seconds.unwrap_or(run.lease_seconds);
    run.exit_status = details
        .exit_status
        .or(run.exit_status)
        .filter(|_| cause != Cause::Recovered);
    run.evidence_refs.extend(evidence);
    Ok(())
}

/// Whether this generation's holder may act now.
pub fn check_lease(run: &Run, generation: u64) -> Result<()> {
    if run.generation != generation {
        let cause = format_args!(
            "run {} has passed to generation {}",
            run.run_id, run.generation
        );
        return Err(
            Code::LeaseLost.because(cause, format_args!("delegation run show {}", run.run_id))
        );
    }
    match run.state {
        RunState::Active => Ok(()),
        state if state == RunState::Ready || run.lapsed() => Err(Error {
            code: Code::LeaseLost,
            ..inactive(run)
        }),
        _ => Err(inactive(run)),
    }
}

/// Whether a run can be taken up under `chain`: the authority holds, and no budget is spent.
pub fn can_go_on(run: &Run, chain: &Chain, now: Time) -> Result<()> {
    chain.check_usable_with_leases(now)?;
    run.reached.first().map_or(Ok(()), |budget| {
        let cause = format_args!("run {} has spent its {budget}, which is frozen", run.run_id);
        Err(Code::BudgetReached.because(cause, "start another: delegation run start -- COMMAND"))
    })
}

pub fn admit_recovery(state: &impl State, recovery: &Recovery, now: Time) -> Result<()> {
    let Recovery {
        from,
        principal_ref,
        grant_id,
        secret_sha256,
        ..
    } = recovery;
    let (run, grant) = (
        state.get::<Run>(&from.run_id)?,
        state.get::<Grant>(grant_id)?,
    );
    let own = run.zip(grant).filter(|(run, grant)| {
        run.principal_ref == *principal_ref && grant.principal_ref == *principal_ref
    });
    let (run, _) = own
        .ok_or_else(|| Code::UnknownRun.because("no such run and grant", "delegation run list"))?;
    let chain = Chain::load(state, grant_id)?;
    let fresh =
        run.generation == from.generation && state.get::<Credential>(secret_sha256)?.is_none();
    Code::Conflict.unless(
        fresh,
        "the run was recovered meanwhile",
        format_args!("delegation run show {}", run.run_id),
    )?;
    let outside = chain
        .runs
        .iter()
        .all(|(outer, _)| outer.run_id != run.run_id);
    Code::LeaseLost.unless(
        outside,
        "that grant ends with the run's old lease",
        "unset DELEGATION_BEARER",
    )?;
    if let Some(asset) = &run.terms.asset {
        let covers_it = |own: &AbsolutePath| {
            own.encloses(asset) || run.terms.in_main.iter().any(|main| own.encloses(main))
        };
        // A run of format 1 does not say that its asset is a worktree. Its own grant's assets are known to cover it.
        let same_assets = state
            .need::<Grant>(&run.grant_id)?
            .terms
            .assets
            .is_subset(&chain.grant.terms.assets);
        let cause = format_args!(
            "grant {grant_id} does not cover {asset}, where {} works",
            run.run_id
        );
        let hint = format_args!(
            "delegation run recover {} --asset {}",
            run.run_id,
            text::quoted(asset)
        );
        Code::GrantDenied.unless(
            same_assets || chain.grant.terms.assets.iter().any(covers_it),
            cause,
            hint,
        )?;
    }
    after(&run, Cause::Recovered, None)?;
    can_go_on(&run, &chain, now)
}
