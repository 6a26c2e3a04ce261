//! Signing what was shown, and waiting for somebody else to.

use super::{Exit, card, session::Session, terminal};
use crate::{
    decide::approval::{self, Approvers},
    model::*,
    ops::{
        Op,
        proposals::{Approve, Challenge, ProposalView, Show},
    },
};
use std::time::{Duration, Instant};

pub const POLL: Duration = Duration::from_millis(200);

/// A command that files a proposal.
#[derive(clap::Args)]
pub struct Proposing<O: clap::Args> {
    /// Sign it with your key at once
    #[arg(long)]
    pub approve: bool,
    #[command(flatten)]
    pub op: O,
}

impl Session {
    /// Files a proposal, approves it if asked to, and prints it.
    pub fn propose(&mut self, op: impl Op<Output = ProposalView>, approve: bool) -> Exit {
        let mut proposal = self.call(op)?;
        if approve {
            proposal = self.approve(&proposal, None).map_err(|error| still_waiting(&proposal, error))?;
        }
        self.report(&proposal)
    }

    pub fn report(&self, proposal: &ProposalView) -> Exit {
        self.out.created(proposal, proposal.about.subject.id(), || card::outcome(proposal))?;
        if proposal.status == ProposalStatus::Waiting {
            self.out.next(format_args!("delegation proposal approve {}", proposal.about.proposal_id));
        }
        Ok(0)
    }

    /// Signs these very terms, as this process holds them, at the log's present head.
    pub fn sign(&mut self, id: &ProposalId, terms: &Terms) -> Result<(Checkpoint, String)> {
        let position = self.call(Challenge {})?;
        let message = approval::message(&position.ledger_id, id, terms, &position.checkpoint)?;
        Ok((position.checkpoint, self.key()?.sign(&message, terminal::passphrase)?))
    }

    /// Refuses early, before any prompt, a key that the proposal does not name.
    pub fn may_approve(&mut self, proposal: &ProposalView) -> Result<()> {
        let (me, id) = (self.key()?.public.principal(), &proposal.about.proposal_id);
        Code::PrincipalMismatch.unless(
            !matches!(&proposal.approvers, Approvers::OneOf(named) if !named.contains(&me)),
            format_args!("only {} can approve {id}", proposal.approvers),
            format_args!("they run: delegation proposal approve {id}"),
        )
    }

    /// Takes the phrase, from `confirm` or the terminal, where there is one, and then the key.
    pub fn approve(&mut self, proposal: &ProposalView, confirm: Option<&str>) -> Result<ProposalView> {
        let proposal_id = proposal.about.proposal_id.clone();
        self.may_approve(proposal)?;
        let phrase = proposal.terms.phrase()?;
        if let Some(phrase) = &phrase {
            let asked =
                || terminal::attended().then(|| terminal::ask(&format!("To approve, type `{phrase}`"))).transpose();
            let typed = confirm.map_or_else(asked, |typed| Ok(Some(typed.to_owned())))?;
            Code::Waiting.unless(
                typed.as_ref() == Some(phrase),
                if typed.is_some() { "that is not the phrase for these terms" } else { "this takes a typed phrase" },
                format_args!("delegation proposal approve {proposal_id} --confirm '{phrase}'"),
            )?;
        }
        let (head, signature) = self.sign(&proposal_id, &proposal.terms)?;
        self.call(Approve { proposal_id, head, signature, confirm: phrase })
    }

    /// The proposal once it is settled, or as it stands when the time is up.
    pub fn await_answer(&mut self, proposal_id: &ProposalId, wait: Span) -> Result<ProposalView> {
        terminal::tell("waiting", format_args!("up to {wait} for: delegation proposal approve {proposal_id}"));
        let started = Instant::now();
        loop {
            let proposal = self.call(Show { proposal_id: proposal_id.clone() })?;
            if proposal.status != ProposalStatus::Waiting || started.elapsed() >= wait.into() {
                return Ok(proposal);
            }
            std::thread::sleep(POLL);
        }
    }
}

fn still_waiting(proposal: &ProposalView, error: Error) -> Error {
    let id = &proposal.about.proposal_id;
    match error.code {
        Code::KeyUnavailable => Code::Waiting.because(
            format_args!("{id} waits for approval: {error}"),
            format_args!("with the key, run: delegation proposal approve {id}"),
        ),
        _ => error,
    }
}
