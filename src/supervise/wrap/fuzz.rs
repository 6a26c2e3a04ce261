//! What has to hold of the reading of MCP's lines, on any input. `src/fuzz.rs` runs these.
#![allow(clippy::unwrap_used)]

use super::{
    from_client::{self, Message},
    from_server::Response,
};
use crate::request::mcp_call::WrappedCall;
use serde_json::Value;

/// A line that is passed on is a call exactly if an ordinary parser takes it for one, and then for the same call.
pub fn client_line(line: &[u8]) -> Option<()> {
    drop((from_client::id_in(line), from_client::ids_in_batch(line)));
    let message = from_client::read(line).ok()?;
    let plain: Value = serde_json::from_slice(line).unwrap();
    let at = |pointer| plain.pointer(pointer).unwrap_or(&Value::Null);
    let Message::Call {
        tool, arguments, ..
    } = message
    else {
        assert_ne!(at("/method"), "tools/call");
        return None;
    };
    assert_eq!(at("/params/name"), &tool);
    let judged: Value = serde_json::from_str(arguments.get()).unwrap();
    assert_eq!(at("/params/arguments"), &judged);
    let call = WrappedCall {
        server: "files".into(),
        tool,
        arguments,
    };
    call.read().ok()?.digest().ok().map(drop)
}

/// A page of tools with its first entry taken out is still an answer, and has the others.
pub fn server_line(line: &[u8]) -> Option<()> {
    let response = Response::read(line)?;
    response.outcome();
    let tools = response.tools()?;
    let kept: Vec<&str> = tools.iter().skip(1).map(|tool| tool.written).collect();
    let shorter = response.with_tools(&kept).unwrap();
    let again = Response::read(shorter.as_bytes()).unwrap().tools().unwrap();
    assert!(again.iter().map(|tool| tool.written).eq(kept));
    Some(())
}
