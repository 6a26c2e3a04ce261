//! `setup`: the whole first run for a coding agent, with a hook that stays installed.

use super::{
    first_run::{Missing, Prepared},
    hook::Target,
};
use crate::{
    cli::invocation::{Exit, Invocation},
    host::terminal,
    present::{Card, hook_reply},
};
use serde_json::json;

#[derive(clap::Args)]
pub struct Setup {
    /// Leave a new key unlocked; whatever can read it can then approve
    #[arg(long)]
    no_passphrase: bool,
    #[command(flatten)]
    target: Target,
}

impl Setup {
    pub(super) fn run(self, invocation: &mut Invocation) -> Exit {
        let harness = self.target.harness;
        let settings = self.target.with_hook(&invocation.client.home)?;
        let missing = Missing::find(&mut invocation.client)?;
        let adds = "nothing until you start a run. In one, edits and tests go through, \
                    and a push, a deploy or a change to its own settings asks you";
        let card = missing.card(harness.name(), &invocation.client.home);
        terminal::say(
            card.line("Hook", settings.file.display())
                .line("Adds", adds),
        );

        let Prepared {
            principal_ref,
            agent_id,
            consent_id,
        } = missing.make(invocation, harness.name(), self.no_passphrase)?;
        settings.save()?;

        let result = json!({
            "schema": "delegation.setup/v1",
            "harness": harness.name(),
            "principal_ref": principal_ref,
            "agent_id": agent_id,
            "consent_id": consent_id,
            "file": settings.file.display().to_string(),
        });
        invocation.show(&result, consent_id.as_deref(), |_| {
            Card::new(format!("{} is set up, as {agent_id}", harness.name()))
                .line("Take care", harness.facts().hook.blind_spots)
        })?;
        invocation.output.next(hook_reply::start_command(harness));
        Ok(0)
    }
}
