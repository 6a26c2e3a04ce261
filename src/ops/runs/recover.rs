//! Recovering a run that has stopped.

use super::view::RunView;
use crate::{
    model::{Recovery, Result, Terms},
    ops::{
        Access, Operation,
        callers::Anybody,
        context::Cx,
        run_timers,
        signatures::{self, Signed},
    },
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Gives a stopped run a new lease, by its principal's signature.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Recover {
    pub terms: Recovery,
    #[serde(flatten)]
    pub signed: Signed,
}

impl Operation for Recover {
    type Caller = Anybody;
    type Output = RunView;
    const ACCESS: Access = Access::Sign;

    fn run(self, cx: &mut Cx, _: Anybody) -> Result<RunView> {
        let run_id = self.terms.from.run_id.clone();
        signatures::enact(cx, Terms::Recover(self.terms), self.signed)?;
        run_timers::renew_lease(cx, &run_id)?;
        RunView::load(cx, &run_id)
    }
}
