//! `run recover`: takes a run up again, under the presented bearer's grant or a new one.

use crate::{
    cli::{
        invocation::{Exit, Invocation},
        minting::{self, Minting},
    },
    decide::runs,
    host::{self, lease_file::LeaseFile},
    model::{BEARER_PREFIX, Code, Result, RunId, Secret},
    ops::{
        grants::{self, ShowOwn},
        mint::MintOutcome,
        runs::{RunView, Show},
    },
    present::run,
};

pub(super) fn run(invocation: &mut Invocation, run_id: RunId, mut minting: Minting) -> Exit {
    let run = invocation.client.call(Show { run_id })?;
    // These two are checked before a grant is minted for the run. The ledger checks again afterwards.
    check_recoverable(&run)?;
    invocation.signer.key()?;

    let mints = minting.asks_for_a_grant() || invocation.client.presented_bearer()?.is_none();
    let grant_id = if mints {
        minting.fill_in_from(
            invocation
                .client
                .call(grants::Show {
                    grant_id: run.grant_id.clone(),
                })?
                .terms,
        );
        let minted = minting.mint(invocation)?.minted;
        match minted.outcome {
            MintOutcome::Granted(granted) => granted.grant.grant_id,
            MintOutcome::Waiting(_) | MintOutcome::Preview(_) => {
                return minting::show(invocation, &minted);
            }
        }
    } else {
        invocation.client.call(ShowOwn {})?.grant.grant_id
    };

    let file = LeaseFile::of(&invocation.client.home, &run.run_id);
    let is_supervised = file.is_claimed();
    let bearer = Secret::new(BEARER_PREFIX, host::random()?);
    let recovery = invocation.signer.recover(
        &mut invocation.client,
        run,
        &grant_id,
        &bearer,
        is_supervised,
    );
    if recovery.is_err() && mints {
        // Nobody has this grant's bearer, so a failure to revoke it leaves no authority in use.
        let _ = invocation.client.call(grants::Revoke { grant_id });
    }
    let recovered = RunView {
        bearer: Some(bearer.clone()),
        ..recovery?
    };
    file.hand_over(&bearer)?;
    // A supervisor reads the new bearer from its file, so the person need not see it.
    let to_show = (!is_supervised).then_some(&bearer);
    invocation.show(&recovered, Some(bearer.reveal()), |_| {
        run::with_lease_bearer(&recovered, to_show)
    })
}

fn check_recoverable(run: &RunView) -> Result<()> {
    if runs::can_be_recovered(run.state) {
        return Ok(());
    }
    Err(Code::RunInactive.because(
        format!(
            "run {} is {}, and that is not recovered",
            run.run_id, run.state
        ),
        "acquire a ready run, or start another: delegation run start -- COMMAND",
    ))
}
