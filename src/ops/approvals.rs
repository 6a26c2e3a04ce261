//! Taking a principal's signature, and giving a proposal its effect.

use super::{Access, Caller, Cx, Operation, proposals::ProposalView};
use crate::{
    decide::approval,
    model::{
        Attribution, Checkpoint, Code, Digest, Error, Event, LedgerId, PrincipalRef, Proof,
        Proposal, ProposalId, ProposalRef, Result, State, Terms, Via,
    },
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

impl Cx<'_, '_> {
    /// Applies a proposal, once, if the proof is good and its terms still hold. For a signature, `by` comes from `signed`.
    pub(super) fn approve(
        &mut self,
        id: &ProposalId,
        by: PrincipalRef,
        proof: Proof,
    ) -> Result<ProposalView> {
        let proposal = self.tx.need::<Proposal>(id)?;
        let hash_at = |seq| Ok(self.tx.line(seq)?.map(Digest::of));
        approval::check(
            self.tx,
            &self.tx.head.ledger_id,
            &proposal,
            (&by, &proof, Some(&by)),
            hash_at,
            self.now,
        )?;
        self.admit(&proposal.terms)?;
        self.log(Event::Approved {
            about: ProposalRef::new(id, &proposal.terms),
            by,
            proof,
        })?;
        self.proposal_view(&*self.tx.need(id)?)
    }

    /// The enrolled principal who signed these terms, and their proof.
    fn signed(
        &self,
        id: &ProposalId,
        terms: &Terms,
        head: Checkpoint,
        signature: String,
    ) -> Result<(PrincipalRef, Proof)> {
        let message = approval::message(&self.tx.head.ledger_id, id, terms, &head)?;
        Ok((
            approval::signer(&message, &signature)?,
            Proof::Signed {
                head,
                message,
                signature,
            },
        ))
    }

    /// Files terms that come signed, and approves them.
    pub(super) fn enact(&mut self, terms: Terms, signed: Signed) -> Result<ProposalView> {
        let proposal_id = signed.proposal_id.clone();
        self.file_and_approve(terms, signed)
            .map_err(|error| without_proposal(error, &proposal_id))
    }

    fn file_and_approve(&mut self, terms: Terms, signed: Signed) -> Result<ProposalView> {
        let Signed {
            proposal_id,
            head,
            signature,
        } = signed;
        let (signer, proof) = self.signed(&proposal_id, &terms, head, signature)?;
        self.caller = Caller::Local(Some(signer.clone()));
        self.me()?;
        self.file(
            proposal_id.clone(),
            terms,
            Attribution {
                by: signer.to_string(),
                via: Via::Key,
            },
        )?;
        self.approve(&proposal_id, signer, proof)
    }
}

/// A proposal that is signed at filing is not kept when it is refused, so nobody can be sent to approve it.
fn without_proposal(error: Error, id: &ProposalId) -> Error {
    if error.code != Code::BadSignature && !error.hint.contains(&**id) {
        return error;
    }
    let hint =
        "nothing was filed; whoever may approve this runs the same command with their own key";
    error.code.because(error.error.replace(&**id, "this"), hint)
}

/// Asks for what a signature has to cover besides the proposal.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct GetCheckpoint {}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct LogHead {
    #[serde(default)]
    pub schema: String,
    pub ledger_id: LedgerId,
    pub checkpoint: Checkpoint,
}

impl Operation for GetCheckpoint {
    type Output = LogHead;
    const ACCESS: Access = Access::Public;

    fn run(self, cx: &mut Cx) -> Result<LogHead> {
        Ok(LogHead {
            schema: "delegation.checkpoint/v1".into(),
            ledger_id: cx.tx.head.ledger_id.clone(),
            checkpoint: cx.tx.head.checkpoint(),
        })
    }
}

/// A signature over a proposal's terms.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Signed {
    pub proposal_id: ProposalId,
    /// The checkpoint that was signed.
    pub head: Checkpoint,
    /// An armored SSH signature, in the namespace `delegation`.
    pub signature: String,
}

#[skip_serializing_none]
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Approve {
    #[serde(flatten)]
    pub signed: Signed,
    /// The typed phrase, where the proposal has one.
    pub confirm: Option<String>,
}

impl Operation for Approve {
    type Output = ProposalView;
    const ACCESS: Access = Access::Sign;

    fn run(self, cx: &mut Cx) -> Result<ProposalView> {
        let Signed {
            proposal_id: ref id,
            head,
            signature,
        } = self.signed;
        // Until a signature has been checked, the answer must not tell whether the proposal exists.
        let proposal = cx.tx.get::<Proposal>(id)?.ok_or_else(approval::unsigned)?;
        let (by, proof) = cx.signed(id, &proposal.terms, head, signature)?;
        let view = cx.approve(id, by, proof)?;
        Code::Waiting.unless(
            view.confirmation.is_none() || view.confirmation == self.confirm,
            format_args!("{id} still waits: that is not its phrase"),
            format_args!("delegation proposal approve {id}"),
        )?;
        Ok(view)
    }
}

/// Approves a waiting action and more like it.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Similar {
    /// Terms with the intent `similar_actions`.
    pub terms: Terms,
    #[serde(flatten)]
    pub approval: Approve,
}

impl Operation for Similar {
    type Output = ProposalView;
    const ACCESS: Access = Access::Sign;

    fn run(self, cx: &mut Cx) -> Result<ProposalView> {
        let confirmed = matches!(self.terms, Terms::SimilarActions { .. })
            && self.terms.phrase()? == self.approval.confirm;
        Code::Waiting.unless(
            confirmed,
            "that is not the phrase for these terms",
            "delegation proposal approve ID --similar",
        )?;
        cx.enact(self.terms, self.approval.signed)
    }
}
