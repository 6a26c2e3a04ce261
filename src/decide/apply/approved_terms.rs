//! What each kind of terms creates or changes once it is approved.

use super::{
    changes::{Origin, add_bearer, issue_grant, revoke, settle_proposal},
    keys::{remove_key, tie_token},
};
use crate::{
    decide::policy::lifted_by,
    decide::runs,
    model::{
        Agent, Allowance, Cause, Change, Consent, Credential, Entry, Halt, Handover, KILL_SWITCH,
        Narrowing, PolicyInForce, Principal, PrincipalKey, PrincipalRef, Proof, Proposal,
        ProposalId, ProposalStatus, Recovery, Result, Rule, RuleTerms, Run, RunDetails, Terms,
        Time, Token, TokenTerms,
    },
};

/// Gives a proposal's terms their effect. `entry` is its approval, which `by` proved with `proof`.
pub fn give_effect(
    state: &mut impl Change,
    proposal: &Proposal,
    by: &PrincipalRef,
    proof: &Proof,
    entry: &Entry,
) -> Result<()> {
    let at = entry.at;
    let proposal_id = proposal.proposal_id.clone();
    match proposal.terms.clone() {
        Terms::PrincipalAdd {
            public_key,
            role,
            scope,
            workspace_id,
            label_sha256,
        } => {
            let principal_ref = public_key.id().as_first_key();
            state.insert(PrincipalKey::new(
                principal_ref.clone(),
                public_key.clone(),
                at,
            ))?;
            state.insert(Principal {
                principal_ref,
                public_key,
                role,
                scope,
                workspace_id,
                label_sha256,
                created: at,
                revoked_at: None,
                revoked_by: None,
            })
        }
        Terms::PrincipalRemove { principal_ref } => {
            revoke::<Principal>(state, &principal_ref, by, at)
        }
        Terms::PrincipalRename {
            principal_ref,
            label_sha256,
        } => state.update(&principal_ref, |principal: &mut Principal| {
            principal.label_sha256 = Some(label_sha256);
        }),
        Terms::KeyAdd {
            principal_ref,
            public_key,
            label_sha256,
            replaces,
        } => {
            if let Some(key_id) = &replaces {
                remove_key(state, key_id, &principal_ref, by, at)?;
            }
            state.insert(PrincipalKey {
                label_sha256,
                ..PrincipalKey::new(principal_ref, public_key, at)
            })
        }
        Terms::PasskeyAdd {
            principal_ref,
            passkey,
            label_sha256,
        } => state.insert(PrincipalKey {
            label_sha256,
            ..PrincipalKey::of_passkey(principal_ref, passkey, at)
        }),
        Terms::KeyRemove {
            principal_ref,
            key_id,
        } => remove_key(state, &key_id, &principal_ref, by, at),
        Terms::TokenIssue(token) => {
            tie_token(state, &token.token_id, proof)?;
            issue_token(state, token, at)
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
            handovers: Vec::new(),
            created: at,
            updated: at,
            revoked_at: None,
            revoked_by: None,
        }),
        Terms::AgentUpdate {
            agent_id,
            scope_ceiling,
            label_sha256,
            reactivate,
            owner,
        } => state.update(&agent_id, |agent: &mut Agent| {
            if let Some(owner) = owner
                && let Some(from) = agent.owner.replace(owner)
            {
                agent.handovers.push(Handover {
                    from,
                    by: by.clone(),
                    seq: entry.seq,
                    at,
                });
            }
            if let Some(scope_ceiling) = scope_ceiling {
                agent.scope_ceiling = scope_ceiling;
            }
            if label_sha256.is_some() {
                agent.label_sha256 = label_sha256;
            }
            if reactivate {
                agent.suspended = false;
                agent.suspended_by_admin = false;
            }
            agent.updated = at;
        }),
        Terms::Consent(terms) => state.insert(Consent {
            terms,
            proposal_id,
            created: at,
            revoked_at: None,
            revoked_by: None,
        }),
        Terms::Mint(mint) => {
            let token_id = match proof {
                Proof::Token { minted_with } => Some(minted_with.clone()),
                Proof::Signed { .. } | Proof::Workload { .. } => None,
            };
            let origin = Origin {
                proposal_id: Some(proposal_id),
                token_id,
                signatures: proposal.signatures.clone(),
            };
            issue_grant(state, mint.grant_id, mint.grant, origin, at)
        }
        Terms::PolicyChange { member, policy, .. } => {
            if let Some(lifted) = lifted_by(state, &proposal.terms)? {
                state.remove::<Narrowing>(&lifted.principal_ref)?;
            }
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
        Terms::Action { grant_id, .. } => state.insert(Allowance {
            proposal_id,
            grant_id,
            kinds: None,
            remaining: 1,
            expires_at: at.plus(proposal.terms.waits_seconds()),
        }),
        Terms::SimilarActions {
            grant_id,
            like,
            kinds,
            ttl_seconds,
            max,
            ..
        } => {
            // The waiting action gets no allowance of its own. It is the first of the similar ones.
            settle_proposal(state, &like, ProposalStatus::Approved, Some(by), entry.seq)?;
            state.insert(Allowance {
                proposal_id,
                grant_id,
                kinds: Some(kinds),
                remaining: max,
                expires_at: at.plus(ttl_seconds),
            })
        }
        Terms::StandingRule(rule) => {
            // The waiting action gets no allowance of its own. The rule admits it.
            settle_proposal(
                state,
                &rule.like,
                ProposalStatus::Approved,
                Some(by),
                entry.seq,
            )?;
            make_rule(state, *rule, proposal_id, by, at)
        }
        // The approved proposal is itself the record that `start` looks for.
        Terms::ProjectFile { .. } => Ok(()),
        Terms::Recover(recovery) => recover_run(state, recovery, at),
        Terms::Resume { .. } => state.remove::<Halt>(KILL_SWITCH),
    }
}

/// Makes a standing rule and starts its clock. It does not outlive its consent.
fn make_rule(
    state: &mut impl Change,
    terms: RuleTerms,
    proposal_id: ProposalId,
    by: &PrincipalRef,
    at: Time,
) -> Result<()> {
    let mut expires_at = at.plus(terms.ttl_seconds);
    if let Some(consent_expiry) = state.need::<Consent>(&terms.consent_id)?.terms.expires_at {
        expires_at = expires_at.min(consent_expiry);
    }
    state.insert(Rule {
        rule_id: terms.rule_id.clone(),
        consent_id: terms.consent_id.clone(),
        terms,
        proposal_id,
        signed_by: by.clone(),
        created: at,
        expires_at,
        revoked_at: None,
        revoked_by: None,
    })
}

fn issue_token(state: &mut impl Change, terms: TokenTerms, at: Time) -> Result<()> {
    state.insert(Credential {
        secret_sha256: terms.secret_sha256,
        grant_id: None,
        token_id: Some(terms.token_id.clone()),
        lease: None,
    })?;
    state.insert(Token {
        token_id: terms.token_id,
        principal_ref: terms.principal_ref,
        mint: terms.mint,
        created: at,
        expires_at: at.plus(terms.ttl_seconds),
        revoked_at: None,
        revoked_by: None,
    })
}

/// Moves a run to its next generation, under the recovery's grant and with a new lease bearer.
fn recover_run(state: &mut impl Change, recovery: Recovery, at: Time) -> Result<()> {
    let run_id = &recovery.from.run_id;
    let mut run = Run::clone(&*state.need(run_id)?);
    runs::advance(&mut run, Cause::Recovered, &RunDetails::default(), at)?;
    run.grant_id = recovery.grant_id;
    if !recovery.supervised {
        run.terms.supervisor_sha256 = None;
    }
    let lease = Some(run.lease());
    add_bearer(state, &recovery.secret_sha256, &run.grant_id, lease)?;
    state.update(run_id, |row| *row = run)
}
