//! Claude Code.

use super::{
    facts::{Facts, WaysAround},
    hook_format::{Entry, HookFormat, Layout},
    needs::{BoxedFolder, LoginFile, Needs},
    replies::{Allow, LIKE_CLAUDE, Replies, claudes_decision},
    tools::{Tool, ToolRow, When, row, row_when},
    user_folder::UserFolder,
};
use serde_json::{Value, json};

/// The event for a command in a skill.
pub const SKILL_COMMAND: &str = "PreSkillShellCommand";

const FOLDER: UserFolder = UserFolder {
    usual: ".claude",
    moved_by: Some("CLAUDE_CONFIG_DIR"),
    below: None,
};

pub static FACTS: Facts = Facts {
    name: "claude",
    title: "Claude Code",
    program: "claude",
    folder: FOLDER,
    hook: HookFormat {
        before: &["PreToolUse", SKILL_COMMAND],
        after: &["PostToolUse", "PostToolUseFailure"],
        session_start: "SessionStart",
        layout: Layout::Groups {
            matcher: "*",
            entry,
        },
        local_file: ".claude/settings.local.json",
        shared_file: ".claude/settings.json",
        user_file: "settings.json",
        project_switches: "",
        user_switches: "",
        calls_claudes_hook: false,
        blind_spots: "setting `disableAllHooks` would turn the hook off",
        unseen_in_a_run: "Claude Code reads an @path in your prompt without the hook",
    },
    ways_around: WaysAround {
        flags_that_skip_hooks: "--bare --safe-mode --managed-settings",
        // The last of these names a program that is run in place of each hook's command.
        variables_that_skip_hooks: "CLAUDE_CODE_SIMPLE CLAUDE_CODE_SAFE_MODE CLAUDE_CODE_SHELL_PREFIX",
        flags_that_leave_the_run: "--bg --background --cloud --remote --environment --desktop --tmux",
        subcommands_that_leave_the_run: "agents attach respawn remote-control ultrareview",
    },
    replies: Replies {
        allow: Allow::OnceApproved(|event, reason| claudes_decision(event, "allow", reason)),
        ..LIKE_CLAUDE
    },
    tools: TOOLS,
    is_note: |names| matches!(names, ["plans", _] | ["projects", _, "memory", _, ..]),
    needs: NEEDS,
};

/// Without `onFailure`, Claude Code runs the call when a hook outlasts its time.
fn entry(hook: Entry) -> Value {
    if hook.decides {
        return json!({ "type": "command", "command": hook.command, "timeout": hook.seconds, "onFailure": "block" });
    }
    json!({ "type": "command", "command": hook.command, "timeout": hook.seconds })
}

const TOOLS: &[ToolRow] = &[
    row("Bash", Tool::Shell("")),
    row("PowerShell", Tool::PowerShell),
    row_when("Monitor", When::Set("command"), Tool::Shell("")),
    row("Monitor", Tool::Fetches("ws/url")),
    row("Read NotebookRead", Tool::Reads("file_path notebook_path")),
    row(
        "Write Edit MultiEdit NotebookEdit",
        Tool::Writes("file_path notebook_path"),
    ),
    row("Glob LS", Tool::Lists("path")),
    row("Grep", Tool::Searches("path")),
    row("WebFetch", Tool::Fetches("url")),
    row("WebSearch", Tool::Is("net.fetch")),
    row_when(
        "EnterWorktree ExitWorktree",
        When::ActionIs("remove"),
        Tool::Is("git.discard"),
    ),
    row("EnterWorktree ExitWorktree", Tool::Is("git.write")),
    row_when(
        "Artifact",
        When::ActionIs("list* read status"),
        Tool::Is("net.fetch"),
    ),
    row("Artifact", Tool::Is("net.send")),
    row_when(
        "RemoteTrigger",
        When::ActionIs("list* get*"),
        Tool::Is("net.fetch"),
    ),
    row("RemoteTrigger", Tool::Is("remote.configure")),
    // A remote sub-agent takes the project to the cloud, where no hook sees its calls.
    row_when(
        "Agent Task",
        When::SetOtherThan("isolation", "worktree"),
        Tool::Is("net.send"),
    ),
    row_when(
        "CronCreate",
        When::Set("durable"),
        Tool::IsAt("agent.modify", ".claude/scheduled_tasks.json"),
    ),
    row(
        "TodoWrite TodoRead Task Agent TaskCreate TaskUpdate TaskList TaskGet TaskOutput TaskStop BashOutput \
         KillShell KillBash EnterPlanMode ExitPlanMode AskUserQuestion Skill SlashCommand ToolSearch SendMessage \
         LSP StructuredOutput ListMcpResourcesTool ReadMcpResourceTool ReadMcpResourceDirTool RefreshMcpTools Cron* \
         ScheduleWakeup Workflow ListAgents ReportFindings PushNotification ReadNotifications ProposeGoal",
        Tool::Bookkeeping,
    ),
];

const NEEDS: Needs = Needs {
    variables: "ANTHROPIC_API_KEY ANTHROPIC_AUTH_TOKEN CLAUDE_CODE_OAUTH_TOKEN ANTHROPIC_CUSTOM_HEADERS ANTHROPIC_MODEL \
        ANTHROPIC_SMALL_FAST_MODEL ANTHROPIC_DEFAULT_*_MODEL CLAUDE_CODE_SUBAGENT_MODEL CLAUDE_CODE_EFFORT_LEVEL \
        CLAUDE_CODE_MAX_OUTPUT_TOKENS MAX_THINKING_TOKENS API_TIMEOUT_MS CLAUDE_CODE_DISABLE_*",
    narrow_keys: "",
    set: "DISABLE_AUTOUPDATER=1 DISABLE_TELEMETRY=1 DISABLE_ERROR_REPORTING=1 \
        CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL=1",
    base_urls: "ANTHROPIC_BASE_URL",
    folders: &[BoxedFolder {
        place: FOLDER,
        copied: "settings.json keybindings.json CLAUDE.md rules skills commands agents output-styles hooks plugins \
            statusline*",
        kept: "projects history.jsonl plans todos tasks file-history paste-cache agent-memory",
        login: Some(LoginFile {
            name: ".credentials.json",
            given: "claudeAiOauth",
            refreshed: "claudeAiOauth",
        }),
    }],
    copied_beside: "",
    cleared_beside: "",
    notes: &[
        "Claude Code's own sandbox is off, since the box takes its place",
        "its own prompts are mostly needless in the box: --dangerously-skip-permissions turns them off",
    ],
};
