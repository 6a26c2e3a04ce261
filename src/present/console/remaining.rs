//! What a grant or a run has left of its time and its caps.

use crate::{
    model::{Time, Usd, text},
    ops::{grants::GrantView, runs::RunView},
    present::grant,
};

/// What a grant has left.
pub fn of_grant(grant: &GrantView) -> String {
    Left::of_grant(grant).in_words()
}

/// What a run has left, under its own caps and its grant's.
pub fn of_run(run: &RunView, grant: &GrantView) -> String {
    let (of_grant, budget, spent) = (Left::of_grant(grant), &run.budget, run.usage.spent);
    let left = Left {
        until: run
            .deadline
            .map_or(of_grant.until, |deadline| deadline.min(of_grant.until)),
        actions: least(
            of_grant.actions,
            budget
                .max_actions
                .map(|cap| cap.saturating_sub(spent.actions)),
        ),
        outward: least(
            of_grant.outward,
            budget
                .max_external_actions
                .map(|cap| cap.saturating_sub(spent.external_actions)),
        ),
        cost: budget.max_cost_usd.map_or(of_grant.cost, |cap| {
            cap.minus(spent.cost_usd).min(of_grant.cost)
        }),
    };
    left.in_words()
}

fn least(one: Option<u64>, other: Option<u64>) -> Option<u64> {
    one.into_iter().chain(other).min()
}

/// What is left of each cap. None stands for no cap.
struct Left {
    until: Time,
    actions: Option<u64>,
    outward: Option<u64>,
    cost: Usd,
}

impl Left {
    fn of_grant(
        GrantView {
            grant,
            terms,
            spent,
            ..
        }: &GrantView,
    ) -> Self {
        Self {
            until: grant.expires_at,
            actions: terms
                .action_cap()
                .map(|cap| cap.saturating_sub(spent.actions)),
            outward: terms
                .max_external_actions
                .map(|cap| cap.saturating_sub(spent.external_actions)),
            cost: terms.max_cost_usd.minus(spent.cost_usd),
        }
    }

    fn in_words(&self) -> String {
        let mut parts = vec![grant::time_left(self.until)];
        parts.extend(self.actions.map(|left| text::count(left, "action")));
        parts.extend(self.outward.map(|left| text::count(left, "outward action")));
        parts.extend((self.cost > Usd::ZERO).then(|| format!("${}", self.cost)));
        let uncapped = if self.actions.is_none() {
            ", with no cap on actions"
        } else {
            ""
        };
        format!("{} left{uncapped}", parts.join(" · "))
    }
}
