//! `run diff` and `run undo`.

use crate::{
    cli::invocation::{Exit, Invocation},
    client::Client,
    model::{Code, Error, RunId},
    supervise::snapshots,
};
use std::path::PathBuf;

/// The status of an undo that had to leave something.
const INCOMPLETE: u8 = 1;

#[derive(clap::Args)]
pub struct Diff {
    /// The run's id [default: the latest run in this folder]
    #[arg(value_name = "RUN")]
    run_id: Option<RunId>,
    /// List the files and refs, without the patch
    #[arg(long)]
    stat: bool,
    /// Show only these files and folders
    #[arg(last = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
}

#[derive(clap::Args)]
pub struct Undo {
    /// The run's id [default: the latest run in this folder]
    #[arg(value_name = "RUN")]
    run_id: Option<RunId>,
    /// Also replace what has changed since; it is stored first
    #[arg(long)]
    force: bool,
    /// Reverse an earlier undo
    #[arg(long)]
    redo: bool,
    /// Restore only these files and folders
    #[arg(last = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
}

impl Diff {
    pub(super) fn run(self, Invocation { client, output, .. }: &mut Invocation) -> Exit {
        let diff = snapshots::diff(&client.home, self.run_id.as_ref(), &self.paths, !self.stat)
            .map_err(|error| point_outside(error, client))?;
        output.result(&diff, None, || diff.text())?;
        Ok(0)
    }
}

impl Undo {
    pub(super) fn run(self, Invocation { client, output, .. }: &mut Invocation) -> Exit {
        let asked = snapshots::Undo {
            run_id: self.run_id,
            only: self.paths,
            force: self.force,
            redo: self.redo,
        };
        let undone =
            snapshots::undo(&client.home, &asked).map_err(|error| point_outside(error, client))?;
        output.result(&undone, None, || undone.text())?;
        Ok(if undone.is_complete() { 0 } else { INCOMPLETE })
    }
}

/// A box cannot see the snapshots, so in one they seem to be missing.
fn point_outside(error: Error, client: &Client) -> Error {
    if error.code != Code::UnknownRun || client.supervisor().is_none() {
        return error;
    }
    Code::UnknownRun.because(
        "no snapshot can be seen from inside this run",
        "use a terminal outside it",
    )
}
