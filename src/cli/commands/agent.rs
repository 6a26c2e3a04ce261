use super::example;
use crate::{
    cli::{Exit, approve::Proposing, session::Session, terminal::Card},
    model::text,
    ops::agents::{self, List, Register, Revoke, Show, Suspend, Update},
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
    /// Propose a new label or ceiling, or the end of a suspension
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
    pub fn run(self, session: &mut Session) -> Exit {
        let Self::Identity(command) = self;
        let agent = match command {
            Identity::Register(Proposing { op, approve }) => return session.propose(op, approve),
            Identity::Update(Proposing { op, approve }) => return session.propose(op, approve),
            Identity::List(op) => {
                let list = session.call(op)?;
                let header = ["AGENT", "KIND", "STATUS", "CEILING", "LABEL"];
                return session.out.list(
                    &list,
                    list.next_cursor,
                    header,
                    list.identities.iter().map(row),
                );
            }
            Identity::Show(op) => session.call(op)?,
            Identity::Suspend(op) => session.call(op)?,
            Identity::Revoke(op) => session.call(op)?,
        };
        session.out.result(&agent, || {
            Card::new(format_args!("{} is {}", agent.agent_id, agent.status))
                .any("Label", &agent.label)
                .line("Kind", agent.kind)
                .line("Owner", text::short(&agent.owner_ref))
                .line("Ceiling", agent.scope_ceiling)
                .line("Updated", agent.updated.brief())
                .end()
        })
    }
}

fn row(agent: &agents::Identity) -> [String; 5] {
    let label = agent.label.as_deref().unwrap_or_default();
    [
        &agent.agent_id,
        agent.kind.as_str(),
        agent.status.as_str(),
        agent.scope_ceiling.as_str(),
        label,
    ]
    .map(str::to_owned)
}
