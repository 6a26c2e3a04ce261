//! The chain of authority behind one entry.

use super::{
    story::Story,
    telling::{Grounds, Judged, tell},
};
use crate::{
    decide::chain::{Chain, Parties},
    model::{
        Code, Consent, Entry, Event, Grant, PrincipalRef, Proof, Proposal, ProposalId, ProposalRef,
        Result, Rule, State, Subject, Time,
    },
    ops::{
        Access, Operation, agents::Identity, callers::Viewer, consents::ConsentRecord, context::Cx,
        grants::GrantView, principals::PrincipalView, visibility::required_tag,
    },
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_with::skip_serializing_none;
use std::collections::BTreeSet;

// Shows who did something, and on whose word.
#[derive(Serialize, Deserialize, JsonSchema, clap::Args)]
pub struct Why {
    /// The entry's number, as `audit list` prints it
    pub seq: u64,
}

/// An entry, with the grant, consent, agent and principal that it stands on.
#[skip_serializing_none]
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Provenance {
    pub schema: String,
    pub entry: Box<RawValue>,
    /// For a decision, the command as it is kept, unless it has been erased.
    pub command: Option<String>,
    pub grant: Option<GrantView>,
    pub consent: Option<ConsentRecord>,
    pub agent: Option<Identity>,
    pub principal: Option<PrincipalView>,
    /// Who approved each link, from the entry up to the agent.
    pub approvals: Vec<Approval>,
    #[serde(default)]
    pub story: Story,
}

/// The entry in which a proposal was approved.
#[skip_serializing_none]
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Approval {
    pub seq: u64,
    pub at: Time,
    #[serde(flatten)]
    pub about: ProposalRef,
    pub by: PrincipalRef,
    #[serde(flatten)]
    pub proof: Proof,
}

/// The ids that any entry may have at its top level.
#[derive(Deserialize)]
struct NamedIds {
    proposal_id: Option<ProposalId>,
    #[serde(flatten)]
    subject: Subject,
}

impl Operation for Why {
    type Caller = Viewer;
    type Output = Provenance;
    const ACCESS: Access = Access::Read;

    fn run(self, cx: &mut Cx, viewer: Viewer) -> Result<Provenance> {
        let line = find_line(cx, &viewer, self.seq)?;
        let NamedIds {
            proposal_id,
            subject,
        } = serde_json::from_str(&line)?;
        let chain = chain_behind(cx, &subject)?;
        let parties = match &chain {
            Some(chain) => Some(chain.parties.clone()),
            None => parties_behind(cx, &subject)?,
        };

        let entry = Entry::read(line.as_bytes())?;
        let judged = Judged::behind(cx, &entry, proposal_id.as_ref())?;
        let of_rules = rule_proposals(cx, judged.as_ref())?;
        let mut proposals = Vec::from_iter(&proposal_id);
        proposals.extend(&of_rules);
        if let Some(chain) = &chain {
            proposals.extend(chain.links().flat_map(Chain::proposals));
        }
        if let Some(parties) = &parties {
            proposals.push(&parties.consent.proposal_id);
        }

        let grounds = Grounds {
            chain: chain.as_ref(),
            principal: subject.principal_ref.as_ref(),
            proposals: &proposals,
        };

        let mut provenance = Provenance {
            schema: "delegation.provenance/v1".into(),
            story: tell(cx, entry.seq, judged.as_ref(), &grounds)?,
            command: kept_command(cx, &entry)?,
            entry: RawValue::from_string(line)?,
            grant: None,
            consent: None,
            agent: None,
            principal: None,
            approvals: approvals_of(cx, proposals)?,
        };
        if let Some(chain) = &chain {
            provenance.grant = Some(GrantView::of(cx, chain)?);
        }
        if let Some(parties) = &parties {
            provenance.consent = Some(ConsentRecord::from(parties));
            provenance.agent = Some(Identity::of(cx, &parties.agent)?);
            provenance.principal = Some(PrincipalView::of(cx, &parties.principal)?);
        }
        Ok(provenance)
    }
}

/// An entry's line, if the viewer may read it.
fn find_line(cx: &Cx, viewer: &Viewer, seq: u64) -> Result<String> {
    if let Some(line) = cx.tx.line(seq)? {
        let entry = Entry::read(line.as_bytes())?;
        if required_tag(viewer).is_none_or(|tag| entry.event.tags().contains(&tag)) {
            return Ok(line);
        }
    }
    Err(Code::UnknownEntry.because("no such entry", "delegation audit list"))
}

/// The proposal that made each standing rule that a decision names.
fn rule_proposals(cx: &Cx, judged: Option<&Judged>) -> Result<Vec<ProposalId>> {
    let mut proposals = Vec::new();
    if let Some(Judged { decided, .. }) = judged {
        for rule_id in decided.rules.keys() {
            proposals.push(cx.tx.need::<Rule>(rule_id)?.proposal_id.clone());
        }
    }
    Ok(proposals)
}

fn kept_command(cx: &Cx, entry: &Entry) -> Result<Option<String>> {
    match entry.event.kept_command() {
        Some(digest) => cx.tx.text_of_entry(digest),
        None => Ok(None),
    }
}

/// An entry can name a grant that was never approved, and that has no chain.
fn chain_behind(cx: &Cx, subject: &Subject) -> Result<Option<Chain>> {
    match &subject.grant_id {
        Some(id) if cx.tx.get::<Grant>(id)?.is_some() => Chain::load(cx.tx, id).map(Some),
        _ => Ok(None),
    }
}

fn parties_behind(cx: &Cx, subject: &Subject) -> Result<Option<Parties>> {
    match &subject.consent_id {
        Some(id) if cx.tx.get::<Consent>(id)?.is_some() => Parties::load(cx.tx, id).map(Some),
        _ => Ok(None),
    }
}

/// The approval of each of these proposals that has one, once.
pub fn approvals_of<'a>(
    cx: &Cx,
    proposals: impl IntoIterator<Item = &'a ProposalId>,
) -> Result<Vec<Approval>> {
    let mut seen = BTreeSet::new();
    let mut approvals = Vec::new();
    for proposal_id in proposals {
        let is_new = seen.insert(proposal_id);
        if is_new {
            approvals.extend(approval_of(cx, proposal_id)?);
        }
    }
    Ok(approvals)
}

fn approval_of(cx: &Cx, proposal_id: &ProposalId) -> Result<Option<Approval>> {
    let proposal = cx.tx.need::<Proposal>(proposal_id)?;
    if let Some(Entry { seq, at, event, .. }) = cx.tx.entry_that_settled(&proposal)?
        && let Event::Approved { about, by, proof } = event
    {
        return Ok(Some(Approval {
            seq,
            at,
            about,
            by,
            proof,
        }));
    }
    Ok(None)
}
