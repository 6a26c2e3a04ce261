//! The hosts that a box reaches by default.

/// The public package registries, and where they keep their files.
pub const REGISTRIES: [&str; 16] = [
    "registry.npmjs.org",
    "registry.yarnpkg.com",
    "pypi.org",
    "files.pythonhosted.org",
    "crates.io",
    "index.crates.io",
    "static.crates.io",
    "proxy.golang.org",
    "sum.golang.org",
    "rubygems.org",
    "index.rubygems.org",
    "repo.maven.apache.org",
    "repo1.maven.org",
    "plugins.gradle.org",
    "api.nuget.org",
    "conda.anaconda.org",
];

/// Each harness's name, with the hosts of its model's API and of its login.
pub const HARNESS_HOSTS: [(&str, &[&str]); 6] = [
    (
        "claude",
        &["api.anthropic.com", "claude.ai", "platform.claude.com"],
    ),
    (
        "codex",
        &["api.openai.com", "auth.openai.com", "chatgpt.com"],
    ),
    (
        "gemini",
        &[
            "generativelanguage.googleapis.com",
            "cloudcode-pa.googleapis.com",
            "oauth2.googleapis.com",
            "aiplatform.googleapis.com",
        ],
    ),
    // Copilot CLI signs in at api.github.com. That is left out, since anything can be pushed or published through it.
    ("copilot", &["*.githubcopilot.com"]),
    (
        "opencode",
        &[
            "opencode.ai",
            "models.opencode.ai",
            "api.anthropic.com",
            "api.openai.com",
            "auth.openai.com",
            "chatgpt.com",
            "generativelanguage.googleapis.com",
            "openrouter.ai",
        ],
    ),
    ("cursor", &["*.cursor.sh"]),
];
