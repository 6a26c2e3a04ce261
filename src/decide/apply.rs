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
    let mut settle = |about: &About, status, by: Option<&str>| {
        state.update(&about.proposal_id, |proposal: &mut Proposal| {
            proposal.status = status;
            proposal.settled_by = by.map(str::to_owned);
            proposal.settled_seq = Some(entry.seq);
        })
    };
    match &entry.event {
        Event::Created { .. } | Event::StepRefused { .. } => Ok(()),
        Event::Filed { about, by, expires_at, terms } => {
            if let Terms::Mint(mint) = terms {
                let grant_id = Some(mint.grant_id.clone());
                state.insert(Credential { secret_sha256: mint.secret_sha256.clone(), grant_id, token_id: None })?;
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
            enact(state, &proposal, by, proof, at)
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
        Event::Step { grant_id, .. } => {
            state.update(grant_id, |grant: &mut Grant| grant.action_count = grant.action_count.saturating_add(1))
        }
    }
}

/// Gives approved terms their effect.
fn enact(state: &mut impl Change, proposal: &Proposal, by: &PrincipalRef, proof: &Proof, at: Time) -> Result<()> {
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
            let token = match proof {
                Proof::Token { minted_with } => Some(state.need::<Token>(minted_with)?),
                Proof::Signed { .. } => None,
            };
            let consent = state.need::<Consent>(&mint.grant.consent_id)?;
            let caps = [consent.terms.expires_at, token.as_ref().map(|token| token.expires_at)];
            let lifetime = at.plus(mint.grant.ttl_seconds.min(MAX_TTL_SECONDS));
            state.insert(Grant {
                grant_id: mint.grant_id,
                principal_ref: consent.terms.principal_ref.clone(),
                terms: mint.grant,
                proposal_id: Some(proposal_id),
                token_id: token.map(|token| token.token_id.clone()),
                issued_at: at,
                expires_at: caps.into_iter().flatten().fold(lifetime, Time::min),
                action_count: 0,
                revoked_at,
                revoked_by,
            })
        }
    }
}
