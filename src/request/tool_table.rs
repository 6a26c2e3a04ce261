//! What each of the harnesses' tools does. A tool that is not listed is `shell.unknown`.

use super::{
    mcp_call::McpCall,
    work::{Work, shown},
};
use crate::{
    classify::patched_files,
    model::{Act, Code, Error, Result, covers, text},
};
use serde_json::Value;
use std::{fmt::Display, path::PathBuf};

/// A harness's own bookkeeping, which changes nothing outside it. A sub-agent's calls come to the hook in their turn.
const BOOKKEEPING: [&str; 3] = [
    // Claude Code
    "TodoWrite TodoRead Task Agent TaskCreate TaskUpdate TaskList TaskGet TaskOutput TaskStop BashOutput \
     KillShell KillBash EnterPlanMode ExitPlanMode AskUserQuestion Skill SlashCommand ToolSearch SendMessage \
     LSP StructuredOutput ListMcpResourcesTool ReadMcpResourceTool ReadMcpResourceDirTool RefreshMcpTools Cron* \
     ScheduleWakeup Workflow ListAgents ReportFindings PushNotification ReadNotifications ProposeGoal",
    // Codex CLI
    "update_plan request_user_input spawn_agent send_input wait_agent close_agent resume_agent list_agents \
     tool_search list_mcp_resources list_mcp_resource_templates read_mcp_resource collaboration* multi_agent_v1* \
     clock* *_goal list_agent_models wait *request_user_input* send_message_to_user_async get_context_remaining \
     new_context_window environment_info",
    // Gemini CLI
    "write_todos ask_user enter_plan_mode exit_plan_mode activate_skill get_internal_docs complete_task \
     update_topic invoke_agent codebase_investigator cli_help generalist list_background_processes \
     read_background_output tracker_*",
];

const FILE_FIELDS: &[&str] = &["file_path", "notebook_path", "absolute_path", "path"];

/// An act, and the path that it is at as the tool was given it.
type Placed = (Act, PathBuf);

/// One call of one tool.
pub struct ToolCall<'a> {
    pub name: &'a str,
    pub input: &'a Value,
    /// Where Gemini CLI names an MCP call's server and tool.
    pub mcp_context: &'a Value,
}

impl ToolCall<'_> {
    /// What the call would do.
    pub fn work(&self) -> Result<Work> {
        let mut acts = match (self.mcp_server_and_tool(), self.name) {
            (Some((server, tool)), _) => {
                return Ok(Work::Mcp {
                    call: McpCall::new(server, tool, self.input.clone())?,
                    program: self.name.parse().ok(),
                    shown: shown(self.name, self.input),
                });
            }
            (None, "Monitor") if self.is_set("ws") && !self.is_set("command") => {
                vec![self.watch_socket()?]
            }
            (None, "Bash" | "Monitor" | "run_shell_command") => {
                let folder = self
                    .field(&["dir_path", "directory", "workdir"])
                    .unwrap_or_default();
                return Ok(Work::Shell {
                    line: self.required(&["command"])?.into(),
                    folder: folder.into(),
                });
            }
            (None, "PowerShell") => {
                return Ok(Work::PowerShell {
                    line: self.required(&["command"])?.into(),
                });
            }
            (None, _) => self.acts()?,
        };
        if acts.is_empty() {
            acts.push(self.at("shell.unknown", "")?);
        }
        Ok(Work::Tool {
            acts,
            shown: shown(self.name, self.input),
        })
    }

    fn acts(&self) -> Result<Vec<Placed>> {
        let folder = self.field(&["path", "dir_path"]).unwrap_or(".");
        let (action, path) = match self.name {
            "read_many_files" => return self.read_many_files(),
            "apply_patch" => return self.apply_patch(),
            "WebFetch" | "web_fetch" => return self.fetch_urls(),
            "Grep" | "grep_search" | "search_file_content" => {
                return Ok(vec![self.search(folder)?]);
            }
            "Write" | "Edit" | "MultiEdit" | "NotebookEdit" | "write_file" | "replace" => {
                ("fs.write", self.required(FILE_FIELDS)?)
            }
            "Read" | "NotebookRead" | "read_file" | "view_image" => {
                ("fs.read", self.required(FILE_FIELDS)?)
            }
            "Glob" | "LS" | "glob" | "list_directory" => ("fs.read", folder),
            "WebSearch" | "google_web_search" => ("net.fetch", ""),
            "EnterWorktree" | "ExitWorktree" if self.action_is(&["remove"]) => ("git.discard", ""),
            "EnterWorktree" | "ExitWorktree" => ("git.write", ""),
            "Artifact" if self.action_is(&["list*", "read", "status"]) => ("net.fetch", ""),
            "Artifact" => ("net.send", ""),
            "RemoteTrigger" if self.action_is(&["list*", "get*"]) => ("net.fetch", ""),
            "RemoteTrigger" => ("remote.configure", ""),
            // A remote sub-agent takes the project to the cloud, where no hook sees its calls.
            "Agent" | "Task" if self.runs_elsewhere() => ("net.send", ""),
            "CronCreate" if self.is_set("durable") => {
                ("agent.modify", ".claude/scheduled_tasks.json")
            }
            "save_memory" => ("agent.modify", ""),
            _ if self.is_bookkeeping() => ("shell.read", ""),
            _ => ("shell.unknown", ""),
        };
        Ok(vec![self.at(action, path)?])
    }

    fn is_bookkeeping(&self) -> bool {
        let mut patterns = BOOKKEEPING.iter().flat_map(|names| names.split(' '));
        patterns.any(|pattern| covers(pattern, self.name))
    }

    fn runs_elsewhere(&self) -> bool {
        self.is_set("isolation") && self.field(&["isolation"]) != Some("worktree")
    }

    fn mcp_server_and_tool(&self) -> Option<(&str, &str)> {
        let from_context = |name| self.mcp_context.get(name).and_then(Value::as_str);
        let named_apart = from_context("server_name").zip(from_context("tool_name"));
        named_apart.or_else(|| self.name.strip_prefix("mcp__")?.split_once("__"))
    }

    fn watch_socket(&self) -> Result<Placed> {
        match self.input.pointer("/ws/url").and_then(Value::as_str) {
            Some(url) => self.toward("net.fetch", url),
            None => Err(unreadable("Monitor lacks ws.url")),
        }
    }

    /// Each glob is judged as a search of the folder before its first wildcard.
    fn read_many_files(&self) -> Result<Vec<Placed>> {
        let lists = ["include", "paths"]
            .into_iter()
            .filter_map(|name| self.input.get(name)?.as_array());
        let globs = lists.flatten().filter_map(Value::as_str);
        globs
            .map(|glob| self.search(glob.split(['*', '?', '{', '[']).next().unwrap_or_default()))
            .collect()
    }

    fn apply_patch(&self) -> Result<Vec<Placed>> {
        let patch = self.required(&["command", "input", "patch"])?;
        patched_files(patch)
            .into_iter()
            .map(|file| self.at("fs.write", file))
            .collect()
    }

    fn fetch_urls(&self) -> Result<Vec<Placed>> {
        let words = self.required(&["url", "prompt"])?.split_whitespace();
        words
            .filter(|word| word.contains("://"))
            .map(|url| self.toward("net.fetch", url))
            .collect()
    }

    fn at(&self, action: &str, path: &str) -> Result<Placed> {
        let mut act = Act::new(action.parse().map_err(unreadable)?);
        act.program = self.name.parse().ok();
        Ok((act, path.into()))
    }

    fn search(&self, folder: &str) -> Result<Placed> {
        let (act, path) = self.at("fs.read", folder)?;
        Ok((
            Act {
                recursive: true,
                ..act
            },
            path,
        ))
    }

    fn toward(&self, action: &str, destination: &str) -> Result<Placed> {
        let (act, path) = self.at(action, "")?;
        Ok((
            Act {
                destination: destination.parse().ok(),
                ..act
            },
            path,
        ))
    }

    /// The first of these fields that has text.
    fn field(&self, names: &[&str]) -> Option<&str> {
        names.iter().find_map(|name| self.input.get(name)?.as_str())
    }

    fn required(&self, names: &[&str]) -> Result<&str> {
        self.field(names)
            .ok_or_else(|| unreadable(format!("{} lacks {}", self.name, text::list(names))))
    }

    /// Anything but a plain no counts, as a harness may take `"true"` or `1` for yes.
    pub fn is_set(&self, option: &str) -> bool {
        self.input
            .get(option)
            .is_some_and(|value| !value.is_null() && value != false)
    }

    fn action_is(&self, patterns: &[&str]) -> bool {
        self.field(&["action"])
            .is_some_and(|action| patterns.iter().any(|pattern| covers(pattern, action)))
    }
}

fn unreadable(cause: impl Display) -> Error {
    Code::Invalid.because(cause, "delegation doctor")
}
