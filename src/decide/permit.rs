//! The proof that a command may start. Nothing starts one without it, and only this file makes one.

use super::verdict::Verdict;
use crate::model::{Disposition, IntentId, PrincipalRef, ProposalStatus};
use serde::{Deserialize, Serialize};

/// Permission to start one command.
///
/// It travels from the ledger to a client as a decision's `intent_id`, so reading a server's answer makes one too.
#[must_use]
#[derive(Clone, Debug, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(transparent)]
pub struct Permit {
    intent_id: Option<IntentId>,
}

impl Permit {
    /// The permit for an action that begins as `intent_id`, if the verdict allows it.
    pub fn of_verdict(verdict: &Verdict, intent_id: IntentId) -> Option<Self> {
        let is_allowed = verdict.answer.decision == Disposition::Allow;
        is_allowed.then_some(Self {
            intent_id: Some(intent_id),
        })
    }

    /// A person who has just signed a grant starts their own command under it, so that command is not judged.
    pub fn of_signer(
        mint: ProposalStatus,
        approved_by: Option<&str>,
        signer: &PrincipalRef,
    ) -> Option<Self> {
        let signed_it = mint == ProposalStatus::Approved && approved_by == Some(&**signer);
        signed_it.then_some(Self { intent_id: None })
    }

    /// The action that was begun, whose end has to be recorded. A signer's own command has none.
    pub fn intent_id(&self) -> Option<&IntentId> {
        self.intent_id.as_ref()
    }
}
