//! Fetching the entries of a grant's evidence, a piece at a time.

use crate::{
    decide::chain::Chain,
    model::{Code, Entry, Error, Event, Grant, GrantId, Proposal, Result, State, Tag, Terms},
    ops::{Access, Operation, callers::Viewer, context::Cx, visibility::find_grant},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

/// Fetches entries of a bundle that was gathered by number.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct FetchEvidence {
    pub grant_id: GrantId,
    /// At most 1000 of the bundle's `entry_seqs`.
    pub seqs: Vec<u64>,
}

impl FetchEvidence {
    /// How many entries one request can ask for.
    pub const MAX_ENTRIES: usize = 1000;
    const MAX_BYTES: usize = 4 << 20;
}

/// Some entries of a grant's evidence.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Fetched {
    pub schema: String,
    /// The first of those that were asked for, as many as fit in a few MiB.
    pub entries: Vec<Box<RawValue>>,
}

impl Operation for FetchEvidence {
    type Caller = Viewer;
    type Output = Fetched;
    const ACCESS: Access = Access::Read;

    fn run(self, cx: &mut Cx, viewer: Viewer) -> Result<Fetched> {
        Code::Invalid.unless(
            self.seqs.len() <= Self::MAX_ENTRIES,
            format_args!("at most {} entries are fetched at once", Self::MAX_ENTRIES),
            "ask for fewer",
        )?;
        find_grant(cx, &viewer, &self.grant_id)?;
        let mut entries = Vec::new();
        let mut bytes = 0;
        for seq in self.seqs {
            let line = raw_line(cx, seq)?;
            let event = Entry::read(line.get().as_bytes())?.event;
            if !is_about_family(cx, &event, &self.grant_id)? {
                return Err(no_such_entry());
            }
            bytes += line.get().len();
            entries.push(line);
            if bytes > Self::MAX_BYTES {
                break;
            }
        }
        Ok(Fetched {
            schema: "delegation.evidence_entries/v1".into(),
            entries,
        })
    }
}

/// An entry exactly as it was hashed.
pub fn raw_line(cx: &Cx, seq: u64) -> Result<Box<RawValue>> {
    let line = cx.tx.line(seq)?.ok_or_else(no_such_entry)?;
    Ok(RawValue::from_string(line)?)
}

fn no_such_entry() -> Error {
    Code::UnknownEntry.because(
        "no such entry in that grant's evidence",
        "delegation audit evidence GRANT",
    )
}

/// Whether an event is about `root` or one of its sub-grants, even one that was never approved.
fn is_about_family(cx: &Cx, event: &Event, root: &GrantId) -> Result<bool> {
    for (tag, id) in event.tags() {
        if tag == Tag::Grant && descends_from(cx, id, root)? {
            return Ok(true);
        }
    }
    // A sub-grant that was never approved has no row, so only its terms name its parent.
    if let Event::Rejected { about, .. } | Event::Expired { about } = event
        && let Terms::Mint(mint) = &cx.tx.need::<Proposal>(&about.proposal_id)?.terms
        && let Some(parent) = &mint.grant.parent_grant_id
    {
        return descends_from(cx, parent, root);
    }
    Ok(false)
}

fn descends_from(cx: &Cx, grant_id: &str, root: &GrantId) -> Result<bool> {
    let exists = cx.tx.get::<Grant>(grant_id)?.is_some();
    Ok(exists && Chain::load(cx.tx, grant_id)?.descends_from(root))
}
