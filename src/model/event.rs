//! The log's entries. `docs/log-format.md` describes them for other programs; a released field never changes.

use super::{
    AgentId, CLOCK_RESET, Checkpoint, Code, ConsentId, Decided, Digest, GrantId, GrantTerms, InRun,
    IntentId, Issuer, KeyId, LedgerId, Level, Moment, Outcome, PrincipalRef, ProposalId,
    Restriction, RuleId, RunChange, RunId, RunOperation, RunTerms, StepAction, StepRecord, Subject,
    Tenant, Terms, Time, TokenId, Via, Withdrawal, is_default,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

/// The version of the ledger's tables and of its entries.
pub const FORMAT: u32 = 2;
/// The longest that an entry's line can be.
pub const MAX_LINE_BYTES: usize = 1 << 20;

/// One line of the log. `prev` is the digest of the line before it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entry {
    pub seq: u64,
    pub prev: Digest,
    pub at: Time,
    #[serde(flatten)]
    pub event: Event,
}

/// Defines the variants twice, since `entry_reader` needs a form of the enum that has no tag.
macro_rules! events {
    ($($variants:tt)*) => {
        /// What an entry records.
        #[skip_serializing_none]
        #[derive(Clone, Debug, Serialize, Deserialize)]
        #[serde(tag = "type")]
        pub enum Event { $($variants)* }

        /// Reads an event whose type is known already.
        #[derive(Deserialize)]
        #[serde(remote = "Event")]
        pub(super) enum ByType { $($variants)* }
    };
}

events! {
    #[serde(rename = "ledger.created")]
    Created { ledger_id: LedgerId, vault_id: Tenant, format: u32 },
    #[serde(rename = "proposal.filed")]
    Filed {
        #[serde(flatten)]
        about: ProposalRef,
        #[serde(flatten)]
        by: Attribution,
        expires_at: Time,
        terms: Terms,
    },
    /// The only entry that widens authority. What it creates follows from the proposal's terms.
    #[serde(rename = "proposal.approved")]
    Approved {
        #[serde(flatten)]
        about: ProposalRef,
        by: PrincipalRef,
        #[serde(flatten)]
        proof: Proof,
    },
    /// A signature that leaves its proposal short of a quorum. The one that completes it is the approval.
    #[serde(rename = "proposal.signed")]
    Signed {
        #[serde(flatten)]
        about: ProposalRef,
        by: PrincipalRef,
        #[serde(flatten)]
        proof: Proof,
    },
    #[serde(rename = "proposal.rejected")]
    Rejected {
        #[serde(flatten)]
        about: ProposalRef,
        #[serde(flatten)]
        by: Attribution,
        reason_sha256: Option<Digest>,
        /// Set if nobody turned it down. `by` is then whoever recorded that.
        withdrawn: Option<Withdrawal>,
    },
    #[serde(rename = "proposal.expired")]
    Expired {
        #[serde(flatten)]
        about: ProposalRef,
    },
    #[serde(rename = "agent.suspended")]
    AgentSuspended {
        agent_id: AgentId,
        #[serde(flatten)]
        by: Attribution,
        /// Whether an admin did it, so that only an admin can undo it.
        #[serde(default, skip_serializing_if = "is_default")]
        by_admin: bool,
    },
    #[serde(rename = "agent.revoked")]
    AgentRevoked {
        agent_id: AgentId,
        #[serde(flatten)]
        by: Attribution,
    },
    #[serde(rename = "consent.revoked")]
    ConsentRevoked {
        consent_id: ConsentId,
        principal_ref: PrincipalRef,
        #[serde(flatten)]
        by: Attribution,
    },
    #[serde(rename = "grant.revoked")]
    GrantRevoked {
        grant_id: GrantId,
        principal_ref: PrincipalRef,
        #[serde(flatten)]
        by: Attribution,
    },
    #[serde(rename = "token.revoked")]
    TokenRevoked {
        token_id: TokenId,
        principal_ref: PrincipalRef,
        #[serde(flatten)]
        by: Attribution,
    },
    #[serde(rename = "rule.revoked")]
    RuleRevoked {
        rule_id: RuleId,
        principal_ref: PrincipalRef,
        #[serde(flatten)]
        by: Attribution,
    },
    /// A member narrowed their own policy, which takes no signature.
    #[serde(rename = "policy.narrowed")]
    Narrowed { principal_ref: PrincipalRef, via: Via, added: Restriction },
    #[serde(rename = "step.recorded")]
    Step {
        grant_id: GrantId,
        #[serde(flatten)]
        within: InRun,
        record: StepRecord,
    },
    #[serde(rename = "step.refused")]
    StepRefused {
        grant_id: GrantId,
        principal_ref: PrincipalRef,
        #[serde(flatten)]
        within: InRun,
        action: StepAction,
        code: Code,
    },
    /// A sub-grant for the same agent. It adds nothing, so nobody signs it.
    #[serde(rename = "grant.delegated")]
    Delegated { grant_id: GrantId, secret_sha256: Digest, terms: Box<GrantTerms>, record: StepRecord },
    #[serde(rename = "koder.admin.action")]
    Decided(Box<Decided>),
    #[serde(rename = "action.finished")]
    Finished {
        intent_id: IntentId,
        grant_id: GrantId,
        principal_ref: PrincipalRef,
        #[serde(flatten)]
        within: InRun,
        outcome: Outcome,
        exit_status: Option<u8>,
        /// None if its lease ran out.
        by: Option<String>,
    },
    #[serde(rename = "run.created")]
    RunCreated { run_id: RunId, grant_id: GrantId, principal_ref: PrincipalRef, terms: Box<RunTerms> },
    #[serde(rename = "run.refused")]
    RunRefused {
        grant_id: GrantId,
        principal_ref: PrincipalRef,
        operation: RunOperation,
        /// The run that was asked for.
        run_ref: Option<RunId>,
        code: Code,
    },
    #[serde(rename = "run.changed")]
    RunChanged(Box<RunChange>),
    #[serde(rename = "authority_revoked")]
    RunRevoked(Box<RunChange>),
    #[serde(rename = "budget_reached")]
    BudgetReached(Box<RunChange>),
    #[serde(rename = "authority.shown")]
    Shown { run_id: RunId, grant_id: GrantId, principal_ref: PrincipalRef, level: Level, moment: Moment },
    /// With no `by`, the stop file was found.
    #[serde(rename = "kill_switch.latched")]
    Halted { by: Option<String>, reason_sha256: Option<Digest> },
    /// Kept commands were erased: by age, or by somebody who named their entries.
    #[serde(rename = "texts.erased")]
    TextsErased {
        count: u64,
        /// By age: none of them was judged after this.
        judged_until: Option<Time>,
        /// By hand: the entries that were named.
        seqs: Option<Vec<u64>>,
        by: Option<String>,
        via: Option<Via>,
    },
}

/// The proposal that an entry is about.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ProposalRef {
    pub proposal_id: ProposalId,
    pub intent: String,
    #[serde(flatten)]
    pub subject: Subject,
}

impl ProposalRef {
    /// How an entry names the proposal with these terms.
    pub fn new(proposal_id: &ProposalId, terms: &Terms) -> Self {
        Self {
            proposal_id: proposal_id.clone(),
            intent: terms.intent().into(),
            subject: terms.subject(),
        }
    }
}

/// Who did something that takes no signature: a principal's ref, a grant's id, or `local`.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Attribution {
    pub by: String,
    pub via: Via,
}

/// What shows that a principal approved: their signature, or a token that they issued.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum Proof {
    Signed {
        head: Checkpoint,
        message: String,
        signature: String,
        /// The passkey that made the signature. An SSH signature names its own key.
        #[serde(skip_serializing_if = "Option::is_none")]
        passkey: Option<KeyId>,
    },
    Token {
        minted_with: TokenId,
    },
    /// The org's policy lets the job in the terms mint them. This is that job's issuer.
    Workload {
        minted_for: Issuer,
    },
}

impl Proof {
    /// The passkey that it names, if it is a passkey's signature.
    pub fn passkey(&self) -> Option<&KeyId> {
        match self {
            Self::Signed { passkey, .. } => passkey.as_ref(),
            Self::Token { .. } | Self::Workload { .. } => None,
        }
    }
}

impl Event {
    /// Whether it can end grants.
    pub fn revokes(&self) -> bool {
        match self {
            Self::Approved { about, .. } => matches!(
                about.intent.as_str(),
                "principal_remove" | "key_add" | "key_remove" | "agent_identity_update"
            ),
            Self::AgentRevoked { .. }
            | Self::ConsentRevoked { .. }
            | Self::GrantRevoked { .. }
            | Self::TokenRevoked { .. } => true,
            Self::Created { .. }
            | Self::Filed { .. }
            | Self::Signed { .. }
            | Self::Rejected { .. }
            | Self::Expired { .. }
            | Self::AgentSuspended { .. }
            | Self::RuleRevoked { .. }
            | Self::Narrowed { .. }
            | Self::Step { .. }
            | Self::StepRefused { .. }
            | Self::Delegated { .. }
            | Self::Decided(_)
            | Self::Finished { .. }
            | Self::RunCreated { .. }
            | Self::RunRefused { .. }
            | Self::RunChanged(_)
            | Self::RunRevoked(_)
            | Self::BudgetReached(_)
            | Self::TextsErased { .. }
            | Self::Shown { .. }
            | Self::Halted { .. } => false,
        }
    }

    /// Whether it approves a reset of the clock, after which the log's times may fall.
    pub fn resets_clock(&self) -> bool {
        matches!(self, Self::Approved { about, .. } if about.intent == CLOCK_RESET)
    }

    /// The digest of the command that is kept for it: a decision's, or a run's own.
    pub fn kept_command(&self) -> Option<&Digest> {
        if let Self::Decided(decided) = self {
            return decided.text_sha256.as_ref();
        }
        if let Self::RunCreated { terms, .. } = self {
            return terms.text_sha256.as_ref();
        }
        None
    }

    /// The digest of the command, label, reason or objective that goes with it.
    pub fn text_sha256(&self) -> Option<&Digest> {
        if let Some(command) = self.kept_command() {
            return Some(command);
        }
        if let Self::Halted { reason_sha256, .. } | Self::Rejected { reason_sha256, .. } = self {
            return reason_sha256.as_ref();
        }
        if let Self::RunCreated { terms, .. } = self {
            return terms.objective_sha256.as_ref();
        }
        // An action's terms name its exact command, which only that proposal's card shows.
        if let Self::Filed { terms, .. } = self
            && !matches!(terms, Terms::Action { .. })
        {
            return terms.texts().first().copied();
        }
        None
    }

    /// The sub-grant that it makes or proposes, and that one's parent.
    pub fn sub_grant(&self) -> Option<(&GrantId, &GrantId)> {
        if let Self::Delegated {
            grant_id, terms, ..
        } = self
        {
            return Some((grant_id, terms.parent_grant_id.as_ref()?));
        }
        if let Self::Filed { terms, .. } = self
            && let Terms::Mint(mint) = terms
        {
            return Some((&mint.grant_id, mint.grant.parent_grant_id.as_ref()?));
        }
        None
    }
}
