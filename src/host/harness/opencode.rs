//! opencode. It has no hooks that are commands, so `opencode.js` is a plugin that calls ours as Claude Code would.

use super::{
    facts::{Facts, WaysAround},
    hook_format::{HookFormat, Layout, Script},
    needs::{BoxedFolder, LoginFile, Needs},
    replies::LIKE_CLAUDE,
    tools::{Tool, ToolRow, row},
    user_folder::UserFolder,
};

/// The plugin that calls the hook.
pub const OPENCODE_PLUGIN: Script = Script(include_str!("opencode.js"));

const FOLDER: UserFolder = folder(".config/opencode", "XDG_CONFIG_HOME");

const fn folder(usual: &'static str, variable: &'static str) -> UserFolder {
    UserFolder {
        usual,
        moved_by: Some(variable),
        below: Some("opencode"),
    }
}

pub static FACTS: Facts = Facts {
    name: "opencode",
    title: "opencode",
    program: "opencode",
    folder: FOLDER,
    hook: HookFormat {
        before: &["PreToolUse"],
        after: &["PostToolUse", "PostToolUseFailure"],
        session_start: "SessionStart",
        layout: Layout::Script(OPENCODE_PLUGIN),
        local_file: ".opencode/plugins/delegation.js",
        shared_file: ".opencode/plugins/delegation.js",
        user_file: "plugins/delegation.js",
        project_switches: "",
        user_switches: "",
        calls_claudes_hook: false,
        blind_spots: "`--pure` would turn the hook off, and it never sees formatters, language servers or a !command",
        unseen_in_a_run: "opencode keeps an @path, a !command, formatters and language servers from the hook",
    },
    ways_around: WaysAround {
        flags_that_skip_hooks: "--pure",
        variables_that_skip_hooks: "OPENCODE_PURE",
        flags_that_leave_the_run: "--attach",
        subcommands_that_leave_the_run: "attach",
    },
    replies: LIKE_CLAUDE,
    tools: TOOLS,
    is_note: |_| false,
    needs: NEEDS,
};

const TOOLS: &[ToolRow] = &[
    row("bash", Tool::Shell("workdir")),
    row("read lsp", Tool::Reads("filePath")),
    row("write edit", Tool::Writes("filePath")),
    row("apply_patch", Tool::Patches("patchText")),
    row("glob", Tool::Lists("path")),
    row("grep", Tool::Searches("path")),
    row("webfetch", Tool::Fetches("url")),
    row("websearch", Tool::Is("net.fetch")),
    row(
        "task todowrite skill question plan_exit invalid list_mcp_resources list_mcp_resource_templates \
         read_mcp_resource",
        Tool::Bookkeeping,
    ),
];

const NEEDS: Needs = Needs {
    variables: "OPENCODE_API_KEY ANTHROPIC_API_KEY OPENAI_API_KEY GEMINI_API_KEY GOOGLE_GENERATIVE_AI_API_KEY \
        OPENROUTER_API_KEY OPENCODE_PERMISSION OPENCODE_DISABLE_* OPENCODE_ENABLE_* OPENCODE_EXPERIMENTAL*",
    narrow_keys: "",
    set: "OPENCODE_DISABLE_AUTOUPDATE=1 OPENCODE_DISABLE_LSP_DOWNLOAD=1",
    base_urls: "ANTHROPIC_BASE_URL OPENAI_BASE_URL",
    folders: &[
        BoxedFolder {
            place: FOLDER,
            copied: "opencode.json opencode.jsonc config.json tui.json tui.jsonc AGENTS.md agent agents command commands \
                plugin plugins skill skills tool tools themes package.json package-lock.json node_modules",
            kept: "",
            login: None,
        },
        BoxedFolder {
            place: folder(".local/share/opencode", "XDG_DATA_HOME"),
            copied: "",
            kept: "opencode*.db* storage snapshot tool-output plans",
            // Its other logins, such as GitHub's, GitLab's or a cloud's, open more than a model.
            login: Some(LoginFile {
                name: "auth.json",
                given: "opencode opencode-go anthropic openai google openrouter",
                refreshed: "anthropic openai",
            }),
        },
        // It keeps the code of plugins and providers here.
        BoxedFolder {
            place: folder(".cache/opencode", "XDG_CACHE_HOME"),
            copied: "",
            kept: "",
            login: None,
        },
    ],
    copied_beside: ".agents",
    cleared_beside: ".opencode",
    notes: &[
        "opencode gets your logins and keys for its own service, Anthropic, OpenAI, Google and OpenRouter, and no others",
    ],
};
