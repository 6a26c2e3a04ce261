//! What a supervisor sees of its run, and records of what it showed.

use crate::{
    decide::gate,
    model::{Event, Moment, Result, RunState},
    ops::{
        Access, Credentials, Operation,
        callers::{Caller, HeldLease, LeaseHolder, UnderLease},
        context::Cx,
        logging::log,
        runs::RunView,
    },
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// How a supervisor sees its run without writing anything.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Watch(pub HeldLease);

/// A run, and whether its command has to be stopped for the kill switch.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Watched {
    #[serde(default)]
    pub schema: String,
    pub run: RunView,
    pub halted: bool,
    /// Whether its grant, or anything that the grant hangs from, has been revoked.
    #[serde(default)]
    pub revoked: bool,
}

impl UnderLease for Watch {
    fn lease(&self) -> &HeldLease {
        &self.0
    }
}

/// A lease holder who, if refused while work is halted, is told of the halt instead.
pub struct Watcher(LeaseHolder);

impl Caller<Watch> for Watcher {
    fn identify(cx: &Cx, credentials: &Credentials, watch: &Watch) -> Result<Self> {
        match LeaseHolder::identify(cx, credentials, watch) {
            Ok(holder) => Ok(Self(holder)),
            // A restored ledger may not know the run, and its supervisor has to hear of the halt all the same.
            Err(_) if cx.gate.halted => Err(gate::halted()),
            Err(error) => Err(error),
        }
    }
}

impl Operation for Watch {
    type Caller = Watcher;
    type Output = Watched;
    const ACCESS: Access = Access::ReadOwn;

    fn run(self, cx: &mut Cx, Watcher(holder): Watcher) -> Result<Watched> {
        Ok(Watched {
            schema: "delegation.watch/v1".into(),
            run: RunView::load(cx, &holder.run.run_id)?,
            revoked: holder.chain.revocation().is_some(),
            halted: cx.gate.halted || holder.run.state == RunState::Halted,
        })
    }
}

/// Records that a person was shown the run's elevated grant.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Shown {
    pub moment: Moment,
    #[serde(flatten)]
    pub holding: HeldLease,
}

impl UnderLease for Shown {
    fn lease(&self) -> &HeldLease {
        &self.holding
    }
}

impl Operation for Shown {
    type Caller = LeaseHolder;
    type Output = RunView;
    const ACCESS: Access = Access::Act;

    fn run(self, cx: &mut Cx, LeaseHolder { run, chain }: LeaseHolder) -> Result<RunView> {
        let may_log = if chain.is_dead(cx.now) {
            cx.tx.count_dead_bearer_entry(&run.grant_id)?
        } else {
            true
        };
        if may_log {
            let shown = Event::Shown {
                run_id: run.run_id.clone(),
                grant_id: run.grant_id.clone(),
                principal_ref: run.principal_ref.clone(),
                level: chain.grant.terms.level,
                moment: self.moment,
            };
            log(cx, shown)?;
        }
        RunView::load(cx, &run.run_id)
    }
}
