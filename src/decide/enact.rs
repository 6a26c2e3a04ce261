//! What approved terms create.

use super::{
    admit::MAX_TTL_SECONDS,
    apply::{advance, bearer, revoke, settle},
};
use crate::model::{
    Agent, Allowance, Cause, Change, Consent, Credential, Entry, Grant, GrantId, GrantTerms, Halt,
    KILL_SWITCH, PolicyInForce, Principal, PrincipalRef, Proof, Proposal, ProposalId,
    ProposalStatus, Recovery, Result, Run, RunDetails, Terms, Time, Token, TokenId, TokenTerms,
    Usd,
};

/// Starts a grant's clock. It outlives nothing that it hangs from.
pub fn issue(
    state: &mut impl Change,
    grant_id: GrantId,
    terms: GrantTerms,
    (proposal_id, token_id): (Option<ProposalId>, Option<TokenId>),
    at: Time,
) -> Result<()> {
    let consent = state.need::<Consent>(&terms.consent_id)?;
    let token = token_id
        .as_ref()
        .map(|id| state.need::<Token>(id))
        .transpose()?;
    let parent = terms
        .parent_grant_id
        .as_ref()
        .map(|id| state.need::<Grant>(id))
        .transpose()?;
    let caps = [
        consent.terms.expires_at,
        token.map(|token| token.expires_at),
        parent.map(|parent| parent.expires_at),
    ];
    state.insert(Grant {
        grant_id,
        principal_ref: consent.terms.principal_ref.clone(),
        expires_at: caps
            .into_iter()
            .flatten()
            .fold(at.plus(terms.ttl_seconds.min(MAX_TTL_SECONDS)), Time::min),
        elevated: terms.level.is_elevated(),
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
pub fn enact(
    state: &mut impl Change,
    proposal: &Proposal,
    by: &PrincipalRef,
    proof: &Proof,
    entry: &Entry,
) -> Result<()> {
    let at = entry.at;
    let proposal_id = proposal.proposal_id.clone();
    let (revoked_at, revoked_by) = (None, None);
    match proposal.terms.clone() {
        Terms::PrincipalAdd {
            public_key,
            role,
            scope,
            workspace_id,
            label_sha256,
        } => state.insert(Principal {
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
        Terms::PrincipalRemove { principal_ref } => {
            revoke!(state, Principal, &principal_ref, at, by)
        }
        Terms::PrincipalRename {
            principal_ref,
            label_sha256,
        } => state.update(&principal_ref, |principal: &mut Principal| {
            principal.label_sha256 = Some(label_sha256);
        }),
        Terms::TokenIssue(TokenTerms {
            token_id,
            principal_ref,
            secret_sha256,
            ttl_seconds,
            mint,
        }) => {
            state.insert(Credential {
                secret_sha256,
                grant_id: None,
                token_id: Some(token_id.clone()),
                lease: None,
            })?;
            let expires_at = at.plus(ttl_seconds);
            state.insert(Token {
                token_id,
                principal_ref,
                mint,
                created: at,
                expires_at,
                revoked_at,
                revoked_by,
            })
        }
        Terms::AgentRegister {
            agent_id,
            kind,
            owner,
            scope_ceiling,
            workspace_id,
            label_sha256,
        } => state.insert(Agent {
            agent_id,
            kind,
            owner,
            scope_ceiling,
            workspace_id,
            label_sha256,
            suspended: false,
            suspended_by_admin: false,
            created: at,
            updated: at,
            revoked_at,
            revoked_by,
        }),
        Terms::AgentUpdate {
            agent_id,
            scope_ceiling,
            label_sha256,
            reactivate,
        } => state.update(&agent_id, |agent: &mut Agent| {
            agent.scope_ceiling = scope_ceiling.unwrap_or(agent.scope_ceiling);
            agent.label_sha256 = label_sha256.or(agent.label_sha256.take());
            agent.suspended &= !reactivate;
            agent.suspended_by_admin &= !reactivate;
            agent.updated = at;
        }),
        Terms::Consent(terms) => state.insert(Consent {
            terms,
            proposal_id,
            created: at,
            revoked_at,
            revoked_by,
        }),
        Terms::Mint(mint) => {
            let token_id = if let Proof::Token { minted_with } = proof {
                Some(minted_with.clone())
            } else {
                None
            };
            issue(
                state,
                mint.grant_id,
                mint.grant,
                (Some(proposal_id), token_id),
                at,
            )
        }
        Terms::PolicyChange { member, policy, .. } => {
            let whose = PolicyInForce::key_of(member.as_ref());
            match policy {
                Some(policy) => state.replace(PolicyInForce {
                    whose: whose.into(),
                    policy,
                    proposal_id,
                    signed_by: by.clone(),
                }),
                None => state.remove::<PolicyInForce>(whose),
            }
        }
        Terms::Action { grant_id, .. } => {
            let expires_at = at.plus(proposal.terms.waits_seconds());
            state.insert(Allowance {
                proposal_id,
                grant_id,
                kinds: None,
                remaining: 1,
                expires_at,
            })
        }
        Terms::SimilarActions {
            grant_id,
            like,
            kinds,
            ttl_seconds,
            max,
            ..
        } => {
            settle(state, &like, ProposalStatus::Approved, Some(by), entry.seq)?;
            let expires_at = at.plus(ttl_seconds);
            state.insert(Allowance {
                proposal_id,
                grant_id,
                kinds: Some(kinds),
                remaining: max,
                expires_at,
            })
        }
        Terms::Recover(Recovery {
            from,
            grant_id,
            secret_sha256,
            supervised,
            ..
        }) => {
            let mut run = advance(
                state,
                &from.run_id,
                Cause::Recovered,
                &RunDetails::default(),
                at,
            )?;
            bearer(state, &secret_sha256, &grant_id, Some(&run))?;
            run.terms.supervisor_sha256.take_if(|_| !supervised);
            state.update(&from.run_id, |row| *row = Run { grant_id, ..run })
        }
        Terms::Resume { .. } => state.remove::<Halt>(KILL_SWITCH),
    }
}
