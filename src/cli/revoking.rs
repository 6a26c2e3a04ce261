//! What the `revoke` commands share: one id, or all that an agent, a principal or a workspace has.

use super::invocation::{Exit, Invocation};
use crate::{
    model::text,
    ops::{
        filter::Whose,
        revocations::{RecordKind, Revocations, RevokeAll},
    },
    present::Card,
};
use std::str::FromStr;

// Exactly one of the two forms has to be used.
#[derive(clap::Args)]
pub struct Revoking<Id: FromStr<Err = &'static str> + Clone + Send + Sync + 'static> {
    /// The one to revoke; or choose many with the flags below
    #[arg(
        value_parser = Id::from_str,
        required_unless_present_any = ["agent", "principal", "workspace"],
        conflicts_with_all = ["agent", "principal", "workspace"]
    )]
    pub id: Option<Id>,
    #[command(flatten)]
    pub whose: Whose,
}

/// Revokes every record of this kind that fits, and says which.
pub fn revoke_all(invocation: &mut Invocation, kind: RecordKind, whose: Whose) -> Exit {
    let done = invocation.client.call(RevokeAll { kind, whose })?;
    let ids = Some(done.revoked.join("\n")).filter(|ids| !ids.is_empty());
    invocation.show(&done, ids.as_deref(), |_| card(&done))
}

fn card(done: &Revocations) -> Card {
    let noun = match done.kind {
        RecordKind::Grant => "grant",
        RecordKind::Consent => "consent",
        RecordKind::Rule => "standing rule",
        RecordKind::Token => "token",
    };
    let title = match done.revoked.len() {
        0 => format!("No live {noun} of yours fits, so none was revoked"),
        count => format!("Revoked {}", text::count(count as u64, noun)),
    };
    Card::new(title)
        .list("Revoked", &done.revoked)
        .list("Rejected", &done.rejected)
}
