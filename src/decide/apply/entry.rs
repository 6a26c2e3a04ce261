//! What each kind of entry changes.

use super::{
    approved_terms::give_effect,
    changes::{Origin, add_bearer, issue_grant, revoke, settle_proposal},
};
use crate::{
    decide::{
        keys, limits,
        policy::narrowing_of,
        quorum::{self, Quorums},
        runs,
    },
    model::{
        Agent, Allowance, Attribution, Cause, Change, Consent, DailySpend, Decided, Digest, Entry,
        Error, Event, Grant, GrantId, Halt, IdempotencyKey, InRun, Intent, IntentId, KILL_SWITCH,
        LatestProposal, Narrowing, Outcome, PrincipalRef, Proof, Proposal, ProposalId, ProposalRef,
        ProposalStatus, Result, Rule, Run, RunChange, RunId, RunState, RunTerms, Signature, Spend,
        SpentToken, Terms, Time, Token, Usd,
    },
};
use std::collections::BTreeSet;

/// Changes the state as the entry says. Whether the entry should have been written is decided before this.
pub fn apply(state: &mut impl Change, entry: &Entry) -> Result<()> {
    let Entry { seq, at, .. } = *entry;
    match &entry.event {
        Event::Created { .. }
        | Event::StepRefused { .. }
        | Event::RunRefused { .. }
        | Event::TextsErased { .. }
        | Event::Shown { .. } => Ok(()),
        Event::Filed {
            about,
            by,
            expires_at,
            terms,
        } => file_proposal(state, about, by, terms, *expires_at, entry),
        Event::Approved { about, by, proof } => {
            let id = &about.proposal_id;
            if Quorums::with(state, &*state.need(id)?, by)?.bind() {
                add_signature(state, id, by, proof)?;
            }
            settle_proposal(state, id, ProposalStatus::Approved, Some(by), seq)?;
            let proposal = state.need::<Proposal>(id)?;
            give_effect(state, &proposal, by, proof, entry)
        }
        Event::Signed { about, by, proof } => add_signature(state, &about.proposal_id, by, proof),
        Event::Rejected { about, by, .. } => {
            let id = &about.proposal_id;
            settle_proposal(state, id, ProposalStatus::Rejected, Some(&by.by), seq)
        }
        Event::Expired { about } => {
            let id = &about.proposal_id;
            settle_proposal(state, id, ProposalStatus::Expired, None, seq)
        }
        Event::AgentSuspended {
            agent_id, by_admin, ..
        } => state.update(agent_id, |agent: &mut Agent| {
            agent.suspended = true;
            if *by_admin {
                agent.suspended_by_admin = true;
            }
            agent.updated = at;
        }),
        Event::AgentRevoked { agent_id, by } => {
            state.update(agent_id, |agent: &mut Agent| agent.updated = at)?;
            revoke::<Agent>(state, agent_id, &by.by, at)
        }
        Event::ConsentRevoked { consent_id, by, .. } => {
            revoke::<Consent>(state, consent_id, &by.by, at)
        }
        Event::GrantRevoked { grant_id, by, .. } => revoke::<Grant>(state, grant_id, &by.by, at),
        Event::TokenRevoked { token_id, by, .. } => revoke::<Token>(state, token_id, &by.by, at),
        Event::RuleRevoked { rule_id, by, .. } => revoke::<Rule>(state, rule_id, &by.by, at),
        Event::Narrowed {
            principal_ref,
            added,
            ..
        } => {
            let narrowing = narrowing_of(state, principal_ref)?.with(added)?;
            state.replace(Narrowing { seq, ..narrowing })
        }
        Event::Step {
            grant_id, within, ..
        } => charge(state, grant_id, within, Spend::ONE_ACTION),
        Event::Delegated {
            grant_id,
            secret_sha256,
            terms,
            ..
        } => {
            add_bearer(state, secret_sha256, grant_id, None)?;
            let terms = (**terms).clone();
            issue_grant(state, grant_id.clone(), terms, Origin::default(), at)
        }
        Event::Decided(decided) => begin_action(state, decided, at),
        Event::Finished {
            intent_id, outcome, ..
        } => finish_action(state, intent_id, *outcome),
        Event::RunCreated {
            run_id,
            grant_id,
            principal_ref,
            terms,
        } => state.insert(new_run(run_id, grant_id, principal_ref, terms, at)),
        Event::RunChanged(change) | Event::RunRevoked(change) | Event::BudgetReached(change) => {
            change_run(state, change, at)
        }
        Event::Halted { by, reason_sha256 } => {
            latch_kill_switch(state, by.clone(), reason_sha256.clone(), entry)
        }
    }
}

fn file_proposal(
    state: &mut impl Change,
    about: &ProposalRef,
    by: &Attribution,
    terms: &Terms,
    expires_at: Time,
    entry: &Entry,
) -> Result<()> {
    // A mint's bearer is known from the start, so that its holder can wait for the answer. It has no grant until then.
    if let Terms::Mint(mint) = terms {
        add_bearer(state, &mint.secret_sha256, &mint.grant_id, None)?;
    }
    if let Some(job) = terms.job() {
        state.insert(SpentToken {
            token_sha256: job.token_sha256()?,
            seq: entry.seq,
        })?;
    }
    if let Terms::Action {
        grant_id, request, ..
    } = terms
    {
        state.replace(LatestProposal {
            request_sha256: request.under(grant_id)?,
            proposal_id: about.proposal_id.clone(),
        })?;
    }
    state.insert(Proposal {
        proposal_id: about.proposal_id.clone(),
        terms: terms.clone(),
        subject_id: about.subject.id().map(str::to_owned),
        filed_by: by.by.clone(),
        via: by.via,
        filed_seq: entry.seq,
        created: entry.at,
        expires_at,
        status: ProposalStatus::Waiting,
        settled_by: None,
        settled_seq: None,
        signatures: Vec::new(),
    })
}

/// Those that no longer count are dropped, so that an approved proposal names exactly who approved it.
fn add_signature(
    state: &mut impl Change,
    id: &ProposalId,
    by: &PrincipalRef,
    proof: &Proof,
) -> Result<()> {
    let Some(key_id) = keys::key_of(proof) else {
        return Err(Error::damaged(format_args!("no key signed for {id}")));
    };
    let mut signatures = quorum::counted_signatures(state, &*state.need(id)?)?;
    if !signatures.iter().any(|earlier| earlier.by == *by) {
        signatures.push(Signature {
            by: by.clone(),
            key_id,
        });
    }
    state.update(id, |proposal: &mut Proposal| {
        proposal.signatures = signatures;
    })
}

/// Charges the runs that a grant works in, the grant, and each of its ancestors.
fn charge(state: &mut impl Change, grant_id: &GrantId, within: &InRun, spend: Spend) -> Result<()> {
    for run_id in within.ids() {
        state.update(run_id, |run: &mut Run| run.spent = run.spent.plus(spend))?;
    }
    let mut next = Some(grant_id.clone());
    while let Some(grant_id) = next {
        state.update(&grant_id, |grant: &mut Grant| {
            let total = grant.spent().plus(spend);
            grant.action_count = total.actions;
            grant.external_count = total.external_actions;
            grant.cost_usd = total.cost_usd;
        })?;
        let charged = state.need::<Grant>(&grant_id)?;
        next = charged.terms.parent_grant_id.clone();
    }
    Ok(())
}

/// Adds a cost to the day's total of the grant's principal, whether or not a policy caps that yet.
fn charge_day(state: &mut impl Change, grant_id: &GrantId, cost: Usd, at: Time) -> Result<()> {
    let principal_ref = &state.need::<Grant>(grant_id)?.principal_ref;
    let before = limits::spent_on_day(state, principal_ref, at)?;
    state.replace(DailySpend {
        principal_day: DailySpend::key_of(principal_ref, at),
        cost_usd: before.plus(cost),
    })
}

/// A decision changes the state only if it begins an action. A check or a refusal does not.
fn begin_action(state: &mut impl Change, decided: &Decided, at: Time) -> Result<()> {
    let (Some(intent_id), Some(grant_id)) = (&decided.intent_id, &decided.grant_id) else {
        return Ok(());
    };
    let spend = decided.spent.unwrap_or_default();
    charge(state, grant_id, &decided.within, spend)?;
    if spend.cost_usd > Usd::ZERO {
        charge_day(state, grant_id, spend.cost_usd, at)?;
    }
    if let Some(proposal_id) = &decided.proposal_id {
        // An entry that claims no uses still takes one, so that no approval is free.
        let uses = decided.uses.unwrap_or(1).max(1);
        use_approval(state, proposal_id, uses)?;
    }
    if let Some(once_sha256) = &decided.once_sha256 {
        state.insert(IdempotencyKey {
            once_sha256: once_sha256.clone(),
            intent_id: intent_id.clone(),
        })?;
    }
    // In a run, the action ends with the lease. Outside one, it ends with the grant.
    let expires_at = match decided.within.run_id {
        Some(_) => None,
        None => Some(state.need::<Grant>(grant_id)?.expires_at),
    };
    state.insert(Intent {
        intent_id: intent_id.clone(),
        grant_id: grant_id.clone(),
        within: decided.within.clone(),
        outward: spend.external_actions > 0,
        call_sha256: decided.call_sha256.clone(),
        expires_at,
        unknown: false,
    })
}

fn use_approval(state: &mut impl Change, proposal_id: &ProposalId, uses: u32) -> Result<()> {
    let remaining = state.need::<Allowance>(proposal_id)?.remaining;
    if uses >= remaining {
        return state.remove::<Allowance>(proposal_id);
    }
    state.update(proposal_id, |allowance: &mut Allowance| {
        allowance.remaining = remaining - uses;
    })
}

fn finish_action(state: &mut impl Change, intent_id: &IntentId, outcome: Outcome) -> Result<()> {
    // An action whose outcome is unknown stays open until somebody says what happened.
    if outcome == Outcome::Unknown {
        return state.update(intent_id, |intent: &mut Intent| {
            intent.unknown = true;
            intent.expires_at = None;
        });
    }
    // Removing a row that is not there would succeed, and an action can be finished only once.
    state.need::<Intent>(intent_id)?;
    state.remove::<Intent>(intent_id)
}

fn new_run(
    run_id: &RunId,
    grant_id: &GrantId,
    principal_ref: &PrincipalRef,
    terms: &RunTerms,
    at: Time,
) -> Run {
    Run {
        run_id: run_id.clone(),
        grant_id: grant_id.clone(),
        principal_ref: principal_ref.clone(),
        terms: terms.clone(),
        state: RunState::Ready,
        reason: None,
        generation: 0,
        lease_seconds: 0,
        attempts: 0,
        spent: Spend::default(),
        reached: BTreeSet::new(),
        marked: false,
        evidence_refs: Vec::new(),
        exit_status: None,
        created: at,
        started_at: None,
        updated: at,
    }
}

fn change_run(state: &mut impl Change, change: &RunChange, at: Time) -> Result<()> {
    let mut run = Run::clone(&*state.need(&change.run_id)?);
    runs::advance(&mut run, change.cause, &change.details, at)?;

    let agrees_with_table = run.state == change.state && run.reason == change.reason;
    // A recovery takes a signature, so only an approval can make one.
    if !agrees_with_table || change.cause == Cause::Recovered {
        return Err(Error::damaged(format_args!(
            "{} cannot make {} {}",
            change.cause, run.run_id, change.state
        )));
    }
    if let Some(secret_sha256) = &change.details.secret_sha256 {
        add_bearer(state, secret_sha256, &run.grant_id, Some(run.lease()))?;
    }
    state.update(&change.run_id, |row| *row = run)
}

/// A second stop records who made it and why, and keeps the time of the first.
fn latch_kill_switch(
    state: &mut impl Change,
    stopped_by: Option<String>,
    reason_sha256: Option<Digest>,
    entry: &Entry,
) -> Result<()> {
    let earlier = state.get::<Halt>(KILL_SWITCH)?;
    state.replace(Halt {
        cause: KILL_SWITCH.into(),
        seq: entry.seq,
        since: earlier.map_or(entry.at, |earlier| earlier.since),
        stopped_by,
        reason_sha256,
    })
}
