//! An agent's identity.

use super::{card::Card, names::Names, table::Table};
use crate::ops::agents::Identity;

/// One agent.
pub fn card(agent: &Identity, names: &Names) -> Card {
    Card::new(format!("{} is {}", agent.agent_id, agent.status))
        .list("Label", &agent.label)
        .line("Kind", agent.kind)
        .line("Owner", names.of(&agent.owner_ref))
        .line("Ceiling", agent.scope_ceiling)
        .line("Updated", agent.updated.brief())
}

/// A list of agents.
pub fn table(agents: &[Identity]) -> Table {
    let row = |agent: &Identity| {
        [
            agent.agent_id.to_string(),
            agent.kind.to_string(),
            agent.status.to_string(),
            agent.scope_ceiling.to_string(),
            agent.label.clone().unwrap_or_default(),
        ]
    };
    Table::new(
        ["AGENT", "KIND", "STATUS", "CEILING", "LABEL"],
        agents.iter().map(row),
    )
}
