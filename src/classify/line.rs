//! The entry point: one command line in, its actions out.

use super::{
    guard::{guard, guard_configured},
    machine::Setting,
    walker::Walker,
};
use crate::model::{ADMIN_ACTION, Act, Code, MAX_ACTS, MAX_COMMAND_BYTES, Result};

/// Every action that a bash line may take. There is always at least one.
pub fn classify(line: &str, setting: &Setting) -> Result<Vec<Act>> {
    Code::Invalid.unless(
        line.len() <= MAX_COMMAND_BYTES,
        format_args!("a command is at most {} KiB", MAX_COMMAND_BYTES >> 10),
        "put it in a file, or split it",
    )?;
    let acts = find_acts(line, setting);
    Code::Invalid.unless(
        acts.len() <= MAX_ACTS,
        format_args!("the command holds over {MAX_ACTS} actions"),
        "split it",
    )?;
    let acts = guard(acts, setting.own);
    Ok(guard_configured(acts, setting.machine, setting.cwd))
}

fn find_acts(line: &str, setting: &Setting) -> Vec<Act> {
    let mut walker = Walker::new(setting);
    walker.walk_source(line);
    walker.trim_multiplied_acts();

    // A `delegation` command is harmless only under the ledger, key and bearer that it was given.
    let is_delegation = |act: &Act| act.program.as_deref() == Some("delegation");
    if walker.changes.ledger_or_identity && walker.acts.iter().any(is_delegation) {
        walker.record_action(ADMIN_ACTION);
    }
    if walker.acts.is_empty() {
        walker.record_action("shell.read");
    }
    walker.acts
}
