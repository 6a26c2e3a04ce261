//! Makes whatever an agent lacks before it can be given a grant: a ledger, a policy, an identity and a consent.

use super::init::Init;
use crate::{
    cli::invocation::Invocation,
    client::Client,
    host::{harness, home::Home, policy_file::Starter},
    model::{AgentId, AgentKind, Code, ConsentId, PrincipalRef, Result, Status, is_default},
    ops::{
        Paging, agents,
        consents::{self, ConsentRecord},
        policies,
        principals::Whoami,
    },
    present::Card,
};

/// The first thing that is not there yet.
#[derive(Clone, Copy, PartialEq)]
pub enum Missing {
    Ledger,
    Policy,
    Neither,
}

/// An agent that can be given grants.
pub struct Prepared {
    pub principal_ref: PrincipalRef,
    pub agent_id: AgentId,
    pub consent_id: Option<ConsentId>,
}

impl Missing {
    /// Looks at the ledger.
    pub fn find(client: &mut Client) -> Result<Self> {
        match client.call(policies::Show { member: None }) {
            Err(error) if error.code == Code::Disabled => Ok(Self::Ledger),
            Err(error) => Err(error),
            Ok(view) if is_default(&view.policy) => Ok(Self::Policy),
            Ok(_) => Ok(Self::Neither),
        }
    }

    /// The card that says what will be made for the agent of this name.
    pub fn card(self, name: &str, home: &Home) -> Card {
        let new_ledger = format!("new, in {}, with you as its admin", home.folder().display());
        let policy = match self {
            Self::Ledger | Self::Policy => {
                "coding: each grant's level decides; spending and MCP tools ask"
            }
            Self::Neither => "as it is",
        };
        Card::new(format!("Setting up {name}"))
            .list("Ledger", (self == Self::Ledger).then_some(new_ledger))
            .line("Policy", policy)
            .line(
                "Consent",
                format!("{name} may be given grants to act for you, until you revoke this"),
            )
    }

    /// Does only what has not been done, so it can be run again, and for a second agent.
    pub fn make(
        self,
        invocation: &mut Invocation,
        name: &str,
        no_passphrase: bool,
    ) -> Result<Prepared> {
        match self {
            Self::Ledger => {
                Init {
                    no_passphrase,
                    policy: Some(Starter::Coding),
                    label: None,
                }
                .found_ledger(invocation)?;
            }
            Self::Policy => {
                let apply = policies::Apply {
                    member: None,
                    policy: Starter::Coding.policy()?,
                };
                invocation
                    .signer
                    .file_and_approve(&mut invocation.client, apply)?;
            }
            Self::Neither => {}
        }
        let principal_ref = invocation.client.call(Whoami {})?.principal_ref;
        let agent_id = harness::agent_id(name, &principal_ref)?;
        register_if_new(invocation, &agent_id, name)?;
        let consent_id = consent_if_needed(invocation, &agent_id, &principal_ref)?;
        Ok(Prepared {
            principal_ref,
            agent_id,
            consent_id,
        })
    }
}

/// A principal's consents that a grant can be minted under.
pub fn active_consents(client: &mut Client, of: &PrincipalRef) -> Result<Vec<ConsentRecord>> {
    let mut active = client
        .call(consents::List {
            status: Some(Status::Active),
            paging: Paging::most(),
            ..Default::default()
        })?
        .consents;
    active.retain(|consent| consent.principal_ref == *of);
    Ok(active)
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
    invocation: &mut Invocation,
    agent_id: &AgentId,
    me: &PrincipalRef,
) -> Result<Option<ConsentId>> {
    let Invocation { client, signer, .. } = invocation;
    let active = active_consents(client, me)?;
    if let Some(consent) = active
        .into_iter()
        .find(|consent| consent.delegate_agent_id == *agent_id)
    {
        return Ok(Some(consent.consent_id));
    }
    let approved = signer.file_and_approve(client, consents::Propose::plain(agent_id.clone()))?;
    Ok(approved.about.subject.consent_id)
}
