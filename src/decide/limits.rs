//! The policy's limits that bind every action, whenever its grant was minted: the level, the day's cost, and `needs_cost`.

use super::{answer::Answer, chain::Chain, policy::Policies};
use crate::model::{
    Act, Cause, Code, DailySpend, Entry, Event, Level, Limits, PrincipalRef, Result, State, Time,
    Usd, declarations_of,
};

const SHOW_POLICY: &str = "delegation policy show --member me";

/// Refuses a level that is above the limit.
pub fn check_level(level: Level, limits: &Limits) -> Result<()> {
    match limits.max_level {
        Some(highest) if level > highest => Err(Code::PolicyForbidden.because(
            format_args!("level {level} is above the policy's max_level, which is {highest}"),
            format_args!("delegation grant mint --level {highest}"),
        )),
        Some(_) | None => Ok(()),
    }
}

/// Refuses a grant whose level, or that of any ancestor, is above the limit.
pub fn check_levels(chain: &Chain, policies: &Policies) -> Result<()> {
    let limits = policies.limits();
    for link in chain.links() {
        check_level(link.grant.terms.level, &limits)?;
    }
    Ok(())
}

/// What the actions begun for a principal have cost, on the day that has this instant.
pub fn spent_on_day(state: &impl State, principal_ref: &PrincipalRef, at: Time) -> Result<Usd> {
    let day = state.get::<DailySpend>(&DailySpend::key_of(principal_ref, at))?;
    Ok(day.map_or(Usd::ZERO, |day| day.cost_usd))
}

/// The budget layer's denial of a cost that is missing, or that would pass the day's cap.
pub fn cost_denial(
    policies: &Policies,
    acts: &[Act],
    cost: Usd,
    spent_today: Usd,
) -> Option<Answer> {
    if cost == Usd::ZERO {
        let act = acts.iter().find(|act| needs_cost(policies, &act.action))?;
        let cause = format!("{} needs a cost", act.action);
        return Some(Code::GrantDenied.because(cause, "pass --cost-usd").into());
    }
    let cap = policies.limits().max_cost_usd_per_day?;
    if spent_today.plus(cost) <= cap {
        return None;
    }
    let refusal = Code::PolicyForbidden.because(
        format_args!(
            "${cost} would pass the policy's ${cap} a day, of which this principal has spent ${spent_today}"
        ),
        format_args!("wait for 00:00 UTC, or have the limit raised: {SHOW_POLICY}"),
    );
    let reason = format!("{}:max_cost_usd_per_day", Cause::BudgetReached);
    Some(Answer::deny(reason, refusal))
}

fn needs_cost(policies: &Policies, action: &str) -> bool {
    let mut declared = policies
        .org
        .iter()
        .flat_map(|org| declarations_of(&org.actions, action));
    declared.any(|entry| entry.needs_cost)
}

/// Refuses an entry that begins an action past these limits. `latest` is the latest time that the log has shown.
pub fn check_entry(state: &impl State, entry: &Entry, latest: Time) -> Result<()> {
    let Event::Decided(decided) = &entry.event else {
        return Ok(());
    };
    let (Some(_), Some(grant_id)) = (&decided.intent_id, &decided.grant_id) else {
        return Ok(());
    };
    let chain = Chain::load(state, grant_id)?;
    let principal_ref = &chain.grant.principal_ref;
    let policies = Policies::load(state, Some(principal_ref))?;
    check_levels(&chain, &policies)?;

    let cost = decided.spent.unwrap_or_default().cost_usd;
    let mut spent_today = Usd::ZERO;
    if cost > Usd::ZERO {
        // A cost counts on its entry's day, so backdating the entry would take it off today's total.
        if entry.at.utc_day() != latest.utc_day() {
            let cause = "its cost is dated on a day that had ended";
            return Err(Code::VerificationFailed.because(cause, ""));
        }
        spent_today = spent_on_day(state, principal_ref, entry.at)?;
    }
    match cost_denial(&policies, &decided.request.acts, cost, spent_today) {
        Some(denial) => Err(Code::VerificationFailed.because(denial.message, "")),
        None => Ok(()),
    }
}
