//! Erasing kept commands by hand.

use crate::{
    model::{Code, Decided, Event, Result},
    ops::{
        Access, Operation,
        callers::{Admin, ForAdmins},
        context::Cx,
        logging::log,
    },
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

const MAX_ENTRIES: usize = 1000;

// Erases the commands that are kept for some entries. The entries stay, and the erasure is logged.
#[derive(Serialize, Deserialize, JsonSchema, clap::Args)]
#[group(skip)]
pub struct Erase {
    /// The entries' numbers, as `audit list` prints them
    #[arg(value_name = "SEQ", required = true)]
    pub seqs: Vec<u64>,
}

/// What an erasure did.
#[skip_serializing_none]
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Erased {
    pub schema: String,
    /// How many commands were erased. Entries with the same command share one.
    pub count: u64,
    /// The entry that records it. There is none if nothing was left to erase.
    pub seq: Option<u64>,
}

impl ForAdmins for Erase {
    const REFUSAL: &str = "only an admin erases commands on a server";
    const HINT: &str = "ask an admin to run: delegation audit erase SEQ";
}

impl Operation for Erase {
    type Caller = Admin;
    type Output = Erased;
    const ACCESS: Access = Access::Narrow;

    fn run(self, cx: &mut Cx, Admin(admin): Admin) -> Result<Erased> {
        Code::Invalid.unless(
            (1..=MAX_ENTRIES).contains(&self.seqs.len()),
            format_args!("one erasure names 1 to {MAX_ENTRIES} entries"),
            "delegation audit erase SEQ",
        )?;
        let mut count = 0;
        for seq in &self.seqs {
            let event = event_with_command(cx, *seq)?;
            if let Event::Decided(decided) = &event {
                check_no_proposal_shows_it(cx, *seq, decided)?;
            }
            if let Some(digest) = event.kept_command() {
                count += cx.tx.erase_command(digest)?;
            }
        }
        let mut erased = Erased {
            schema: "delegation.erasure/v1".into(),
            count,
            seq: None,
        };
        if count > 0 {
            let event = Event::TextsErased {
                count,
                judged_until: None,
                seqs: Some(self.seqs),
                by: Some(admin.by),
                via: Some(admin.via),
            };
            erased.seq = Some(log(cx, event)?);
        }
        Ok(erased)
    }
}

fn event_with_command(cx: &Cx, seq: u64) -> Result<Event> {
    const HINT: &str = "delegation audit list --grep TEXT";
    let Some(entry) = cx.tx.entry(seq)? else {
        return Err(Code::UnknownEntry.because(format_args!("there is no entry {seq}"), HINT));
    };
    if !matches!(entry.event, Event::Decided(_) | Event::RunCreated { .. }) {
        return Err(Code::Invalid.because(
            format_args!(
                "entry {seq} is not a decision or the making of a run, so it has no command"
            ),
            HINT,
        ));
    }
    Ok(entry.event)
}

/// A waiting proposal has its own copy of the command. Erasing that would leave somebody to approve it unseen.
fn check_no_proposal_shows_it(cx: &Cx, seq: u64, decided: &Decided) -> Result<()> {
    if let Some(digest) = &decided.request.command_sha256
        && let Some(proposal_id) = cx.tx.proposal_holding(digest)?
    {
        return Err(Code::Conflict.because(
            format_args!("{proposal_id} still waits, and shows the command of entry {seq}"),
            format_args!("delegation proposal reject {proposal_id}"),
        ));
    }
    Ok(())
}
