//! What a request costs, and whether every grant above it can pay.

use super::{answer::Answer, chain::Chain};
use crate::model::*;

/// Nothing for reads; else one action, or one for each outward action.
pub fn spend(classes: impl Iterator<Item = Class> + Clone, cost: Option<Usd>) -> Spend {
    let external_actions = classes.clone().filter(|class| *class == Class::Outward).count() as u64;
    let changes = classes.clone().any(|class| class != Class::Read);
    Spend { actions: external_actions.max(changes.into()), external_actions, cost_usd: cost.unwrap_or(Usd::ZERO) }
}

pub fn answer(chain: &Chain, request: &Request, spend: Spend, duplicate_of: Option<&IntentId>) -> Answer {
    if let Some(first) = duplicate_of {
        let hint = format_args!("delegation audit why {}", first.seq().unwrap_or_default());
        return Answer::deny(
            "duplicate",
            Code::Duplicate.because(format_args!("{first} used this idempotency key"), hint),
        );
    }
    if spend.cost_usd == Usd::ZERO && request.acts.iter().any(|act| &*act.action == "money.spend") {
        return Code::GrantDenied.because("money.spend needs a cost", "pass --cost-usd").into();
    }
    let overrun = chain.links().find_map(|Chain { grant, .. }| {
        let (total, terms) = (grant.spent().plus(spend), &grant.terms);
        let passes = [
            (Budget::Actions, terms.max_actions != 0 && total.actions > terms.max_actions),
            (Budget::ExternalActions, terms.max_external_actions.is_some_and(|cap| total.external_actions > cap)),
            (Budget::Cost, total.cost_usd > terms.max_cost_usd),
        ];
        let (budget, _) = passes.into_iter().find(|(_, passed)| *passed)?;
        let hint = format!("delegation grant mint --{} N", budget.as_str().replace('_', "-"));
        let error = Code::GrantExhausted.because(format_args!("it would pass {budget} of {}", grant.grant_id), hint);
        Some(Answer::deny(format_args!("budget_reached:{budget}"), error))
    });
    overrun.unwrap_or_else(|| Answer::allow("every budget covers it"))
}
