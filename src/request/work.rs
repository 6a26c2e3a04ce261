//! What a caller wants to do, as it was written and before any file has been looked at.

use crate::model::Act;
use std::path::PathBuf;

/// A command line or a tool call. Each path in it may be relative, or start with `~`.
pub enum Work {
    /// A line for a POSIX shell, and the folder that it runs in.
    Shell { line: String, folder: PathBuf },
    /// A line for PowerShell.
    PowerShell { line: String },
    /// A tool that does not run commands: its acts, each at its path, and the call as a person would read it.
    Tool {
        acts: Vec<(Act, PathBuf)>,
        shown: String,
    },
}

impl Work {
    /// Whether resolving it takes the org's commands or the grant's exclusions. Fetching those is a round trip.
    pub fn needs_briefing(&self) -> bool {
        match self {
            Self::Shell { .. } | Self::PowerShell { .. } => true,
            Self::Tool { acts, .. } => acts.iter().any(|(act, _)| act.recursive),
        }
    }
}
