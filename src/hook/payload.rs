//! A hook's input, and what each tool call in it amounts to.

use crate::{
    classify::patched_files,
    model::{Act, Code, Digest, Error, MAX_COMMAND_BYTES, Outcome, Result, covers, text},
};
use serde::Deserialize;
use serde_json::Value;
use std::path::PathBuf;

pub const MAX_PAYLOAD_BYTES: u64 = 16 << 20;

/// Claude Code's event for a command in a skill. No event follows it.
pub const SKILL_COMMAND: &str = "PreSkillShellCommand";

/// A harness's own bookkeeping, which changes nothing outside it. A sub-agent's calls come to the hook in their turn.
const BOOKKEEPING: &str = "TodoWrite TodoRead Task Agent TaskCreate TaskUpdate TaskList TaskGet TaskOutput TaskStop BashOutput \
    KillShell KillBash EnterPlanMode ExitPlanMode AskUserQuestion Skill SlashCommand ToolSearch SendMessage LSP StructuredOutput \
    ListMcpResourcesTool ReadMcpResourceTool Cron* ScheduleWakeup update_plan request_user_input spawn_agent send_input \
    Workflow ListAgents ReportFindings PushNotification ReadNotifications ProposeGoal RefreshMcpTools ReadMcpResourceDirTool \
    wait_agent close_agent resume_agent list_agents tool_search list_mcp_resources list_mcp_resource_templates read_mcp_resource \
    write_todos ask_user enter_plan_mode exit_plan_mode activate_skill get_internal_docs complete_task update_topic invoke_agent \
    codebase_investigator cli_help generalist list_background_processes read_background_output tracker_* \
    collaboration* multi_agent_v1* clock* *_goal list_agent_models wait *request_user_input* send_message_to_user_async \
    get_context_remaining new_context_window environment_info";

#[derive(Deserialize)]
pub struct Payload {
    hook_event_name: Option<String>,
    pub cwd: Option<PathBuf>,
    session_id: Option<String>,
    tool_use_id: Option<String>,
    tool_name: Option<String>,
    #[serde(default)]
    tool_input: Value,
    #[serde(default)]
    tool_response: Value,
    #[serde(default)]
    mcp_context: Value,
}

pub enum Moment {
    Start,
    Before,
    After(Outcome),
}

pub enum Work {
    /// A line, and the folder that it runs in.
    Shell(String, PathBuf),
    PowerShell(String, PathBuf),
    Acts(Vec<(Act, PathBuf)>),
}

fn unreadable(what: impl std::fmt::Display) -> Error {
    Code::Invalid.because(what, "delegation doctor")
}

impl Payload {
    pub fn moment(&self) -> Result<Moment> {
        let response = |field| {
            self.tool_response
                .get(field)
                .filter(|value| !value.is_null())
        };
        let failed = response("error").is_some() || response("exit_code").is_some_and(|code| code != 0)
            // Gemini CLI tells of a command's failure only in the last lines of its text.
            || response("llmContent").and_then(Value::as_str).filter(|_| self.tool_name.as_deref() == Some("run_shell_command"))
                .is_some_and(|text| text.lines().rev().take(4).any(|line| line.starts_with("Exit Code: ") || line.starts_with("Signal: ")));
        // Codex CLI gives a command's output, and not its status.
        let untold = self.tool_response.is_string() && self.tool_name.as_deref() == Some("Bash");
        match self.hook_event_name.as_deref() {
            None | Some("PreToolUse" | "BeforeTool" | SKILL_COMMAND) => Ok(Moment::Before),
            // It has only started, and no event will tell how it ends.
            Some("PostToolUse" | "AfterTool") if !failed && self.runs_in_background() => {
                Ok(Moment::After(Outcome::Unreported))
            }
            Some("PostToolUse") if untold => Ok(Moment::After(Outcome::Ended)),
            Some("PostToolUse" | "AfterTool") if !failed => Ok(Moment::After(Outcome::Succeeded)),
            Some("PostToolUse" | "AfterTool" | "PostToolUseFailure") => {
                Ok(Moment::After(Outcome::Failed))
            }
            Some("SessionStart") => Ok(Moment::Start),
            Some(other) => Err(unreadable(format_args!(
                "the hook does not know the event {other}"
            ))),
        }
    }

    fn runs_in_background(&self) -> bool {
        self.tool_response
            .get("backgroundTaskId")
            .is_some_and(|id| !id.is_null())
            || self.tool_name.as_deref() == Some("Monitor")
            || self.is_set("run_in_background")
            || self.is_set("is_background")
    }

    /// Anything but a plain no counts, as a harness may take `"true"` or `1` for yes.
    fn is_set(&self, option: &str) -> bool {
        self.tool_input
            .get(option)
            .is_some_and(|value| !value.is_null() && value != false)
    }

    /// The name of the event that asks whether a call may run.
    pub fn event(&self) -> &str {
        self.hook_event_name.as_deref().unwrap_or("PreToolUse")
    }

    /// What ties a call's end to its beginning. Gemini CLI has no id for one.
    pub fn call(&self) -> Result<Digest> {
        let input = self.tool_use_id.is_none().then_some(&self.tool_input);
        Digest::of_json(&(&self.session_id, &self.tool_use_id, &self.tool_name, input))
    }

    /// The call as an approver would read it. If it is too long to show, its digest still makes the approval exact.
    pub fn shown(&self) -> Result<String> {
        let shown = format!(
            "{} {}",
            self.tool_name.as_deref().unwrap_or_default(),
            self.tool_input
        );
        let cut = || {
            format!(
                "{:.4000}… (cut short; SHA-256 of the whole: {})",
                shown,
                Digest::of(&shown)
            )
        };
        Ok(if shown.len() > MAX_COMMAND_BYTES {
            cut()
        } else {
            shown
        })
    }

    pub fn work(&self) -> Result<Work> {
        let tool = self
            .tool_name
            .as_deref()
            .ok_or_else(|| unreadable("the payload names no tool"))?;
        let field = |names: &[&str]| {
            names
                .iter()
                .find_map(|name| self.tool_input.get(name)?.as_str())
        };
        let needed = |names: &[&str]| {
            field(names)
                .ok_or_else(|| unreadable(format_args!("{tool} lacks {}", text::list(names))))
        };
        let act = |action: &str| {
            Ok::<_, Error>(Act {
                program: tool.parse().ok(),
                ..Act::new(action.parse().map_err(unreadable)?)
            })
        };
        let at = |action, path: &str| Ok::<_, Error>((act(action)?, PathBuf::from(path)));
        let toward = |action: &str, to: &str| {
            Ok::<_, Error>((
                Act {
                    destination: to.parse().ok(),
                    ..act(action)?
                },
                PathBuf::new(),
            ))
        };
        let (file, folder) = (
            &["file_path", "notebook_path", "absolute_path", "path"],
            field(&["path", "dir_path"]).unwrap_or("."),
        );
        let search = |path: &str| {
            at("fs.read", path).map(|(act, path)| {
                (
                    Act {
                        recursive: true,
                        ..act
                    },
                    path,
                )
            })
        };
        let action_is = |patterns: &[&str]| {
            field(&["action"]).is_some_and(|action| patterns.iter().any(|it| covers(it, action)))
        };
        let mcp = |name| self.mcp_context.get(name).and_then(Value::as_str);
        let acts = match (
            tool,
            mcp("server_name")
                .zip(mcp("tool_name"))
                .or_else(|| tool.strip_prefix("mcp__")?.split_once("__")),
        ) {
            (_, Some((server, tool))) => {
                let name = |name: &str| {
                    name.replace(|c: char| !c.is_ascii_alphanumeric() && c != '-', "_")
                };
                vec![toward(
                    &format!("mcp.{}.{}", name(server), name(tool)),
                    server,
                )]
            }
            ("Monitor", _) if self.is_set("ws") && !self.is_set("command") => {
                let url = self.tool_input.pointer("/ws/url").and_then(Value::as_str);
                vec![toward(
                    "net.fetch",
                    url.ok_or_else(|| unreadable("Monitor lacks ws.url"))?,
                )]
            }
            ("PowerShell", _) => {
                return Ok(Work::PowerShell(
                    needed(&["command"])?.into(),
                    PathBuf::new(),
                ));
            }
            ("Bash" | "Monitor" | "run_shell_command", _) => {
                return Ok(Work::Shell(
                    needed(&["command"])?.into(),
                    field(&["dir_path", "directory", "workdir"])
                        .unwrap_or_default()
                        .into(),
                ));
            }
            ("Write" | "Edit" | "MultiEdit" | "NotebookEdit" | "write_file" | "replace", _) => {
                vec![at("fs.write", needed(file)?)]
            }
            ("Read" | "NotebookRead" | "read_file" | "view_image", _) => {
                vec![at("fs.read", needed(file)?)]
            }
            ("Glob" | "LS" | "glob" | "list_directory", _) => vec![at("fs.read", folder)],
            ("Grep" | "grep_search" | "search_file_content", _) => vec![search(folder)],
            ("read_many_files", _) => {
                let lists = ["include", "paths"]
                    .into_iter()
                    .filter_map(|name| self.tool_input.get(name)?.as_array());
                lists
                    .flatten()
                    .filter_map(Value::as_str)
                    .map(|glob| search(glob.split(['*', '?', '{', '[']).next().unwrap_or_default()))
                    .collect()
            }
            ("apply_patch", _) => patched_files(needed(&["command", "input", "patch"])?)
                .into_iter()
                .map(|file| at("fs.write", file))
                .collect(),
            ("WebFetch" | "web_fetch", _) => needed(&["url", "prompt"])?
                .split_whitespace()
                .filter(|word| word.contains("://"))
                .map(|url| toward("net.fetch", url))
                .collect(),
            ("WebSearch" | "google_web_search", _) => vec![at("net.fetch", "")],
            ("EnterWorktree" | "ExitWorktree", _) => {
                vec![at(
                    if field(&["action"]) == Some("remove") {
                        "git.discard"
                    } else {
                        "git.write"
                    },
                    "",
                )]
            }
            ("Artifact", _) if action_is(&["list*", "read", "status"]) => vec![at("net.fetch", "")],
            ("Artifact", _) => vec![at("net.send", "")],
            ("RemoteTrigger", _) if action_is(&["list*", "get*"]) => vec![at("net.fetch", "")],
            // A remote sub-agent takes the project to the cloud, where no hook sees its calls.
            ("Agent" | "Task", _)
                if self.is_set("isolation") && field(&["isolation"]) != Some("worktree") =>
            {
                vec![at("net.send", "")]
            }
            ("CronCreate", _) if self.is_set("durable") => {
                vec![at("agent.modify", ".claude/scheduled_tasks.json")]
            }
            ("RemoteTrigger", _) => vec![at("remote.configure", "")],
            ("save_memory", _) => vec![at("agent.modify", "")],
            _ if BOOKKEEPING.split(' ').any(|pattern| covers(pattern, tool)) => {
                vec![at("shell.read", "")]
            }
            _ => Vec::new(),
        };
        let acts = if acts.is_empty() {
            vec![at("shell.unknown", "")]
        } else {
            acts
        };
        acts.into_iter().collect::<Result<_>>().map(Work::Acts)
    }
}
