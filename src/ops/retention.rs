//! Keeping each judged command for as long as the org's policy says, and no longer.

use super::{context::Cx, logging::log};
use crate::{
    decide::policy::Policies,
    model::{Digest, Event, Result, Retention, text_to_keep},
};

/// How many commands an ordinary write erases on its way.
const ROUTINE_BATCH: u64 = 250;
/// How many a change of policy erases at once. It holds the write lock, so any beyond that are left to later writes.
const POLICY_BATCH: u64 = 50_000;
const MAX_GRACE_SECONDS: u64 = 3600;

/// Keeps a command with its secrets hidden, and returns the digest of what was kept. None if the policy keeps none.
pub fn keep_command(cx: &Cx, command: &str) -> Result<Option<Digest>> {
    if in_force(cx)? == Retention::NEVER {
        return Ok(None);
    }
    let digest = cx.tx.keep_command(&text_to_keep(command), cx.now)?;
    Ok(Some(digest))
}

/// Erases a batch of the commands that are too old.
pub fn erase_routinely(cx: &mut Cx) -> Result<()> {
    let Some(oldest) = cx.tx.oldest_command()? else {
        return Ok(());
    };
    let retention = in_force(cx)?;
    // Commands age as steadily as they arrive. Without some grace, nearly every write would erase one and log that.
    let grace = (retention.seconds / 100).min(MAX_GRACE_SECONDS);
    if cx.now < oldest.plus(retention.seconds).plus(grace) {
        return Ok(());
    }
    erase_too_old(cx, retention, ROUTINE_BATCH)
}

/// Erases what is too old under a policy that has just taken effect.
pub fn erase_after_policy_change(cx: &mut Cx) -> Result<()> {
    let retention = in_force(cx)?;
    erase_too_old(cx, retention, POLICY_BATCH)
}

fn erase_too_old(cx: &mut Cx, retention: Retention, most: u64) -> Result<()> {
    let cutoff = cx.now.minus(retention.seconds);
    let count = cx.tx.erase_commands_until(cutoff, most)?;
    if count > 0 {
        let erased = Event::TextsErased {
            count,
            judged_until: Some(cutoff),
            seqs: None,
            by: None,
            via: None,
        };
        log(cx, erased)?;
    }
    Ok(())
}

fn in_force(cx: &Cx) -> Result<Retention> {
    let limits = Policies::load(cx.tx, None)?.limits();
    Ok(limits.keep_commands.unwrap_or_default())
}
