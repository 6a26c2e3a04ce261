//! `mcp wrap` in front of a scripted server, and the policy's mapping of a tool's arguments.

use crate::{hooks, world::*};
use std::{
    fs,
    io::{BufRead, BufReader, Write},
    process::{Child, ChildStdout, Stdio},
};

pub const SERVER: &str = include_str!("wrapped_server.py");

const POLICY: &str = r#"
exclude = ["*.pem", "mcp.files.secret", "github.com/acme/prod"]
[actions]
"mcp.files.*" = { class = "local", blast_radius = "low" }
"mcp.files.read" = { class = "read", blast_radius = "low", path = "{paths}" }
"mcp.files.write" = { class = "local", blast_radius = "low", path = "{path}" }
"mcp.files.move" = { class = "local", blast_radius = "low", path = ["{from}", "{to}"] }
"mcp.files.post" = { class = "outward", blast_radius = "low", destination = "github.com/{owner}/{repo}" }
[systems]
mcp = { max_blast_radius = "high", allow = ["*"], propose = ["files.ask"], deny = ["files.drop*"] }
agent = { max_blast_radius = "high", propose = ["*"] }
fs = { max_blast_radius = "high", allow = ["*"] }
shell = { max_blast_radius = "high", allow = ["read"] }
"#;

/// A world with the policy above, and the server in its project.
pub fn world() -> World {
    let world = World::new();
    world.apply(POLICY, "");
    world.write("site/server.py", SERVER);
    world
}

pub fn call(id: u32, tool: &str, arguments: Value) -> String {
    let params = json!({ "name": tool, "arguments": arguments });
    json!({ "jsonrpc": "2.0", "id": id, "method": "tools/call", "params": params }).to_string()
}

fn cancel(id: u32) -> String {
    json!({ "method": "notifications/cancelled", "params": { "requestId": id } }).to_string()
}

/// An MCP client.
pub struct Session {
    pub child: Child,
    output: BufReader<ChildStdout>,
}

impl Session {
    pub fn of(world: &World, line: &str) -> Self {
        let mut command = world.command(line);
        command.stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.stderr(Stdio::null()).spawn().unwrap();
        let output = BufReader::new(child.stdout.take().unwrap());
        Self { child, output }
    }

    fn wrapping(world: &World, flags: &str) -> Self {
        let line = format!("mcp wrap --name files {flags} -- python3 server.py seen");
        Self::of(world, &line)
    }

    pub fn send(&mut self, line: &str) {
        writeln!(self.child.stdin.as_ref().unwrap(), "{line}").unwrap();
    }

    fn line(&mut self) -> String {
        let mut line = String::new();
        self.output.read_line(&mut line).unwrap();
        line
    }

    pub fn receive(&mut self) -> Value {
        serde_json::from_str(&self.line()).unwrap()
    }

    pub fn ask(&mut self, line: &str) -> Value {
        self.send(line);
        self.receive()
    }

    /// The text of a call's error, or nothing if it has none.
    pub fn refusal(&mut self, tool: &str, arguments: Value) -> String {
        let result = &self.ask(&call(1, tool, arguments))["result"];
        match result["isError"].as_bool().unwrap() {
            true => result["content"][0]["text"].text(),
            false => String::new(),
        }
    }

    /// Closes its end. Nothing more may come.
    pub fn end(mut self) -> i32 {
        drop(self.child.stdin.take());
        assert_eq!(self.line(), "");
        self.child.wait().unwrap().code().unwrap()
    }
}

fn seen(world: &World) -> String {
    fs::read_to_string(world.cwd.join("seen")).unwrap_or_default()
}

pub fn actions_spent(world: &World) -> u64 {
    let log = world.log();
    let spent = log.iter().map(|entry| &entry["spent"]["actions"]);
    spent.filter_map(Value::as_u64).sum()
}

pub fn outcomes(world: &World) -> Vec<String> {
    let log = world.log();
    let outcomes = log.iter().filter_map(|entry| entry["outcome"].as_str());
    outcomes.map(str::to_owned).collect()
}

#[test_with::executable(python3)]
#[test]
fn the_wrapper_and_the_hook_judge_a_call_by_what_the_policy_says_of_its_arguments() {
    let agent = world().mint("");
    agent.write("site/keys/a.pem", "");
    agent.sh("ln -s ../user out");
    let at = |name: &str| agent.path(&format!("site/{name}"));
    let mut session = Session::wrapping(&agent, "");
    let mut allowed = String::new();
    for (tool, arguments, expected) in [
        ("write", json!({ "path": at("a") }), ""),
        ("write", json!({ "path": at("out/a") }), "outside_asset"),
        ("write", json!({ "path": at("b.pem") }), "excluded"),
        ("write", json!({ "path": at("CLAUDE.md") }), "agent.modify"),
        (
            "write",
            json!({ "file": at("a") }),
            "`path`, which is missing",
        ),
        ("write", json!({ "path": "a" }), "servers differ"),
        ("read", json!({ "paths": [at("keys"), at("out/a")] }), ""),
        (
            "read",
            json!({ "paths": [at("a"), at("b.pem")] }),
            "excluded",
        ),
        (
            "read",
            json!({ "paths": [agent.path("home/key")] }),
            "delegation.admin",
        ),
        ("move", json!({ "from": at("a"), "to": at("b") }), ""),
        (
            "move",
            json!({ "from": at("a"), "to": at("out/b") }),
            "outside_asset",
        ),
        (
            "move",
            json!({ "from": at("keys"), "to": at("b") }),
            "excluded",
        ),
        (
            "post",
            json!({ "owner": "acme", "repo": "prod" }),
            "excluded",
        ),
        (
            "post",
            json!({ "owner": "acme", "repo": "site" }),
            "approve prop_",
        ),
        ("drop", json!({}), "deny list"),
    ] {
        let payload = hooks::call(
            &agent,
            "PreToolUse",
            &format!("mcp__files__{tool}"),
            arguments.clone(),
        );
        let hooked = hooks::hook(&agent, "claude", &payload);
        for told in [
            session.refusal(tool, arguments.clone()),
            hooked.out + &hooked.err,
        ] {
            let is_expected = told.contains(expected) && told.is_empty() == expected.is_empty();
            assert!(is_expected, "{tool} {arguments}: {told}");
        }
        if expected.is_empty() {
            allowed += &(call(1, tool, arguments) + "\n");
        }
    }
    assert_eq!(session.end(), 0);
    assert_eq!(seen(&agent), allowed);
    assert_eq!(outcomes(&agent), ["succeeded"; 3]);
    agent.ok("audit verify");

    for mistake in ["path = \"{path\"", "path = []", "recursive = true"] {
        let policy =
            format!("[actions.\"mcp.a.b\"]\nclass = \"read\"\nblast_radius = \"low\"\n{mistake}");
        let file = agent.write("bad.toml", policy);
        agent.refused(&format!("policy check {file}"), "invalid_input");
    }
}

#[test_with::executable(python3)]
#[test]
fn all_else_passes_byte_for_byte_and_the_server_never_has_the_bearer() {
    let agent = world().mint("");
    let mut session = Session::wrapping(&agent, "");
    let mut sent = String::new();
    let mut send = |session: &mut Session, line: &str| {
        session.send(line);
        sent += &format!("{line}\n");
    };
    send(&mut session, &call(7, "hang", json!({})));
    // The server's own request has the id of the client's call, and is not its answer.
    for line in [
        "{ \"id\":7, \"method\":\"roots/list\" }\r",
        r#"{"method":"notifications/progress","params":{"progress":1.50,"é":"\u00e9"}}"#,
        "not JSON",
    ] {
        send(
            &mut session,
            &json!({ "method": "say", "params": { "line": line } }).to_string(),
        );
        assert_eq!(session.line(), format!("{line}\n"));
    }
    send(
        &mut session,
        "{ \"result\" : {\"roots\":[1.0e0]},\t\"id\":7 }\r",
    );
    let large = json!({ "text": "x".repeat(1 << 20) });
    send(&mut session, &call(8, "echo", large.clone()));
    let echoed = session.receive()["result"]["content"][0]["text"].text();
    assert!(serde_json::from_str::<Value>(&echoed).unwrap() == large);
    send(&mut session, &cancel(7));
    send(&mut session, &call(9, "fail", json!({})));
    assert_eq!(session.receive()["id"], 9);
    assert!(seen(&agent) == sent);
    assert_eq!(outcomes(&agent), ["succeeded", "unreported", "failed"]);

    let environment = session.ask(&call(1, "environment", json!({}))).to_string();
    assert!(environment.contains("HOME") && !environment.contains("DELEGATION_"));
    let bearer = agent.variable("DELEGATION_BEARER").unwrap();
    assert!(
        session
            .refusal("echo", json!({ "a": bearer }))
            .contains("hold a bearer")
    );

    session.send(r#"{"id":"a","method":"tools/list"}"#);
    let first = r#"{"jsonrpc": "2.0", "id": "a", "result": {"tools": [{"name": "read"}], "nextCursor": "2"}}"#;
    assert_eq!(session.line().trim_end(), first);
    let second = session.ask(r#"{"id":"b","method":"tools/list","params":{"cursor":"2"}}"#);
    assert_eq!(second["result"]["tools"], json!([{ "name": "write" }]));

    agent.ok(&format!("grant revoke {}", agent.grant));
    assert!(session.refusal("echo", json!({})).contains("revoked"));
    assert_eq!(session.end(), 0);
}

#[test_with::executable(python3)]
#[test]
fn a_line_that_a_server_could_read_as_another_call_never_reaches_it() {
    let agent = world().mint("");
    let mut session = Session::wrapping(&agent, "");
    let drop = r#""method":"tools/call","params":{"name":"drop"}"#;
    let with_params =
        |params: &str| format!(r#"{{"id":1,"method":"tools/call","params":{params}}}"#);
    for (line, id) in [
        (format!("{{{drop}}}"), None),
        (format!(r#"{{"id":null,{drop}}}"#), None),
        (format!(r#"{{"id":1,{drop},"method":"ping"}}"#), None),
        (
            format!(r#"{{"id":1,"method":"ping"}}{{"id":2,{drop}}}"#),
            None,
        ),
        (format!(r#"{{"id":1,{drop},}}"#), None),
        (
            format!("{{\"id\":1,\"method\":\"ping\",\"a\":\r{{\"id\":2,{drop}}}\r}}"),
            Some(1),
        ),
        (format!(r#"{{"id":1,"__proto__":{{{drop}}}}}"#), None),
        (
            r#"{"id":1,"method":"ping","METHOD":"tools/call"}"#.into(),
            Some(1),
        ),
        (r#"{"id":1,"method":"Tools/Call\u0000x"}"#.into(), Some(1)),
        (r#"{"id":1,"method":["tools/call"]}"#.into(), Some(1)),
        (with_params(r#"["drop"]"#), Some(1)),
        (with_params(r#"{"name":"echo","Name":"drop"}"#), Some(1)),
        (with_params(r#"{"name":"echo","argumentſ":{}}"#), Some(1)),
        (
            with_params(r#"{"name":"echo","arguments":{"a":1,"\u0061":2}}"#),
            Some(1),
        ),
        (
            with_params(r#"{"name":"echo","arguments":{"$serde_json::private::RawValue":"{}"}}"#),
            Some(1),
        ),
        (
            format!(r#"{{{drop},"a":"{}","id":1}}"#, "x".repeat(16 << 20)),
            Some(1),
        ),
    ] {
        let answer = session.ask(&line);
        let told = (&answer["error"]["code"], &answer["id"]);
        assert_eq!(told, (&json!(-32600), &json!(id)), "{line:.200}");
    }
    let batch = session.ask(&format!(r#"[{{"id":4,{drop}}}]"#));
    assert_eq!(
        (&batch[0]["id"], &batch[0]["error"]["code"]),
        (&json!(4), &json!(-32600))
    );
    let escaped = session.ask(r#"{"id":1,"\u006dethod":"tools\/call","params":{"name":"drop"}}"#);
    assert_eq!(escaped["result"]["isError"], true);
    assert_eq!(session.end(), 0);
    assert_eq!(seen(&agent), "");
}

#[test_with::executable(python3)]
#[test]
fn on_a_server_an_approval_admits_those_exact_arguments_once() {
    let person = world();
    let server = person.serve();
    let mut session = Session::wrapping(&person.mint("").remote(&server), "");
    let mut is_held = |arguments: &str| {
        let line = call(1, "ask", json!("?")).replace("\"?\"", arguments);
        let answer = session.ask(&line).to_string();
        answer.contains("delegation proposal approve prop_")
    };
    for (approved, other, respelled) in [
        (
            r#"{"a":1,"b":2.5}"#,
            r#"{"a":1,"b":3}"#,
            r#"{"b":2.5, "a":1}"#,
        ),
        (
            r#"{"a":100000000000000000001}"#,
            r#"{"a":100000000000000000002}"#,
            r#"{"a":100000000000000000001}"#,
        ),
    ] {
        assert!(is_held(approved));
        let id = person.waiting_action();
        person.ok(&format!("proposal approve {id}"));
        assert_eq!(
            [other, respelled, approved].map(&mut is_held),
            [true, false, true]
        );
        for id in person.waiting().lines() {
            person.ok(&format!("proposal reject {id}"));
        }
    }
    assert_eq!(outcomes(&person), ["succeeded"; 2]);
    assert_eq!(session.end(), 0);
}

#[test_with::executable(python3)]
#[test]
fn a_call_that_waits_holds_up_nothing_and_can_be_cancelled() {
    let person = world();
    let wrap = "mcp wrap --name files --wait 1m -- python3 server.py seen";
    let under_start = format!("start --unconfined -- delegation {wrap}");
    for (who, line) in [(&person.mint(""), wrap), (&person, &under_start)] {
        let mut session = Session::of(who, line);
        session.send(&call(2, "ask", json!({ "n": "cancelled" })));
        assert_eq!(session.refusal("echo", json!({})), "");
        let cancelled = person.waiting_action();
        session.send(&cancel(2));
        session.send(&call(3, "ask", json!({ "n": "wanted" })));
        assert!(session.ask(r#"{"id":3,"method":"ping"}"#)["error"].is_object());
        let wanted = eventually(|| {
            let waiting = person.waiting();
            Some(waiting.lines().find(|id| *id != cancelled)?.to_owned())
        });
        // A client that has no more to say still gets its answer.
        drop(session.child.stdin.take());
        person.ok(&format!("proposal approve {cancelled}"));
        person.ok(&format!("proposal approve {wanted}"));
        let answer = session.receive();
        assert_eq!(
            (&answer["id"], &answer["result"]["isError"]),
            (&json!(3), &json!(false))
        );
        assert_eq!(session.end(), 0);
    }

    let mut session = Session::wrapping(&person.mint(""), "--wait 1h");
    session.send(&call(4, "ask", json!({ "n": "abandoned" })));
    person.waiting_action();
    drop(session.output);
    assert!(session.child.wait().unwrap().success());
    assert_eq!(seen(&person).matches("\"ask\"").count(), 2);
}

#[test_with::executable(python3)]
#[test]
fn a_server_that_dies_fails_every_pending_call() {
    let agent = world().mint("");
    let mut session = Session::wrapping(&agent, "--wait 1m");
    for (id, tool) in [(1, "hang"), (2, "ask"), (3, "die")] {
        session.send(&call(id, tool, json!({})));
    }
    let mut failed = [(); 3].map(|()| {
        let answer = session.receive();
        assert_eq!(answer["error"]["code"], -32000);
        answer["id"].as_u64().unwrap()
    });
    failed.sort();
    assert_eq!((failed, session.end()), ([1, 2, 3], 3));
    assert_eq!(outcomes(&agent), ["failed"; 2]);

    let ran = agent.run("mcp wrap --name files -- no-such-program");
    assert!(
        ran.exit == 2 && ran.err.contains("cannot run no-such-program"),
        "{ran:?}"
    );
}

#[test_with::executable(python3, bwrap)]
#[test]
fn under_start_a_call_that_the_hook_and_the_wrapper_both_see_is_one_question_and_one_action() {
    let person = world();
    let payload = hooks::call(&person, "PreToolUse", "mcp__files__ask", json!({ "n": 1 }));
    person.write("site/payload", payload);
    let script = "delegation hook run claude < payload > /dev/null
        exec delegation mcp wrap --name files --wait 1s -- python3 server.py seen";
    let mut session = Session::of(&person, &person.boxed_line("--wait 1m", script));
    person.ok(&format!("proposal approve {}", person.waiting_action()));

    let held =
        |session: &mut Session, n| session.refusal("ask", json!({ "n": n })).contains("prop_");
    assert_eq!(
        [2, 1, 1].map(|n| held(&mut session, n)),
        [true, false, true]
    );
    assert_eq!(session.end(), 0);
    assert_eq!(outcomes(&person), ["succeeded"]);
    assert_eq!(actions_spent(&person), 1);
}

#[test_with::executable(python3)]
#[test]
fn a_server_is_not_asked_to_read_the_wrappers_own_bearer() {
    let agent = world().mint("");
    let file = agent.write("user/bearer", agent.variable("DELEGATION_BEARER").unwrap());
    let mut session = Session::wrapping(&agent.with("DELEGATION_BEARER_FILE", &file), "");
    let told = session.refusal("read", json!({ "paths": [file] }));
    assert!(told.contains("delegation.admin"), "{told}");
    assert_eq!(session.end(), 0);
}
