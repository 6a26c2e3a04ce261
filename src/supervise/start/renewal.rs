//! Offers the person a new grant before the old one ends, and again once it has. The command is not restarted.

use super::{
    state::{Desk, Run},
    watch,
};
use crate::{
    client::POLL,
    host,
    model::{BEARER_PREFIX, Code, Error, GrantId, Result, Secret, Span},
    ops::{
        grants,
        mint::MintOutcome,
        proposals::{ProposalView, Reject},
        runs,
    },
    present::{Names, proposal, question},
    supervise::{
        console::{Answer, Expects, Question},
        monitor::{Freeze, Processes},
    },
};
use std::time::{Duration, Instant};

const WARNING: Span = Span(600);
/// A card holds the command's output back, so a mere warning does not stay up for long.
const WARNING_STAYS: Duration = Duration::from_secs(30);

/// Watches the grant's time, for as long as a person is there to ask.
pub fn watch_expiry(run: &Run, processes: &Processes) {
    let mut tenure = run.tenure();
    // A grant that is short to begin with needs no warning.
    let mut is_to_warn = host::now().until(tenure.expires_at) > WARNING;
    while !run.is_over_within(POLL) && run.questions.is_attended() {
        if run.tenure().grant_id != tenure.grant_id {
            tenure = run.tenure();
            is_to_warn = host::now().until(tenure.expires_at) > WARNING;
            processes.thaw(Freeze::GrantExpired);
        }
        if host::now() >= tenure.expires_at {
            hold_if_expired(run, processes);
            if !offer_renewal(run, &tenure.grant_id, None) {
                processes.end();
                return cancel(run);
            }
        } else if is_to_warn && host::now().until(tenure.expires_at) <= WARNING {
            is_to_warn = false;
            offer_renewal(run, &tenure.grant_id, Some(Instant::now() + WARNING_STAYS));
        }
    }
}

/// Freezes the command if its grant has expired, or with no terminal ends it. Says whether it has expired.
/// The gate calls this before it shuts, so that the command never goes on from a connection that was cut.
pub fn hold_if_expired(run: &Run, processes: &Processes) -> bool {
    if !run.has_expired() {
        return false;
    }
    if run.questions.is_attended() {
        processes.freeze_if(Freeze::GrantExpired, || run.has_expired());
    } else {
        processes.end();
    }
    true
}

/// A run that the person has ended must not look as if it still waited for them. If this fails, it only looks so.
fn cancel(run: &Run) {
    let run_id = run.settings.view.run_id.clone();
    let _ = run.desk().person.call(runs::Close {
        run_id,
        evidence_refs: Vec::new(),
        cancel: true,
    });
}

/// Asks until the grant is renewed or the person declines, and says whether it was renewed. A warning is asked only until its time is up.
fn offer_renewal(run: &Run, old: &GrantId, warning_ends: Option<Instant>) -> bool {
    let prompt = if warning_ends.is_some() {
        "y renew   n not now"
    } else {
        "y renew   n end the run"
    };
    let mut trouble: Option<Error> = None;
    loop {
        let card = question::renewal(run.settings.view, old, run.tenure().expires_at)
            .list("Failed", &trouble);
        let question = Question {
            card: card.to_string(),
            prompt: prompt.into(),
            expects: Expects::Key(b"yn"),
        };
        if ask(run, old, question, warning_ends) == Some(Answer::Key(b'y'))
            && let Err(error) = renew(run, old)
        {
            trouble = Some(error);
            continue;
        }
        // A recovery from another terminal renews it too.
        return run.tenure().grant_id != *old;
    }
}

/// None if the question was overtaken: by a recovery from another terminal, or by the end of a warning's time.
fn ask(
    run: &Run,
    old: &GrantId,
    question: Question,
    warning_ends: Option<Instant>,
) -> Option<Answer> {
    let asked = run.questions.ask(question);
    loop {
        if let Some(answer) = asked.answer_within(POLL) {
            return Some(answer);
        }
        let tenure = run.tenure();
        let is_stale = warning_ends
            .is_some_and(|end| Instant::now() >= end || host::now() >= tenure.expires_at);
        if tenure.grant_id != *old || is_stale {
            return None;
        }
    }
}

/// Mints the same grant again, moves the run under it, and revokes the old one.
fn renew(run: &Run, old: &GrantId) -> Result<()> {
    let new = mint_again(run, old)?;
    let recovery = recover(run, &new);
    let unused = if recovery.is_ok() { old.clone() } else { new };
    // Nobody has a bearer of that grant that still works, so a failure to revoke it leaves no authority in use.
    let _ = run.desk().person.call(grants::Revoke { grant_id: unused });
    recovery?;
    watch::follow_recovery(run);
    Ok(())
}

fn mint_again(run: &Run, old: &GrantId) -> Result<GrantId> {
    let minted = run.desk().person.call(run.settings.mint.clone())?;
    let proposal = match minted.outcome {
        MintOutcome::Granted(granted) => return Ok(granted.grant.grant_id),
        MintOutcome::Waiting(waiting) => waiting.proposal,
        MintOutcome::Preview(_) => {
            return Err(Code::Invalid.because("a dry run mints nothing", "leave out --dry-run"));
        }
    };
    let phrase = ask_phrase(run, old, &proposal);
    let Desk { person, signer, .. } = &mut *run.desk();
    let approved = signer.approve(person, &proposal, Some(&phrase));
    if approved.is_err() {
        let _ = person.call(Reject::plain(proposal.about.proposal_id));
    }
    approved?
        .about
        .subject
        .grant_id
        .ok_or_else(|| Error::damaged("a mint names no grant"))
}

/// What the person types for an elevation. Any other grant has no phrase.
fn ask_phrase(run: &Run, old: &GrantId, proposal: &ProposalView) -> String {
    let Some(phrase) = &proposal.confirmation else {
        return String::new();
    };
    let card = proposal::card(proposal, &Names::default()).to_string();
    let question = Question {
        card,
        prompt: format!("To approve, type `{phrase}`:"),
        expects: Expects::Line,
    };
    match ask(run, old, question, None) {
        Some(Answer::Line(typed)) => typed,
        _ => String::new(),
    }
}

fn recover(run: &Run, grant_id: &GrantId) -> Result<()> {
    let Desk {
        person,
        signer,
        agent,
    } = &mut *run.desk();
    let view = person.call(runs::Show {
        run_id: run.settings.view.run_id.clone(),
    })?;
    let bearer = Secret::new(BEARER_PREFIX, host::random()?);
    signer.recover(person, view, grant_id, &bearer, true)?;
    agent.bearer = Some(bearer.clone());
    run.settings.lease.file.hand_over(&bearer)
}
