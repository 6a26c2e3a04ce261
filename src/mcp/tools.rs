//! The table of tools: each one's name, what the agent is told of it, and what it calls.

use super::connection::Connection;
use crate::{
    model::{Result, text},
    ops::{agents, consents, grants, routes::Routed, status::ShowStatus},
    request::json_shape::{Fields, Shape},
};
use rmcp::model::{Tool, ToolAnnotations};
use schemars::JsonSchema;
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;

type Call = Box<dyn Fn(&mut Connection, Fields) -> Result<Value> + Send + Sync>;

/// A tool, and how it is run.
pub struct Offered {
    pub tool: Tool,
    pub call: Call,
}

/// Every tool.
pub fn all() -> Vec<Offered> {
    vec![
        offer(
            "delegation_check",
            "Ask whether your grant allows something, before you try it. Give a shell line as `command`, or an \
             `action` such as git.push. The decision is allow, propose (a person has to approve) or deny, with a \
             reason and a hint. It is logged, but authorises nothing: to act, run `delegation exec -- COMMAND`.",
            Connection::check,
        ),
        operation::<ShowStatus>(
            "delegation_status",
            "See your authority: whether work is halted, your live grants with their scope, time and budget, your \
             runs, and what waits for a person. Start here.",
        ),
        operation::<agents::Register>(
            "agent_identity_register",
            "Propose a new agent identity. It exists only once a person has run `delegation proposal approve` with \
             the proposal_id that you get back.",
        ),
        operation::<agents::List>(
            "agent_identity_list",
            "List the agent identities that you may see.",
        ),
        operation::<consents::Propose>(
            "delegation_consent_propose",
            "Propose that an agent may be given grants to act for your principal. A person has to run `delegation \
             proposal approve` with the proposal_id that you get back.",
        ),
        operation::<consents::Revoke>(
            "delegation_consent_revoke",
            "End a consent and every grant under it, for good. This takes a principal's token.",
        ),
        offer(
            "delegation_grant_mint",
            "Ask for a short-lived grant. With `parent: true` it is a narrower sub-grant of your own, given at once. \
             Otherwise it may come back as waiting_approval, and its bearer then works only once a person approves. \
             Name the absolute folders that it may change in `assets`, or it can change no file. The bearer is a \
             secret, shown once; this connection keeps it, for your later checks and steps.",
            Connection::mint,
        ),
        operation::<grants::List>(
            "delegation_grant_list",
            "List the grants that you may see. Bearers are never listed.",
        ),
        operation::<grants::Revoke>(
            "delegation_grant_revoke",
            "End a grant and its sub-grants at once, for good. Use it when the work is done.",
        ),
        offer(
            "delegation_audit_append",
            "Record a step that you took, under your grant; it spends one action. Evidence is pointers such as \
             commit:9fceb02, never prose. Give `grant_id` to use a grant that you minted here.",
            Connection::append,
        ),
    ]
}

/// A tool that is one operation and no more.
fn operation<O: Routed>(name: &'static str, description: &'static str) -> Offered {
    let mut offered = offer(name, description, |connection, operation: O| {
        connection.client.call(operation)
    });
    offered.tool.annotations = Some(ToolAnnotations::new().read_only(O::ACCESS.only_reads()));
    offered
}

/// A tool that writes to the ledger.
fn offer<Arguments: DeserializeOwned + JsonSchema + 'static, Answer: Serialize + 'static>(
    name: &'static str,
    description: &'static str,
    run: fn(&mut Connection, Arguments) -> Result<Answer>,
) -> Offered {
    let shape = Shape::of::<Arguments>();
    let tool = Tool::new(name, description, shape.0.clone())
        .annotate(ToolAnnotations::new().read_only(false));
    let call = move |connection: &mut Connection, fields| {
        let answer = text::json(&run(connection, shape.read(fields)?)?)?;
        Ok(serde_json::from_str(&answer)?)
    };
    Offered {
        tool,
        call: Box::new(call),
    }
}
