//! Runs, for a person.

use super::{describe, terminal::Card};
use crate::{
    model::{Cause, RunState, Span},
    ops::{
        digest::{RunDigest, Tally},
        runs::RunView,
    },
};
use std::fmt::Display;

pub const HEADER: [&str; 4] = ["RUN", "GRANT", "ACTIONS", "STATE"];

pub fn row(run: &RunView) -> [String; 4] {
    [
        run.run_id.to_string(),
        run.grant_id.to_string(),
        against(run.usage.spent.actions, run.budget.max_actions),
        state(run),
    ]
}

fn state(run: &RunView) -> String {
    run.reason
        .as_ref()
        .filter(|reason| *reason != run.state.as_str())
        .map_or(run.state.to_string(), |why| {
            format!("{} ({why})", run.state)
        })
}

fn against<T: Display>(used: T, cap: Option<T>) -> String {
    cap.map_or(used.to_string(), |cap| format!("{used}/{cap}"))
}

pub fn card(run: &RunView) -> Card {
    let RunView {
        run_id,
        budget,
        usage,
        ..
    } = run;
    let used = [
        against(
            Span(usage.duration_seconds),
            budget.max_duration_seconds.map(Span),
        ),
        format!("attempts {}", against(usage.attempts, budget.max_attempts)),
        format!(
            "actions {}",
            against(usage.spent.actions, budget.max_actions)
        ),
        format!(
            "outward {}",
            against(usage.spent.external_actions, budget.max_external_actions)
        ),
        format!("${}", against(usage.spent.cost_usd, budget.max_cost_usd)),
    ];
    let record = run
        .unknown_intents
        .iter()
        .map(|id| format!("delegation action finish {id} --outcome succeeded|failed"));
    let spent = run
        .reason
        .as_ref()
        .is_some_and(|reason| reason.starts_with(Cause::BudgetReached.as_str()));
    let waits = crate::decide::runs::can_be_recovered(run.state) && run.state != RunState::Active;
    let recover = (waits && !spent && run.exit_status.is_none())
        .then(|| format!("delegation run recover {run_id}"));
    Card::new(format_args!("{run_id} is {}", state(run)))
        .line(
            "Owner",
            format_args!("{} under {}", run.actor_agent_id, run.grant_id),
        )
        .any("In", &run.asset)
        .any("Used", used)
        .any("Exit", run.exit_status)
        .any("Evidence", &run.evidence_refs)
        .lines("Unknown", record)
        .any("Next", recover)
}

pub fn digest(digest: &RunDigest) -> String {
    let lines = |tallies: &[Tally]| {
        let line = |Tally {
                        action,
                        destination,
                        result,
                        count,
                        ..
                    }: &Tally| {
            let to = destination
                .iter()
                .map(|destination| format!(" to {destination}"))
                .collect::<String>();
            format!("{count} × {action}{to}: {result}")
        };
        if tallies.is_empty() {
            vec!["nothing".into()]
        } else {
            tallies.iter().map(line).collect()
        }
    };
    let run = card(&digest.run)
        .lines("Done", lines(&digest.done))
        .lines("Asked", lines(&digest.asked))
        .lines("Refused", lines(&digest.refused));
    let grants = digest
        .authority
        .iter()
        .map(|grant| describe::grant(grant).end());
    [run.end()]
        .into_iter()
        .chain(grants)
        .collect::<Vec<_>>()
        .join("\n")
}
