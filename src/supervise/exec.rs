//! Runs one permitted command, and records how it ended.

use super::child::{Ended, Permitted, Runner};
use crate::{
    client::Client,
    decide::permit::Permit,
    host::terminal,
    model::{Class, Outcome},
    ops::outcomes::Finish,
};
use std::ffi::OsString;

/// Runs the command as `env` would. `class` is that of the action which it was permitted as.
pub fn run(
    client: &mut Client,
    permit: &Permit,
    class: Class,
    words: &[OsString],
    variables: &[(String, OsString)],
) -> Ended {
    // The ledger is closed while the command runs. That folds the write-ahead log back, so a copy of the file made meanwhile is whole.
    client.close();
    let mut command = Permitted::new(permit, words);
    for (name, value) in variables {
        command.set_variable(name, Some(value));
    }
    let ran = Runner::new(None).and_then(|mut runner| runner.run(&mut command, || {}));
    let ended = ran.unwrap_or_else(|error| command.unstarted(&error));
    record_end(client, permit, class, Some(ended));
    client.close();
    ended
}

/// Records how a command ended, or that it never started. Its status stands whether or not this succeeds.
pub fn record_end(client: &mut Client, permit: &Permit, class: Class, ended: Option<Ended>) {
    let Some(intent_id) = permit.intent_id() else {
        return;
    };
    let outcome = ended.map_or(Outcome::Failed, |ended| ended.outcome(class));
    let exit_status = ended.map(|ended| ended.status);
    if let Err(error) = client.call(Finish {
        intent_id: intent_id.clone(),
        outcome,
        exit_status,
    }) {
        terminal::tell(
            "warning",
            format!("the command's end was not recorded: {error}"),
        );
        terminal::tell(
            "next",
            format!("delegation action finish {intent_id} --outcome {outcome}"),
        );
    }
}
