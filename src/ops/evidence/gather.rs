//! Gathering a grant's evidence.

use super::{fetch::raw_line, index::Index};
use crate::{
    decide::chain::Chain,
    model::{Checkpoint, GrantId, LedgerId, Result, RunId, Time},
    ops::{
        Access, Operation,
        audit::{Approval, approvals_of},
        callers::Viewer,
        consents::ConsentRecord,
        context::Cx,
        grants::GrantView,
        runs::RunView,
        visibility::find_grant,
    },
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use std::collections::BTreeMap;

// Gathers all that the log holds about a grant and its sub-grants.
#[derive(Serialize, Deserialize, JsonSchema, clap::Args)]
pub struct GatherEvidence {
    /// The grant's id
    pub grant_id: GrantId,
    /// Give `entry_seqs` in place of `entries`, so that a long life can be fetched in pieces.
    #[arg(skip)]
    #[serde(default)]
    pub by_number: bool,
}

/// A grant's whole life. The lists of numbers point into `entries`.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Evidence {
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
    #[serde(skip_serializing_if = "Option::is_none")]
    pub entries: Option<Vec<Box<RawValue>>>,
    /// Their numbers, if it was gathered by number.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub entry_seqs: Option<Vec<u64>>,
}

impl Operation for GatherEvidence {
    type Caller = Viewer;
    type Output = Evidence;
    const ACCESS: Access = Access::Read;

    fn run(self, cx: &mut Cx, viewer: Viewer) -> Result<Evidence> {
        let chain = find_grant(cx, &viewer, &self.grant_id)?;
        let index = Index::of(cx, &self.grant_id)?;
        let runs = index.runs.iter().map(|id| RunView::load(cx, id));
        let mut evidence = Evidence {
            ledger_id: cx.tx.head.ledger_id.clone(),
            checkpoint: cx.tx.head.checkpoint(),
            grant: GrantView {
                schema: "delegation.evidence/v1".into(),
                ..GrantView::of(cx, &chain)?
            },
            consent: ConsentRecord::from(&chain.parties),
            confirmations: approvals_of(cx, chain.links().flat_map(Chain::proposals))?,
            revocation: Revocation::of(&chain, &index),
            runs: runs.collect::<Result<_>>()?,
            sub_grants: index.sub_grants.into_iter().collect(),
            checks: index.checks.into_iter().collect(),
            intents: index.intents.into_keys().collect(),
            denials: index.denials.into_keys().collect(),
            shown: index.shown.into_iter().collect(),
            entries: None,
            entry_seqs: None,
        };
        if self.by_number {
            evidence.entry_seqs = Some(index.all.into_iter().collect());
        } else {
            let lines = index.all.into_iter().map(|seq| raw_line(cx, seq));
            evidence.entries = Some(lines.collect::<Result<_>>()?);
        }
        Ok(evidence)
    }
}

/// When a grant was revoked, and what was tried under it afterwards.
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

impl Revocation {
    fn of(chain: &Chain, index: &Index) -> Option<Self> {
        let (revoked_at, revoked_by) = chain.revocation()?;
        let mut markers = BTreeMap::new();
        for (run_id, seqs) in &index.markers {
            markers.insert(run_id.clone(), seqs.iter().copied().collect());
        }
        Some(Self {
            revoked_at,
            revoked_by,
            markers,
            denials_after: seqs_when(&index.denials, |at| at >= revoked_at),
            // An action that was begun in the revocation's own millisecond came before it.
            intents_after: seqs_when(&index.intents, |at| at > revoked_at),
        })
    }
}

fn seqs_when(entries: &BTreeMap<u64, Time>, is_wanted: impl Fn(Time) -> bool) -> Vec<u64> {
    let wanted = entries.iter().filter(|(_, at)| is_wanted(**at));
    wanted.map(|(seq, _)| *seq).collect()
}
