//! The card that `start` shows before the command begins: what it may do, and what is not watched.

use super::prepare::Prepared;
use crate::{
    cli::invocation::Invocation,
    host::terminal,
    ops::grants::GrantView,
    present::{
        confinement,
        grant::{self, Elevation},
    },
    supervise::{guard::Guard, lent::Loan, snapshots::Snapshots, start::Settings},
};

/// Shows the card. With `-q` or `--json`, only an elevation is announced.
pub fn show(
    invocation: &mut Invocation,
    prepared: &Prepared,
    grant: &GrantView,
    settings: &Settings,
    snapshots: &Snapshots,
) {
    if !invocation.output.is_for_a_person() {
        return Elevation::of(grant).announce();
    }
    let checked = match (prepared.harness, &settings.confined) {
        (Some(harness), _) => format!(
            "each of {}'s tool calls, by a hook for this run only",
            harness.name()
        ),
        (None, Some(_)) => "its connections, and what it passes to `delegation exec`".into(),
        (None, None) => {
            "only what it passes to `delegation exec`, since it is no harness that takes a hook"
                .into()
        }
    };
    let unsaved = snapshots.uncovered_lines();
    let undo = if unsaved.is_empty() {
        "`delegation run undo` puts the project back, so a delete in it does not ask"
    } else if settings.confined.is_some() {
        "`delegation run undo` puts back all but the following, which is read-only unless --write names it"
    } else {
        "`delegation run undo` puts back all but the following, so deleting that asks"
    };
    let card = grant::card(grant, &invocation.names_in(grant))
        .line("Run", &settings.view.run_id)
        .list("Objective", &settings.view.objective)
        .line("Checked", checked)
        .lines(
            "Writing",
            settings
                .confined
                .as_ref()
                .and_then(|confined| confinement::held_writes(confined.writes)),
        )
        .lines(
            "Take care",
            prepared
                .hooked
                .notes
                .iter()
                .chain(&prepared.remotes.warnings),
        )
        .lines("Lent", prepared.loans.iter().map(Loan::in_words))
        .lines(
            "Guarded",
            settings
                .guard
                .as_ref()
                .map(Guard::warnings)
                .unwrap_or_default(),
        )
        .list(
            "Meanwhile",
            settings.guard.is_some().then_some(
                "leave git's config and hooks, and files such as CLAUDE.md, alone: your changes are put back too",
            ),
        )
        .line("Undo", undo)
        .lines("Not saved", unsaved);
    terminal::say(grant::with_revoke_command(card, &grant.grant.grant_id));
}
