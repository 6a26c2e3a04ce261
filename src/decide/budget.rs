//! The budget layer: what a request costs, and whether every run and grant above it can pay.

use super::{answer::Answer, chain::Chain, containment, policy::Policies, pushes};
use crate::model::{
    Act, Budget, Budgets, Cause, Class, Code, Error, Grant, IntentId, Request, Run, Spend, Usd,
};

/// What a request with these acts spends.
pub fn spend_of(acts: &[Act], cost: Option<Usd>, policies: &Policies) -> Spend {
    let mut classes = Vec::new();
    for (index, act) in acts.iter().enumerate() {
        if !pushes::is_part_of_push(act, acts.get(index + 1)) {
            let class = policies.rating(&act.action).class;
            classes.push(containment::charged_class(act, class));
        }
    }
    spend(classes.into_iter(), cost)
}

/// What acts of these classes spend: nothing for reads, and else one action, or one for each outward act.
pub fn spend(classes: impl Iterator<Item = Class>, cost: Option<Usd>) -> Spend {
    let mut outward_acts = 0;
    let mut only_reads = true;
    for class in classes {
        if class == Class::Outward {
            outward_acts += 1;
        }
        if class != Class::Read {
            only_reads = false;
        }
    }
    Spend {
        actions: if only_reads { 0 } else { outward_acts.max(1) },
        external_actions: outward_acts,
        cost_usd: cost.unwrap_or(Usd::ZERO),
    }
}

/// The budget layer's answer. `duplicate_of` is the action that first used the request's idempotency key.
pub fn answer(
    chain: &Chain,
    request: &Request,
    spend: Spend,
    duplicate_of: Option<&IntentId>,
) -> Answer {
    if let Some(first) = duplicate_of {
        let refusal = Code::Duplicate.because(
            format_args!("{first} used this idempotency key"),
            format_args!("delegation audit why {}", first.seq().unwrap_or_default()),
        );
        return Answer::deny("duplicate", refusal);
    }
    let spends_money = request.acts.iter().any(|act| &*act.action == "money.spend");
    if spends_money && spend.cost_usd == Usd::ZERO {
        let refusal = Code::GrantDenied.because("money.spend needs a cost", "pass --cost-usd");
        return Answer::from(refusal);
    }
    if let Some((budget, refusal)) = overrun(chain, spend) {
        return Answer::deny(format_args!("{}:{budget}", Cause::BudgetReached), refusal);
    }
    Answer::allow("every budget covers it")
}

/// The first budget that `spend` would pass, and the refusal. Runs come before grants.
pub fn overrun(chain: &Chain, spend: Spend) -> Option<(Budget, Error)> {
    for (run, _) in &chain.runs {
        if let Some(&budget) = passed(run, spend).first() {
            let refusal = Code::BudgetReached.because(
                format_args!("it would pass {budget} of {}", run.run_id),
                format_args!("delegation run digest {}", run.run_id),
            );
            return Some((budget, refusal));
        }
    }
    for Chain { grant, .. } in chain.links() {
        let total = grant.spent().plus(spend);
        if let Some(&budget) = passed_by(total, &caps_of(grant)).first() {
            let flag = budget.as_str().replace('_', "-");
            let refusal = Code::GrantExhausted.because(
                format_args!("it would pass {budget} of {}", grant.grant_id),
                format_args!("delegation grant mint --{flag} N"),
            );
            return Some((budget, refusal));
        }
    }
    None
}

/// The run's budgets that `spend` would take past their caps.
pub fn passed(run: &Run, spend: Spend) -> Vec<Budget> {
    passed_by(run.spent.plus(spend), &run.terms.budget)
}

/// The run's budgets that it has spent to the last. A cap of zero forbids, and is never used up.
pub fn used_up(run: &Run) -> Vec<Budget> {
    let Run { spent, terms, .. } = run;
    let caps = &terms.budget;
    let mut budgets = Vec::new();
    if spent.actions > 0 && caps.max_actions == Some(spent.actions) {
        budgets.push(Budget::Actions);
    }
    if spent.external_actions > 0 && caps.max_external_actions == Some(spent.external_actions) {
        budgets.push(Budget::ExternalActions);
    }
    if spent.cost_usd > Usd::ZERO && caps.max_cost_usd == Some(spent.cost_usd) {
        budgets.push(Budget::Cost);
    }
    budgets
}

fn passed_by(total: Spend, caps: &Budgets) -> Vec<Budget> {
    let mut budgets = Vec::new();
    if is_past(total.actions, caps.max_actions) {
        budgets.push(Budget::Actions);
    }
    if is_past(total.external_actions, caps.max_external_actions) {
        budgets.push(Budget::ExternalActions);
    }
    if is_past(total.cost_usd, caps.max_cost_usd) {
        budgets.push(Budget::Cost);
    }
    budgets
}

fn is_past<T: Ord>(total: T, cap: Option<T>) -> bool {
    cap.is_some_and(|cap| total > cap)
}

fn caps_of(grant: &Grant) -> Budgets {
    Budgets {
        max_actions: grant.terms.action_cap(),
        max_external_actions: grant.terms.max_external_actions,
        max_cost_usd: Some(grant.terms.max_cost_usd),
        ..Budgets::default()
    }
}
