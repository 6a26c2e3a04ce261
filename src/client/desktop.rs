//! Which answers of the ledger the person at this machine should hear of.

use crate::{
    host::{desktop, home::Home},
    model::Disposition,
    ops::{
        actions::Decision,
        mint::{MintOutcome, Minted},
        proposals::ProposalView,
    },
};
use std::any::Any;

/// Announces the proposal in an operation's output: an action's always, and any other if its filer cannot sign it.
pub fn announce_what_waits(home: &Home, output: &dyn Any, is_left_waiting: bool) {
    if let Some(decision) = output.downcast_ref::<Decision>() {
        announce_action(home, decision);
    }
    if !is_left_waiting {
        return;
    }
    if let Some(proposal) = output.downcast_ref::<ProposalView>() {
        announce_proposal(home, proposal);
    }
    if let Some(minted) = output.downcast_ref::<Minted>()
        && let MintOutcome::Waiting(waiting) = &minted.outcome
    {
        announce_proposal(home, &waiting.proposal);
    }
}

/// Shows a desktop notification, if the proposal still waits.
pub fn announce_proposal(home: &Home, proposal: &ProposalView) {
    if proposal.awaits_answer() {
        let what = proposal.about.intent.replace('_', " ");
        desktop::announce(home, &proposal.about.proposal_id, &what);
    }
}

fn announce_action(home: &Home, decision: &Decision) {
    let (Disposition::Propose, Some(proposal_id)) =
        (decision.answer.decision, &decision.proposal_id)
    else {
        return;
    };
    let what = match (&decision.destination, &decision.path) {
        (Some(destination), _) => format!("{} to {destination}", decision.action),
        (None, Some(path)) => format!("{} in {path}", decision.action),
        (None, None) => decision.action.to_string(),
    };
    desktop::announce(home, proposal_id, &what);
}
