//! The second half of `run start`: a run that has been made is taken, shown, supervised and digested.

use crate::{
    cli::invocation::Invocation,
    hook::settings,
    host::{harness::Harness, lease_file::LeaseFile, terminal},
    model::{Moment, Result, RunId, Secret, Span},
    ops::{
        digest::{ShowDigest, ShowLeasedDigest},
        grants::ShowOwn,
        leases::HeldLease,
        runs::RunView,
    },
    present::{
        grant::{self, Elevation},
        hook_reply, run,
    },
    supervise::{Finished, Job, LeaseKeeper, Supervisor, log_showing},
};

/// Does the job as the run. `supervisor` is the secret whose digest the run was made with.
pub(super) fn run(
    invocation: &mut Invocation,
    run_id: &RunId,
    supervisor: Secret,
    lease: Span,
    job: &Job,
) -> Result<Finished> {
    let client = &mut invocation.client;
    let file = LeaseFile::of(&client.home, run_id).claim()?;
    let (run, keeper) = LeaseKeeper::take(client, run_id, file, supervisor, lease)?;
    let held = keeper.held.clone();
    show_authority(invocation, &run, &held)?;

    let finished = Supervisor::new(&mut invocation.client, &keeper, &run)?.work(job);
    drop(keeper);

    // The command has run, so its status is the one to report.
    if let Err(error) = show_digest(invocation, run_id, &held) {
        terminal::tell("warning", error);
    }
    Ok(finished)
}

fn show_authority(invocation: &mut Invocation, run: &RunView, held: &HeldLease) -> Result<()> {
    let view = invocation.client.call(ShowOwn {})?;
    if invocation.output.is_for_a_person() {
        let card = grant::card(&view, &invocation.names_in(&view))
            .line("Run", &run.run_id)
            .list("Objective", &run.objective);
        terminal::say(grant::with_revoke_command(card, &view.grant.grant_id));
    } else {
        Elevation::of(&view).announce();
    }
    warn_if_unhooked(run);
    log_showing(&mut invocation.client, &view, Moment::Start, held)
}

/// Whatever the flags, a person is told that a harness without its hook is not governed.
fn warn_if_unhooked(run: &RunView) {
    let Some(harness) = run.harness.as_deref().and_then(Harness::named) else {
        return;
    };
    let name = harness.name();
    match settings::is_installed(harness) {
        Ok(true) => {}
        Ok(false) => terminal::tell(
            "warning",
            format!(
                "no hook is installed for {name}, so nothing that it does is checked; use `{}`",
                hook_reply::start_command(harness)
            ),
        ),
        Err(error) => terminal::tell("warning", format!("{name} may have no hook: {error}")),
    }
}

fn show_digest(invocation: &mut Invocation, run_id: &RunId, held: &HeldLease) -> Result<()> {
    let digest = match invocation.client.call(ShowLeasedDigest(held.clone())) {
        Ok(digest) => digest,
        // After a recovery from another machine this lease is lost, but a token may still see the run.
        Err(_) => invocation.client.call(ShowDigest {
            run_id: run_id.clone(),
        })?,
    };
    invocation.show(&digest, Some(run_id), |names| run::digest(&digest, names))?;
    let Some(view) = digest.authority.last() else {
        return Ok(());
    };
    if invocation.output.quiet {
        Elevation::of(view).announce();
    }
    log_showing(&mut invocation.client, view, Moment::Close, held)
}
