//! The lines that the relay itself sends to the client.

use super::pending::Id;
use crate::{model::Error, ops::actions::Decision, present::hook_reply};
use serde_json::{Value, json};
use std::fmt::Display;

/// JSON-RPC's code for a request that is not valid.
const INVALID_REQUEST: i32 = -32600;
/// The code that MCP's own clients give for a connection that has closed.
const CONNECTION_CLOSED: i32 = -32000;

/// The result of a call that was denied, or that waits for approval.
pub fn refusal(id: &Id, decision: &Decision) -> Vec<u8> {
    let without_bearer =
        "set DELEGATION_BEARER or DELEGATION_BEARER_FILE in this MCP server's settings";
    failed_call(id, &hook_reply::refusal(decision, without_bearer))
}

/// The result of a call about which there is no decision.
pub fn undecided(id: &Id, error: &Error) -> Vec<u8> {
    let (code, hint) = (error.code.as_str(), &error.hint);
    let text = format!("delegation refused the call ({code}): {error}. Next: {hint}");
    failed_call(id, &text)
}

/// It has no structured content, which a client would hold to the tool's own schema.
fn failed_call(id: &Id, text: &str) -> Vec<u8> {
    let content = json!([{ "type": "text", "text": text }]);
    let result = json!({ "resultType": "complete", "content": content, "isError": true });
    line(&json!({ "jsonrpc": "2.0", "id": id, "result": result }))
}

/// The error for a message that was not passed on.
pub fn not_passed_on(id: Option<&Id>, why: impl Display) -> Vec<u8> {
    line(&invalid(id, why))
}

/// The errors for the requests in a batch.
pub fn batch_not_passed_on(ids: &[Id], why: impl Display) -> Vec<u8> {
    line(&ids.iter().map(|id| invalid(Some(id), &why)).collect())
}

/// The error for a request that the server will never answer.
pub fn server_ended(id: &Id) -> Vec<u8> {
    let message = "delegation: the MCP server ended before it answered";
    line(&error(Some(id), CONNECTION_CLOSED, message))
}

fn invalid(id: Option<&Id>, why: impl Display) -> Value {
    let message = format!("delegation did not pass the message on: {why}");
    error(id, INVALID_REQUEST, &message)
}

fn error(id: Option<&Id>, code: i32, message: &str) -> Value {
    json!({ "jsonrpc": "2.0", "id": id, "error": { "code": code, "message": message } })
}

fn line(message: &Value) -> Vec<u8> {
    format!("{message}\n").into_bytes()
}
