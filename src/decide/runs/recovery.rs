//! Whether a run can be taken up again, under its own grant or under a new one.

use super::transitions::after;
use crate::{
    decide::chain::Chain,
    model::{Cause, Code, Credential, Grant, Recovery, Result, Run, State, Time, text},
};
use std::sync::Arc;

/// Refuses unless a run can be taken up under `chain`: the grant can be used, and no budget is spent.
pub fn can_go_on(run: &Run, chain: &Chain, now: Time) -> Result<()> {
    chain.check_usable_with_leases(now)?;
    if let Some(budget) = run.reached.first() {
        return Err(Code::BudgetReached.because(
            format_args!("run {} has spent its {budget}, which is frozen", run.run_id),
            "start another: delegation run start -- COMMAND",
        ));
    }
    Ok(())
}

/// Refuses a recovery that could not take effect now.
pub fn admit_recovery(state: &impl State, recovery: &Recovery, now: Time) -> Result<()> {
    let run = own_run(state, recovery)?;
    let chain = Chain::load(state, &recovery.grant_id)?;
    check_not_recovered_meanwhile(state, &run, recovery)?;
    if chain.works_in(&run.run_id) {
        return Err(Code::LeaseLost.because(
            "that grant ends with the run's old lease",
            "unset DELEGATION_BEARER",
        ));
    }
    check_covers_asset(state, &run, &chain.grant)?;
    after(&run, Cause::Recovered, None)?;
    can_go_on(&run, &chain, now)
}

/// The run, if it and the new grant are both the signer's. Another's is refused like one that does not exist.
fn own_run(state: &impl State, recovery: &Recovery) -> Result<Arc<Run>> {
    let run = state.get::<Run>(&recovery.from.run_id)?;
    let grant = state.get::<Grant>(&recovery.grant_id)?;
    if let (Some(run), Some(grant)) = (run, grant)
        && run.principal_ref == recovery.principal_ref
        && grant.principal_ref == recovery.principal_ref
    {
        return Ok(run);
    }
    Err(Code::UnknownRun.because("no such run and grant", "delegation run list"))
}

fn check_not_recovered_meanwhile(state: &impl State, run: &Run, recovery: &Recovery) -> Result<()> {
    let has_moved_on = run.generation != recovery.from.generation;
    if has_moved_on || state.get::<Credential>(&recovery.secret_sha256)?.is_some() {
        return Err(Code::Conflict.because(
            "the run was recovered meanwhile",
            format_args!("delegation run show {}", run.run_id),
        ));
    }
    Ok(())
}

fn check_covers_asset(state: &impl State, run: &Run, new_grant: &Grant) -> Result<()> {
    let Some(asset) = &run.terms.asset else {
        return Ok(());
    };
    let new_assets = &new_grant.terms.assets;
    let mut names_of_asset = [asset].into_iter().chain(&run.terms.in_main);
    let covers_it = names_of_asset.any(|name| new_assets.iter().any(|own| own.encloses(name)));
    // A run of format 1 does not say that its asset is a worktree. Its old grant's assets are known to cover it.
    let old_grant = state.need::<Grant>(&run.grant_id)?;
    let has_old_assets = old_grant.terms.assets.is_subset(new_assets);
    if covers_it || has_old_assets {
        return Ok(());
    }
    let run_id = &run.run_id;
    Err(Code::GrantDenied.because(
        format_args!(
            "grant {} does not cover {asset}, where {run_id} works",
            new_grant.grant_id
        ),
        format_args!(
            "delegation run recover {run_id} --asset {}",
            text::quoted(asset)
        ),
    ))
}
