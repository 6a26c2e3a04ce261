//! The operations that an agent can be offered over MCP. It never has a key, so it cannot approve.

use super::{asking::Asking, session::Session};
use crate::{
    host::paths,
    http::request::{Fields, Shape},
    model::{Code, Explain, GrantId, Result, Secret},
    ops::{
        agents, consents, grants,
        mint::{Mint, MintOutcome},
        routes::Routed,
        status::ShowStatus,
        steps::Append,
    },
};
use rmcp::{
    ErrorData, RoleServer, ServerHandler, ServiceExt,
    model::{
        CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
        ListToolsResult, PaginatedRequestParams, ServerCapabilities, ServerConfig, Tool,
        ToolAnnotations,
    },
    service::RequestContext,
};
use serde_json::Value;
use std::sync::{Mutex, PoisonError};

type Call = fn(&mut Connection, Fields) -> Result<Value>;

/// What is kept for as long as one client stays.
struct Connection {
    session: Session,
    /// The grants that this client has minted, oldest first. A bearer is never an argument, so it is kept here.
    minted: Vec<(GrantId, Secret)>,
}

impl Connection {
    /// Runs `work` under a bearer that was minted here: that of `grant_id`, or else the newest if the environment has none.
    fn under_grant<T>(
        &mut self,
        grant_id: Option<&GrantId>,
        work: impl FnOnce(&mut Session) -> Result<T>,
    ) -> Result<T> {
        let named = self.minted.iter().find(|(id, _)| Some(id) == grant_id);
        let newest = self
            .minted
            .last()
            .filter(|_| matches!(self.session.bearer(), Ok(None)));
        self.session.bearer = named.or(newest).map(|(_, bearer)| bearer.clone());
        let result = work(&mut self.session);
        self.session.bearer = None;
        result
    }
}

fn tool<O: Routed>(name: &'static str, description: &'static str) -> Tool {
    Tool::new(name, description, Shape::of::<O>().0)
        .annotate(ToolAnnotations::new().read_only(O::ACCESS.only_reads()))
}

fn offer<O: Routed>(name: &'static str, description: &'static str) -> (Tool, Call) {
    let call: Call = |connection, fields| {
        let op: O = Shape::of::<O>().read(fields)?;
        Ok(serde_json::to_value(connection.session.call(op)?)?)
    };
    (tool::<O>(name, description), call)
}

fn check(connection: &mut Connection, fields: Fields) -> Result<Value> {
    let Question { command, asking } = Shape::of::<Question>().read(fields)?;
    let decision = connection.under_grant(None, |session| {
        let ask = asking.ask(session, command.unwrap_or_default())?;
        session.check(ask)
    })?;
    Ok(serde_json::to_value(decision)?)
}

fn mint(connection: &mut Connection, fields: Fields) -> Result<Value> {
    let mut op: Mint = Shape::of::<Mint>().read(fields)?;
    op.home = paths::caller_home().or(op.home);
    let minted = connection.under_grant(None, |session| session.call(op))?;
    match &minted.outcome {
        MintOutcome::Granted(granted) => connection
            .minted
            .push((granted.grant.grant_id.clone(), granted.bearer.clone())),
        MintOutcome::Waiting(waiting) => {
            let grant_id = waiting.proposal.about.subject.grant_id.clone();
            connection
                .minted
                .extend(grant_id.map(|id| (id, waiting.bearer.clone())));
        }
        MintOutcome::Preview(_) => {}
    }
    Ok(serde_json::to_value(minted)?)
}

fn append(connection: &mut Connection, fields: Fields) -> Result<Value> {
    let op: Append = Shape::of::<Append>().read(fields)?;
    let grant_id = op.grant_id.clone();
    Ok(serde_json::to_value(
        connection.under_grant(grant_id.as_ref(), |session| session.call(op))?,
    )?)
}

#[derive(serde::Deserialize, schemars::JsonSchema)]
struct Question {
    /// A shell line, whose actions are found for you
    command: Option<String>,
    #[serde(flatten)]
    asking: Asking,
}

fn tools() -> Vec<(Tool, Call)> {
    let checking = "Ask whether your grant allows something, before you try it. Give a shell line as `command`, or an `action` such \
        as git.push. The decision is allow, propose (a person has to approve) or deny, with a reason and a hint. It is logged, but \
        authorises nothing: to act, run `delegation exec -- COMMAND`.";
    vec![
        (
            Tool::new("delegation_check", checking, Shape::of::<Question>().0),
            check,
        ),
        offer::<ShowStatus>(
            "delegation_status",
            "See your authority: whether work is halted, your live grants with their scope, time and budget, your runs, and what waits for a person. Start here.",
        ),
        offer::<agents::Register>(
            "agent_identity_register",
            "Propose a new agent identity. It exists only once a person has run `delegation proposal approve` with the proposal_id that you get back.",
        ),
        offer::<agents::List>(
            "agent_identity_list",
            "List the agent identities that you may see.",
        ),
        offer::<consents::Propose>(
            "delegation_consent_propose",
            "Propose that an agent may be given grants to act for your principal. A person has to run `delegation proposal approve` with the proposal_id that you get back.",
        ),
        offer::<consents::Revoke>(
            "delegation_consent_revoke",
            "End a consent and every grant under it, for good. This takes a principal's token.",
        ),
        (
            tool::<Mint>(
                "delegation_grant_mint",
                "Ask for a short-lived grant. With `parent: true` it is a narrower sub-grant of your own, given at once. Otherwise it may come back as waiting_approval, and its bearer then works only once a person approves. Name the absolute folders that it may change in `assets`, or it can only read. The bearer is a secret, shown once; this connection keeps it, for your later checks and steps.",
            ),
            mint,
        ),
        offer::<grants::List>(
            "delegation_grant_list",
            "List the grants that you may see. Bearers are never listed.",
        ),
        offer::<grants::Revoke>(
            "delegation_grant_revoke",
            "End a grant and its sub-grants at once, for good. Use it when the work is done.",
        ),
        (
            tool::<Append>(
                "delegation_audit_append",
                "Record a step that you took, under your grant; it spends one action. Evidence is pointers such as commit:9fceb02, never prose. Give `grant_id` to use a grant that you minted here.",
            ),
            append,
        ),
    ]
}

struct Server {
    connection: Mutex<Connection>,
    tools: Vec<(Tool, Call)>,
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("delegation", env!("CARGO_PKG_VERSION")))
            .with_instructions("You act under a grant from a person. When something is refused or waits, tell them its hint; you cannot approve.")
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(
            self.tools.iter().map(|(tool, _)| tool.clone()).collect(),
        ))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let known = self
            .tools
            .iter()
            .find(|(tool, _)| tool.name == request.name);
        let (_, call) = known
            .ok_or_else(|| ErrorData::invalid_params("no such tool; tools/list has them", None))?;
        let mut connection = self
            .connection
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        let answer = call(&mut connection, request.arguments.unwrap_or_default());
        connection.session.close();
        let (failed, value) = (
            answer.is_err(),
            answer.unwrap_or_else(|error| serde_json::json!(error)),
        );
        let content = vec![ContentBlock::text(value.to_string())];
        let mut result = if failed {
            CallToolResult::error(content)
        } else {
            CallToolResult::success(content)
        };
        result.structured_content = Some(value);
        Ok(result.into())
    }
}

pub fn serve(session: &Session) -> Result<()> {
    let server = Server {
        connection: Mutex::new(Connection {
            session: session.without_key(),
            minted: Vec::new(),
        }),
        tools: tools(),
    };
    let serve = async {
        server
            .serve(rmcp::transport::stdio())
            .await?
            .waiting()
            .await?;
        Ok::<_, Box<dyn std::error::Error>>(())
    };
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build();
    let served = runtime
        .map_err(Into::into)
        .and_then(|runtime| (runtime.block_on(serve), runtime.shutdown_background()).0);
    served.explain(
        Code::Invalid,
        "MCP",
        "start this from an MCP client, which speaks on stdin and stdout",
    )
}
