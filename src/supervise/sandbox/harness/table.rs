//! What each harness needs in a box. Each list is of words, and in a name `*` stands for any text.

use crate::host::harness::Harness;
use wildmatch::WildMatch;

/// What one harness needs.
pub struct Needs {
    /// The variables that it is given, beside those of `base_urls`.
    pub variables: &'static str,
    /// The variables that are set to 1, to stop errands whose hosts would each raise a question.
    pub switched_on: &'static str,
    /// The variables that name its model's API.
    pub base_urls: &'static str,
    /// The variable that moves its folder. In the box the folder is at its usual place.
    pub moved_by: &'static str,
    /// What is copied from the user's folder at each start.
    pub copied: &'static str,
    /// What is copied from beside that folder.
    pub copied_beside: &'static str,
    /// The history and memory in the box's folder. All else there is cleared away, since it could be a setting.
    pub kept: &'static str,
    pub login: LoginFile,
    /// What the start card says of its own sandbox and prompts.
    pub notes: [&'static str; 2],
}

/// The JSON file that has a harness's login.
pub struct LoginFile {
    pub name: &'static str,
    /// The keys that the box is given.
    pub given: &'static str,
    /// The keys that a refresh changes. Only these come back, since another could name a server or a program.
    pub refreshed: &'static str,
}

/// A harness may run its hook through a shell, which reads these from the home first.
pub const SHELL_FILES: &str =
    ".profile .bash_profile .bash_login .bashrc .zshenv .zprofile .zshrc .zlogin .env";

const CLAUDE: Needs = Needs {
    variables: "ANTHROPIC_API_KEY ANTHROPIC_AUTH_TOKEN CLAUDE_CODE_OAUTH_TOKEN ANTHROPIC_CUSTOM_HEADERS ANTHROPIC_MODEL \
        ANTHROPIC_SMALL_FAST_MODEL ANTHROPIC_DEFAULT_*_MODEL CLAUDE_CODE_SUBAGENT_MODEL CLAUDE_CODE_EFFORT_LEVEL \
        CLAUDE_CODE_MAX_OUTPUT_TOKENS MAX_THINKING_TOKENS API_TIMEOUT_MS CLAUDE_CODE_DISABLE_*",
    switched_on: "DISABLE_AUTOUPDATER DISABLE_TELEMETRY DISABLE_ERROR_REPORTING \
        CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL",
    base_urls: "ANTHROPIC_BASE_URL",
    moved_by: "CLAUDE_CONFIG_DIR",
    copied: "settings.json keybindings.json CLAUDE.md rules skills commands agents output-styles hooks plugins \
        statusline*",
    copied_beside: "",
    kept: "projects history.jsonl plans todos tasks file-history paste-cache agent-memory",
    login: LoginFile {
        name: ".credentials.json",
        given: "claudeAiOauth",
        refreshed: "claudeAiOauth",
    },
    notes: [
        "Claude Code's own sandbox is off, since the box takes its place",
        "its own prompts are mostly needless in the box: --dangerously-skip-permissions turns them off",
    ],
};

const CODEX: Needs = Needs {
    variables: "CODEX_API_KEY OPENAI_API_KEY OPENAI_ORGANIZATION OPENAI_PROJECT",
    switched_on: "",
    base_urls: "OPENAI_BASE_URL CODEX_REFRESH_TOKEN_URL_OVERRIDE",
    moved_by: "CODEX_HOME",
    copied: "config.toml *.config.toml .env AGENTS.md AGENTS.override.md hooks.json hooks rules skills prompts agents",
    copied_beside: ".agents",
    kept: "sessions archived_sessions history.jsonl session_index.jsonl memories *.sqlite *.sqlite-* installation_id",
    login: LoginFile {
        name: "auth.json",
        given: "*",
        refreshed: "tokens last_refresh",
    },
    notes: [
        "Codex CLI's plugins are off, and so is its own sandbox unless you pass it -s",
        "its own prompts are mostly needless in the box: --ask-for-approval never turns them off",
    ],
};

/// Its `settings.json` has the run's hook, and so is mounted and not copied.
const GEMINI: Needs = Needs {
    variables: "GEMINI_API_KEY GOOGLE_API_KEY GEMINI_MODEL GOOGLE_CLOUD_PROJECT GOOGLE_CLOUD_PROJECT_ID \
        GOOGLE_CLOUD_LOCATION GOOGLE_GENAI_USE_VERTEXAI GOOGLE_GENAI_USE_GCA GOOGLE_GENAI_API_VERSION",
    switched_on: "",
    base_urls: "GOOGLE_GEMINI_BASE_URL GOOGLE_VERTEX_BASE_URL CODE_ASSIST_ENDPOINT",
    moved_by: "GEMINI_CLI_HOME",
    copied: "GEMINI.md .env keybindings.json google_accounts.json installation_id commands skills agents extensions \
        policies hooks",
    copied_beside: ".agents",
    kept: "tmp history projects.json state.json",
    login: LoginFile {
        name: "oauth_creds.json",
        given: "*",
        refreshed: "access_token refresh_token id_token expiry_date token_type scope",
    },
    notes: [
        "Gemini CLI's own sandbox is off, since the box takes its place",
        "its own prompts are mostly needless in the box: --yolo turns them off",
    ],
};

/// What this harness needs.
pub fn needs(harness: Harness) -> &'static Needs {
    match harness {
        Harness::Claude => &CLAUDE,
        Harness::Codex => &CODEX,
        Harness::Gemini => &GEMINI,
    }
}

/// Whether one of these lists has a name.
pub fn lists(list: &str, name: &str) -> bool {
    list.split_whitespace()
        .any(|pattern| WildMatch::new(pattern).matches(name))
}
