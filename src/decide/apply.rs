//! The one place where state changes: by an entry of the log. Writing and replaying both come here.

use super::{
    enact::{enact, issue},
    runs,
};
use crate::model::{
    Agent, Allowance, Cause, Change, Consent, Credential, Decided, Digest, Entry, Error, Event,
    Grant, GrantId, Halt, IdempotencyKey, InRun, Intent, KILL_SWITCH, LatestProposal, Lease,
    Outcome, Proposal, ProposalId, ProposalRef, ProposalStatus, Result, Run, RunDetails, RunId,
    RunState, Spend, State, Terms, Time, Token,
};

/// The first revocation stands.
macro_rules! revoke {
    ($state:ident, $row:ty, $id:expr, $at:expr, $by:expr) => {
        $state.update($id, |row: &mut $row| {
            row.revoked_at.get_or_insert($at);
            row.revoked_by.get_or_insert_with(|| $by.to_string());
        })
    };
}
pub(super) use revoke;

pub fn apply(state: &mut impl Change, entry: &Entry) -> Result<()> {
    let at = entry.at;
    let mut settle =
        |about: &ProposalRef, status, by| settle(state, &about.proposal_id, status, by, entry.seq);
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
        } => {
            match terms {
                Terms::Mint(mint) => bearer(state, &mint.secret_sha256, &mint.grant_id, None)?,
                Terms::Action {
                    grant_id, request, ..
                } => {
                    state.replace(LatestProposal {
                        request_sha256: request.under(grant_id)?,
                        proposal_id: about.proposal_id.clone(),
                    })?;
                }
                _ => {}
            }
            state.insert(Proposal {
                proposal_id: about.proposal_id.clone(),
                terms: terms.clone(),
                subject_id: about.subject.id().map(str::to_owned),
                filed_by: by.by.clone(),
                via: by.via,
                filed_seq: entry.seq,
                created: at,
                expires_at: *expires_at,
                status: ProposalStatus::Waiting,
                settled_by: None,
                settled_seq: None,
            })
        }
        Event::Approved { about, by, proof } => {
            settle(about, ProposalStatus::Approved, Some(by))?;
            let proposal = state.need::<Proposal>(&about.proposal_id)?;
            enact(state, &proposal, by, proof, entry)
        }
        Event::Rejected { about, by } => settle(about, ProposalStatus::Rejected, Some(&by.by)),
        Event::Expired { about } => settle(about, ProposalStatus::Expired, None),
        Event::AgentSuspended {
            agent_id, by_admin, ..
        } => state.update(agent_id, |agent: &mut Agent| {
            agent.suspended = true;
            agent.suspended_by_admin |= by_admin;
            agent.updated = at;
        }),
        Event::AgentRevoked { agent_id, by } => {
            state.update(agent_id, |agent: &mut Agent| agent.updated = at)?;
            revoke!(state, Agent, agent_id, at, by.by)
        }
        Event::ConsentRevoked { consent_id, by, .. } => {
            revoke!(state, Consent, consent_id, at, by.by)
        }
        Event::GrantRevoked { grant_id, by, .. } => revoke!(state, Grant, grant_id, at, by.by),
        Event::TokenRevoked { token_id, by, .. } => revoke!(state, Token, token_id, at, by.by),
        Event::Step {
            grant_id, within, ..
        } => charge(state, grant_id, within, Spend::ONE_ACTION),
        Event::Delegated {
            grant_id,
            secret_sha256,
            terms,
            ..
        } => {
            bearer(state, secret_sha256, grant_id, None)?;
            issue(state, grant_id.clone(), (**terms).clone(), (None, None), at)
        }
        Event::Decided(decided) => begin(state, decided),
        Event::RunCreated {
            run_id,
            grant_id,
            principal_ref,
            terms,
        } => state.insert(Run {
            run_id: run_id.clone(),
            grant_id: grant_id.clone(),
            principal_ref: principal_ref.clone(),
            terms: (**terms).clone(),
            state: RunState::Ready,
            reason: None,
            generation: 0,
            lease_seconds: 0,
            attempts: 0,
            spent: Spend::default(),
            reached: Default::default(),
            marked: false,
            evidence_refs: Vec::new(),
            exit_status: None,
            created: at,
            started_at: None,
            updated: at,
        }),
        Event::RunChanged(change) | Event::RunRevoked(change) | Event::BudgetReached(change) => {
            let run = advance(state, &change.run_id, change.cause, &change.details, at)?;
            if (run.state, &run.reason) != (change.state, &change.reason)
                || change.cause == Cause::Recovered
            {
                return Err(Error::damaged(format_args!(
                    "{} cannot make {} {}",
                    change.cause, run.run_id, change.state
                )));
            }
            change
                .details
                .secret_sha256
                .iter()
                .try_for_each(|secret| bearer(state, secret, &run.grant_id, Some(&run)))?;
            state.update(&change.run_id, |row| *row = run)
        }
        Event::Finished {
            intent_id,
            outcome: Outcome::Unknown,
            ..
        } => state.update(intent_id, |intent: &mut Intent| {
            (intent.unknown, intent.expires_at) = (true, None)
        }),
        Event::Finished { intent_id, .. } => {
            state.need::<Intent>(intent_id)?;
            state.remove::<Intent>(intent_id)
        }
        Event::Halted { by, reason_sha256 } => state.replace(Halt {
            cause: KILL_SWITCH.into(),
            seq: entry.seq,
            since: state
                .get::<Halt>(KILL_SWITCH)?
                .map_or(at, |earlier| earlier.since),
            stopped_by: by.clone(),
            reason_sha256: reason_sha256.clone(),
        }),
    }
}

pub(super) fn settle(
    state: &mut impl Change,
    id: &ProposalId,
    status: ProposalStatus,
    by: Option<&str>,
    seq: u64,
) -> Result<()> {
    state.update(id, |proposal: &mut Proposal| {
        (proposal.status, proposal.settled_by, proposal.settled_seq) =
            (status, by.map(str::to_owned), Some(seq));
    })
}

pub(super) fn bearer(
    state: &mut impl Change,
    secret: &Digest,
    grant_id: &GrantId,
    run: Option<&Run>,
) -> Result<()> {
    let lease = run.map(|run| Lease {
        run_id: run.run_id.clone(),
        generation: run.generation,
    });
    state.insert(Credential {
        secret_sha256: secret.clone(),
        grant_id: Some(grant_id.clone()),
        token_id: None,
        lease,
    })
}

/// A run's row as it will be after a step.
pub(super) fn advance(
    state: &impl State,
    run_id: &RunId,
    cause: Cause,
    details: &RunDetails,
    at: Time,
) -> Result<Run> {
    let mut run = Run::clone(&*state.need(run_id)?);
    runs::advance(&mut run, cause, details, at).map(|()| run)
}

/// Charges a grant, each of its ancestors, and the runs that it works in.
fn charge(state: &mut impl Change, grant_id: &GrantId, within: &InRun, spend: Spend) -> Result<()> {
    within
        .ids()
        .try_for_each(|id| state.update(id, |run: &mut Run| run.spent = run.spent.plus(spend)))?;
    let mut next = Some(grant_id.clone());
    while let Some(id) = next.take() {
        state.update(&id, |grant: &mut Grant| {
            Spend {
                actions: grant.action_count,
                external_actions: grant.external_count,
                cost_usd: grant.cost_usd,
            } = grant.spent().plus(spend);
            next.clone_from(&grant.terms.parent_grant_id);
        })?;
    }
    Ok(())
}

/// A decision changes the state only if it begins an action.
fn begin(state: &mut impl Change, decided: &Decided) -> Result<()> {
    let (Some(intent_id), Some(grant_id)) = (&decided.intent_id, &decided.grant_id) else {
        return Ok(());
    };
    let spend = decided.spent.unwrap_or_default();
    charge(state, grant_id, &decided.within, spend)?;
    if let Some(id) = &decided.proposal_id {
        match state
            .need::<Allowance>(id)?
            .remaining
            .saturating_sub(decided.uses.unwrap_or(1).max(1))
        {
            0 => state.remove::<Allowance>(id)?,
            remaining => state.update(id, |allowance: &mut Allowance| {
                allowance.remaining = remaining
            })?,
        }
    }
    if let Some(once_sha256) = decided.once_sha256.clone() {
        state.insert(IdempotencyKey {
            once_sha256,
            intent_id: intent_id.clone(),
        })?;
    }
    state.insert(Intent {
        intent_id: intent_id.clone(),
        grant_id: grant_id.clone(),
        within: decided.within.clone(),
        outward: spend.external_actions > 0,
        call_sha256: decided.call_sha256.clone(),
        expires_at: Some(state.need::<Grant>(grant_id)?.expires_at)
            .filter(|_| decided.within.run_id.is_none()),
        unknown: false,
    })
}
