//! Codex CLI.

use super::{
    facts::{Facts, WaysAround},
    hook_format::{HookFormat, Layout},
    needs::{BoxedFolder, LoginFile, Needs},
    replies::LIKE_CLAUDE,
    tools::{Tool, ToolRow, row},
    user_folder::UserFolder,
};
use serde_json::json;

const FOLDER: UserFolder = UserFolder {
    usual: ".codex",
    moved_by: Some("CODEX_HOME"),
    below: None,
};

pub static FACTS: Facts = Facts {
    name: "codex",
    title: "Codex CLI",
    program: "codex",
    folder: FOLDER,
    hook: HookFormat {
        before: &["PreToolUse"],
        after: &["PostToolUse"],
        session_start: "SessionStart",
        layout: Layout::Groups {
            matcher: "*",
            entry: |hook| json!({ "type": "command", "command": hook.command, "timeout": hook.seconds }),
        },
        local_file: ".codex/hooks.json",
        shared_file: ".codex/hooks.json",
        user_file: "hooks.json",
        project_switches: "",
        user_switches: "",
        calls_claudes_hook: false,
        blind_spots: "calls run unchecked until you trust the hook under /hooks, and it never sees web search, \
            input to a running command, or an exit status",
        unseen_in_a_run: "Codex CLI keeps web search, input to a running command and exit statuses from the hook",
    },
    ways_around: WaysAround {
        flags_that_skip_hooks: "",
        variables_that_skip_hooks: "",
        flags_that_leave_the_run: "--remote --cloud --env",
        subcommands_that_leave_the_run: "agents queue cloud remote-control app-server exec-server",
    },
    replies: LIKE_CLAUDE,
    tools: TOOLS,
    is_note: |_| false,
    needs: NEEDS,
};

const TOOLS: &[ToolRow] = &[
    row("Bash", Tool::Shell("workdir")),
    row("apply_patch", Tool::Patches("command input patch")),
    row("view_image", Tool::Reads("path")),
    row(
        "Agent update_plan request_user_input spawn_agent send_input wait_agent close_agent resume_agent list_agents \
         tool_search list_mcp_resources list_mcp_resource_templates read_mcp_resource collaboration* multi_agent_v1* \
         clock* *_goal list_agent_models wait *request_user_input* send_message_to_user_async get_context_remaining \
         new_context_window environment_info",
        Tool::Bookkeeping,
    ),
];

const NEEDS: Needs = Needs {
    variables: "CODEX_API_KEY OPENAI_API_KEY OPENAI_ORGANIZATION OPENAI_PROJECT",
    narrow_keys: "",
    set: "",
    base_urls: "OPENAI_BASE_URL CODEX_REFRESH_TOKEN_URL_OVERRIDE",
    folders: &[BoxedFolder {
        place: FOLDER,
        copied: "config.toml *.config.toml .env AGENTS.md AGENTS.override.md hooks.json hooks rules skills prompts agents",
        kept: "sessions archived_sessions history.jsonl session_index.jsonl memories *.sqlite *.sqlite-* installation_id",
        login: Some(LoginFile {
            name: "auth.json",
            given: "*",
            refreshed: "tokens last_refresh",
        }),
    }],
    copied_beside: ".agents",
    cleared_beside: "",
    notes: &[
        "Codex CLI's plugins are off, and so is its own sandbox unless you pass it -s",
        "its own prompts are mostly needless in the box: --ask-for-approval never turns them off",
    ],
};
