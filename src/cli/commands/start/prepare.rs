//! All that `start` can make ready, or refuse, before anything is minted.

use super::{authority, ending, flags::Start, own_branches, with_harness};
use crate::{
    cli::{commands::project, invocation::Invocation},
    host::{self, harness::Harness, programs},
    model::{AbsolutePath, BEARER_PREFIX, Code, Result, Secret},
    supervise::{
        RunFolder,
        broker::Remotes,
        gate::Published,
        lent::{self, Loan},
        monitor::DoorPlan,
        run_hook::Hooked,
        sandbox::{self, Bubblewrap, Survey},
    },
};

/// What has been made ready. The request for the grant is in the flags' own `minting`.
pub struct Prepared {
    pub assets: Vec<AbsolutePath>,
    pub folder: RunFolder,
    pub harness: Option<Harness>,
    pub hooked: Hooked,
    /// What a box is made with, unless the run is to have none.
    pub for_the_box: Option<(Bubblewrap, Survey)>,
    /// The remotes that the assets have now, if there is to be a box.
    pub remotes: Remotes,
    pub loans: Vec<Loan>,
    /// The secret by which the ledger knows this process as the supervisor.
    pub supervisor: Secret,
}

/// Whatever can refuse comes before whatever sets something up.
pub fn prepare(start: &mut Start, invocation: &mut Invocation) -> Result<Prepared> {
    let was_ttl_typed =
        start.minting.ttl.is_some() || start.minting.operation.ttl_seconds.is_some();
    let assets = authority::set_defaults(&mut start.minting)?;
    own_branches::fill_in(&mut start.minting.operation, &assets)?;
    let folder = RunFolder::new(&assets)?;
    let program = start.command.first().cloned().unwrap_or_default();
    let harness = Harness::of_program(&program);
    Code::Invalid.unless(
        harness.is_none() || programs::exists(&program),
        format_args!("{} is not installed, or not on PATH", program.display()),
        "install it, or name another harness or command",
    )?;
    let hooked = match harness {
        Some(harness) => with_harness::hand_over(
            harness,
            &start.command,
            &folder,
            !start.box_flags.unconfined,
        )?,
        None => Hooked {
            words: start.command.clone(),
            variables: Vec::new(),
            notes: Vec::new(),
        },
    };
    ask_for_a_box(start, &assets, harness)?;
    let writable = distrust_writable(start, &assets);
    let mut bubblewrap = probe(start, &writable)?;

    ending::end_abandoned_runs(&mut invocation.client);
    let mint = &mut start.minting.operation;
    if mint.consent_id.is_none() && mint.actor_agent_id.is_none() && !mint.parent {
        mint.consent_id = authority::choose_consent(invocation, harness, start.no_passphrase)?;
    }
    let supervisor = Secret::new(BEARER_PREFIX, host::random()?);
    mint.supervisor_sha256 = Some(supervisor.digest());

    if let Some(asset) = assets.first() {
        project::add_signed_flags(invocation, asset, &mut start.minting, was_ttl_typed);
    }
    // The project's file may have made more writable, and bubblewrap must not be taken from there.
    let all_writable = distrust_writable(start, &assets);
    if all_writable != writable {
        bubblewrap = probe(start, &all_writable)?;
    }
    let mut remotes = Remotes::default();
    if let Some(confinement) = &mut start.minting.operation.confinement {
        remotes = Remotes::of(&assets, &all_writable);
        confinement.remotes = remotes.destinations();
        DoorPlan::check(confinement)?;
        // The ports are taken again for the run. Trying them now refuses one that is in use before anything is minted.
        Published::bind(confinement)?;
    }
    let loans = match &start.minting.operation.confinement {
        Some(confinement) => lent::prepare(confinement, &invocation.client.home, &all_writable)?,
        None => Vec::new(),
    };
    // The survey comes last, so that a ledger and a key that have just been made are hidden too.
    let for_the_box = match bubblewrap {
        Some(bubblewrap) => Some((
            bubblewrap,
            Survey::take(&all_writable, &invocation.client.own_paths(), &program)?,
        )),
        None => None,
    };
    Ok(Prepared {
        assets,
        folder,
        harness,
        hooked,
        for_the_box,
        remotes,
        loans,
        supervisor,
    })
}

/// Puts the box into the request for the grant, unless the run is to have none.
fn ask_for_a_box(
    start: &mut Start,
    assets: &[AbsolutePath],
    harness: Option<Harness>,
) -> Result<()> {
    let Some(mut confinement) = start.box_flags.confinement(harness)? else {
        return Ok(());
    };
    if let Some(harness) = harness {
        let writable: Vec<_> = assets.iter().chain(&confinement.write).cloned().collect();
        confinement
            .hosts
            .extend(sandbox::harness::hosts(harness, &writable));
    }
    start
        .minting
        .operation
        .mirrors
        .extend(sandbox::mirror_hosts());
    start.minting.operation.confinement = Some(confinement);
    Ok(())
}

/// What the command will be able to change. From now on this process runs no program from there.
fn distrust_writable(start: &Start, assets: &[AbsolutePath]) -> Vec<AbsolutePath> {
    let also_written = start
        .minting
        .operation
        .confinement
        .iter()
        .flat_map(|confinement| &confinement.write);
    let writable: Vec<_> = assets.iter().chain(also_written).cloned().collect();
    programs::distrust(&writable);
    writable
}

fn probe(start: &Start, writable: &[AbsolutePath]) -> Result<Option<Bubblewrap>> {
    if start.box_flags.unconfined {
        return Ok(None);
    }
    Ok(Some(Bubblewrap::probe(writable)?))
}
