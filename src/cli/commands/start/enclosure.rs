//! Plans a run's box, and puts into it the git broker, the harness, the lent tools and the guard.

use super::{prepare::Prepared, with_harness};
use crate::{
    client::Client,
    model::{BoxRecord, Result, RunId},
    ops::{
        actions::GetBriefing,
        grants::{GrantView, ShowOwn},
    },
    supervise::{
        LeaseKeeper, broker,
        guard::Guard,
        lent,
        sandbox::{Confined, harness::Settled},
        snapshots::Snapshots,
    },
};
use std::path::PathBuf;

/// A run's box, with what is put into it. An unconfined run has none of the three.
#[derive(Default)]
pub struct Enclosure<'a> {
    pub confined: Option<Confined<'a>>,
    pub guard: Option<Guard>,
    /// The harness's place in the box, which has to be kept until the command has ended.
    pub settled: Option<Settled>,
}

/// What the log is told of the box. The run has no bearer or snapshot yet, and neither adds a path of the user's to it.
pub fn outline_of_box(agent: &mut Client, prepared: &Prepared) -> Result<Option<BoxRecord>> {
    let Some(for_the_box) = &prepared.for_the_box else {
        return Ok(None);
    };
    let grant = agent.call(ShowOwn {})?;
    Ok(Some(
        Confined::plan(
            for_the_box,
            &agent.home,
            &grant,
            &prepared.folder,
            PathBuf::new(),
            &[],
        )?
        .record(),
    ))
}

/// Makes the box ready to start, unless the run is to have none.
pub fn enclose<'a>(
    agent: &mut Client,
    prepared: &'a Prepared,
    grant: &GrantView,
    run_id: &RunId,
    lease: &LeaseKeeper,
    snapshots: &Snapshots,
) -> Result<Enclosure<'a>> {
    let Some(for_the_box @ (_, survey)) = &prepared.for_the_box else {
        return Ok(Enclosure::default());
    };
    let unsaved = snapshots.uncovered_paths();
    let mut confined = Confined::plan(
        for_the_box,
        &agent.home,
        grant,
        &prepared.folder,
        lease.file.path(),
        &unsaved,
    )?;
    broker::send_git_to_the_broker(&mut confined, &prepared.remotes, &prepared.folder)?;
    let settled = match prepared.harness {
        Some(harness) => Some(with_harness::settle(
            harness,
            &mut confined,
            survey,
            &prepared.folder,
        )?),
        None => None,
    };
    lent::put_stand_ins(&prepared.loans, &mut confined, &prepared.folder)?;
    // The guard comes last, so that its masks cover whatever else has been shown.
    let exclusions = agent.call(GetBriefing {})?.exclusions;
    let guard = Guard::begin(&mut confined, &exclusions, &agent.home, run_id)?;
    Ok(Enclosure {
        confined: Some(confined),
        guard: Some(guard),
        settled,
    })
}
