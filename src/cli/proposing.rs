//! What every command that files a proposal shares: `--approve`, and how the result is told.

use super::invocation::{Exit, Invocation};
use crate::{
    client::announce_proposal,
    host::terminal,
    model::{Code, Error, ProposalStatus, Terms},
    ops::{proposals::ProposalView, routes::Routed},
    present::proposal,
};

// The flags of a command that files a proposal. A doc comment here would replace that command's help.
#[derive(clap::Args)]
pub struct Proposing<O: clap::Args> {
    /// Sign it with your key at once
    #[arg(long)]
    pub approve: bool,
    #[command(flatten)]
    pub operation: O,
}

/// Files a proposal, approves it if asked to, and prints it.
pub fn propose(
    invocation: &mut Invocation,
    operation: impl Routed<Output = ProposalView>,
    approve: bool,
) -> Exit {
    let mut proposal = invocation.client.call(operation)?;
    if matches!(proposal.terms, Terms::PolicyChange { .. }) && !invocation.output.quiet {
        say_card(invocation, &proposal);
    }
    if approve {
        let approved = invocation
            .signer
            .approve(&mut invocation.client, &proposal, None);
        proposal = approved.map_err(|error| still_waiting(&proposal, error))?;
    }
    show_outcome(invocation, &proposal)
}

/// Puts a proposal's card before the person who is about to sign it.
pub fn say_card(invocation: &mut Invocation, proposal: &ProposalView) {
    terminal::say(proposal::card(proposal, &invocation.names_in(proposal)));
}

/// Prints what has become of a proposal.
pub fn show_outcome(invocation: &mut Invocation, proposal: &ProposalView) -> Exit {
    invocation.show(proposal, proposal.about.subject.id(), |names| {
        proposal::outcome(proposal, names)
    })?;
    if proposal.status == ProposalStatus::Waiting && !proposal.signers.is_empty() {
        // With -q too, since the id that was printed names nothing yet.
        let awaited = proposal::awaited(proposal, &invocation.names_in(proposal));
        let command = format!("delegation proposal approve {}", proposal.about.proposal_id);
        terminal::tell(
            "not in force yet",
            format!("it waits for {awaited}, who run: {command}"),
        );
    } else if proposal.status == ProposalStatus::Waiting {
        announce_proposal(&invocation.client.home, proposal);
        invocation.output.next(format!(
            "delegation proposal approve {}",
            proposal.about.proposal_id
        ));
    }
    Ok(0)
}

/// Without a key the proposal is filed all the same, so the error says how to go on.
fn still_waiting(proposal: &ProposalView, error: Error) -> Error {
    if error.code != Code::KeyUnavailable {
        return error;
    }
    let id = &proposal.about.proposal_id;
    let hint = format!("with the key, run: delegation proposal approve {id}");
    Code::Waiting.because(format!("{id} waits for approval: {error}"), hint)
}
