//! What counts as the proof of an approval, and what it does to its proposal. Approving and verifying both ask here.

mod approvers;

pub use approvers::Approvers;

use super::{
    admit::enrolled,
    auditor, keys,
    quorum::{self, Quorums},
    workloads,
};
use crate::model::{
    Checkpoint, Code, Consent, Digest, Error, GrantTerms, Halt, Issuer, KILL_SWITCH, KeyId,
    LedgerId, MintTerms, Principal, PrincipalRef, Proof, Proposal, ProposalId, ProposalStatus,
    Result, Role, State, Status, Terms, Time, Token, TokenId,
};

/// The namespace of our SSH signatures, so that one made for another purpose is no good here.
pub const NAMESPACE: &str = "delegation";

/// The ledger's first proposal, at entry 2, enrols the admin who signs it.
pub const FOUNDING_SEQ: u64 = 2;

/// The text that a principal signs. The proposal's id makes it good once, and the ledger's id in one place.
pub fn message(
    ledger: &LedgerId,
    proposal: &ProposalId,
    terms: &Terms,
    head: &Checkpoint,
) -> Result<String> {
    let terms = Digest::of_json(terms)?;
    Ok(format!(
        "delegation approval v1\nledger {ledger}\nproposal {proposal}\nterms {terms}\nhead {head}\n"
    ))
}

/// The SSH key that made `signature`, if it is a good one over `message`. `keys::holder` says whose that is.
pub fn signer(message: &str, signature: &str) -> Result<KeyId> {
    signing_key(message, signature).ok_or_else(unsigned)
}

fn signing_key(message: &str, signature: &str) -> Option<KeyId> {
    let signature = ssh_key::SshSig::from_pem(signature).ok()?;
    let key = ssh_key::PublicKey::from(signature.public_key().clone());
    key.verify(NAMESPACE, message.as_bytes(), &signature).ok()?;
    keys::named_in(&signature)
}

/// The refusal of a signature that does not verify.
pub fn unsigned() -> Error {
    Code::BadSignature.because(
        "the signature is not one over this approval",
        "delegation proposal approve",
    )
}

/// What a good signature does to its proposal.
#[must_use]
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Effect {
    Approves,
    /// It counts toward a quorum, and the proposal goes on waiting.
    Counts,
}

/// Refuses unless an approval of this proposal is good now.
///
/// `claim` is who is said to approve, their proof, and what `signer` made of that proof if it is a signature.
/// `hash_at` gives the hash of an earlier entry.
pub fn check(
    state: &impl State,
    ledger: &LedgerId,
    proposal: &Proposal,
    claim: (&PrincipalRef, &Proof, Option<&PrincipalRef>),
    hash_at: impl Fn(u64) -> Result<Option<Digest>>,
    now: Time,
) -> Result<Effect> {
    let (by, proof, signer) = claim;
    match proof {
        Proof::Signed {
            head,
            message: signed,
            ..
        } => {
            if head.seq < earliest_head(state, proposal)? {
                return Err(not_signed_for(proposal));
            }
            let head_is_in_this_log = hash_at(head.seq)?.as_ref() == Some(&head.hash);
            let expected = message(ledger, &proposal.proposal_id, &proposal.terms, head)?;
            if !head_is_in_this_log || *signed != expected || signer != Some(by) {
                return Err(not_signed_for(proposal));
            }
        }
        Proof::Token { minted_with } => check_token(state, minted_with, by, proposal, now)?,
        Proof::Workload { minted_for } => check_workload(state, minted_for, proposal)?,
    }
    keys::check_kind_may_approve(proof, proposal)?;
    auditor::check_may_sign(state, by, &proposal.terms)?;
    check_still_waits(proposal, now)?;
    let after = Quorums::with(state, proposal, by)?;
    if after.bind() {
        return count_signature(state, by, proposal, &after);
    }
    check_is_approver(state, by, proposal)?;
    Ok(Effect::Approves)
}

/// The usual approvers of a proposal that a rule binds, if one of them has yet to sign. Where the rules bind all of it, none has to.
pub fn awaited_beside(
    state: &impl State,
    quorums: &Quorums,
    terms: &Terms,
    signers: &[PrincipalRef],
) -> Result<Option<Approvers>> {
    if !quorums.needs_usual_approver {
        return Ok(None);
    }
    let usual = Approvers::of(state, terms)?;
    let is_usual = |who| enrolled(state, who).is_ok_and(|signer| usual.include(&signer));
    Ok((!signers.iter().any(is_usual)).then_some(usual))
}

/// A token or a job approves only a grant that names no action, so whoever comes here has signed with a key.
fn count_signature(
    state: &impl State,
    by: &PrincipalRef,
    proposal: &Proposal,
    after: &Quorums,
) -> Result<Effect> {
    let Proposal {
        proposal_id, terms, ..
    } = proposal;
    let signers = &quorum::signers(state, proposal)?;
    let usual = awaited_beside(state, after, terms, signers)?;
    let is_awaited_beside = usual
        .as_ref()
        .is_some_and(|usual| enrolled(state, by).is_ok_and(|signer| usual.include(&signer)));
    // The first signer of a change is its requester, so nobody can have another file it in order to be counted.
    if Quorums::take_an_admin_first(terms) && signers.is_empty() && !is_awaited_beside {
        return Err(Code::PrincipalMismatch.because(
            format_args!("an admin signs {proposal_id} first"),
            format_args!("they run: delegation proposal approve {proposal_id}"),
        ));
    }

    let before = Quorums::of(state, terms, signers)?;
    let with_this_one = quorum::signers_with(state, proposal, by)?;
    let is_complete =
        after.are_met() && awaited_beside(state, after, terms, &with_this_one)?.is_none();
    // A quorum may have been lowered meanwhile. Then any of its members completes it, even one who has signed.
    if is_complete && (is_awaited_beside || before.include(by)) {
        return Ok(Effect::Approves);
    }
    if is_awaited_beside || before.awaited().contains(by) {
        return Ok(Effect::Counts);
    }
    Err(quorum::why_not_counted(
        &before.each,
        signers,
        by,
        proposal_id,
    ))
}

/// How far the log must have come when the signature was made.
fn earliest_head(state: &impl State, proposal: &Proposal) -> Result<u64> {
    // A signature to resume is no good for a later stop.
    if let Terms::Resume { .. } = proposal.terms {
        let halt = state.get::<Halt>(KILL_SWITCH)?;
        return Ok(halt.map_or(0, |halt| halt.seq));
    }
    if proposal.terms.signed_at_filing() {
        return Ok(0);
    }
    Ok(proposal.filed_seq)
}

fn not_signed_for(proposal: &Proposal) -> Error {
    let proposal_id = &proposal.proposal_id;
    Code::BadSignature.because(
        format_args!("the signature is not for {proposal_id} in this log"),
        format_args!("delegation proposal approve {proposal_id}"),
    )
}

fn check_token(
    state: &impl State,
    token_id: &TokenId,
    by: &PrincipalRef,
    proposal: &Proposal,
    now: Time,
) -> Result<()> {
    if let Some(token) = state.get::<Token>(token_id)?
        && token.principal_ref == *by
        && mints(&token, &proposal.terms, now)
        && let Terms::Mint(mint) = &proposal.terms
        && beyond_consent(&mint.grant, &*state.need(&mint.grant.consent_id)?).is_none()
    {
        return Ok(());
    }
    Err(Code::GrantDenied.because(
        "this token cannot approve that",
        format_args!("delegation proposal approve {}", proposal.proposal_id),
    ))
}

fn check_workload(state: &impl State, issuer: &Issuer, proposal: &Proposal) -> Result<()> {
    if let Terms::Mint(mint) = &proposal.terms
        && mint
            .workload
            .as_ref()
            .is_some_and(|job| job.issuer == *issuer)
        && is_for_workload_alone(mint, &*state.need(&mint.grant.consent_id)?)
    {
        return workloads::check_listed(state, mint);
    }
    Err(Code::GrantDenied.because(
        "a workload cannot approve that",
        format_args!("delegation proposal approve {}", proposal.proposal_id),
    ))
}

/// Whether a CI job gets this grant with no signature. It gets what a minting token would.
pub fn is_for_workload_alone(mint: &MintTerms, consent: &Consent) -> bool {
    !mint.grant.level.is_elevated() && beyond_consent(&mint.grant, consent).is_none()
}

/// Whether a token can approve these terms. It stands in for a key only to mint the unelevated grants of one consent.
pub fn mints(token: &Token, terms: &Terms, now: Time) -> bool {
    let Terms::Mint(mint) = terms else {
        return false;
    };
    Status::of(token.revoked_at, Some(token.expires_at), now) == Status::Active
        && token.mint.as_ref() == Some(&mint.grant.consent_id)
        && !mint.grant.level.is_elevated()
}

/// The first flag of a grant's box that is neither a default nor listed in its consent. A token cannot approve such a grant.
pub fn beyond_consent(grant: &GrantTerms, consent: &Consent) -> Option<String> {
    let confinement = grant.confinement.as_ref()?;
    let mut listed = consent.terms.confinement.clone().unwrap_or_default();
    if let Some(host) = confinement
        .usual_hosts
        .iter()
        .find(|host| !host.is_built_in())
    {
        return Some(format!("--allow-host {host}"));
    }
    listed.usual_hosts.clone_from(&confinement.usual_hosts);
    confinement.first_beyond(&listed)
}

fn check_still_waits(proposal: &Proposal, now: Time) -> Result<()> {
    if proposal.status != ProposalStatus::Waiting || now >= proposal.expires_at {
        return Err(Code::ProposalClosed.because(
            format_args!(
                "{} no longer waits: it is {}",
                proposal.proposal_id, proposal.status
            ),
            "delegation proposal list",
        ));
    }
    Ok(())
}

fn check_is_approver(state: &impl State, by: &PrincipalRef, proposal: &Proposal) -> Result<()> {
    let approvers = Approvers::of(state, &proposal.terms)?;
    let is_approver = match founder(proposal) {
        Some(founder) => founder == *by,
        None => state
            .get::<Principal>(by)?
            .is_some_and(|principal| approvers.include(&principal)),
    };
    if !is_approver {
        let proposal_id = &proposal.proposal_id;
        return Err(Code::PrincipalMismatch.because(
            format_args!("only {approvers} can approve {proposal_id}, and this key is not theirs"),
            format_args!("they run: delegation proposal approve {proposal_id}"),
        ));
    }
    Ok(())
}

/// The first admin, if this is the proposal that enrols them. Nobody else is there to sign it.
fn founder(proposal: &Proposal) -> Option<PrincipalRef> {
    if proposal.filed_seq == FOUNDING_SEQ
        && let Terms::PrincipalAdd {
            public_key, role, ..
        } = &proposal.terms
        && *role == Role::Admin
    {
        return Some(public_key.id().as_first_key());
    }
    None
}
