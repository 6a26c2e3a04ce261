//! Listing and showing runs.

use super::view::RunView;
use crate::{
    ledger::{Paging, Selection},
    model::{Result, Run, RunId, RunState},
    ops::{
        Access, Operation,
        callers::Viewer,
        context::Cx,
        filter::{Filter, Owners},
        lists::list,
        visibility::{find_run, sees_run},
    },
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

list! {
    /// A page of runs.
    Runs, "delegation.run_list/v1", runs: RunView
}

// Lists the runs that the caller may see.
#[skip_serializing_none]
#[derive(Default, Serialize, Deserialize, JsonSchema, clap::Args)]
pub struct List {
    /// Only those in this state
    #[arg(long, visible_alias = "status")]
    pub state: Option<RunState>,
    #[command(flatten)]
    #[serde(flatten)]
    pub filter: Filter,
    #[command(flatten)]
    #[serde(flatten)]
    pub paging: Paging,
}

impl Operation for List {
    type Caller = Viewer;
    type Output = Runs;
    const ACCESS: Access = Access::Read;

    fn run(self, cx: &mut Cx, viewer: Viewer) -> Result<Runs> {
        let among = match self.state {
            Some(state) => Selection::With("state", state.as_str()),
            None => Selection::All,
        };
        let wanted = self.filter.resolve(cx, &viewer)?;
        let page = cx.tx.page(among, &self.paging, |run: Run| {
            let owners = || Owners::of_grant(cx, &run.grant_id);
            if !wanted.includes(run.created, owners)? || !sees_run(cx, &viewer, &run)? {
                return Ok(None);
            }
            RunView::load(cx, &run.run_id).map(Some)
        })?;
        Ok(Runs::new(cx, page))
    }
}

// Shows one run.
#[derive(Serialize, Deserialize, JsonSchema, clap::Args)]
pub struct Show {
    /// The run's id
    pub run_id: RunId,
}

impl Operation for Show {
    type Caller = Viewer;
    type Output = RunView;
    const ACCESS: Access = Access::Read;

    fn run(self, cx: &mut Cx, viewer: Viewer) -> Result<RunView> {
        let run = find_run(cx, &viewer, &self.run_id)?;
        RunView::load(cx, &run.run_id)
    }
}
