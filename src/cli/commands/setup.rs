//! `setup`: the whole first run for a coding agent.

use super::{hook::Target, init::Init};
use crate::{
    cli::invocation::{Exit, Invocation},
    hook::settings::Settings,
    host::{home::Home, policy_file::Starter, terminal},
    model::{AgentId, AgentKind, Code, ConsentId, Result, Status, is_default},
    ops::{Paging, agents, consents, policies, principals::Whoami},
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

/// The first thing that is not there yet.
#[derive(Clone, Copy, PartialEq)]
enum Missing {
    Ledger,
    Policy,
    Neither,
}

impl Setup {
    /// Does only what has not been done, so it can be run again, and for a second harness.
    pub(super) fn run(self, invocation: &mut Invocation) -> Exit {
        let harness = self.target.harness;
        let settings = self.target.with_hook(&invocation.client.home)?;
        let missing = match invocation.client.call(policies::Show { member: None }) {
            Err(error) if error.code == Code::Disabled => Missing::Ledger,
            Err(error) => return Err(error),
            Ok(view) if is_default(&view.policy) => Missing::Policy,
            Ok(_) => Missing::Neither,
        };
        terminal::say(self.plan(missing, &invocation.client.home, &settings));

        self.make(invocation, missing)?;
        let me = invocation.client.call(Whoami {})?.principal_ref;
        let agent_id = harness.agent(&me)?;
        register_if_new(invocation, &agent_id, harness.name())?;
        let consent_id = consent_if_needed(invocation, &agent_id)?;
        settings.save()?;

        let result = json!({
            "schema": "delegation.setup/v1",
            "harness": harness.name(),
            "principal_ref": me,
            "agent_id": agent_id,
            "consent_id": consent_id,
            "file": settings.file.display().to_string(),
        });
        invocation.show(&result, consent_id.as_deref(), |_| {
            Card::new(format!("{} is set up, as {agent_id}", harness.name()))
                .line("Take care", harness.blind_spots())
        })?;
        invocation.output.next(hook_reply::start_command(harness));
        Ok(0)
    }

    fn plan(&self, missing: Missing, home: &Home, settings: &Settings) -> Card {
        let name = self.target.harness.name();
        let new_ledger = format!("new, in {}, with you as its admin", home.folder().display());
        let policy = match missing {
            Missing::Ledger | Missing::Policy => {
                "coding: each grant's level decides; spending and MCP tools ask"
            }
            Missing::Neither => "as it is",
        };
        let adds = "nothing until you start a run. In one, edits and tests go through, \
                    and a push, a deploy or a change to its own settings asks you";
        Card::new(format!("Setting up {name}"))
            .list("Ledger", (missing == Missing::Ledger).then_some(new_ledger))
            .line("Policy", policy)
            .line(
                "Consent",
                format!("{name} may be given grants to act for you, until you revoke this"),
            )
            .line("Hook", settings.file.display())
            .line("Adds", adds)
    }

    fn make(&self, invocation: &mut Invocation, missing: Missing) -> Result<()> {
        match missing {
            Missing::Ledger => {
                let init = Init {
                    no_passphrase: self.no_passphrase,
                    policy: Some(Starter::Coding),
                    label: None,
                };
                init.found_ledger(invocation)?;
            }
            Missing::Policy => {
                let apply = policies::Apply {
                    member: None,
                    policy: Starter::Coding.policy()?,
                };
                invocation
                    .signer
                    .file_and_approve(&mut invocation.client, apply)?;
            }
            Missing::Neither => {}
        }
        Ok(())
    }
}

fn register_if_new(
    Invocation { client, signer, .. }: &mut Invocation,
    agent_id: &AgentId,
    label: &str,
) -> Result<()> {
    if client
        .call(agents::Show {
            agent_id: agent_id.clone(),
        })
        .is_ok()
    {
        return Ok(());
    }
    let register = agents::Register {
        kind: AgentKind::UserOwned,
        agent_id: Some(agent_id.clone()),
        scope_ceiling: None,
        workspace_id: None,
        label: label.parse().ok(),
    };
    signer.file_and_approve(client, register)?;
    Ok(())
}

fn consent_if_needed(
    Invocation { client, signer, .. }: &mut Invocation,
    agent_id: &AgentId,
) -> Result<Option<ConsentId>> {
    let active = client
        .call(consents::List {
            status: Some(Status::Active),
            paging: Paging::most(),
        })?
        .consents;
    if let Some(consent) = active
        .into_iter()
        .find(|consent| consent.delegate_agent_id == *agent_id)
    {
        return Ok(Some(consent.consent_id));
    }
    let approved = signer.file_and_approve(client, consents::Propose::plain(agent_id.clone()))?;
    Ok(approved.about.subject.consent_id)
}
