//! One bundle that shows a grant's whole life.

use super::{Access, Cx, Op, audit::Approval, consents::ConsentRecord, grants::GrantView, runs::RunView};
use crate::{decide::chain::Chain, model::*};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Serialize, Deserialize, JsonSchema, clap::Args)]
pub struct Gather {
    /// The grant's id
    pub grant_id: GrantId,
}

/// The lists of numbers point into `entries`.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Evidence {
    pub schema: String,
    pub ledger_id: LedgerId,
    pub checkpoint: Checkpoint,
    #[serde(flatten)]
    pub grant: GrantView,
    pub consent: ConsentRecord,
    /// The signatures on the grant, its ancestors and their consents.
    pub confirmations: Vec<Approval>,
    pub sub_grants: Vec<GrantId>,
    pub runs: Vec<RunView>,
    /// Every decision. Each has the level, which the action boundary showed.
    pub checks: Vec<u64>,
    pub intents: Vec<u64>,
    pub denials: Vec<u64>,
    /// Where a run showed the elevated grant: at its start, and with the digest at its close.
    pub shown: Vec<u64>,
    pub revocation: Option<Revocation>,
    /// Every entry about the grant and its sub-grants, as it was hashed.
    pub entries: Vec<Box<RawValue>>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Revocation {
    pub revoked_at: Time,
    pub revoked_by: Option<String>,
    /// The `authority_revoked` entries of each run.
    pub markers: BTreeMap<RunId, Vec<u64>>,
    pub denials_after: Vec<u64>,
    /// Empty, unless the grant was somehow restored.
    pub intents_after: Vec<u64>,
}

impl Op for Gather {
    type Output = Evidence;
    const ACCESS: Access = Access::Look;

    fn run(self, cx: &mut Cx) -> Result<Evidence> {
        let chain = cx.chain(&self.grant_id)?;
        let (mut family, mut unread, mut lines) = (BTreeSet::new(), vec![self.grant_id.clone()], BTreeMap::new());
        while let Some(grant_id) = unread.pop() {
            family.insert(grant_id.clone());
            cx.tx.each_tagged((Tag::Grant, &grant_id), |line| {
                let entry = Entry::read(line.as_bytes())?;
                let child =
                    entry.event.sub_grant().filter(|(child, parent)| **parent == grant_id && !family.contains(*child));
                unread.extend(child.map(|(child, _)| child.clone()));
                lines.insert(entry.seq, (entry, line));
                Ok(())
            })?;
        }
        let those = |wanted: &dyn Fn(&Entry) -> bool| {
            lines.values().filter(|(entry, _)| wanted(entry)).map(|(entry, _)| entry.seq).collect()
        };
        let begins = |entry: &Entry| matches!(&entry.event, Event::Decided(decided) if decided.intent_id.is_some());
        let denies = |entry: &Entry| match &entry.event {
            Event::Decided(decided) => decided.decision == Disposition::Deny,
            event => matches!(event, Event::StepRefused { .. }),
        };
        let (mut runs, mut markers) = (BTreeSet::new(), BTreeMap::<_, Vec<_>>::new());
        for (entry, _) in lines.values() {
            match &entry.event {
                Event::RunCreated { run_id, .. } => drop(runs.insert(run_id)),
                Event::Approved { about, .. } => runs.extend(&about.subject.run_id),
                Event::Marked(change) => markers.entry(change.run_id.clone()).or_default().push(entry.seq),
                _ => {}
            }
        }
        let revocation = chain.revocation().map(|(revoked_at, revoked_by)| Revocation {
            revoked_at,
            revoked_by,
            markers,
            denials_after: those(&|entry| entry.at >= revoked_at && denies(entry)),
            intents_after: those(&|entry| entry.at > revoked_at && begins(entry)),
        });
        Ok(Evidence {
            schema: "delegation.evidence/v1".into(),
            ledger_id: cx.tx.head.ledger_id.clone(),
            checkpoint: cx.tx.head.checkpoint(),
            grant: cx.grant_view(&chain)?,
            consent: (&chain.parties).into(),
            confirmations: cx.approvals_of(chain.links().flat_map(Chain::proposals))?,
            sub_grants: family.into_iter().filter(|id| *id != self.grant_id).collect(),
            runs: runs.into_iter().map(|id| cx.run_view(id)).collect::<Result<_>>()?,
            checks: those(&|entry| matches!(entry.event, Event::Decided(_))),
            intents: those(&begins),
            denials: those(&denies),
            shown: those(&|entry| matches!(entry.event, Event::Shown { .. })),
            revocation,
            entries: lines.into_values().map(|(_, line)| RawValue::from_string(line)).collect::<Result<_, _>>()?,
        })
    }
}
