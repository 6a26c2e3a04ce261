//! Speaks MCP on stdin and stdout.

use super::{
    connection::Connection,
    tools::{self, Offered},
};
use crate::{
    client::Client,
    host::lock,
    model::{Code, Explain, Result},
};
use anyhow::Context;
use rmcp::{
    ErrorData, RoleServer, ServerHandler, ServiceExt,
    model::{
        CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
        ListToolsResult, PaginatedRequestParams, ServerCapabilities, ServerConfig,
    },
    service::RequestContext,
};
use serde_json::{Value, json};
use std::sync::Mutex;

const INSTRUCTIONS: &str = "You act under a grant from a person. When something is refused or waits, tell them its hint; you cannot approve.";

struct Server {
    connection: Mutex<Connection>,
    tools: Vec<Offered>,
}

/// Serves until the client goes. The tools have the client's token and bearer, and never its key.
pub fn serve(client: &Client) -> Result<()> {
    let server = Server {
        connection: Mutex::new(Connection::new(client.by_credentials_alone())),
        tools: tools::all(),
    };
    run(server).explain(
        Code::Invalid,
        "MCP",
        "start this from an MCP client, which speaks on stdin and stdout",
    )
}

fn run(server: Server) -> anyhow::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()
        .context("cannot start")?;
    let served = runtime.block_on(async {
        let running = server
            .serve(rmcp::transport::stdio())
            .await
            .context("no handshake")?;
        running.waiting().await.context("the connection failed")?;
        Ok(())
    });
    // A thread may still be blocked on stdin, and must not keep the process alive.
    runtime.shutdown_background();
    served
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("delegation", env!("CARGO_PKG_VERSION")))
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(
            self.tools
                .iter()
                .map(|offered| offered.tool.clone())
                .collect(),
        ))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let Some(offered) = self
            .tools
            .iter()
            .find(|offered| offered.tool.name == request.name)
        else {
            return Err(ErrorData::invalid_params(
                "no such tool; tools/list has them",
                None,
            ));
        };
        let mut connection = lock(&self.connection);
        let answer = (offered.call)(&mut connection, request.arguments.unwrap_or_default());
        connection.client.close();
        let result = match answer {
            Ok(document) => with_document(CallToolResult::success, document),
            Err(error) => with_document(CallToolResult::error, json!(error)),
        };
        Ok(result.into())
    }
}

/// A result that has the document twice: as text, and as structured content.
fn with_document(make: fn(Vec<ContentBlock>) -> CallToolResult, document: Value) -> CallToolResult {
    let mut result = make(vec![ContentBlock::text(document.to_string())]);
    result.structured_content = Some(document);
    result
}
