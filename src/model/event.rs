//! The log's entries. `docs/log-format.md` describes them for other programs; a released field never changes.

use super::*;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;
use std::{fmt, str::FromStr};

/// The version of the ledger's tables and of its entries.
pub const FORMAT: u32 = 1;
pub const MAX_LINE_BYTES: usize = 1 << 20;

#[derive(Debug, Serialize, Deserialize)]
pub struct Entry {
    pub seq: u64,
    pub prev: Digest,
    pub at: Time,
    #[serde(flatten)]
    pub event: Event,
}

#[skip_serializing_none]
#[derive(Debug, Serialize, Deserialize)]
#[serde(tag = "type")]
pub enum Event {
    #[serde(rename = "ledger.created")]
    Created { ledger_id: LedgerId, vault_id: Tenant, format: u32 },
    #[serde(rename = "proposal.filed")]
    Filed {
        #[serde(flatten)]
        about: About,
        #[serde(flatten)]
        by: By,
        expires_at: Time,
        terms: Terms,
    },
    /// The only entry that widens authority. What it creates follows from the proposal's terms.
    #[serde(rename = "proposal.approved")]
    Approved {
        #[serde(flatten)]
        about: About,
        by: PrincipalRef,
        #[serde(flatten)]
        proof: Proof,
    },
    #[serde(rename = "proposal.rejected")]
    Rejected {
        #[serde(flatten)]
        about: About,
        #[serde(flatten)]
        by: By,
    },
    #[serde(rename = "proposal.expired")]
    Expired {
        #[serde(flatten)]
        about: About,
    },
    #[serde(rename = "agent.suspended")]
    AgentSuspended {
        agent_id: AgentId,
        #[serde(flatten)]
        by: By,
    },
    #[serde(rename = "agent.revoked")]
    AgentRevoked {
        agent_id: AgentId,
        #[serde(flatten)]
        by: By,
    },
    #[serde(rename = "consent.revoked")]
    ConsentRevoked {
        consent_id: ConsentId,
        principal_ref: PrincipalRef,
        #[serde(flatten)]
        by: By,
    },
    #[serde(rename = "grant.revoked")]
    GrantRevoked {
        grant_id: GrantId,
        principal_ref: PrincipalRef,
        #[serde(flatten)]
        by: By,
    },
    #[serde(rename = "token.revoked")]
    TokenRevoked {
        token_id: TokenId,
        principal_ref: PrincipalRef,
        #[serde(flatten)]
        by: By,
    },
    #[serde(rename = "step.recorded")]
    Step { grant_id: GrantId, record: StepRecord },
    #[serde(rename = "step.refused")]
    StepRefused { grant_id: GrantId, principal_ref: PrincipalRef, action: StepAction, code: Code },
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
        outcome: Ending,
        exit_status: Option<u8>,
        #[serde(flatten)]
        by: By,
    },
    /// With no `by`, the stop file was found.
    #[serde(rename = "kill_switch.latched")]
    Halted { by: Option<String>, reason_sha256: Option<Digest> },
}

/// The proposal that an entry is about.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct About {
    pub proposal_id: ProposalId,
    pub intent: String,
    #[serde(flatten)]
    pub subject: Subject,
}

impl About {
    pub fn new(proposal_id: &ProposalId, terms: &Terms) -> Self {
        Self { proposal_id: proposal_id.clone(), intent: terms.intent().into(), subject: terms.subject() }
    }
}

/// Who did something that takes no signature: a principal's ref, a grant's id, or `local`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct By {
    pub by: String,
    pub via: Via,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Proof {
    Signed { head: Checkpoint, message: String, signature: String },
    Token { minted_with: TokenId },
}

/// `knowtation.delegation_audit/v0`.
#[skip_serializing_none]
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StepRecord {
    pub schema: String,
    pub audit_id: AuditId,
    pub grant_id: GrantId,
    pub actor_agent_id: AgentId,
    pub principal_ref: PrincipalRef,
    pub task_ref: Option<TaskId>,
    pub run_ref: Option<RunId>,
    pub flow_id: Option<FlowId>,
    pub flow_version: Option<FlowVersion>,
    pub step_id: Option<StepId>,
    pub action: StepAction,
    pub evidence_refs: Vec<EvidenceRef>,
    pub occurred_at: Time,
    pub execution_location: Option<Location>,
}

/// A place in the log, written `SEQ:HASH`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Checkpoint {
    pub seq: u64,
    pub hash: Digest,
}

impl FromStr for Checkpoint {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parse = |(seq, hash): (&str, &str)| Some(Self { seq: seq.parse().ok()?, hash: hash.parse().ok()? });
        let checkpoint = text.split_once(':').and_then(parse).filter(|checkpoint| checkpoint.seq > 0);
        checkpoint.ok_or("expected SEQ:HASH, as `delegation audit checkpoint` prints")
    }
}

impl TryFrom<String> for Checkpoint {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

impl From<Checkpoint> for String {
    fn from(checkpoint: Checkpoint) -> Self {
        checkpoint.to_string()
    }
}

impl fmt::Display for Checkpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.seq, self.hash)
    }
}

/// What the log can be searched by. The numbers are stored.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tag {
    Grant = 1,
    Principal = 2,
    Run = 3,
    Task = 4,
    Action = 5,
    Destination = 6,
    Decision = 7,
}

impl Event {
    pub fn tags(&self) -> Vec<(Tag, &str)> {
        use Tag::*;
        let tags: Vec<(Tag, Option<&str>)> = match self {
            Self::Created { .. } => vec![],
            Self::Filed { about, by: By { by, .. }, .. } | Self::Rejected { about, by: By { by, .. } } => {
                about.tags(Some(by))
            }
            Self::Approved { about, by, .. } => {
                [about.tags(Some(by)), vec![(Action, Some(CLOCK_RESET).filter(|reset| about.intent == *reset))]]
                    .concat()
            }
            Self::Expired { about } => about.tags(None),
            Self::AgentSuspended { by, .. } | Self::AgentRevoked { by, .. } => vec![(Principal, Some(&by.by))],
            Self::ConsentRevoked { principal_ref, by, .. } | Self::TokenRevoked { principal_ref, by, .. } => {
                vec![(Principal, Some(principal_ref)), (Principal, Some(&by.by))]
            }
            Self::GrantRevoked { grant_id, principal_ref, by } => {
                vec![(Grant, Some(grant_id)), (Principal, Some(principal_ref)), (Principal, Some(&by.by))]
            }
            Self::Step { grant_id, record } | Self::Delegated { grant_id, record, .. } => vec![
                (Grant, Some(grant_id)),
                (Grant, Some(&record.grant_id)),
                (Principal, Some(&record.principal_ref)),
                (Action, Some(record.action.as_str())),
                (Run, record.run_ref.as_deref()),
                (Task, record.task_ref.as_deref()),
            ],
            Self::Halted { by, .. } => vec![(Principal, by.as_deref())],
            Self::Decided(decided) => {
                let acts = decided.request.acts.iter();
                let each =
                    acts.flat_map(|act| [(Action, Some(&*act.action)), (Destination, act.destination.as_deref())]);
                let whole = [
                    (Grant, decided.grant_id.as_deref()),
                    (Principal, decided.principal_ref.as_deref()),
                    (Decision, Some(decided.decision.as_str())),
                    (Run, decided.run_ref.as_deref()),
                    (Task, decided.task_ref.as_deref()),
                ];
                each.chain(whole).collect()
            }
            Self::StepRefused { grant_id, principal_ref, .. } | Self::Finished { grant_id, principal_ref, .. } => {
                vec![(Grant, Some(grant_id)), (Principal, Some(principal_ref))]
            }
        };
        let mut distinct = Vec::new();
        for tag in tags.into_iter().filter_map(|(tag, value)| Some((tag, value?))) {
            if !distinct.contains(&tag) {
                distinct.push(tag);
            }
        }
        distinct
    }
}

impl About {
    fn tags<'a>(&'a self, by: Option<&'a str>) -> Vec<(Tag, Option<&'a str>)> {
        let Subject { grant_id, principal_ref, .. } = &self.subject;
        vec![(Tag::Grant, grant_id.as_deref()), (Tag::Principal, principal_ref.as_deref()), (Tag::Principal, by)]
    }
}
