//! `start` inside a run: a sub-grant, with the outer run's snapshots and cards.

use super::box_flags::BoxFlags;
use crate::{
    cli::{
        invocation::{Exit, Invocation},
        minting::{self, Minting},
    },
    client::Client,
    host::{harness::Harness, terminal},
    model::{Code, Explain, Result, Span, is_default, text},
    ops::{grants, mint::MintOutcome},
    present::{Output, decision},
    request::{Declaration, Purpose, Subject, command_line},
    supervise::{
        self, Ended,
        run_hook::{self, Hooked},
    },
};
use std::ffi::OsString;

/// Mints the sub-grant, runs the command under it if that is allowed, and revokes it.
pub fn run(
    invocation: &mut Invocation,
    mut minting: Minting,
    box_flags: &BoxFlags,
    words: &[OsString],
) -> Exit {
    check_fits_outer_box(&mut invocation.client, box_flags)?;
    let folder = tempfile::tempdir().explain(
        Code::Unavailable,
        "cannot make a temporary folder",
        "check TMPDIR",
    )?;
    let hooked = match words
        .first()
        .and_then(|program| Harness::of_program(program))
    {
        Some(harness) => run_hook::hand_over(harness, words, "delegation", folder.path(), false)?,
        None => Hooked {
            words: words.into(),
            variables: Vec::new(),
            notes: Vec::new(),
        },
    };
    minting.operation.parent = true;
    let minted = minting.mint(invocation)?.minted;
    let MintOutcome::Granted(granted) = minted.outcome else {
        return minting::show(invocation, &minted);
    };
    let grant_id = granted.grant.grant_id;
    if invocation.output.is_for_a_person() {
        terminal::tell(
            "sub-grant",
            format!(
                "{grant_id}, in {}",
                text::list(&granted.authority.scope.assets)
            ),
        );
    }

    let client = &mut invocation.client;
    client.bearer = Some(granted.bearer);
    let outcome = judge_and_run(client, words, hooked, minting.wait, invocation.output);
    client.bearer = None;
    if let Err(error) = client.call(grants::Revoke { grant_id }) {
        terminal::tell(
            "warning",
            format!("the sub-grant lasts until the outer run ends: {error}"),
        );
    }
    drop(folder);
    Ok(outcome?.map_or_else(|refusal| refusal, Ended::pass_on))
}

/// The command shares the outer run's box, or its lack of one, so a flag that asks for anything else is refused.
fn check_fits_outer_box(client: &mut Client, flags: &BoxFlags) -> Result<()> {
    let asked = flags.lists.named()?;
    if is_default(&asked) && !flags.unconfined {
        return Ok(());
    }
    let Some(outer) = client.call(grants::ShowOwn {})?.terms.confinement else {
        return Code::GrantDenied.unless(
            flags.unconfined,
            "the outer run has no box, and a start inside it makes none",
            "leave out the box's flags",
        );
    };
    if flags.unconfined {
        return Err(Code::GrantDenied.because(
            "a start inside a box stays in that box",
            "leave out --unconfined",
        ));
    }
    match asked.first_beyond(&outer) {
        Some(flag) => Err(Code::GrantDenied.because(
            format!("a start inside a box shares that box, which has no {flag}"),
            format!("have the person start the outer run again with {flag}"),
        )),
        None => Ok(()),
    }
}

/// How the command ended, or the status of its refusal.
fn judge_and_run(
    client: &mut Client,
    words: &[OsString],
    mut hooked: Hooked,
    wait: Option<Span>,
    output: Output,
) -> Result<Result<Ended, u8>> {
    let subject = Subject::command(Declaration::default(), command_line::from_words(words)?);
    let decision = client.judge(subject, Purpose::begin(wait))?.decision;
    let Some(permit) = &decision.permit else {
        return Ok(Err(decision::print(&decision, output)?));
    };
    hooked.variables.extend(
        client
            .bearer
            .iter()
            .map(|bearer| ("DELEGATION_BEARER".into(), bearer.reveal().into())),
    );
    Ok(Ok(supervise::exec::run(
        client,
        permit,
        decision.own_class(),
        &hooked.words,
        &hooked.variables,
    )))
}
