//! Something that an agent wants judged, before any of it has been resolved.

use super::{
    declaration::Declaration,
    hook_payload::Payload,
    mcp_call::{McpCall, WrappedCall},
    resolver::{Resolver, Surroundings},
    work::Work,
};
use crate::{
    host::{self, harness::Harness},
    model::{Digest, Result, ShortText, Span},
    ops::actions::ActionRequest,
};
use serde::{Deserialize, Serialize};

/// A command or a tool call, where it would run, and what its caller wants to know.
#[derive(Serialize, Deserialize)]
pub struct Attempt {
    pub subject: Subject,
    pub surroundings: Surroundings,
    pub purpose: Purpose,
}

/// What is to be judged.
#[derive(Serialize, Deserialize)]
pub enum Subject {
    /// A command line, which may be empty, and what flags say about it.
    Command {
        declaration: Box<Declaration>,
        line: String,
    },
    /// One of a harness's tool calls.
    ToolCall {
        harness: Harness,
        payload: Box<Payload>,
    },
    /// A call on its way to a wrapped MCP server.
    Wrapped(WrappedCall),
}

/// Why it is to be judged.
#[derive(Clone, Serialize, Deserialize)]
pub enum Purpose {
    /// To learn the answer. That authorises nothing.
    Check,
    /// To go ahead.
    Begin {
        idempotency_key: Option<ShortText>,
        /// What ties a tool call's end to its beginning.
        call: Option<Digest>,
        /// How long to wait, if somebody has to approve.
        wait: Option<Span>,
    },
}

impl Purpose {
    /// To go ahead with something whose end the caller will report. If it does not, the outcome is logged as unknown.
    pub fn begin(wait: Option<Span>) -> Self {
        Self::Begin {
            idempotency_key: None,
            call: None,
            wait,
        }
    }

    /// To pass a call on to a wrapped server. It gets an id of its own, so that it can be closed as unreported.
    pub fn of_wrapped_call(wait: Option<Span>) -> Result<Self> {
        Ok(Self::Begin {
            idempotency_key: None,
            call: Some(Digest::from(host::random()?)),
            wait,
        })
    }
}

impl Subject {
    /// A command line, with the flags that go with it.
    pub fn command(declaration: Declaration, line: String) -> Self {
        Self::Command {
            declaration: declaration.into(),
            line,
        }
    }

    /// Whether resolving it takes the org's commands or the grant's exclusions. Fetching those is a round trip.
    pub fn needs_briefing(&self) -> Result<bool> {
        match self {
            Self::Command { declaration, line } => Ok(declaration.needs_briefing(line)),
            Self::ToolCall { harness, payload } => Ok(payload.work(*harness)?.needs_briefing()),
            Self::Wrapped(_) => Ok(true),
        }
    }

    /// Whether it is a line for a shell on this machine. A harness's own tool may do its work somewhere else.
    pub fn is_shell_line(&self) -> Result<bool> {
        match self {
            Self::Command { line, .. } => Ok(!line.is_empty()),
            Self::ToolCall { harness, payload } => match payload.work(*harness)? {
                Work::Shell { .. } | Work::PowerShell { .. } => Ok(true),
                Work::Tool { .. } | Work::Mcp { .. } => Ok(false),
            },
            Self::Wrapped(_) => Ok(false),
        }
    }

    /// The call of an MCP tool that it is, if it is one.
    pub fn mcp_call(&self) -> Result<Option<McpCall>> {
        if let Self::Wrapped(wrapped) = self {
            return wrapped.read().map(Some);
        }
        if let Self::ToolCall { harness, payload } = self
            && let Work::Mcp { call, .. } = payload.work(*harness)?
        {
            return Ok(Some(call));
        }
        Ok(None)
    }

    /// The request to decide.
    pub fn resolve(self, mut resolver: Resolver) -> Result<ActionRequest> {
        match self {
            Self::Command { declaration, line } => resolver.command(*declaration, line),
            Self::ToolCall { harness, payload } => {
                resolver.surroundings.folder.extend(&payload.cwd);
                resolver.tool_call(harness, payload.work(harness)?)
            }
            Self::Wrapped(call) => resolver.wrapped_call(&call),
        }
    }
}
