//! GitHub's Copilot CLI.
//!
//! Its events have two spellings. We use Claude Code's, since only then does a payload name its event.
//! The payload then has Claude Code's names for the tools too, but Copilot's own inputs.

use super::{
    facts::{Facts, WaysAround},
    hook_format::{HookFormat, Layout},
    needs::{BoxedFolder, Needs},
    replies::{Allow, Replies},
    tools::{Tool, ToolRow, row},
    user_folder::UserFolder,
};
use serde_json::{Value, json};

const FOLDER: UserFolder = UserFolder {
    usual: ".copilot",
    moved_by: Some("COPILOT_HOME"),
    below: None,
};

pub static FACTS: Facts = Facts {
    name: "copilot",
    title: "Copilot CLI",
    program: "copilot",
    folder: FOLDER,
    hook: HookFormat {
        before: &["PreToolUse"],
        after: &["PostToolUse", "PostToolUseFailure"],
        session_start: "SessionStart",
        layout: Layout::Flat {
            entry: |hook| json!({ "type": "command", "command": hook.command, "timeoutSec": hook.seconds }),
        },
        local_file: ".github/hooks/delegation.local.json",
        shared_file: ".github/hooks/delegation.json",
        user_file: "hooks/delegation.json",
        project_switches: ".github/copilot/settings.json .github/copilot/settings.local.json \
            .claude/settings.json .claude/settings.local.json",
        user_switches: "settings.json",
        calls_claudes_hook: true,
        blind_spots: "a project's hook runs only in a folder that you have trusted, and `disableAllHooks` would turn it off",
        unseen_in_a_run: "Copilot CLI drops the hook if it moves to a folder whose settings have `disableAllHooks`",
    },
    ways_around: WaysAround {
        flags_that_skip_hooks: "",
        variables_that_skip_hooks: "",
        flags_that_leave_the_run: "--connect --cloud --environment-host --acp --server --headless",
        subcommands_that_leave_the_run: "app",
    },
    replies: Replies {
        needs_json: false,
        allow: Allow::OnceApproved(|_, reason| decision("allow", reason)),
        deny: |_, reason| decision("deny", reason),
        drops_stderr: true,
        context: |_, text| json!({ "additionalContext": text }),
    },
    tools: TOOLS,
    is_note: |names| matches!(names, ["session-state", _, "plan.md"]),
    needs: NEEDS,
};

fn decision(decision: &str, reason: &str) -> Value {
    json!({ "permissionDecision": decision, "permissionDecisionReason": reason })
}

const TOOLS: &[ToolRow] = &[
    row("Bash", Tool::Shell("")),
    row("Read", Tool::Reads("path")),
    row("Write Edit", Tool::Writes("path")),
    row("apply_patch", Tool::Patches("patch")),
    row("Glob", Tool::Lists("paths path")),
    row("Grep", Tool::Searches("paths path")),
    row("WebFetch", Tool::Fetches("url")),
    row(
        "WebSearch web_search semantic_code_search",
        Tool::Is("net.fetch"),
    ),
    row("store_memory", Tool::Is("agent.modify")),
    // Its `sql` works on the session's own database, and refuses to attach another.
    row(
        "Agent AskUserQuestion TodoWrite read_bash stop_bash list_bash read_agent write_agent list_agents skill sql \
         session_store_sql fetch_copilot_cli_documentation report_intent task_complete exit_plan_mode",
        Tool::Bookkeeping,
    ),
];

/// Copilot CLI also signs in with `GH_TOKEN`, `GITHUB_TOKEN` or a saved login. Each of those can write to the user's
/// repositories, even through Copilot's own hosts, which serve GitHub's MCP tools. So none goes into the box.
const NEEDS: Needs = Needs {
    variables: "COPILOT_MODEL COPILOT_AUTO_TIER COPILOT_OFFLINE COPILOT_ALLOW_ALL COPILOT_PROVIDER_*",
    narrow_keys: "COPILOT_GITHUB_TOKEN=github_pat_*",
    set: "COPILOT_AUTO_UPDATE=false",
    base_urls: "COPILOT_PROVIDER_BASE_URL",
    folders: &[
        BoxedFolder {
            place: FOLDER,
            copied: "settings.json mcp-config.json lsp-config.json copilot-instructions.md instructions agents skills hooks",
            kept: "session-state session-store.db* command-history-state*",
            login: None,
        },
        // It unpacks its own code here, and runs what it finds.
        BoxedFolder {
            place: UserFolder {
                usual: ".cache/copilot",
                moved_by: Some("XDG_CACHE_HOME"),
                below: Some("copilot"),
            },
            copied: "",
            kept: "",
            login: None,
        },
    ],
    copied_beside: ".agents",
    cleared_beside: "",
    notes: &[
        "your GitHub login stays outside: Copilot CLI gets only a fine-grained COPILOT_GITHUB_TOKEN, and the box can use all \
         that it permits, so permit only Copilot Requests",
        "it signs in at api.github.com, which asks unless --allow-host names it",
        "its own prompts are mostly needless in the box: --yolo turns them off",
    ],
};
