//! Puts each harness's payload into the one shape that `Payload` reads, which is Claude Code's.

use crate::host::harness::Harness;
use serde_json::{Map, Value, json};

/// A payload's fields.
pub type Fields = Map<String, Value>;

/// The harness that sent a payload to the hook of `installed_for`. Two others call Claude Code's hook as well as their own.
pub fn sender(installed_for: Harness, fields: &Fields) -> Harness {
    if installed_for != Harness::Claude {
        return installed_for;
    }
    let has = |name| fields.contains_key(name);
    if has("cursor_version") {
        Harness::Cursor
    } else if has("timestamp") && !has("transcript_path") && !has("tool_use_id") {
        Harness::Copilot
    } else {
        Harness::Claude
    }
}

/// Rewrites what this harness says in a way of its own.
pub fn reshape(harness: Harness, fields: &mut Fields) {
    match harness {
        Harness::Claude | Harness::Codex | Harness::Gemini | Harness::Opencode => {}
        Harness::Copilot => copilot(fields),
        Harness::Cursor => cursor(fields),
    }
}

fn copilot(fields: &mut Fields) {
    let tool = text(fields, "tool_name");
    match (tool.as_str(), fields.get_mut("tool_input")) {
        // `apply_patch` comes under the name of `edit`, and its input is the patch alone.
        ("Edit", Some(input @ Value::String(_))) => {
            *input = json!({ "patch": input });
            fields.insert("tool_name".into(), "apply_patch".into());
        }
        ("Grep" | "Glob", Some(Value::Object(input))) => add_the_words_of_paths(input),
        _ => {}
    }
    // An MCP tool is `SERVER-TOOL`, and none of Copilot's own has a hyphen. Servers' names have them more often than tools' do.
    if let Some((server, tool)) = tool.rsplit_once('-') {
        name_mcp_call(fields, server, tool);
    }
    if let Some(result) = fields.remove("tool_result")
        && tool == "Bash"
    {
        let output = result.get("text_result_for_llm").and_then(Value::as_str);
        let response = copilots_command(output.unwrap_or_default());
        fields.insert("tool_response".into(), response);
    }
}

/// A text that names no path is taken as several, with spaces between them.
fn add_the_words_of_paths(input: &mut Fields) {
    for name in ["paths", "path"] {
        let whole = text(input, name);
        if whole.contains(char::is_whitespace) {
            let paths = [whole.as_str()].into_iter().chain(whole.split_whitespace());
            input.insert(name.into(), paths.collect());
        }
    }
}

/// The status is in the last line, as in `<shellId: 0 completed with exit code 1>`. Without one, the command is still running.
fn copilots_command(output: &str) -> Value {
    let status = output
        .trim_end()
        .strip_suffix('>')
        .and_then(|line| line.rsplit_once(" with exit code "))
        .and_then(|(_, status)| status.parse::<i32>().ok());
    match status {
        Some(status) => json!({ "exit_code": status, "output": output }),
        None => json!({ "backgroundTaskId": true }),
    }
}

fn cursor(fields: &mut Fields) {
    // Its events are Claude Code's, but for the first letter.
    if let Some(Value::String(event)) = fields.get_mut("hook_event_name")
        && let Some(first) = event.get_mut(..1)
    {
        first.make_ascii_uppercase();
    }
    // The user's hooks run in `~/.cursor`, so the hook's own folder says nothing.
    if text(fields, "cwd").is_empty() {
        let root = fields.get("workspace_roots").and_then(|roots| roots.get(0));
        fields.insert("cwd".into(), root.cloned().unwrap_or_default());
    }
    // It does not say which server a tool is of, so all of them go under its own name.
    if let Some(tool) = text(fields, "tool_name").strip_prefix("MCP:") {
        name_mcp_call(fields, "cursor", tool);
    }
    if let Ok(Value::Object(output)) = serde_json::from_str(&text(fields, "tool_output")) {
        let response = json!({ "exit_code": output.get("exitCode"), "output": output });
        fields.insert("tool_response".into(), response);
    }
    if let Some(error) = fields.remove("error_message") {
        fields.insert("error".into(), error);
    }
}

fn name_mcp_call(fields: &mut Fields, server: &str, tool: &str) {
    let context = json!({ "server_name": server, "tool_name": tool });
    fields.insert("mcp_context".into(), context);
}

/// A field's text, which is empty if it has none.
fn text(fields: &Fields, name: &str) -> String {
    let text = fields.get(name).and_then(Value::as_str);
    text.unwrap_or_default().into()
}
