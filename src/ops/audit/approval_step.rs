//! An approval as a step of a story: who signed, under which approval rules, and what they gave.

use super::story::{Given, Happening, Signer};
use crate::{
    decide::{keys, quorum},
    model::{
        Entry, Event, Grant, PrincipalRef, Proof, Proposal, ProposalId, Result, Signature, State,
        Tag, Terms, Time,
    },
    ops::context::Cx,
};

/// The step in which `last` gave the signature that made this proposal take effect.
pub fn tell(cx: &Cx, proposal_id: ProposalId, last: Signer) -> Result<Happening> {
    let proposal = cx.tx.need::<Proposal>(&proposal_id)?;
    let quorums = quorums_met(cx, &proposal, last.seq)?;
    let mut signers = earlier_signers(cx, &proposal, last.seq)?;
    signers.push(last);
    Ok(Happening::Approved {
        proposal_id,
        gave: given(cx, &proposal.terms)?,
        signers,
        quorums,
    })
}

/// The signature that the entry `seq` holds.
pub fn signer(by: PrincipalRef, seq: u64, at: Time, proof: Proof) -> Signer {
    let passkey = proof.passkey().cloned();
    let (minted_with, minted_for) = match proof {
        Proof::Token { minted_with } => (Some(minted_with), None),
        Proof::Workload { minted_for } => (None, Some(minted_for)),
        Proof::Signed { .. } => (None, None),
    };
    Signer {
        by,
        seq,
        at,
        minted_with,
        minted_for,
        passkey,
    }
}

/// The approval rules that bound a proposal when the entry `approved_in` approved it.
fn quorums_met(cx: &Cx, proposal: &Proposal, approved_in: u64) -> Result<Vec<String>> {
    if !proposal.signatures.is_empty()
        && let Some(applied) = cx.tx.last_policy_change(None, approved_in - 1)?
        && let Terms::PolicyChange {
            policy: Some(policy),
            ..
        } = &cx.tx.need::<Proposal>(&applied)?.terms
    {
        return quorum::rules_binding(cx.tx, policy, &proposal.terms);
    }
    Ok(Vec::new())
}

/// The signatures toward a quorum that came before the one in the entry `approved_in`.
fn earlier_signers(cx: &Cx, proposal: &Proposal, approved_in: u64) -> Result<Vec<Signer>> {
    let id = &proposal.proposal_id;
    let mut signers = Vec::new();
    for Signature { by: who, key_id } in &proposal.signatures {
        let pick = |entry: Entry| match entry.event {
            Event::Signed { about, by, proof }
                if about.proposal_id == *id && keys::key_of(&proof).as_ref() == Some(key_id) =>
            {
                Some(signer(by, entry.seq, entry.at, proof))
            }
            _ => None,
        };
        let meanwhile = proposal.filed_seq..approved_in;
        signers.extend(
            cx.tx
                .first_tagged((Tag::Principal, who), meanwhile, id, pick)?,
        );
    }
    Ok(signers)
}

fn given(cx: &Cx, terms: &Terms) -> Result<Given> {
    Ok(match terms {
        Terms::PolicyChange { member, policy, .. } => Given::Policy {
            member: member.clone(),
            deleted: policy.is_none(),
        },
        Terms::Consent(consent) => Given::Consent {
            consent_id: consent.consent_id.clone(),
            agent_id: consent.delegate_agent_id.clone(),
            principal_ref: consent.principal_ref.clone(),
        },
        Terms::Mint(mint) => Given::Grant {
            grant_id: mint.grant_id.clone(),
            level: mint.grant.level,
            actions: mint.grant.actions.clone(),
            destinations: mint.grant.destinations.clone(),
            expires_at: cx.tx.need::<Grant>(&mint.grant_id)?.expires_at,
        },
        Terms::StandingRule(rule) => Given::StandingRule {
            rule_id: rule.rule_id.clone(),
            covers: rule.kind.clone(),
        },
        Terms::Action { asks, .. } => Given::Request { asks: asks.clone() },
        Terms::SimilarActions { kinds, max, .. } => Given::SimilarActions {
            kinds: kinds.clone(),
            max: *max,
        },
        other => Given::Other {
            intent: other.intent().into(),
        },
    })
}
