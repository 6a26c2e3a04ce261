//! Whether what an entry says that an agent did was open to it at that moment. The replay asks this of every entry.

use super::{
    budget, chain::Chain, containment, policy::Policies, quorum, rule_bounds, rule_draft,
    rule_reach,
};
use crate::model::{
    Act, ActKind, Allowance, Cause, Code, Decided, Disposition, Error, Event, GrantId, Halt, InRun,
    KILL_SWITCH, Lease, Proposal, ProposalId, Result, Rule, Run, STANDING_RULE, Spend, State,
    Terms, Time,
};
use std::sync::Arc;

/// Refuses an entry that records work under a grant that was not live, past a cap, or while work was halted.
pub fn check(state: &impl State, event: &Event, now: Time) -> Result<()> {
    match event {
        Event::Decided(decided) => check_decision(state, decided, now),
        Event::Step {
            grant_id,
            within,
            record,
        } => {
            if record.grant_id != *grant_id {
                return Err(misconduct("its record names another grant"));
            }
            check_work(state, grant_id, within, Spend::ONE_ACTION, now)
        }
        Event::RunCreated { grant_id, .. } => check_may_work(state, grant_id, now),
        Event::RunChanged(change)
            if matches!(change.cause, Cause::Acquired | Cause::Turn | Cause::Retaken) =>
        {
            let run = state.need::<Run>(&change.run_id)?;
            check_may_work(state, &run.grant_id, now)
        }
        Event::Delegated { .. } => check_not_halted(state),
        Event::Approved { about, .. } => {
            let proposal = state.need::<Proposal>(&about.proposal_id)?;
            if proposal.terms.starts_work() {
                check_not_halted(state)?;
            }
            if let Terms::StandingRule(rule) = &proposal.terms {
                rule_draft::check(state, rule)?;
            }
            Ok(())
        }
        Event::Created { .. }
        | Event::Filed { .. }
        | Event::Signed { .. }
        | Event::Rejected { .. }
        | Event::Expired { .. }
        | Event::AgentSuspended { .. }
        | Event::AgentRevoked { .. }
        | Event::ConsentRevoked { .. }
        | Event::GrantRevoked { .. }
        | Event::TokenRevoked { .. }
        | Event::RuleRevoked { .. }
        | Event::Narrowed { .. }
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
    let begins_action = decided.intent_id.is_some();
    if decided.decision != Disposition::Allow {
        if begins_action {
            return Err(misconduct("it begins an action that was not allowed"));
        }
        return Ok(());
    }
    let Some(grant_id) = &decided.grant_id else {
        return Err(misconduct("it allows an action under no grant"));
    };
    if decided.request.acts.iter().any(containment::claims_a_box)
        && containment::box_of(&Chain::load(state, grant_id)?).is_none()
    {
        return Err(misconduct(
            "it relies on a box that its grant does not have",
        ));
    }
    let spend = cost_of(state, decided)?;
    if begins_action && decided.spent != Some(spend) {
        return Err(misconduct("what it spent is not what its request costs"));
    }
    if let Some(proposal_id) = &decided.proposal_id {
        check_approval(state, proposal_id, grant_id, decided, now)?;
    }
    if decided.reason == STANDING_RULE || !decided.rules.is_empty() {
        check_rules(state, grant_id, decided, now)?;
    }
    check_quorums(state, grant_id, decided)?;
    check_work(state, grant_id, &decided.within, spend, now)
}

/// Each act that an approval rule bound had its quorum: on a grant that names it, on its approval, or on its standing rule.
fn check_quorums(state: &impl State, grant_id: &GrantId, decided: &Decided) -> Result<()> {
    let policies = Policies::load(state, None)?;
    let Some(org) = &policies.org else {
        return Ok(());
    };
    for (index, act) in decided.request.acts.iter().enumerate() {
        for bound in quorum::binding_act(org, act) {
            let chain = Chain::load(state, grant_id)?;
            let mut is_met = bound.is_met_by_grant(&chain, act, policies.rating(&act.action).class);
            for approval in approvals_of(state, decided, index, act)? {
                let signers = quorum::signers(state, &approval)?;
                is_met |= bound.is_met_by(&signers, &chain.grant.principal_ref);
            }
            if !is_met {
                return Err(misconduct(&format!(
                    "it allows {} without {bound}",
                    act.action
                )));
            }
        }
    }
    Ok(())
}

/// The proposals by which a decision says that one of its acts was admitted.
fn approvals_of(
    state: &impl State,
    decided: &Decided,
    index: usize,
    act: &Act,
) -> Result<Vec<Arc<Proposal>>> {
    let mut approvals = Vec::new();
    if let Some(proposal_id) = &decided.proposal_id {
        let proposal = state.need::<Proposal>(proposal_id)?;
        let is_like =
            |kind: &ActKind| kind.action == act.action && kind.destination == act.destination;
        if !matches!(&proposal.terms, Terms::SimilarActions { kinds, .. } if !kinds.iter().any(is_like))
        {
            approvals.push(proposal);
        }
    }
    for (rule_id, indexes) in &decided.rules {
        if indexes.contains(&index) {
            approvals.push(state.need(&state.need::<Rule>(rule_id)?.proposal_id)?);
        }
    }
    Ok(approvals)
}

fn cost_of(state: &impl State, decided: &Decided) -> Result<Spend> {
    // Only the org's policy gives an action its class, so no member's is needed.
    let policies = Policies::load(state, None)?;
    let request = &decided.request;
    Ok(budget::spend_of(&request.acts, request.cost_usd, &policies))
}

fn check_approval(
    state: &impl State,
    proposal_id: &ProposalId,
    grant_id: &GrantId,
    decided: &Decided,
    now: Time,
) -> Result<()> {
    let allowance = state.get::<Allowance>(proposal_id)?;
    let is_usable = allowance.is_some_and(|allowance| {
        allowance.grant_id == *grant_id
            && now < allowance.expires_at
            && decided.uses.unwrap_or(1) <= allowance.remaining
    });
    if !is_usable {
        return Err(misconduct(
            "the approval that it names had been used, had expired, or is another grant's",
        ));
    }
    let proposal = state.need::<Proposal>(proposal_id)?;
    if let Terms::Action { request, .. } = &proposal.terms
        && *request != decided.request
    {
        return Err(misconduct(
            "the approval that it names is for another request",
        ));
    }
    Ok(())
}

/// Each rule that a decision names has to reach its grant, and to cover each act that it is named for.
fn check_rules(state: &impl State, grant_id: &GrantId, decided: &Decided, now: Time) -> Result<()> {
    if decided.rules.is_empty() || decided.rules.values().any(|acts| acts.is_empty()) {
        return Err(misconduct("it does not say which rule covers which act"));
    }
    if rule_bounds::costs_money(decided.request.cost_usd) {
        return Err(misconduct("no standing rule covers a cost"));
    }
    let chain = Chain::load(state, grant_id)?;
    let policies = Policies::load(state, None)?;
    for (rule_id, indexes) in &decided.rules {
        let rule = state.need::<Rule>(rule_id)?;
        if !rule_reach::reaches(state, &rule, &chain, now)? {
            return Err(misconduct(
                "a rule that it names had ended, or is not for its grant",
            ));
        }
        for index in indexes {
            let is_covered = decided.request.acts.get(*index).is_some_and(|act| {
                rule_bounds::covers(&rule.terms, act, policies.rating(&act.action).class)
            });
            if !is_covered {
                return Err(misconduct("a rule that it names does not cover its act"));
            }
        }
    }
    Ok(())
}

/// Creating or taking up a run spends nothing, but takes a grant that could.
fn check_may_work(state: &impl State, grant_id: &GrantId, now: Time) -> Result<()> {
    check_work(state, grant_id, &InRun::default(), Spend::default(), now)
}

fn check_work(
    state: &impl State,
    grant_id: &GrantId,
    within: &InRun,
    spend: Spend,
    now: Time,
) -> Result<()> {
    check_not_halted(state)?;
    let mut chain = Chain::leased(state, grant_id, innermost_lease(within).as_ref())?;
    for run_id in &within.outer_run_ids {
        let run = state.need::<Run>(run_id)?;
        chain.join(state, &run)?;
    }
    chain.check_usable_with_leases(now)?;
    if let Some((_, refusal)) = budget::overrun(&chain, spend) {
        return Err(refusal);
    }
    Ok(())
}

fn innermost_lease(within: &InRun) -> Option<Lease> {
    Some(Lease {
        run_id: within.run_id.clone()?,
        generation: within.generation?,
    })
}

fn check_not_halted(state: &impl State) -> Result<()> {
    if state.get::<Halt>(KILL_SWITCH)?.is_some() {
        return Err(misconduct("the kill switch had halted all work"));
    }
    Ok(())
}

/// It has no hint, because the replay gives the same one for every fault.
fn misconduct(what: &str) -> Error {
    Code::VerificationFailed.because(what, "")
}
