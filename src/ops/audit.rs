//! Reading the log.

use super::{
    Access, Caller, Cx, Operation, Paging, agents::Identity, consents::ConsentRecord,
    grants::GrantView, list, principals::PrincipalView,
};
use crate::{
    decide::chain::{Chain, Parties},
    ledger::{Page, Search},
    model::{
        ActionId, Code, Consent, Destination, Disposition, Entry, Event, Grant, GrantId,
        PrincipalRef, Proof, Proposal, ProposalId, ProposalRef, Result, RunId, State, StepAction,
        Subject, Tag, TaskId, Time,
    },
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_with::skip_serializing_none;

list!(Entries, "delegation.entry_list/v1", entries: Box<RawValue>);

impl Cx<'_, '_> {
    /// The tag on every entry that the caller may read. None if they may read all.
    fn readable(&self) -> Option<(Tag, &str)> {
        match &self.caller {
            caller if caller.sees_all() => None,
            Caller::Bearer(chain) => Some((Tag::Grant, &chain.grant.grant_id)),
            caller => Some((Tag::Principal, caller.principal().map_or("", |me| me))),
        }
    }
}

#[skip_serializing_none]
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema, clap::Args)]
#[group(skip)]
pub struct List {
    /// Only entries about this grant
    #[arg(long, value_name = "GRANT")]
    pub grant_id: Option<GrantId>,
    /// Only entries about this run
    #[arg(long, value_name = "RUN")]
    pub run_ref: Option<RunId>,
    /// Only entries about this task
    #[arg(long, value_name = "TASK")]
    pub task_ref: Option<TaskId>,
    /// Only what was done by or for this principal
    #[arg(long, value_name = "REF")]
    pub principal_ref: Option<PrincipalRef>,
    /// Only this action, such as git.push, or this kind of step, such as advance_step
    #[arg(long)]
    pub action: Option<String>,
    /// Only actions toward this destination
    #[arg(long)]
    pub destination: Option<Destination>,
    /// Only actions with this answer
    #[arg(long)]
    pub decision: Option<Disposition>,
    /// Only entries at or after this time
    #[arg(long, value_name = "TIME")]
    pub since: Option<Time>,
    /// Only entries before this time
    #[arg(long, value_name = "TIME")]
    pub until: Option<Time>,
    /// Read forward from this entry, rather than back from the end
    #[arg(long, value_name = "SEQ")]
    pub after: Option<u64>,
    #[command(flatten)]
    #[serde(flatten)]
    pub paging: Paging,
}

impl Operation for List {
    type Output = Entries;
    const ACCESS: Access = Access::Read;

    fn run(self, cx: &mut Cx) -> Result<Entries> {
        let named = |action: &String| {
            action.parse::<ActionId>().is_ok()
                || clap::ValueEnum::from_str(action, false).is_ok_and(|_: StepAction| true)
        };
        let hint = "pass one such as git.push or advance_step";
        Code::Invalid.unless(
            self.action.iter().all(named),
            "--action names no action",
            hint,
        )?;
        let filters = [
            (Tag::Destination, self.destination.as_deref()),
            (Tag::Run, self.run_ref.as_deref()),
            (Tag::Grant, self.grant_id.as_deref()),
            (Tag::Task, self.task_ref.as_deref()),
            (Tag::Action, self.action.as_deref()),
            (Tag::Decision, self.decision.map(Disposition::as_str)),
            (Tag::Principal, self.principal_ref.as_deref()),
        ];
        let tags = filters
            .into_iter()
            .filter_map(|(tag, value)| Some((tag, value?)))
            .chain(cx.readable())
            .collect();
        let search = Search {
            tags,
            since: self.since,
            until: self.until,
            after: self.after,
        };
        let Page { items, next_cursor } = cx.tx.search(&search, &self.paging)?;
        let items = items
            .into_iter()
            .map(RawValue::from_string)
            .collect::<Result<_, _>>()?;
        Ok(Entries::new(cx, Page { items, next_cursor }))
    }
}

#[derive(Serialize, Deserialize, JsonSchema, clap::Args)]
pub struct Why {
    /// The entry's number, as `audit list` prints it
    pub seq: u64,
}

#[skip_serializing_none]
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Provenance {
    pub schema: String,
    pub entry: Box<RawValue>,
    pub grant: Option<GrantView>,
    pub consent: Option<ConsentRecord>,
    pub agent: Option<Identity>,
    pub principal: Option<PrincipalView>,
    /// Who approved each link, from the entry up to the agent.
    pub approvals: Vec<Approval>,
}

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

impl Cx<'_, '_> {
    /// The approval of each of these proposals that has one, once.
    pub(super) fn approvals_of<'a>(
        &self,
        proposals: impl Iterator<Item = &'a ProposalId>,
    ) -> Result<Vec<Approval>> {
        let mut seen = std::collections::BTreeSet::new();
        proposals
            .filter(|id| seen.insert(*id))
            .filter_map(|id| self.approval(id).transpose())
            .collect()
    }

    fn approval(&self, proposal: &ProposalId) -> Result<Option<Approval>> {
        let Some(seq) = self.tx.need::<Proposal>(proposal)?.settled_seq else {
            return Ok(None);
        };
        Ok(match self.tx.entry(seq)? {
            Some(Entry {
                at,
                event: Event::Approved { about, by, proof },
                ..
            }) => Some(Approval {
                seq,
                at,
                about,
                by,
                proof,
            }),
            _ => None,
        })
    }
}

impl Operation for Why {
    type Output = Provenance;
    const ACCESS: Access = Access::Read;

    fn run(self, cx: &mut Cx) -> Result<Provenance> {
        let unknown = || Code::UnknownEntry.because("no such entry", "delegation audit list");
        let line = cx.tx.line(self.seq)?.ok_or_else(unknown)?;
        let entry = Entry::read(line.as_bytes())?;
        if cx
            .readable()
            .is_some_and(|own| !entry.event.tags().contains(&own))
        {
            return Err(unknown());
        }
        /// The ids that any entry may have at its top level.
        #[derive(Deserialize)]
        struct Names {
            proposal_id: Option<ProposalId>,
            #[serde(flatten)]
            subject: Subject,
        }
        let Names {
            proposal_id,
            subject,
        } = serde_json::from_str(&line)?;
        let grant = cx
            .tx
            .get::<Grant>(subject.grant_id.as_deref().unwrap_or_default())?;
        let chain = grant
            .map(|grant| Chain::load(cx.tx, &grant.grant_id))
            .transpose()?;
        let consent_id = chain
            .as_ref()
            .map(|chain| &chain.grant.terms.consent_id)
            .or(subject.consent_id.as_ref());
        let consent = cx.tx.get::<Consent>(consent_id.map_or("", |id| id))?;
        let parties = consent
            .map(|consent| Parties::load(cx.tx, &consent.terms.consent_id))
            .transpose()?;

        let links = chain
            .iter()
            .flat_map(Chain::links)
            .flat_map(Chain::proposals);
        let approvals = cx.approvals_of(
            proposal_id
                .iter()
                .chain(links)
                .chain(parties.iter().map(|it| &it.consent.proposal_id)),
        )?;
        Ok(Provenance {
            schema: "delegation.provenance/v1".into(),
            entry: RawValue::from_string(line)?,
            grant: chain.map(|chain| cx.grant_view(&chain)).transpose()?,
            consent: parties.as_ref().map(Into::into),
            agent: parties
                .as_ref()
                .map(|parties| cx.identity(&parties.agent))
                .transpose()?,
            principal: parties
                .as_ref()
                .map(|parties| cx.principal_view(&parties.principal))
                .transpose()?,
            approvals,
        })
    }
}
