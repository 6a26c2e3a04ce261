//! What a caller wants to do, as it was written and before any file has been looked at.

use super::mcp_call::McpCall;
use crate::model::{Act, Digest, MAX_COMMAND_BYTES, Program};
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
    /// A call of an MCP tool, with the harness's name for that tool.
    Mcp {
        call: McpCall,
        program: Option<Program>,
        shown: String,
    },
}

impl Work {
    /// Whether resolving it takes the org's commands or the grant's exclusions. Fetching those is a round trip.
    pub fn needs_briefing(&self) -> bool {
        match self {
            Self::Shell { .. } | Self::PowerShell { .. } | Self::Mcp { .. } => true,
            Self::Tool { acts, .. } => acts.iter().any(|(act, _)| act.recursive),
        }
    }
}

/// A tool call as an approver would read it. If it is too long to show, its digest still makes the approval exact.
pub fn shown(tool: &str, input: impl std::fmt::Display) -> String {
    let whole = format!("{tool} {input}");
    if whole.len() <= MAX_COMMAND_BYTES {
        return whole;
    }
    format!(
        "{whole:.4000}… (cut short; SHA-256 of the whole: {})",
        Digest::of(&whole)
    )
}
