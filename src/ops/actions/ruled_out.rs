//! Which actions a bearer could never be allowed, whatever the request and whoever approves.

use crate::{
    decide::{held_back, policy::Policies},
    model::{ActionId, Code, MAX_ACTS, Result},
    ops::{Access, Operation, callers::LiveBearer, context::Cx},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// Asks which of these actions the bearer could never be allowed. Nothing is decided or logged.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct FindRuledOut {
    pub actions: Vec<ActionId>,
}

/// The actions that the grant or a policy always denies.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct RuledOut {
    pub schema: String,
    pub actions: BTreeSet<ActionId>,
}

impl Operation for FindRuledOut {
    type Caller = LiveBearer;
    type Output = RuledOut;
    const ACCESS: Access = Access::ReadOwn;

    fn run(self, cx: &mut Cx, LiveBearer(chain): LiveBearer) -> Result<RuledOut> {
        let cause = format_args!("a request has at most {MAX_ACTS} actions");
        Code::Invalid.unless(self.actions.len() <= MAX_ACTS, cause, "split it")?;
        let policies = Policies::load(cx.tx, Some(&chain.grant.principal_ref))?;
        Ok(RuledOut {
            schema: "delegation.ruled_out/v1".into(),
            actions: held_back::ruled_out(&chain, &policies, self.actions),
        })
    }
}
