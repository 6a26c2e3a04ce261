//! What a harness sends to its hook.

use super::{payload_readers, tool_table::ToolCall, work::Work};
use crate::{
    host::harness::{Harness, SKILL_COMMAND},
    model::{Code, Digest, Explain, Outcome, Result},
};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::{io::Read, path::PathBuf};

const MAX_BYTES: u64 = 16 << 20;

/// What programs print, in lower case, when a box has stopped them.
const SIGNS_OF_A_BOX: [&str; 12] = [
    "permission denied",
    "operation not permitted",
    "read-only file system",
    "device or resource busy",
    "network is unreachable",
    "could not resolve host",
    "failure in name resolution",
    "eai_again",
    "403 forbidden",
    "response 403",
    "error: 403",
    "tunnel error",
];

/// One event from a harness, in Claude Code's shape.
#[derive(Serialize, Deserialize)]
pub struct Payload {
    hook_event_name: Option<String>,
    /// The folder that the call is made in.
    pub cwd: Option<PathBuf>,
    session_id: Option<String>,
    tool_use_id: Option<String>,
    tool_name: Option<String>,
    #[serde(default)]
    tool_input: Value,
    #[serde(default)]
    tool_response: Value,
    /// Where Claude Code says why a call failed.
    #[serde(default)]
    error: Value,
    #[serde(default)]
    mcp_context: Value,
}

/// Why the hook is called.
pub enum HookEvent {
    SessionStart,
    BeforeCall,
    AfterCall(Outcome),
}

impl Payload {
    /// Reads one payload of at most 16 MiB, which was sent to the hook of `installed_for`. Gives the harness that sent it too.
    pub fn read(installed_for: Harness, input: impl Read) -> Result<(Harness, Self)> {
        let what = "the hook's input";
        let hint = "send one JSON object of at most 16 MiB, or run: delegation doctor";
        let mut text = String::new();
        let read = input.take(MAX_BYTES).read_to_string(&mut text);
        read.explain(Code::Invalid, what, hint)?;
        let text = text.trim_start_matches('\u{feff}');
        let mut fields = serde_json::from_str(text).explain(Code::Invalid, what, hint)?;

        let sender = payload_readers::sender(installed_for, &fields);
        payload_readers::reshape(sender, &mut fields);
        let payload = serde_json::from_value(Value::Object(fields));
        Ok((sender, payload.explain(Code::Invalid, what, hint)?))
    }

    /// The harness's own name for the event.
    pub fn event_name(&self) -> &str {
        self.hook_event_name.as_deref().unwrap_or("PreToolUse")
    }

    /// Why the hook is called. An event that is not known is an error, and so blocks the call.
    pub fn event(&self) -> Result<HookEvent> {
        match self.event_name() {
            "SessionStart" => Ok(HookEvent::SessionStart),
            "PreToolUse" | "BeforeTool" | SKILL_COMMAND => Ok(HookEvent::BeforeCall),
            "PostToolUse" | "AfterTool" => Ok(HookEvent::AfterCall(self.outcome())),
            "PostToolUseFailure" => Ok(HookEvent::AfterCall(Outcome::Failed)),
            other => Err(Code::Invalid.because(
                format!("the hook does not know the event {other}"),
                "delegation doctor",
            )),
        }
    }

    /// Whether an event will follow to say how the call ended. None does for a command in a skill.
    pub fn end_is_reported(&self) -> bool {
        self.event_name() != SKILL_COMMAND
    }

    fn outcome(&self) -> Outcome {
        if self.has_failed() {
            Outcome::Failed
        } else if self.runs_in_background() {
            // It has only started, and no event will tell how it ends.
            Outcome::Unreported
        } else if self.is_tool("Bash") && self.tool_response.is_string() {
            // Codex CLI gives a command's output, and not its status.
            Outcome::Ended
        } else {
            Outcome::Succeeded
        }
    }

    /// Whether the call may have failed, with output that a box could have caused.
    pub fn looks_stopped_by_a_box(&self) -> bool {
        if !matches!(
            self.event(),
            Ok(HookEvent::AfterCall(Outcome::Failed | Outcome::Ended))
        ) {
            return false;
        }
        let output = format!("{} {}", self.error, self.tool_response).to_lowercase();
        SIGNS_OF_A_BOX.iter().any(|sign| output.contains(sign))
    }

    fn has_failed(&self) -> bool {
        self.response("error").is_some()
            || self.response("exit_code").is_some_and(|code| code != 0)
            || self.has_failed_in_gemini()
    }

    /// Gemini CLI tells of a command's failure only in the last lines of its text.
    fn has_failed_in_gemini(&self) -> bool {
        let text = self
            .response("llmContent")
            .and_then(Value::as_str)
            .unwrap_or_default();
        let tells_failure =
            |line: &str| line.starts_with("Exit Code: ") || line.starts_with("Signal: ");
        self.is_tool("run_shell_command") && text.lines().rev().take(4).any(tells_failure)
    }

    fn runs_in_background(&self) -> bool {
        let call = self.tool_call("");
        self.response("backgroundTaskId").is_some()
            || self.is_tool("Monitor")
            || call.is_set("run_in_background")
            || call.is_set("is_background")
    }

    fn response(&self, field: &str) -> Option<&Value> {
        self.tool_response
            .get(field)
            .filter(|value| !value.is_null())
    }

    fn is_tool(&self, name: &str) -> bool {
        self.tool_name.as_deref() == Some(name)
    }

    /// What ties a call's end to its beginning. Where a call has no id, its input stands in.
    pub fn call_digest(&self) -> Result<Digest> {
        let input = self.tool_use_id.is_none().then_some(&self.tool_input);
        Digest::of_json(&(&self.session_id, &self.tool_use_id, &self.tool_name, input))
    }

    /// What the tool call would do.
    pub fn work(&self, harness: Harness) -> Result<Work> {
        match &self.tool_name {
            Some(name) => self.tool_call(name).work(harness),
            None => Err(Code::Invalid.because("the payload names no tool", "delegation doctor")),
        }
    }

    fn tool_call<'a>(&'a self, name: &'a str) -> ToolCall<'a> {
        ToolCall {
            name,
            input: &self.tool_input,
            mcp_context: &self.mcp_context,
        }
    }
}
