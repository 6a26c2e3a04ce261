//! What a client needs to know before it can word a request.

use crate::{
    decide::{exclusions::Exclusions, policy::Policies},
    model::{ActionId, CommandPattern, DeclaredActions, Result},
    ops::{Access, Operation, callers::LiveBearer, context::Cx},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// Asks for what a client needs in order to word a request.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct GetBriefing {}

/// The parts of the grant and the policy that bear on reading a command.
#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct Briefing {
    #[serde(default)]
    pub schema: String,
    /// What to look for under a recursive action.
    pub exclusions: Exclusions,
    /// The org's own commands.
    pub commands: BTreeMap<CommandPattern, ActionId>,
    /// The org's own actions, which say what an MCP tool's arguments mean.
    #[serde(default)]
    pub actions: DeclaredActions,
}

impl Briefing {
    /// Whether the ledger gave it. An empty one stands in where the ledger refused.
    pub fn was_given(&self) -> bool {
        !self.schema.is_empty()
    }
}

impl Operation for GetBriefing {
    type Caller = LiveBearer;
    type Output = Briefing;
    const ACCESS: Access = Access::ReadOwn;

    fn run(self, cx: &mut Cx, LiveBearer(chain): LiveBearer) -> Result<Briefing> {
        let policies = Policies::load(cx.tx, Some(&chain.grant.principal_ref))?;
        let (commands, actions) = match &policies.org {
            Some(org) => (org.commands.clone(), org.actions.clone()),
            None => Default::default(),
        };
        Ok(Briefing {
            schema: "delegation.briefing/v1".into(),
            exclusions: Exclusions::of(&chain, &policies),
            commands,
            actions,
        })
    }
}
