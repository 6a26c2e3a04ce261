//! The coding agents' harnesses: what they send a hook, what they take back, and where they keep their settings.

pub mod notes;
pub mod payload;
pub mod powershell;
pub mod settings;

use crate::model::{AgentId, Error, PrincipalRef, Result};
use serde_json::{Value, json};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Harness {
    Claude,
    Codex,
    Gemini,
}

impl Harness {
    pub fn name(self) -> &'static str {
        match self {
            Self::Claude => "claude",
            Self::Codex => "codex",
            Self::Gemini => "gemini",
        }
    }

    /// The agent that `setup` registers. Each principal in a ledger has their own.
    pub fn agent(self, owner: &PrincipalRef) -> Result<AgentId> {
        format!(
            "agent_{}_{:.8}",
            self.name(),
            owner.trim_start_matches("uid_hash:")
        )
        .parse()
        .map_err(Error::damaged)
    }

    /// An allowed call is never answered "allow", which would skip the harness's own permissions.
    pub fn no_opinion(self) -> Option<Value> {
        (self == Self::Gemini).then(|| json!({}))
    }

    /// A proposal is a denial too: no harness can be relied on to ask.
    pub fn denial(self, event: &str, reason: &str) -> Value {
        match self {
            Self::Gemini => json!({ "decision": "deny", "reason": reason }),
            _ => json!({ "hookSpecificOutput": {
                "hookEventName": event, "permissionDecision": "deny", "permissionDecisionReason": reason,
            }}),
        }
    }

    pub fn greeting(to_person: &str, to_agent: &str) -> Value {
        let for_the_agent =
            json!({ "hookEventName": "SessionStart", "additionalContext": to_agent });
        json!({ "systemMessage": to_person, "hookSpecificOutput": for_the_agent })
    }

    /// What this harness keeps from its hooks.
    pub fn blind_spots(self) -> &'static str {
        match self {
            Self::Claude => "setting `disableAllHooks` would turn the hook off",
            Self::Codex => {
                "calls run unchecked until you trust the hook under /hooks, and it never sees web search, input to a running command, or an exit status"
            }
            Self::Gemini => {
                "the hook runs only in a folder that you have trusted, and while hooks are turned on"
            }
        }
    }
}
