//! The flags that only a run has, which `run start` and `run create` share.

use crate::{
    host::paths,
    model::{Budgets, Result, RunId, ShortText, Span},
    ops::runs::Create,
};
use std::path::Path;

#[derive(clap::Args)]
pub struct Bounds {
    /// The run's id, such as run_nightly [default: a new one]
    #[arg(long, value_name = "ID")]
    run_id: Option<RunId>,
    /// What the run is for; shown on its cards and in its digest
    #[arg(long, value_name = "TEXT")]
    objective: Option<ShortText>,
    /// Cap on its time, from when it is first taken
    #[arg(long, value_name = "DURATION")]
    max_duration: Option<Span>,
    /// The same, in seconds
    #[arg(long, value_name = "N", conflicts_with = "max_duration", hide = true)]
    max_duration_seconds: Option<u64>,
    /// Cap on acquisitions, or on the turns of auto [default for auto: 10]
    #[arg(long, value_name = "N")]
    max_attempts: Option<u64>,
}

impl Bounds {
    /// The request for a run in `folder`, with these bounds beside its caps on `spending`.
    pub(super) fn create(&self, folder: Option<&Path>, spending: Budgets) -> Result<Create> {
        let asset = folder.map(paths::asset).transpose()?;
        let budget = Budgets {
            max_duration_seconds: self
                .max_duration_seconds
                .or(self.max_duration.map(|span| span.0)),
            max_attempts: self.max_attempts,
            ..spending
        };
        let in_main = asset.as_ref().and_then(paths::in_main);
        Ok(Create {
            run_id: self.run_id.clone(),
            asset,
            in_main,
            objective: self.objective.clone(),
            budget,
            ..Create::default()
        })
    }
}
