//! Gemini CLI.

use super::{
    facts::{Facts, WaysAround},
    hook_format::{HookFormat, Layout},
    needs::{BoxedFolder, LoginFile, Needs},
    replies::{LIKE_CLAUDE, Replies},
    tools::{Tool, ToolRow, row},
    user_folder::UserFolder,
};
use serde_json::json;

const FOLDER: UserFolder = UserFolder {
    usual: ".gemini",
    moved_by: Some("GEMINI_CLI_HOME"),
    below: Some(".gemini"),
};

pub static FACTS: Facts = Facts {
    name: "gemini",
    title: "Gemini CLI",
    program: "gemini",
    folder: FOLDER,
    hook: HookFormat {
        before: &["BeforeTool"],
        after: &["AfterTool"],
        session_start: "SessionStart",
        layout: Layout::Groups {
            matcher: ".*",
            entry: |hook| json!({ "type": "command", "command": hook.command, "timeout": hook.seconds * 1000 }),
        },
        local_file: ".gemini/settings.json",
        shared_file: ".gemini/settings.json",
        user_file: "settings.json",
        project_switches: "",
        user_switches: "",
        calls_claudes_hook: false,
        blind_spots: "the hook runs only in a folder that you have trusted, and while hooks are turned on",
        unseen_in_a_run: "Gemini CLI reads an @path in your prompt without the hook",
    },
    // Its ways around the hook take more than a list to find: see `supervise/run_hook/gemini.rs`.
    ways_around: WaysAround {
        flags_that_skip_hooks: "",
        variables_that_skip_hooks: "",
        flags_that_leave_the_run: "",
        subcommands_that_leave_the_run: "",
    },
    replies: Replies {
        needs_json: true,
        deny: |_, reason| json!({ "decision": "deny", "reason": reason }),
        ..LIKE_CLAUDE
    },
    tools: TOOLS,
    is_note: |_| false,
    needs: NEEDS,
};

const TOOLS: &[ToolRow] = &[
    row("run_shell_command", Tool::Shell("dir_path directory")),
    row("read_file", Tool::Reads("file_path absolute_path")),
    row("read_many_files", Tool::ReadsGlobs("include paths")),
    row("write_file replace", Tool::Writes("file_path")),
    row("glob list_directory", Tool::Lists("dir_path path")),
    row(
        "grep_search search_file_content",
        Tool::Searches("dir_path path"),
    ),
    row("web_fetch", Tool::Fetches("url prompt")),
    row("google_web_search", Tool::Is("net.fetch")),
    row("save_memory", Tool::Is("agent.modify")),
    row(
        "write_todos ask_user enter_plan_mode exit_plan_mode activate_skill get_internal_docs complete_task \
         update_topic invoke_agent codebase_investigator cli_help generalist list_background_processes \
         read_background_output tracker_*",
        Tool::Bookkeeping,
    ),
];

const NEEDS: Needs = Needs {
    variables: "GEMINI_API_KEY GOOGLE_API_KEY GEMINI_MODEL GOOGLE_CLOUD_PROJECT GOOGLE_CLOUD_PROJECT_ID \
        GOOGLE_CLOUD_LOCATION GOOGLE_GENAI_USE_VERTEXAI GOOGLE_GENAI_USE_GCA GOOGLE_GENAI_API_VERSION",
    narrow_keys: "",
    set: "",
    base_urls: "GOOGLE_GEMINI_BASE_URL GOOGLE_VERTEX_BASE_URL CODE_ASSIST_ENDPOINT",
    folders: &[BoxedFolder {
        place: FOLDER,
        // Its `settings.json` has the run's hook, and so is mounted and not copied.
        copied: "GEMINI.md .env keybindings.json google_accounts.json installation_id commands skills agents \
            extensions policies hooks",
        kept: "tmp history projects.json state.json",
        login: Some(LoginFile {
            name: "oauth_creds.json",
            given: "*",
            refreshed: "access_token refresh_token id_token expiry_date token_type scope",
        }),
    }],
    copied_beside: ".agents",
    cleared_beside: "",
    notes: &[
        "Gemini CLI's own sandbox is off, since the box takes its place",
        "its own prompts are mostly needless in the box: --yolo turns them off",
    ],
};
