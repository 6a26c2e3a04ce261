//! Signing what was shown, and waiting for somebody else to.

use super::{Exit, card, session::Session, terminal};
use crate::{
    decide::approval::{self, Approvers},
    model::{Code, Error, ProposalId, ProposalStatus, Result, Span, Terms},
    ops::{
        approvals::{Approve, GetCheckpoint, Signed},
        principals::Whoami,
        proposals::{ProposalView, Show},
        routes::Routed,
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
    pub fn propose(&mut self, op: impl Routed<Output = ProposalView>, approve: bool) -> Exit {
        let mut proposal = self.call(op)?;
        if matches!(proposal.terms, Terms::PolicyChange { .. }) && !self.out.quiet {
            terminal::say(&card::proposal(&proposal));
        }
        if approve {
            proposal = self
                .approve(&proposal, None)
                .map_err(|error| still_waiting(&proposal, error))?;
        }
        self.report(&proposal)
    }

    /// Files a proposal and approves it, with nothing printed.
    pub fn enact(&mut self, op: impl Routed<Output = ProposalView>) -> Result<ProposalView> {
        self.call(op)
            .and_then(|proposal| self.approve(&proposal, None))
    }

    pub fn report(&self, proposal: &ProposalView) -> Exit {
        self.out
            .created(proposal, proposal.about.subject.id(), || {
                card::outcome(proposal)
            })?;
        if proposal.status == ProposalStatus::Waiting {
            self.out.next(format_args!(
                "delegation proposal approve {}",
                proposal.about.proposal_id
            ));
        }
        Ok(0)
    }

    /// Signs these very terms, as this process holds them, at the log's present head.
    pub fn sign(&mut self, proposal_id: ProposalId, terms: &Terms) -> Result<Signed> {
        let position = self.call(GetCheckpoint {})?;
        let holder = self
            .token
            .is_some()
            .then(|| self.call(Whoami {}).ok())
            .flatten()
            .map(|me| me.principal_ref);
        let key = self.key()?;
        Code::PrincipalMismatch.unless(
            holder.is_none_or(|holder| holder == key.public.principal()),
            format_args!(
                "DELEGATION_TOKEN is one principal's, and {} another's",
                key.path.display()
            ),
            "unset the token, or pass its principal's key as --key",
        )?;
        let message = approval::message(
            &position.ledger_id,
            &proposal_id,
            terms,
            &position.checkpoint,
        )?;
        Ok(Signed {
            proposal_id,
            head: position.checkpoint,
            signature: key.sign(&message, terminal::passphrase)?,
        })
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
    pub fn approve(
        &mut self,
        proposal: &ProposalView,
        confirm: Option<&str>,
    ) -> Result<ProposalView> {
        let id = &proposal.about.proposal_id;
        self.may_approve(proposal)?;
        let confirm = confirmed(
            &proposal.terms,
            confirm,
            &format!("delegation proposal approve {id}"),
        )?;
        let signed = self.sign(id.clone(), &proposal.terms)?;
        self.call(Approve { signed, confirm })
            .inspect(|_| self.has_signed = true)
    }

    /// The proposal once it is settled or cannot be approved, or as it stands when the time is up.
    pub fn await_answer(&mut self, proposal_id: &ProposalId, wait: Span) -> Result<ProposalView> {
        terminal::tell(
            "waiting",
            format_args!("up to {wait} for: delegation proposal approve {proposal_id}"),
        );
        let started = Instant::now();
        loop {
            let shown = self.call(Show {
                proposal_id: proposal_id.clone(),
            });
            let pending = match &shown {
                Ok(proposal) => proposal.awaits_answer(),
                // A server may be restarting.
                Err(error) => error.code == Code::Unavailable && self.server.is_some(),
            };
            if !pending || started.elapsed() >= wait.into() {
                return shown;
            }
            std::thread::sleep(POLL);
        }
    }
}

/// The terms' phrase, if they have one, once it has been given or typed. `command` is the one that takes it.
pub fn confirmed(terms: &Terms, given: Option<&str>, command: &str) -> Result<Option<String>> {
    let Some(phrase) = terms.phrase()? else {
        return Ok(None);
    };
    let asked = || {
        terminal::attended()
            .then(|| terminal::ask(&format!("To approve, type `{phrase}`")))
            .transpose()
    };
    let typed = given.map_or_else(asked, |typed| Ok(Some(typed.to_owned())))?;
    Code::Waiting.unless(
        typed.as_ref() == Some(&phrase),
        if typed.is_some() {
            "that is not the phrase for these terms"
        } else {
            "this takes a typed phrase"
        },
        format_args!("{command} --confirm '{phrase}'"),
    )?;
    Ok(typed)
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
