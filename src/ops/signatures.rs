//! Checking a principal's proof, and giving a proposal its effect. All widening of authority comes through here.

use super::{
    callers::enrolled_principal,
    context::Cx,
    filing,
    logging::log,
    proposals::{ProposalView, check_admissible},
    retention,
};
use crate::{
    decide::{
        approval::{self, Effect},
        keys,
        passkeys::{self, Assertion},
    },
    ledger::Selection,
    model::{
        Attribution, Checkpoint, Code, Digest, Error, Event, KeyId, PrincipalKey, PrincipalRef,
        Proof, Proposal, ProposalId, ProposalRef, Result, State, Terms, Via,
    },
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A signature over a proposal's terms.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Signed {
    pub proposal_id: ProposalId,
    /// The checkpoint that was signed.
    pub head: Checkpoint,
    /// An armored SSH signature, in the namespace `delegation`; or a passkey's WebAuthn assertion, as JSON.
    pub signature: String,
}

impl Signed {
    /// What its sender is told if it does not verify.
    pub(super) fn refusal(&self) -> Error {
        if passkeys::is_assertion(&self.signature) {
            return passkeys::refusal();
        }
        approval::unsigned()
    }
}

/// Somebody whose proof has been checked to be theirs. Whether they may approve is for `approve` to say.
pub struct Approver {
    pub principal_ref: PrincipalRef,
    pub proof: Proof,
}

impl Approver {
    /// Whoever made this signature, if it is a good one over these terms in this ledger.
    pub fn by_signature(cx: &Cx, terms: &Terms, signed: Signed) -> Result<Self> {
        let Signed {
            proposal_id,
            head,
            signature,
        } = signed;
        let message = approval::message(&cx.tx.head.ledger_id, &proposal_id, terms, &head)?;
        let is_by_passkey = passkeys::is_assertion(&signature);
        let key_id = if is_by_passkey {
            signing_passkey(cx, &message, &signature)?
        } else {
            approval::signer(&message, &signature)?
        };
        Ok(Self {
            principal_ref: keys::holder(cx.tx, &key_id)?,
            proof: Proof::Signed {
                head,
                message,
                signature,
                passkey: is_by_passkey.then_some(key_id),
            },
        })
    }

    /// How the log names a signer.
    fn attribution(&self) -> Attribution {
        Attribution {
            by: self.principal_ref.to_string(),
            via: Via::Key,
        }
    }
}

/// The passkey that signed `message`. Anybody can enrol one under another's credential id, so each that has the id is tried.
fn signing_passkey(cx: &Cx, message: &str, signature: &str) -> Result<KeyId> {
    let assertion = Assertion::read(signature).ok_or_else(passkeys::refusal)?;
    let named: Vec<PrincipalKey> = cx.tx.all(Selection::With("credential_id", &assertion.id))?;
    let signer = named.into_iter().find(|key| assertion.is_by(key, message));
    Ok(signer.ok_or_else(passkeys::refusal)?.key_id)
}

/// Applies a proposal, once, if the approver is entitled and the terms can still take effect.
/// A signature that is short of a quorum is logged, and the proposal goes on waiting.
pub fn approve(cx: &mut Cx, id: &ProposalId, approver: Approver) -> Result<ProposalView> {
    let Approver {
        principal_ref: by,
        proof,
    } = approver;
    let proposal = cx.tx.need::<Proposal>(id)?;
    let hash_at = |seq| Ok(cx.tx.line(seq)?.map(Digest::of));
    let effect = approval::check(
        cx.tx,
        &cx.tx.head.ledger_id,
        &proposal,
        (&by, &proof, Some(&by)),
        hash_at,
        cx.now,
    )?;
    check_admissible(cx, &proposal.terms)?;
    let about = ProposalRef::new(id, &proposal.terms);
    if effect == Effect::Counts {
        log(cx, Event::Signed { about, by, proof })?;
        return ProposalView::load(cx, id);
    }
    log(cx, Event::Approved { about, by, proof })?;
    if matches!(proposal.terms, Terms::PolicyChange { member: None, .. }) {
        retention::erase_after_policy_change(cx)?;
    }
    ProposalView::load(cx, id)
}

/// Terms that came signed, and have taken effect.
pub struct Enacted {
    pub proposal: ProposalView,
    pub signer: Attribution,
}

/// Files terms that come signed, and approves them in the same step.
pub fn enact(cx: &mut Cx, terms: Terms, signed: Signed) -> Result<Enacted> {
    let proposal_id = signed.proposal_id.clone();
    let enacted = file_and_approve(cx, terms, signed);
    enacted.map_err(|error| without_proposal(error, &proposal_id))
}

fn file_and_approve(cx: &mut Cx, terms: Terms, signed: Signed) -> Result<Enacted> {
    let proposal_id = signed.proposal_id.clone();
    let approver = Approver::by_signature(cx, &terms, signed)?;
    enrolled_principal(cx, &approver.principal_ref)?;
    let signer = approver.attribution();
    filing::file(cx, proposal_id.clone(), terms, signer.clone())?;
    let proposal = approve(cx, &proposal_id, approver)?;
    Ok(Enacted { proposal, signer })
}

/// A proposal that is signed at filing is not kept when it is refused, so the error must not send anybody to approve it.
fn without_proposal(error: Error, id: &ProposalId) -> Error {
    if error == passkeys::refusal() {
        return error;
    }
    let points_at_proposal = error.code == Code::BadSignature || error.hint.contains(&**id);
    if !points_at_proposal {
        return error;
    }
    error.code.because(
        error.error.replace(&**id, "this"),
        "nothing was filed; whoever may approve this runs the same command with their own key",
    )
}
