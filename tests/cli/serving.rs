//! A real server on a port of its own, and clients for REST and MCP.

use crate::world::*;
use std::{
    io::{BufRead, BufReader, Lines, Write},
    process::{Child, ChildStdout, Command, Stdio},
};

pub struct Server {
    pub child: Child,
    pub url: String,
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

impl World {
    pub fn serve(&self) -> Server {
        self.serve_on("127.0.0.1:0")
    }

    pub fn serve_on(&self, address: &str) -> Server {
        Server::start(&mut self.command(&format!("serve -q --listen {address}")))
    }

    /// The same credentials on a machine that has no ledger.
    pub fn remote(&self, server: &Server) -> Self {
        let key = self
            .variable("DELEGATION_KEY")
            .map_or(self.path("home/key"), str::to_owned);
        self.with("DELEGATION_HOME", self.path("laptop"))
            .with("DELEGATION_KEY", key)
            .with("DELEGATION_URL", &server.url)
    }

    pub fn with_token(&self, flags: &str) -> Self {
        self.with(
            "DELEGATION_TOKEN",
            self.ok(&format!("principal token -q {flags}")),
        )
    }

    /// The result of one request, after the handshake.
    pub fn mcp(&self, method: &str, params: &Value) -> Value {
        let mut session = McpSession::start(self);
        let result = session.request(method, params);
        session.end();
        result
    }
}

/// A client of `delegation mcp`.
pub struct McpSession {
    child: Child,
    answers: Lines<BufReader<ChildStdout>>,
}

impl McpSession {
    /// Starts the server, and shakes hands with it.
    pub fn start(world: &World) -> Self {
        let mut command = world.command("mcp");
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let answers = BufReader::new(child.stdout.take().unwrap()).lines();
        let mut session = Self { child, answers };
        let client = json!({ "name": "test", "version": "1" });
        let hello =
            json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client });
        session.request("initialize", &hello);
        session.send(&json!({ "jsonrpc": "2.0", "method": "notifications/initialized" }));
        session
    }

    /// The result of one request.
    pub fn request(&mut self, method: &str, params: &Value) -> Value {
        self.send(&json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params }));
        let answer = self.answers.next().unwrap().unwrap();
        serde_json::from_str::<Value>(&answer).unwrap()["result"].take()
    }

    fn send(&mut self, message: &Value) {
        writeln!(self.child.stdin.as_mut().unwrap(), "{message}").unwrap();
    }

    /// Hangs up, after which the server has to end well.
    pub fn end(mut self) {
        drop(self.child.stdin.take());
        assert!(self.child.wait().unwrap().success());
    }
}

impl Server {
    /// Starts a command that prints its address once it listens.
    pub fn start(command: &mut Command) -> Self {
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
        let url = lines.next().unwrap().unwrap();
        Self { child, url }
    }

    /// Sends `METHOD PATH` with whatever token and bearer the world has. None if no answer came.
    pub fn try_send(&self, who: &World, route: &str, body: &Value) -> Option<(u16, Value)> {
        let (method, path) = route.split_once(' ').unwrap();
        let prefix = if path.starts_with('/') {
            ""
        } else {
            "/api/v1/delegation/"
        };
        let mut request = ureq::http::Request::builder()
            .method(method)
            .uri(format!("{}{prefix}{path}", self.url));
        if let Some(token) = who.variable("DELEGATION_TOKEN") {
            request = request.header("Authorization", format!("Bearer {token}"));
        }
        if let Some(bearer) = who.variable("DELEGATION_BEARER") {
            request = request.header("X-Delegation-Bearer", bearer);
        }
        let agent: ureq::Agent = ureq::Agent::config_builder()
            .proxy(None)
            .http_status_as_error(false)
            .build()
            .into();
        let body = if body.is_null() {
            String::new()
        } else {
            body.to_string()
        };
        let mut answer = agent.run(request.body(body).unwrap()).ok()?;
        let text = answer.body_mut().read_to_string().ok()?;
        Some((
            answer.status().as_u16(),
            serde_json::from_str(&text).unwrap(),
        ))
    }

    #[track_caller]
    pub fn send(&self, who: &World, route: &str, body: &Value) -> (u16, Value) {
        self.try_send(who, route, body).unwrap()
    }

    pub fn signal(&self, signal: rustix::process::Signal) {
        rustix::process::kill_process(rustix::process::Pid::from_child(&self.child), signal)
            .unwrap();
    }
}
