//! One call of an MCP tool, from a harness's hook or from `mcp wrap`, and the acts that the policy says it has.

use super::mcp_arguments;
use crate::model::{
    Act, ActionId, Class, Code, DeclaredAction, Destination, Digest, Explain, Result, Templates,
    contains_secret,
};
use serde::{Deserialize, Serialize};
use serde_json::{Value, value::RawValue};
use std::path::PathBuf;

/// A number with more digits than this may be changed by reading it.
const EXACT_DIGITS: usize = 15;

/// A call as the client of a wrapped server wrote it.
#[derive(Clone, Serialize, Deserialize)]
pub struct WrappedCall {
    pub server: String,
    pub tool: String,
    pub arguments: Box<RawValue>,
}

/// A call whose arguments have been read.
pub struct McpCall {
    pub action: ActionId,
    server: String,
    pub arguments: Value,
    /// The arguments as text, which differs wherever they do.
    pub exact_arguments: String,
}

/// One act of a call, before any file has been looked at.
pub struct McpAct {
    pub act: Act,
    /// An absolute path that the policy found among the arguments.
    pub path: Option<PathBuf>,
    /// Whether the tool may change what is there.
    pub may_write: bool,
}

/// The action that a server's tool is. The harnesses spell odd characters as `_`, and so does this.
pub fn action_of(server: &str, tool: &str) -> Result<ActionId> {
    let word = |name: &str| name.replace(|c: char| !c.is_ascii_alphanumeric() && c != '-', "_");
    let action = format!("mcp.{}.{}", word(server), word(tool));
    action.parse().explain(
        Code::Invalid,
        "the tool's name is empty or too long for an action",
        "use a shorter name for the server",
    )
}

impl WrappedCall {
    /// Reads its arguments.
    pub fn read(&self) -> Result<McpCall> {
        let written = self.arguments.get();
        let hint = "correct them, and call it again";
        let arguments =
            serde_json::from_str(written).explain(Code::Invalid, "the arguments", hint)?;
        let mut call = McpCall::new(&self.server, &self.tool, arguments)?;
        if contains_secret(&call.exact_arguments) {
            let cause = "the arguments hold a bearer or token, which a server must not see";
            return Err(Code::Invalid.because(cause, hint));
        }
        if has_fraction(&call.arguments) && has_long_number(written) {
            call.exact_arguments = written.into();
        }
        Ok(call)
    }
}

/// A whole number that is too large to hold counts too.
fn has_fraction(value: &Value) -> bool {
    match value {
        Value::Number(number) => number.is_f64(),
        Value::Array(items) => items.iter().any(has_fraction),
        Value::Object(fields) => fields.values().any(has_fraction),
        Value::Null | Value::Bool(_) | Value::String(_) => false,
    }
}

fn has_long_number(json: &str) -> bool {
    let mut runs = json.split(|c: char| !c.is_ascii_digit() && c != '.');
    runs.any(|digits| digits.len() > EXACT_DIGITS)
}

impl McpCall {
    /// A call with these arguments. Having none is the same as having an empty object.
    pub fn new(server: &str, tool: &str, mut arguments: Value) -> Result<Self> {
        if arguments.is_null() {
            arguments = Value::Object(Default::default());
        }
        arguments.sort_all_objects();
        Ok(Self {
            action: action_of(server, tool)?,
            server: server.into(),
            exact_arguments: arguments.to_string(),
            arguments,
        })
    }

    /// What is the same for the hook and the wrapper when they see one call.
    pub fn digest(&self) -> Result<Digest> {
        Digest::of_json(&(&self.action, &self.exact_arguments))
    }

    /// One act for each of its paths and destinations, by the policy's entries for its action.
    pub fn acts(&self, declared: &[&DeclaredAction]) -> Result<Vec<McpAct>> {
        let mut paths = Vec::new();
        let mut destinations = Vec::new();
        for entry in declared {
            for template in entry.path.iter().flat_map(Templates::each) {
                let found = mcp_arguments::paths(template, &self.arguments)?;
                paths.extend(found.into_iter().map(Some));
            }
            for template in entry.destination.iter().flat_map(Templates::each) {
                let found = mcp_arguments::destinations(template, &self.arguments)?;
                destinations.extend(found.into_iter().map(Some));
            }
        }
        let is_outward = declared.iter().any(|entry| entry.class == Class::Outward);
        if destinations.is_empty() {
            let stays_at_its_paths = !paths.is_empty() && !is_outward;
            let server: Option<Destination> = self.server.parse().ok();
            destinations.push(server.filter(|_| !stays_at_its_paths));
        }
        if paths.is_empty() {
            paths.push(None);
        }
        mcp_arguments::check_count(paths.len().saturating_mul(destinations.len()))?;

        let is_recursive = declared.iter().any(|entry| entry.is_recursive());
        let may_write = declared.iter().any(|entry| entry.class != Class::Read);
        let mut acts = Vec::new();
        for path in &paths {
            for destination in &destinations {
                acts.push(McpAct {
                    act: Act {
                        destination: destination.clone(),
                        recursive: is_recursive && path.is_some(),
                        ..Act::new(self.action.clone())
                    },
                    path: path.clone(),
                    may_write,
                });
            }
        }
        Ok(acts)
    }
}
