//! Whether what an entry says that an agent did was open to it at that moment. The replay asks this of every entry.

use super::{budget, chain::Chain, policy::Policies};
use crate::model::{
    Allowance, Cause, Code, Decided, Disposition, Error, Event, GrantId, Halt, InRun, KILL_SWITCH,
    Lease, Proposal, Result, Run, Spend, State, Terms, Time,
};

/// Refuses an entry that records work under a grant that was not live, past a cap, or while work was halted.
pub fn check(state: &impl State, event: &Event, now: Time) -> Result<()> {
    match event {
        Event::Decided(decided) => check_decision(state, decided, now),
        Event::Step {
            grant_id,
            within,
            record,
        } => {
            require(
                record.grant_id == *grant_id,
                "its record names another grant",
            )?;
            check_work(state, grant_id, within, Spend::ONE_ACTION, now)
        }
        Event::RunCreated { grant_id, .. } => {
            check_work(state, grant_id, &InRun::default(), Spend::default(), now)
        }
        Event::RunChanged(change)
            if matches!(change.cause, Cause::Acquired | Cause::Turn | Cause::Retaken) =>
        {
            let run = state.need::<Run>(&change.run_id)?;
            check_work(
                state,
                &run.grant_id,
                &InRun::default(),
                Spend::default(),
                now,
            )
        }
        Event::Delegated { .. } => check_not_halted(state),
        Event::Approved { about, .. } => {
            if state
                .need::<Proposal>(&about.proposal_id)?
                .terms
                .starts_work()
            {
                check_not_halted(state)?;
            }
            Ok(())
        }
        Event::Created { .. }
        | Event::Filed { .. }
        | Event::Rejected { .. }
        | Event::Expired { .. }
        | Event::AgentSuspended { .. }
        | Event::AgentRevoked { .. }
        | Event::ConsentRevoked { .. }
        | Event::GrantRevoked { .. }
        | Event::TokenRevoked { .. }
        | Event::StepRefused { .. }
        | Event::RunRefused { .. }
        | Event::Finished { .. }
        | Event::RunChanged(_)
        | Event::RunRevoked(_)
        | Event::BudgetReached(_)
        | Event::Shown { .. }
        | Event::TextsErased { .. }
        | Event::Halted { .. } => Ok(()),
    }
}

fn check_decision(state: &impl State, decided: &Decided, now: Time) -> Result<()> {
    if decided.decision != Disposition::Allow {
        return require(
            decided.intent_id.is_none(),
            "it begins an action that was not allowed",
        );
    }
    let Some(grant_id) = &decided.grant_id else {
        return require(false, "it allows an action under no grant");
    };
    // Only the org's policy gives an action its class, so no member's is needed.
    let policies = Policies::load(state, None)?;
    let classes = decided
        .request
        .acts
        .iter()
        .map(|act| policies.rating(&act.action).class);
    let spend = budget::spend(classes, decided.request.cost_usd);
    if decided.intent_id.is_some() {
        require(
            decided.spent == Some(spend),
            "what it spent is not what its request costs",
        )?;
    }
    if let Some(proposal_id) = &decided.proposal_id {
        let allowance = state.get::<Allowance>(proposal_id)?;
        let usable = allowance.is_some_and(|allowance| {
            allowance.grant_id == *grant_id
                && now < allowance.expires_at
                && decided.uses.unwrap_or(1) <= allowance.remaining
        });
        require(
            usable,
            "the approval that it names had been used, had expired, or is another grant's",
        )?;
        if let Terms::Action { request, .. } = &state.need::<Proposal>(proposal_id)?.terms {
            require(
                *request == decided.request,
                "the approval that it names is for another request",
            )?;
        }
    }
    check_work(state, grant_id, &decided.within, spend, now)
}

fn check_work(
    state: &impl State,
    grant_id: &GrantId,
    within: &InRun,
    spend: Spend,
    now: Time,
) -> Result<()> {
    check_not_halted(state)?;
    let lease = within
        .run_id
        .clone()
        .zip(within.generation)
        .map(|(run_id, generation)| Lease { run_id, generation });
    let mut chain = Chain::leased(state, grant_id, lease.as_ref())?;
    for run_id in &within.outer_run_ids {
        chain.join(state, &*state.need::<Run>(run_id)?)?;
    }
    chain.check_usable_with_leases(now)?;
    match budget::overrun(&chain, spend) {
        Some((_, error)) => Err(error),
        None => Ok(()),
    }
}

fn check_not_halted(state: &impl State) -> Result<()> {
    require(
        state.get::<Halt>(KILL_SWITCH)?.is_none(),
        "the kill switch had halted all work",
    )
}

fn require(holds: bool, otherwise: &str) -> Result<(), Error> {
    Code::VerificationFailed.unless(holds, otherwise, "")
}
