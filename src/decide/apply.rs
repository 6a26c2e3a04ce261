//! The one place where state changes: by an entry of the log. Writing and replaying both come here.

use super::admit::MAX_TTL_SECONDS;
use crate::model::*;

/// The first revocation stands.
macro_rules! revoke {
    ($state:ident, $row:ty, $id:expr, $at:expr, $by:expr) => {
        $state.update($id, |row: &mut $row| {
            row.revoked_at.get_or_insert($at);
            row.revoked_by.get_or_insert_with(|| $by.to_string());
        })
    };
}

pub fn apply(state: &mut impl Change, entry: &Entry) -> Result<()> {
    let at = entry.at;
    let mut settle = |about: &About, status, by| settle(state, &about.proposal_id, status, by, entry.seq);
    match &entry.event {
        Event::Created { .. } | Event::StepRefused { .. } => Ok(()),
        Event::Filed { about, by, expires_at, terms } => {
            match terms {
                Terms::Mint(mint) => bearer(state, &mint.secret_sha256, &mint.grant_id)?,
                Terms::Action { grant_id, request, .. } => {
                    state.replace(Asked {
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
        Event::AgentSuspended { agent_id, .. } => {
            state.update(agent_id, |agent: &mut Agent| (agent.suspended, agent.updated) = (true, at))
        }
        Event::AgentRevoked { agent_id, by } => {
            state.update(agent_id, |agent: &mut Agent| agent.updated = at)?;
            revoke!(state, Agent, agent_id, at, by.by)
        }
        Event::ConsentRevoked { consent_id, by, .. } => revoke!(state, Consent, consent_id, at, by.by),
        Event::GrantRevoked { grant_id, by, .. } => revoke!(state, Grant, grant_id, at, by.by),
        Event::TokenRevoked { token_id, by, .. } => revoke!(state, Token, token_id, at, by.by),
        Event::Step { grant_id, .. } => charge(state, grant_id, Spend { actions: 1, ..Spend::default() }),
        Event::Delegated { grant_id, secret_sha256, terms, .. } => {
            bearer(state, secret_sha256, grant_id)?;
            issue(state, grant_id.clone(), (**terms).clone(), (None, None), at)
        }
        Event::Decided(decided) => begin(state, decided),
        Event::Finished { intent_id, .. } => {
            state.need::<Intent>(intent_id)?;
            state.remove::<Intent>(intent_id)
        }
        Event::Halted { by, reason_sha256 } => state.replace(Halt {
            cause: KILL_SWITCH.into(),
            seq: entry.seq,
            since: state.get::<Halt>(KILL_SWITCH)?.map_or(at, |earlier| earlier.since),
            stopped_by: by.clone(),
            reason_sha256: reason_sha256.clone(),
        }),
    }
}

fn settle(state: &mut impl Change, id: &ProposalId, status: ProposalStatus, by: Option<&str>, seq: u64) -> Result<()> {
    state.update(id, |proposal: &mut Proposal| {
        (proposal.status, proposal.settled_by, proposal.settled_seq) = (status, by.map(str::to_owned), Some(seq));
    })
}

fn bearer(state: &mut impl Change, secret_sha256: &Digest, grant_id: &GrantId) -> Result<()> {
    state.insert(Credential { secret_sha256: secret_sha256.clone(), grant_id: Some(grant_id.clone()), token_id: None })
}

/// Charges a grant and each of its ancestors.
fn charge(state: &mut impl Change, grant_id: &GrantId, spend: Spend) -> Result<()> {
    let mut next = Some(grant_id.clone());
    while let Some(id) = next.take() {
        state.update(&id, |grant: &mut Grant| {
            Spend { actions: grant.action_count, external_actions: grant.external_count, cost_usd: grant.cost_usd } =
                grant.spent().plus(spend);
            next.clone_from(&grant.terms.parent_grant_id);
        })?;
    }
    Ok(())
}

/// A decision changes the state only if it begins an action.
fn begin(state: &mut impl Change, decided: &Decided) -> Result<()> {
    let (Some(intent_id), Some(grant_id)) = (&decided.intent_id, &decided.grant_id) else { return Ok(()) };
    charge(state, grant_id, decided.spent.unwrap_or_default())?;
    if let Some(id) = &decided.proposal_id {
        match state.need::<Allowance>(id)?.remaining {
            0 | 1 => state.remove::<Allowance>(id)?,
            _ => state.update(id, |allowance: &mut Allowance| allowance.remaining -= 1)?,
        }
    }
    if let Some(once_sha256) = decided.once_sha256.clone() {
        state.insert(Once { once_sha256, intent_id: intent_id.clone() })?;
    }
    state.insert(Intent { intent_id: intent_id.clone(), grant_id: grant_id.clone() })
}

/// Starts a grant's clock. It outlives nothing that it hangs from.
fn issue(
    state: &mut impl Change,
    grant_id: GrantId,
    terms: GrantTerms,
    (proposal_id, token_id): (Option<ProposalId>, Option<TokenId>),
    at: Time,
) -> Result<()> {
    let consent = state.need::<Consent>(&terms.consent_id)?;
    let token = token_id.as_ref().map(|id| state.need::<Token>(id)).transpose()?;
    let parent = terms.parent_grant_id.as_ref().map(|id| state.need::<Grant>(id)).transpose()?;
    let caps = [consent.terms.expires_at, token.map(|token| token.expires_at), parent.map(|parent| parent.expires_at)];
    state.insert(Grant {
        grant_id,
        principal_ref: consent.terms.principal_ref.clone(),
        expires_at: caps.into_iter().flatten().fold(at.plus(terms.ttl_seconds.min(MAX_TTL_SECONDS)), Time::min),
        terms,
        proposal_id,
        token_id,
        issued_at: at,
        action_count: 0,
        external_count: 0,
        cost_usd: Usd::ZERO,
        revoked_at: None,
        revoked_by: None,
    })
}

/// Gives approved terms their effect.
fn enact(state: &mut impl Change, proposal: &Proposal, by: &PrincipalRef, proof: &Proof, entry: &Entry) -> Result<()> {
    let at = entry.at;
    let proposal_id = proposal.proposal_id.clone();
    let (revoked_at, revoked_by) = (None, None);
    match proposal.terms.clone() {
        Terms::PrincipalAdd { public_key, role, scope, workspace_id, label_sha256 } => state.insert(Principal {
            principal_ref: public_key.principal(),
            public_key,
            role,
            scope,
            workspace_id,
            label_sha256,
            created: at,
            revoked_at,
            revoked_by,
        }),
        Terms::PrincipalRemove { principal_ref } => revoke!(state, Principal, &principal_ref, at, by),
        Terms::TokenIssue(TokenTerms { token_id, principal_ref, secret_sha256, ttl_seconds, mint }) => {
            state.insert(Credential { secret_sha256, grant_id: None, token_id: Some(token_id.clone()) })?;
            let expires_at = at.plus(ttl_seconds);
            state.insert(Token { token_id, principal_ref, mint, created: at, expires_at, revoked_at, revoked_by })
        }
        Terms::AgentRegister { agent_id, kind, owner, scope_ceiling, workspace_id, label_sha256 } => {
            state.insert(Agent {
                agent_id,
                kind,
                owner,
                scope_ceiling,
                workspace_id,
                label_sha256,
                suspended: false,
                created: at,
                updated: at,
                revoked_at,
                revoked_by,
            })
        }
        Terms::AgentUpdate { agent_id, scope_ceiling, label_sha256, reactivate } => {
            state.update(&agent_id, |agent: &mut Agent| {
                agent.scope_ceiling = scope_ceiling.unwrap_or(agent.scope_ceiling);
                agent.label_sha256 = label_sha256.or(agent.label_sha256.take());
                agent.suspended &= !reactivate;
                agent.updated = at;
            })
        }
        Terms::Consent(terms) => state.insert(Consent { terms, proposal_id, created: at, revoked_at, revoked_by }),
        Terms::Mint(mint) => {
            let token_id = if let Proof::Token { minted_with } = proof { Some(minted_with.clone()) } else { None };
            issue(state, mint.grant_id, mint.grant, (Some(proposal_id), token_id), at)
        }
        Terms::PolicyChange { member, policy, .. } => {
            let whose = Applied::key_of(member.as_ref());
            match policy {
                Some(policy) => {
                    state.replace(Applied { whose: whose.into(), policy, proposal_id, signed_by: by.clone() })
                }
                None => state.remove::<Applied>(whose),
            }
        }
        Terms::Action { grant_id, .. } => {
            let expires_at = at.plus(proposal.terms.waits_seconds());
            state.insert(Allowance { proposal_id, grant_id, kinds: None, remaining: 1, expires_at })
        }
        Terms::SimilarActions { grant_id, like, kinds, ttl_seconds, max, .. } => {
            settle(state, &like, ProposalStatus::Approved, Some(by), entry.seq)?;
            let expires_at = at.plus(ttl_seconds);
            state.insert(Allowance { proposal_id, grant_id, kinds: Some(kinds), remaining: max, expires_at })
        }
        Terms::Resume { .. } => state.remove::<Halt>(KILL_SWITCH),
    }
}
