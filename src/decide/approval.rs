//! Who may approve what, and what counts as their proof. Approving and verifying both ask here.

use super::{admit::enrolled, chain::Chain};
use crate::model::{
    Agent, Checkpoint, Code, Consent, Digest, Error, Halt, KILL_SWITCH, LedgerId, PolicyInForce,
    Principal, PrincipalRef, Proof, Proposal, ProposalId, ProposalStatus, PublicKey, Result, Role,
    State, Status, Terms, Time, Token, text,
};
use serde::{Deserialize, Serialize};

pub const NAMESPACE: &str = "delegation";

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

/// The key that made `signature`, if it is a good one over `message`.
pub fn signer(message: &str, signature: &str) -> Result<PrincipalRef> {
    let verified = || {
        let signature = ssh_key::SshSig::from_pem(signature).ok()?;
        let key = ssh_key::PublicKey::from(signature.public_key().clone());
        key.verify(NAMESPACE, message.as_bytes(), &signature).ok()?;
        key.to_openssh().ok()?.parse::<PublicKey>().ok()
    };
    verified().map(|key| key.principal()).ok_or_else(unsigned)
}

pub fn unsigned() -> Error {
    Code::BadSignature.because(
        "the signature is not one over this approval",
        "delegation proposal approve",
    )
}

/// Whose approval a proposal needs: an admin's, that of one of these principals, or either.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Approvers {
    Admin,
    OneOf(Vec<PrincipalRef>),
    AdminOr(PrincipalRef),
}

impl Approvers {
    pub fn of(state: &impl State, terms: &Terms) -> Result<Self> {
        let only = |principal: &PrincipalRef| Self::OneOf(vec![principal.clone()]);
        Ok(match terms {
            Terms::PrincipalAdd { .. } | Terms::PrincipalRemove { .. } | Terms::Resume { .. } => {
                Self::Admin
            }
            Terms::PolicyChange { member: None, .. } => Self::Admin,
            // A member cannot undo what an admin has put on them.
            Terms::PolicyChange {
                member: Some(member),
                ..
            } => match state.get::<PolicyInForce>(member)? {
                Some(current) if current.signed_by != *member => Self::Admin,
                _ => Self::AdminOr(member.clone()),
            },
            Terms::Action { grant_id, .. } | Terms::SimilarActions { grant_id, .. } => {
                let chain = Chain::load(state, grant_id)?;
                // A sub-grant under another consent does not shed the approvers of the consent above it.
                let named = chain
                    .links()
                    .map(|link| &link.parties.consent.terms.approvers)
                    .filter(|named| !named.is_empty());
                named.last().map_or_else(
                    || only(&chain.grant.principal_ref),
                    |named| Self::OneOf(named.clone()),
                )
            }
            Terms::PrincipalRename { principal_ref, .. } => Self::AdminOr(principal_ref.clone()),
            Terms::TokenIssue(token) => only(&token.principal_ref),
            Terms::AgentRegister { owner, .. } => owner.as_ref().map_or(Self::Admin, only),
            Terms::AgentUpdate {
                agent_id,
                reactivate,
                ..
            } => {
                let agent = state.need::<Agent>(agent_id)?;
                match &agent.owner {
                    _ if *reactivate && agent.suspended_by_admin => Self::Admin,
                    Some(owner) => only(owner),
                    None => Self::Admin,
                }
            }
            Terms::Recover(recovery) => only(&recovery.principal_ref),
            Terms::Consent(consent) => only(&consent.principal_ref),
            Terms::Mint(mint) => {
                let consent = &state.need::<Consent>(&mint.grant.consent_id)?.terms;
                if mint.grant.level.is_elevated() && !consent.approvers.is_empty() {
                    Self::OneOf(consent.approvers.clone())
                } else {
                    only(&consent.principal_ref)
                }
            }
        })
    }

    /// The last admin cannot be removed, but a consent's last approver can.
    pub fn remain(&self, state: &impl State) -> Result<()> {
        let gone = matches!(self, Self::OneOf(named) if named.iter().all(|who| enrolled(state, who).is_err()));
        let cause = "whoever could approve it has been removed, so it takes a new consent";
        Code::PrincipalMismatch.unless(!gone, cause, "delegation consent propose")
    }

    pub fn include(&self, principal: &Principal) -> bool {
        principal.revoked_at.is_none()
            && match self {
                Self::Admin => principal.role == Role::Admin,
                Self::OneOf(named) => named.contains(&principal.principal_ref),
                Self::AdminOr(member) => {
                    principal.role == Role::Admin || principal.principal_ref == *member
                }
            }
    }
}

impl std::fmt::Display for Approvers {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Admin => f.write_str("an admin"),
            Self::AdminOr(member) => write!(f, "{} or an admin", text::short(member)),
            Self::OneOf(named) => f.write_str(
                &named
                    .iter()
                    .map(|who| text::short(who))
                    .collect::<Vec<_>>()
                    .join(" or "),
            ),
        }
    }
}

/// The ledger's first proposal, at entry 2, enrols the admin who signs it.
pub const FOUNDING_SEQ: u64 = 2;

/// Checks that `by` may approve this proposal now, and that `proof` is theirs.
/// `signer` is what the function of that name made of a signed proof, and `hash_at` gives the hash of an earlier entry.
pub fn check(
    state: &impl State,
    ledger: &LedgerId,
    proposal: &Proposal,
    (by, proof, signer): (&PrincipalRef, &Proof, Option<&PrincipalRef>),
    hash_at: impl Fn(u64) -> Result<Option<Digest>>,
    now: Time,
) -> Result<()> {
    let Proposal {
        proposal_id, terms, ..
    } = proposal;
    match proof {
        Proof::Signed {
            head,
            message: signed,
            ..
        } => {
            let earliest = match terms {
                // A signature to resume is no good for a later stop.
                Terms::Resume { .. } => state.get::<Halt>(KILL_SWITCH)?.map_or(0, |halt| halt.seq),
                _ if terms.signed_at_filing() => 0,
                _ => proposal.filed_seq,
            };
            let good = head.seq >= earliest
                && hash_at(head.seq)?.as_ref() == Some(&head.hash)
                && *signed == message(ledger, proposal_id, terms, head)?
                && signer == Some(by);
            Code::BadSignature.unless(
                good,
                format_args!("the signature is not for {proposal_id} in this log"),
                format_args!("delegation proposal approve {proposal_id}"),
            )?;
        }
        Proof::Token { minted_with } => Code::GrantDenied.unless(
            state
                .get::<Token>(minted_with)?
                .is_some_and(|token| token.principal_ref == *by && mints(&token, terms, now)),
            "this token cannot approve that",
            format_args!("delegation proposal approve {proposal_id}"),
        )?,
    }
    Code::ProposalClosed.unless(
        proposal.status == ProposalStatus::Waiting && now < proposal.expires_at,
        format_args!("{proposal_id} no longer waits: it is {}", proposal.status),
        "delegation proposal list",
    )?;
    let approvers = Approvers::of(state, terms)?;
    let entitled = match terms {
        Terms::PrincipalAdd {
            public_key,
            role: Role::Admin,
            ..
        } if proposal.filed_seq == FOUNDING_SEQ => public_key.principal() == *by,
        _ => state
            .get::<Principal>(by)?
            .is_some_and(|principal| approvers.include(&principal)),
    };
    Code::PrincipalMismatch.unless(
        entitled,
        format_args!("only {approvers} can approve {proposal_id}, and this key is not theirs"),
        format_args!("they run: delegation proposal approve {proposal_id}"),
    )
}

/// A token stands in for its principal's key only to mint the unelevated grants of one consent.
pub fn mints(token: &Token, terms: &Terms, now: Time) -> bool {
    let Terms::Mint(mint) = terms else {
        return false;
    };
    Status::of(token.revoked_at, Some(token.expires_at), now) == Status::Active
        && token.mint.as_ref() == Some(&mint.grant.consent_id)
        && !mint.grant.level.is_elevated()
}
