//! Cursor: its editor, and its CLI. All of this is from its documentation and from others' reports, and none from running it.

use super::{
    facts::{Facts, WaysAround},
    hook_format::{HookFormat, Layout},
    needs::{BoxedFolder, LoginFile, Needs},
    replies::{Allow, Replies},
    tools::{Tool, ToolRow, row},
    user_folder::UserFolder,
};
use serde_json::json;

const FOLDER: UserFolder = UserFolder {
    usual: ".cursor",
    moved_by: None,
    below: None,
};

pub static FACTS: Facts = Facts {
    name: "cursor",
    title: "Cursor",
    // `cursor` only opens the editor, and `agent` could be anybody's.
    program: "cursor-agent",
    folder: FOLDER,
    hook: HookFormat {
        before: &["preToolUse"],
        after: &["postToolUse", "postToolUseFailure"],
        session_start: "sessionStart",
        layout: Layout::Flat {
            // Without `failClosed`, Cursor runs the call when a hook outlasts its time.
            entry: |hook| json!({ "command": hook.command, "timeout": hook.seconds, "failClosed": hook.decides }),
        },
        local_file: ".cursor/hooks.json",
        shared_file: ".cursor/hooks.json",
        user_file: "hooks.json",
        project_switches: "",
        user_switches: "",
        calls_claudes_hook: true,
        blind_spots: "it has not been tried with Cursor itself, and runs only in a workspace that you have trusted",
        unseen_in_a_run: "this hook has not been tried with Cursor itself: if Cursor never calls it, the digest says so",
    },
    ways_around: WaysAround {
        flags_that_skip_hooks: "",
        variables_that_skip_hooks: "",
        flags_that_leave_the_run: "--cloud -c --background -b",
        subcommands_that_leave_the_run: "worker",
    },
    replies: Replies {
        needs_json: true,
        allow: Allow::Always(|| json!({ "permission": "allow" })),
        deny: |_, reason| json!({ "permission": "deny", "agent_message": reason, "user_message": reason }),
        drops_stderr: true,
        context: |_, text| json!({ "additional_context": text }),
    },
    tools: TOOLS,
    is_note: |_| false,
    needs: NEEDS,
};

/// Its documentation and its releases spell these fields differently. Cursor writes them itself, so none is a decoy.
const FILES: &str = "file_path path target_file";

const TOOLS: &[ToolRow] = &[
    row("Shell", Tool::Shell("working_directory cwd")),
    row("Read", Tool::Reads(FILES)),
    row("Write Delete", Tool::Writes(FILES)),
    row("Grep", Tool::Searches(FILES)),
    row("Glob List", Tool::Lists(FILES)),
    row("WebFetch", Tool::Fetches("url")),
    row("WebSearch", Tool::Is("net.fetch")),
    row("Task ReadLints", Tool::Bookkeeping),
];

const NEEDS: Needs = Needs {
    variables: "CURSOR_API_KEY",
    narrow_keys: "",
    set: "",
    base_urls: "",
    folders: &[
        BoxedFolder {
            place: FOLDER,
            copied: "cli-config.json mcp.json hooks.json hooks rules commands skills agents",
            kept: "chats projects plans",
            login: None,
        },
        BoxedFolder {
            place: UserFolder {
                usual: ".config/cursor",
                moved_by: Some("XDG_CONFIG_HOME"),
                below: Some("cursor"),
            },
            copied: "cli-config.json",
            kept: "chats",
            login: Some(LoginFile {
                name: "auth.json",
                given: "accessToken refreshToken apiKey",
                refreshed: "accessToken refreshToken",
            }),
        },
    ],
    copied_beside: ".agents",
    cleared_beside: "",
    notes: &[
        "Cursor's own sandbox is off, since the box takes its place",
        "its login can also start Cursor's cloud agents, which no hook or gate here sees",
    ],
};
