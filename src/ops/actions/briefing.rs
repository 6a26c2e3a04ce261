//! What a client needs to know before it can word a request.

use crate::{
    decide::{exclusions::Exclusions, policy::Policies},
    model::{ActionId, CommandPattern, Result},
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
}

impl Operation for GetBriefing {
    type Caller = LiveBearer;
    type Output = Briefing;
    const ACCESS: Access = Access::ReadOwn;

    fn run(self, cx: &mut Cx, LiveBearer(chain): LiveBearer) -> Result<Briefing> {
        let policies = Policies::load(cx.tx, Some(&chain.grant.principal_ref))?;
        let commands = match &policies.org {
            Some(org) => org.commands.clone(),
            None => BTreeMap::new(),
        };
        Ok(Briefing {
            schema: "delegation.briefing/v1".into(),
            exclusions: Exclusions::of(&chain, &policies),
            commands,
        })
    }
}
