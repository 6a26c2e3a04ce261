use super::{hook::Target, init::Init};
use crate::{
    cli::{
        Exit,
        session::Session,
        terminal::{self, Card},
    },
    host::policy_file::Starter,
    model::{AgentKind, Code, Status, is_default},
    ops::{agents, consents, policies, principals::Whoami},
};

#[derive(clap::Args)]
pub struct Setup {
    /// Leave a new key unlocked; whatever can read it can then approve
    #[arg(long)]
    no_passphrase: bool,
    #[command(flatten)]
    target: Target,
}

impl Setup {
    /// Does only what has not been done, so it can be run again, and for a second harness.
    pub fn run(self, session: &mut Session) -> Exit {
        let (harness, settings) = (self.target.harness, self.target.installed(session)?);
        let (name, policy) = (
            harness.name(),
            session.call(policies::Show { member: None }),
        );
        let needs_ledger = policy
            .as_ref()
            .is_err_and(|error| error.code == Code::Disabled);
        let needs_policy = needs_ledger || is_default(&policy?.policy);
        let card = Card::new(format_args!("Setting up {name}"))
            .any("Ledger", needs_ledger.then(|| format!("new, in {}, with you as its admin", session.home.folder().display())))
            .line("Policy", if needs_policy { "coding: each grant's level decides; spending and MCP tools ask" } else { "as it is" })
            .line("Consent", format_args!("{name} may be given grants to act for you, until you revoke this"))
            .line("Hook", settings.file.display())
            .line("Adds", "nothing until you start a run. In one, edits and tests go through, and a push, a deploy or a change to its own settings asks you");
        terminal::say(&card.end());
        if needs_ledger {
            Init {
                no_passphrase: self.no_passphrase,
                policy: Some(Starter::Coding),
            }
            .found(session)?;
        } else if needs_policy {
            session.enact(policies::Apply {
                member: None,
                policy: Starter::Coding.policy()?,
            })?;
        }
        let me = session.call(Whoami {})?.principal_ref;
        let agent_id = harness.agent(&me)?;
        if session
            .call(agents::Show {
                agent_id: agent_id.clone(),
            })
            .is_err()
        {
            let (kind, label) = (AgentKind::UserOwned, name.parse().ok());
            session.enact(agents::Register {
                kind,
                agent_id: Some(agent_id.clone()),
                scope_ceiling: None,
                workspace_id: None,
                label,
            })?;
        }
        let active = session
            .call(consents::List {
                status: Some(Status::Active),
                paging: crate::ops::Paging::most(),
            })?
            .consents;
        let consent_id = match active
            .into_iter()
            .find(|consent| consent.delegate_agent_id == agent_id)
        {
            Some(consent) => Some(consent.consent_id),
            None => {
                session
                    .enact(consents::Propose::plain(agent_id.clone()))?
                    .about
                    .subject
                    .consent_id
            }
        };
        settings.save()?;
        let file = settings.file.display().to_string();
        let result = serde_json::json!({
            "schema": "delegation.setup/v1", "harness": name, "principal_ref": me, "agent_id": agent_id, "consent_id": consent_id, "file": file,
        });
        session.out.created(&result, consent_id.as_deref(), || {
            Card::new(format_args!("{name} is set up, as {agent_id}"))
                .line("Take care", harness.blind_spots())
                .end()
        })?;
        session
            .out
            .next(format_args!("delegation run start -- {name}"));
        Ok(0)
    }
}
