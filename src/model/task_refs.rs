//! The task, run and flow that a grant is pinned to, or that an action says it belongs to.

use super::{FlowId, FlowVersion, RunId, TaskId, TaskKind};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

// A doc comment here would become the help of each command that takes these flags.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, clap::Args)]
#[command(next_help_heading = "Task and flow")]
pub struct TaskRefs {
    /// The task, such as task_42
    #[arg(long, value_name = "TASK")]
    pub task_ref: Option<TaskId>,
    /// The kind of task, where the consent allows only some
    #[arg(long, value_name = "KIND")]
    pub task_kind: Option<TaskKind>,
    /// The run, such as run_nightly
    #[arg(long, value_name = "RUN")]
    pub run_ref: Option<RunId>,
    /// The flow, such as flow_release
    #[arg(long, value_name = "FLOW")]
    pub flow_id: Option<FlowId>,
    /// The flow's version, such as 1.4.0
    #[arg(long, value_name = "VERSION")]
    pub flow_version: Option<FlowVersion>,
}
