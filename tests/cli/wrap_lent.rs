//! An MCP server that is lent to the box.

use crate::{
    hooks,
    world::*,
    wrap::{self, Session, call},
};

const TOKEN: &str = "decoy-token-of-the-server";

/// A person who can lend the scripted server, whose code is in this file.
fn lender(script: &str) -> World {
    let world = wrap::world().with("FILES_TOKEN", TOKEN);
    let own = world.write("user/files/server.py", wrap::SERVER);
    let tools = format!(
        "[files]\nmcp = true\nprogram = '/usr/bin/python3'\nargs = ['{}', '/dev/null']\nread = ['{own}']\nenv = ['FILES_TOKEN']",
        world.path(script)
    );
    world.write("home/tools.toml", tools);
    world
}

#[test_with::executable(python3, bwrap)]
#[test]
fn it_has_its_token_outside_the_box_and_the_supervisor_judges_each_call() {
    let person = lender("user/files/server.py");
    let payload = hooks::call(&person, "PreToolUse", "mcp__files__ask", json!({ "n": 1 }));
    person.write("site/payload", payload);
    let script = "env > environment; ln -s /proc/self/environ link
        files -c 'print(1)' 2> refusal
        delegation hook run claude < payload > /dev/null
        exec files";
    let mut session = Session::of(
        &person,
        &person.boxed_line("--lend files --wait 1m", script),
    );
    person.ok(&format!("proposal approve {}", person.waiting_action()));
    assert_eq!(session.refusal("ask", json!({ "n": 1 })), "");
    assert_eq!(wrap::actions_spent(&person), 1);
    assert!(!person.written("environment").contains(TOKEN));
    assert!(person.written("refusal").contains("those in tools.toml"));

    session.send(&call(2, "ask", json!({ "n": 1 })));
    let told =
        session.ask(&call(1, "environment", json!({})))["result"]["content"][0]["text"].text();
    let its_own: Value = serde_json::from_str(&told).unwrap();
    assert_eq!(
        (&its_own["FILES_TOKEN"], &its_own["cwd"]),
        (&json!("[hidden]"), &json!("/"))
    );
    assert!(!told.contains("DELEGATION_BEARER"), "{told}");
    person.ok(&format!("proposal reject {}", person.waiting_action()));
    assert!(session.receive().to_string().contains("rejected"));

    assert!(session.refusal("drop", json!({})).contains("deny list"));
    for path in [
        "file:///proc/1/environ",
        "~/files/server.py",
        &person.path("site/link"),
    ] {
        let refusal = session.refusal("echo", json!({ "a": [path] }));
        assert!(
            refusal.contains("holds the credential"),
            "{path}: {refusal}"
        );
    }
    let listed = session.ask(r#"{"id":1,"method":"tools/list"}"#);
    assert_eq!(listed["result"]["tools"], json!([{ "name": "read" }]));
    assert_eq!(session.end(), 0);
    assert_eq!(
        wrap::outcomes(&person),
        ["unreported", "succeeded", "succeeded"]
    );
    person.ok("audit verify");
}

#[test_with::executable(python3, bwrap)]
#[test]
fn its_death_fails_the_call_and_a_revoke_ends_it() {
    let person = lender("user/files/server.py");
    let line = person.boxed_line("--lend files", "exec files");
    let mut session = Session::of(&person, &line);
    assert_eq!(
        session.ask(&call(1, "die", json!({})))["error"]["code"],
        -32000
    );
    assert_eq!(session.end(), 3);

    let mut session = Session::of(&person, &line);
    assert_eq!(session.refusal("echo", json!({})), "");
    let live = person.ok("grant list -q --status active");
    person.ok(&format!("grant revoke {live}"));
    let status = eventually(|| session.child.try_wait().unwrap());
    assert!(!status.success());
}

#[test_with::executable(python3, bwrap)]
#[test]
fn one_whose_code_the_agent_could_rewrite_is_not_lent() {
    let ran = lender("site/server.py").boxed("--lend files", "true");
    assert!(
        ran.exit == 2 && ran.err.contains("which the box can change"),
        "{ran:?}"
    );
}
