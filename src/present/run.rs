//! A run, and the digest of what it did.

use super::{card::Card, confinement, entry, grant, names::Names, table::Table};
use crate::{
    decide::runs,
    model::{Cause, RunState, Secret, Span, text::used_of},
    ops::{
        digest::{RunDigest, Tally},
        runs::RunView,
    },
};

/// A list of runs.
pub fn table<'a>(runs: impl IntoIterator<Item = &'a RunView>) -> Table {
    let row = |run: &RunView| {
        let actions = used_of(run.usage.spent.actions, run.budget.max_actions);
        [
            run.run_id.to_string(),
            run.grant_id.to_string(),
            actions,
            state(run),
        ]
    };
    Table::new(
        ["RUN", "GRANT", "ACTIONS", "STATE"],
        runs.into_iter().map(row),
    )
}

/// A run as it stands, and what it needs of a person.
pub fn card(run: &RunView) -> Card {
    let RunView {
        run_id,
        budget,
        usage,
        ..
    } = run;
    let used = [
        used_of(
            Span(usage.duration_seconds),
            budget.max_duration_seconds.map(Span),
        ),
        format!("attempts {}", used_of(usage.attempts, budget.max_attempts)),
        format!(
            "actions {}",
            used_of(usage.spent.actions, budget.max_actions)
        ),
        format!(
            "outward {}",
            used_of(usage.spent.external_actions, budget.max_external_actions)
        ),
        format!("${}", used_of(usage.spent.cost_usd, budget.max_cost_usd)),
    ];
    let how_to_record =
        |intent_id| format!("delegation action finish {intent_id} --outcome succeeded|failed");
    Card::new(format!("{run_id} is {}", state(run)))
        .line(
            "Owner",
            format!("{} under {}", run.actor_agent_id, run.grant_id),
        )
        .list("Objective", &run.objective)
        .list("In", &run.asset)
        .list("Box", confinement::of_run(run))
        .list("Used", used)
        .list("Exit", run.exit_status)
        .list("Evidence", &run.evidence_refs)
        .lines("Unknown", run.unknown_intents.iter().map(how_to_record))
        .list(
            "Next",
            is_worth_recovering(run).then(|| format!("delegation run recover {run_id}")),
        )
}

/// A run's card, with its lease's bearer under it if there is one to show.
pub fn with_lease_bearer(run: &RunView, bearer: Option<&Secret>) -> String {
    match bearer {
        Some(bearer) => format!(
            "{}\nIts lease bearer is shown once:\n{}",
            card(run),
            bearer.reveal()
        ),
        None => card(run).to_string(),
    }
}

/// Recovery refills no budget, and a command that has ended does not go on.
fn is_worth_recovering(run: &RunView) -> bool {
    let is_spent = run
        .reason
        .as_ref()
        .is_some_and(|reason| reason.starts_with(Cause::BudgetReached.as_str()));
    runs::can_be_recovered(run.state)
        && run.state != RunState::Active
        && !is_spent
        && run.exit_status.is_none()
}

pub(super) fn state(run: &RunView) -> String {
    match &run.reason {
        Some(reason) if reason != run.state.as_str() => format!("{} ({reason})", run.state),
        _ => run.state.to_string(),
    }
}

/// How a run ended, and what it did, asked and was refused.
pub fn work_done(digest: &RunDigest) -> Card {
    card(&digest.run)
        .list("Warning", unchecked(digest))
        .lines("Done", tallies(&digest.done, "nothing that was checked"))
        .lines("Asked", tallies(&digest.asked, "nothing"))
        .lines("Refused", tallies(&digest.refused, "nothing"))
}

/// The same, with each grant that it ran under.
pub fn digest(digest: &RunDigest, names: &Names) -> String {
    let mut text = work_done(digest).to_string();
    if let Some(card) = confinement::record_card(&digest.run) {
        text += &format!("\n{card}");
    }
    for view in &digest.authority {
        text += &format!("\n{}", grant::card(view, names));
    }
    text
}

/// What has to be said of a harness's run in which the hook was never called.
pub fn unchecked(digest: &RunDigest) -> Option<String> {
    let harness = digest.run.harness.as_ref()?;
    if digest.hook_calls > 0 {
        return None;
    }
    Some(format!(
        "no hook call was ever seen from {harness}, so nothing that it did was checked"
    ))
}

fn tallies(tallies: &[Tally], if_none: &str) -> Vec<String> {
    if tallies.is_empty() {
        return vec![if_none.into()];
    }
    let mut lines = Vec::new();
    for Tally {
        action,
        destination,
        result,
        count,
        commands,
    } in tallies
    {
        lines.push(match destination {
            Some(destination) => format!("{count} × {action} to {destination}: {result}"),
            None => format!("{count} × {action}: {result}"),
        });
        lines.extend(
            commands
                .iter()
                .map(|command| format!("- {}", entry::abridged(command))),
        );
    }
    lines
}
