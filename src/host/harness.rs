//! What is known of each coding agent's harness: its name, its folders and its hook's events.

use super::paths;
use crate::model::{AgentId, Code, Error, PrincipalRef, Result};
use clap::ValueEnum;
use std::{
    ffi::OsStr,
    path::{Path, PathBuf},
};

/// Claude Code's event for a command in a skill.
pub const SKILL_COMMAND: &str = "PreSkillShellCommand";

/// A program that runs a coding agent, and calls a hook before each of its tool calls.
#[derive(Clone, Copy, PartialEq, ValueEnum, serde::Serialize, serde::Deserialize)]
pub enum Harness {
    Claude,
    Codex,
    Gemini,
}

impl Harness {
    /// The harness that a command's program is, by its file name.
    pub fn of_program(program: &OsStr) -> Option<Self> {
        Self::from_str(Path::new(program).file_name()?.to_str()?, false).ok()
    }

    /// The name of its program.
    pub fn name(self) -> &'static str {
        match self {
            Self::Claude => "claude",
            Self::Codex => "codex",
            Self::Gemini => "gemini",
        }
    }

    /// The agent that `setup` registers for it. Each principal in a ledger has their own.
    pub fn agent(self, owner: &PrincipalRef) -> Result<AgentId> {
        agent_id(self.name(), owner)
    }

    /// The events that the hook has to be called for. The first is the one before a tool call.
    pub fn events(self) -> &'static [&'static str] {
        match self {
            Self::Claude => &[
                "PreToolUse",
                SKILL_COMMAND,
                "PostToolUse",
                "PostToolUseFailure",
                "SessionStart",
            ],
            Self::Codex => &["PreToolUse", "PostToolUse", "SessionStart"],
            Self::Gemini => &["BeforeTool", "AfterTool", "SessionStart"],
        }
    }

    /// What it keeps from its hooks.
    pub fn blind_spots(self) -> &'static str {
        match self {
            Self::Claude => "setting `disableAllHooks` would turn the hook off",
            Self::Codex => {
                "calls run unchecked until you trust the hook under /hooks, and it never sees web search, \
                 input to a running command, or an exit status"
            }
            Self::Gemini => {
                "the hook runs only in a folder that you have trusted, and while hooks are turned on"
            }
        }
    }

    /// Where it keeps the user's settings.
    pub fn user_folder(self) -> Result<PathBuf> {
        match (self.moved_folder(), paths::user_home()) {
            (Some(moved), _) => Ok(moved),
            (None, Some(home)) => Ok(home.join(format!(".{}", self.name()))),
            (None, None) => Err(Code::Invalid.because("there is no home folder", "set HOME")),
        }
    }

    /// That folder, if a variable has moved it.
    fn moved_folder(self) -> Option<PathBuf> {
        let named_by = |variable| std::path::absolute(std::env::var_os(variable)?).ok();
        match self {
            Self::Claude => named_by("CLAUDE_CONFIG_DIR"),
            Self::Codex => named_by("CODEX_HOME"),
            Self::Gemini => Some(named_by("GEMINI_CLI_HOME")?.join(".gemini")),
        }
    }
}

/// Each harness's folder that a variable has moved.
pub fn moved_folders() -> Vec<PathBuf> {
    Harness::value_variants()
        .iter()
        .filter_map(|harness| harness.moved_folder())
        .collect()
}

/// The id of the agent that is made for a harness or other command of this name.
pub fn agent_id(name: &str, owner: &PrincipalRef) -> Result<AgentId> {
    let id = format!("agent_{name}_{:.8}", owner.trim_start_matches("uid_hash:"));
    id.parse().map_err(Error::damaged)
}
