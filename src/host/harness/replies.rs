//! The shapes in which a harness takes a hook's answers.

use serde_json::{Value, json};

/// One harness's shapes. `event` is its own name for the event.
pub struct Replies {
    /// Whether having no opinion has to be said as `{}`, and not by silence.
    pub needs_json: bool,
    pub allow: Allow,
    pub deny: fn(event: &str, reason: &str) -> Value,
    /// Whether it keeps a failed hook's stderr from the agent, and reads a denial on stdout instead.
    pub drops_stderr: bool,
    /// Tells the agent something.
    pub context: fn(event: &str, text: &str) -> Value,
}

/// When the hook says "allow", and how.
pub enum Allow {
    Never,
    /// Where a person has just approved the call. The harness then does not ask them again.
    OnceApproved(fn(event: &str, reason: &str) -> Value),
    /// For every call that may go ahead, since the harness knows no answer but that and "deny".
    Always(fn() -> Value),
}

/// Claude Code's shapes, which others have taken over in part.
pub const LIKE_CLAUDE: Replies = Replies {
    needs_json: false,
    allow: Allow::Never,
    deny: |event, reason| claudes_decision(event, "deny", reason),
    drops_stderr: false,
    context: |event, text| json!({ "hookSpecificOutput": { "hookEventName": event, "additionalContext": text } }),
};

/// A decision in Claude Code's shape.
pub fn claudes_decision(event: &str, decision: &str, reason: &str) -> Value {
    json!({
        "hookSpecificOutput": {
            "hookEventName": event,
            "permissionDecision": decision,
            "permissionDecisionReason": reason,
        }
    })
}
