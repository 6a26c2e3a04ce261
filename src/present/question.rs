//! The cards that appear during a run. Each has to be answered in two seconds.

use super::{
    card::Card, grant, names::Names, proposal, push::Push, push_question::PushQuestion, quorum,
};
use crate::{
    host::{self, terminal},
    model::{Class, GrantId, ProposalStatus, RequestRecord, Terms, Time, builtin, text},
    ops::{actions::Decision, proposals::ProposalView, runs::RunView},
};
use std::collections::BTreeSet;

/// The rows that a card needs beside its command.
const OTHER_ROWS: usize = 16;
const MAX_PLACES: usize = 3;

/// An action that waits: its command, what it will touch, why it was stopped, and whether it can be undone.
/// `obstacle` is why no snapshot covers what it destroys.
pub fn action(
    proposal: &ProposalView,
    decision: &Decision,
    obstacle: Option<&str>,
    names: &Names,
) -> Card {
    let card = Card::new(format!(
        "delegation asks: {}",
        proposal::summary(&proposal.terms, names)
    ));
    let Terms::Action { request, asks, .. } = &proposal.terms else {
        return card;
    };
    let id = &proposal.about.proposal_id;
    let command = proposal::command(proposal, request);
    if let Some(push) = Push::of(proposal) {
        let question = PushQuestion {
            push,
            proposal_id: id,
            objective: proposal.objective.as_deref(),
            command: fit_in_rows(command, 3),
            context: fitting_context(proposal, request, id),
            why: &decision.answer.message,
        };
        let signatures = quorum::with_quorums(Card::new(""), proposal, names).to_string();
        let taken = u16::try_from(signatures.matches('\n').count()).unwrap_or(u16::MAX);
        let card = question.on_screen(
            terminal::width().unwrap_or(80),
            terminal::height().unwrap_or(24).saturating_sub(taken),
        );
        return quorum::with_quorums(card, proposal, names);
    }
    let (shown, is_cut) = fit_on_screen(command);
    let asking = request
        .acts
        .iter()
        .filter(|act| asks.iter().any(|kind| kind.action == act.action));
    let places: BTreeSet<&str> = asking
        .filter_map(|act| act.destination.as_deref().or(act.path.as_deref()))
        .collect();
    let gravest = asks
        .iter()
        .map(|kind| builtin(&kind.action).map_or(Class::Outward, |known| known.class))
        .max();

    let card = card
        .list("Objective", &proposal.objective)
        .verbatim("Command", &shown)
        .list(
            "",
            is_cut
                .then(|| format!("THERE IS MORE. Read it all with: delegation proposal show {id}")),
        )
        .lines("Touches", text::first_few(places, MAX_PLACES))
        .list("Context", fitting_context(proposal, request, id))
        .list("Cost", request.cost_usd.map(|cost| format!("${cost}")))
        .line("Why", &decision.answer.message)
        .line("Undo", undo(gravest.unwrap_or(Class::Unknown), obstacle));
    quorum::with_quorums(card, proposal, names).line("Proposal", id)
}

/// What is left under a card whose proposal was settled elsewhere, or can no longer be approved.
pub fn last_word(proposal: &ProposalView, names: &Names) -> String {
    match (proposal.status, &proposal.blocked) {
        (ProposalStatus::Waiting, Some(why)) => format!("This can no longer be approved: {why}"),
        (ProposalStatus::Expired, _) => "This has expired.".into(),
        _ => format!("This was {}.", proposal::state(proposal, names)),
    }
}

/// The context values, cut so that they cannot push the rest of the card off the screen.
fn fitting_context(proposal: &ProposalView, request: &RequestRecord, id: &str) -> Option<String> {
    let all = text::list(proposal::context(proposal, request));
    match fit_in_rows(&all, 2) {
        _ if all.is_empty() => None,
        (shown, true) => Some(format!(
            "{shown}… THERE IS MORE: delegation proposal show {id}"
        )),
        (shown, false) => Some(shown),
    }
}

fn undo(gravest: Class, obstacle: Option<&str>) -> String {
    match (gravest, obstacle) {
        (Class::Outward | Class::Strategic, _) => "no: it reaches beyond this machine".into(),
        (_, Some(why)) => format!("no: {why}"),
        (Class::Read, None) => "it changes nothing, but what is read cannot be unread".into(),
        (Class::Local | Class::Destructive, None) => "yes, with `delegation run undo`".into(),
        (Class::Unknown | Class::SelfModify, None) => "only what it changes in the project".into(),
    }
}

/// As much of a command as leaves the rest of its card in view, and whether that is less than all of it.
fn fit_on_screen(command: &str) -> (String, bool) {
    let rows = usize::from(terminal::height().unwrap_or(24)).saturating_sub(OTHER_ROWS);
    fit_in_rows(command, rows.max(3))
}

fn fit_in_rows(command: &str, mut rows_left: usize) -> (String, bool) {
    let columns = usize::from(terminal::width().unwrap_or(80)).max(40);
    let mut shown = String::new();
    let mut column = 0;
    for letter in command.chars() {
        // A wide or escaped letter takes more than one column.
        column += if letter.is_ascii_graphic() || letter == ' ' {
            1
        } else {
            8
        };
        if letter == '\n' || column > columns - 14 {
            (rows_left, column) = (rows_left - 1, 0);
        }
        if rows_left == 0 {
            return (shown, true);
        }
        shown.push(letter);
    }
    (shown, false)
}

/// A grant that is about to end, or has.
pub fn renewal(run: &RunView, grant_id: &GrantId, expires_at: Time) -> Card {
    let card = if host::now() >= expires_at {
        Card::new("delegation asks: the grant has expired, and the command is frozen")
    } else {
        Card::new(format!(
            "delegation warns: the grant ends in {}",
            grant::time_left(expires_at)
        ))
    };
    card.list("Objective", &run.objective)
        .line("Run", format!("{} under {grant_id}", run.run_id))
        .line(
            "Renewing",
            "gives it the same grant again, for as long again. The command is not restarted",
        )
}
