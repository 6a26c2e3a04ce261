//! `agent identity`: who an agent is, and who owns it.

use super::example::example;
use crate::{
    cli::{
        invocation::{Exit, Invocation},
        proposing::{Proposing, propose},
    },
    ops::agents::{List, Register, Revoke, Show, Suspend, Update},
    present::agent,
};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Who an agent is, and who owns it
    #[command(subcommand, after_help = example!("delegation agent identity list"))]
    Identity(Identity),
}

#[derive(clap::Subcommand)]
pub enum Identity {
    /// Propose a new agent
    #[command(after_help = example!("delegation agent identity register --kind user_owned \\", "  --agent-id agent_coder_01 --approve"))]
    Register(Proposing<Register>),
    /// List agents
    #[command(after_help = example!("delegation agent identity list --status active"))]
    List(List),
    /// Show an agent
    #[command(after_help = example!("delegation agent identity show agent_coder_01"))]
    Show(Show),
    /// Propose a new label, ceiling or owner, or the end of a suspension
    #[command(after_help = example!("delegation agent identity update agent_coder_01 --status active --approve"))]
    Update(Proposing<Update>),
    /// Refuse everything that an agent tries, until it is made active again
    #[command(after_help = example!("delegation agent identity suspend agent_coder_01"))]
    Suspend(Suspend),
    /// End an agent, with its consents and grants, for good
    #[command(after_help = example!("delegation agent identity revoke agent_coder_01"))]
    Revoke(Revoke),
}

impl Command {
    pub(super) fn run(self, invocation: &mut Invocation) -> Exit {
        let Self::Identity(command) = self;
        let identity = match command {
            Identity::Register(Proposing { operation, approve }) => {
                return propose(invocation, operation, approve);
            }
            Identity::Update(Proposing { operation, approve }) => {
                return propose(invocation, operation, approve);
            }
            Identity::List(list) => {
                let list = invocation.client.call(list)?;
                return invocation.show_page(
                    &list,
                    agent::table(&list.identities),
                    list.next_cursor,
                );
            }
            Identity::Show(show) => invocation.client.call(show)?,
            Identity::Suspend(suspend) => invocation.client.call(suspend)?,
            Identity::Revoke(revoke) => invocation.client.call(revoke)?,
        };
        invocation.show(&identity, None, |names| agent::card(&identity, names))
    }
}
