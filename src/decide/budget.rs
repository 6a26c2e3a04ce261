//! What a request costs, and whether every run and grant above it can pay.

use super::{answer::Answer, chain::Chain};
use crate::model::{
    Budget, Budgets, Cause, Class, Code, Error, IntentId, Request, Run, Spend, Usd,
};
use std::cmp::Ordering;

/// Nothing for reads; else one action, or one for each outward action.
pub fn spend(classes: impl Iterator<Item = Class> + Clone, cost: Option<Usd>) -> Spend {
    let external_actions = classes
        .clone()
        .filter(|class| *class == Class::Outward)
        .count() as u64;
    let changes = classes.clone().any(|class| class != Class::Read);
    Spend {
        actions: external_actions.max(changes.into()),
        external_actions,
        cost_usd: cost.unwrap_or(Usd::ZERO),
    }
}

/// The budgets that something has been spent of, and against whose cap `total` stands as `wanted`.
fn standing(
    caps: &Budgets,
    total: Spend,
    wanted: Ordering,
) -> impl Iterator<Item = Budget> + use<> {
    fn is<T: Ord + Default>(total: T, cap: Option<T>, wanted: Ordering) -> bool {
        total > T::default() && cap.is_some_and(|cap| total.cmp(&cap) == wanted)
    }
    let each = [
        (Budget::Actions, is(total.actions, caps.max_actions, wanted)),
        (
            Budget::ExternalActions,
            is(total.external_actions, caps.max_external_actions, wanted),
        ),
        (Budget::Cost, is(total.cost_usd, caps.max_cost_usd, wanted)),
    ];
    each.into_iter()
        .filter_map(|(budget, holds)| holds.then_some(budget))
}

pub fn used_up(run: &Run) -> Vec<Budget> {
    standing(&run.terms.budget, run.spent, Ordering::Equal).collect()
}

pub fn passed(run: &Run, spend: Spend) -> Vec<Budget> {
    standing(&run.terms.budget, run.spent.plus(spend), Ordering::Greater).collect()
}

/// The first budget that `spend` would pass, and the refusal.
pub fn overrun(chain: &Chain, spend: Spend) -> Option<(Budget, Error)> {
    let of_runs = chain.runs.iter().find_map(|(run, _)| {
        let (budget, id) = (*passed(run, spend).first()?, &run.run_id);
        let cause = format_args!("it would pass {budget} of {id}");
        Some((
            budget,
            Code::BudgetReached.because(cause, format_args!("delegation run digest {id}")),
        ))
    });
    of_runs.or_else(|| {
        chain.links().find_map(|Chain { grant, .. }| {
            let caps = Budgets {
                max_actions: Some(grant.terms.max_actions).filter(|cap| *cap != 0),
                max_external_actions: grant.terms.max_external_actions,
                max_cost_usd: Some(grant.terms.max_cost_usd),
                ..Budgets::default()
            };
            let budget = standing(&caps, grant.spent().plus(spend), Ordering::Greater).next()?;
            let hint = format!(
                "delegation grant mint --{} N",
                budget.as_str().replace('_', "-")
            );
            Some((
                budget,
                Code::GrantExhausted.because(
                    format_args!("it would pass {budget} of {}", grant.grant_id),
                    hint,
                ),
            ))
        })
    })
}

pub fn answer(
    chain: &Chain,
    request: &Request,
    spend: Spend,
    duplicate_of: Option<&IntentId>,
) -> Answer {
    if let Some(first) = duplicate_of {
        let hint = format_args!("delegation audit why {}", first.seq().unwrap_or_default());
        return Answer::deny(
            "duplicate",
            Code::Duplicate.because(format_args!("{first} used this idempotency key"), hint),
        );
    }
    if spend.cost_usd == Usd::ZERO && request.acts.iter().any(|act| &*act.action == "money.spend") {
        return Code::GrantDenied
            .because("money.spend needs a cost", "pass --cost-usd")
            .into();
    }
    match overrun(chain, spend) {
        Some((budget, error)) => {
            Answer::deny(format_args!("{}:{budget}", Cause::BudgetReached), error)
        }
        None => Answer::allow("every budget covers it"),
    }
}
