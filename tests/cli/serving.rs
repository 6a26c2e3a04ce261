//! A real server on a port of its own, and clients for REST and MCP.

use crate::world::*;
use std::{
    io::{BufRead, BufReader, Write},
    process::{Child, Stdio},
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
        let mut child = self
            .command(&format!("serve -q --listen {address}"))
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let url = BufReader::new(child.stdout.take().unwrap())
            .lines()
            .next()
            .unwrap()
            .unwrap();
        Server { child, url }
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
        let mut child = self
            .command("mcp")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let (mut input, mut output) = (
            child.stdin.take().unwrap(),
            BufReader::new(child.stdout.take().unwrap()).lines(),
        );
        let client = json!({ "name": "test", "version": "1" });
        let hello =
            json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client });
        writeln!(
            input,
            "{}",
            json!({ "jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello })
        )
        .unwrap();
        output.next().unwrap().unwrap();
        writeln!(
            input,
            "{}",
            json!({ "jsonrpc": "2.0", "method": "notifications/initialized" })
        )
        .unwrap();
        writeln!(
            input,
            "{}",
            json!({ "jsonrpc": "2.0", "id": 2, "method": method, "params": params })
        )
        .unwrap();
        let answer: Value = serde_json::from_str(&output.next().unwrap().unwrap()).unwrap();
        drop(input);
        assert!(child.wait().unwrap().success());
        answer["result"].clone()
    }
}

impl Server {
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
