//! One scenario through the local CLI, the remote CLI, REST and MCP.

use crate::{serving::Server, world::*};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Surface {
    Local,
    Remote,
    Rest,
    Mcp,
}

struct Story {
    surface: Surface,
    server: Server,
    told: Vec<Value>,
}

impl Story {
    /// Does one thing on this story's surface, and checks REST's status.
    #[track_caller]
    fn step(
        &mut self,
        who: &World,
        line: &str,
        route: &str,
        tool: &str,
        fields: Value,
        status: u16,
    ) -> Value {
        let line = format!("--json {line}");
        let answer = match self.surface {
            Surface::Local => who.run(&line).json(),
            Surface::Remote => who.remote(&self.server).run(&line).json(),
            Surface::Rest => {
                let body = if route.starts_with("POST") {
                    fields
                } else {
                    Value::Null
                };
                let (given, answer) = self.server.send(who, route, &body);
                assert_eq!(given, status, "{route}: {answer}");
                answer
            }
            Surface::Mcp => {
                let result = who.mcp("tools/call", &json!({ "name": tool, "arguments": fields }));
                assert_eq!(result["isError"], status >= 400, "{tool}: {result}");
                result["structuredContent"].clone()
            }
        };
        self.told.push(answer.clone());
        answer
    }
}

/// Blanks what is random or read off the clock.
fn steady(value: &Value) -> String {
    let blank = |word: &str| {
        let fresh = ["dgrnt_", "prop_", "daud_"]
            .iter()
            .any(|prefix| word.starts_with(prefix));
        let digits = word.chars().filter(char::is_ascii_hexdigit).count();
        if fresh
            || (word.starts_with("20") && word.ends_with('Z'))
            || (digits >= 32 && digits == word.len())
        {
            "…".into()
        } else {
            word.to_owned()
        }
    };
    value
        .to_string()
        .split(['"', ' '])
        .map(blank)
        .collect::<Vec<_>>()
        .join(" ")
}

fn tell(start: &World, surface: Surface) -> Vec<Value> {
    let me = start.with("DELEGATION_HOME", start.path(&format!("{surface:?}")));
    start.sh(&format!("cp -R ../home ../{surface:?}"));
    let mut story = Story {
        surface,
        server: me.serve(),
        told: Vec::new(),
    };
    let (site, agents) = (start.path("site"), "/api/v1/agents/identities");

    let (line, fields) = (
        "--kind delegate --agent-id agent_helper_01",
        json!({ "kind": "delegate", "agent_id": "agent_helper_01" }),
    );
    story.step(
        &me,
        &format!("agent identity register {line}"),
        &format!("POST {agents}"),
        "agent_identity_register",
        fields,
        201,
    );
    story.step(
        &me,
        "agent identity list",
        &format!("GET {agents}"),
        "agent_identity_list",
        json!({}),
        200,
    );
    let mut propose = |who: &World, agent: &str, status| {
        let (line, fields) = (
            format!("consent propose --consent-id dcons_other_work --delegate-agent-id {agent}"),
            json!({ "consent_id": "dcons_other_work", "delegate_agent_id": agent }),
        );
        story.step(
            who,
            &line,
            "POST consents",
            "delegation_consent_propose",
            fields,
            status,
        )
    };
    propose(&me, "agent_coder_01", 201);
    assert_eq!(
        propose(&me, "agent_nobody_01", 404)["code"],
        "unknown_agent"
    );

    let mint = |story: &mut Story, who: &World, flags: &str, mut fields: Value, status| {
        fields["assets"] = json!([site]);
        story.step(
            who,
            &format!("grant mint {flags}"),
            "POST grants",
            "delegation_grant_mint",
            fields,
            status,
        )
    };
    let agent = me.holding(&mint(
        &mut story,
        &me,
        "--max-actions 1",
        json!({ "max_actions": 1 }),
        201,
    ));
    let elevated = json!({ "level": "scoped", "actions": ["git.push"], "destinations": ["github.com/acme/site"] });
    assert_eq!(
        mint(&mut story, &me.keyless(), PUSH, elevated, 202)["status"],
        "waiting_approval"
    );

    let check = |story: &mut Story, who: &World, action: &str| {
        let (line, fields) = (
            format!("check --action {action} --trace-id t1"),
            json!({ "action": action, "asset": site, "trace_id": "t1" }),
        );
        story.step(who, &line, "POST check", "delegation_check", fields, 200)["reason"].text()
    };
    let append = |story: &mut Story, who: &World, status| {
        let fields = json!({ "action": "advance_step", "evidence_refs": ["commit:9fceb02"] });
        story.step(
            who,
            STEP,
            "POST audit",
            "delegation_audit_append",
            fields,
            status,
        )["code"]
            .clone()
    };
    assert_eq!(check(&mut story, &agent, "fs.write"), "allowed");
    assert_eq!(check(&mut story, &agent, "desk.reply"), "denied");
    append(&mut story, &agent, 201);
    assert_eq!(
        append(&mut story, &agent, 403),
        "DELEGATION_GRANT_EXHAUSTED"
    );
    for (id, status) in [(&*agent.grant, 200), ("dgrnt_nothing_here", 404)] {
        let (line, route) = (format!("grant revoke {id}"), format!("DELETE grants/{id}"));
        story.step(
            &me,
            &line,
            &route,
            "delegation_grant_revoke",
            json!({ "grant_id": id }),
            status,
        );
    }
    assert_eq!(check(&mut story, &agent, "fs.write"), "revoked");
    story.step(
        &me,
        "grant list",
        "GET grants",
        "delegation_grant_list",
        json!({}),
        200,
    );

    // For REST and the remote CLI, the gate that is off is the server's.
    let gate = |who: &World| {
        who.with(
            "DELEGATION_ENABLED",
            u8::from(matches!(surface, Surface::Remote)),
        )
    };
    story.server = me.with("DELEGATION_ENABLED", 0).serve();
    assert_eq!(
        mint(&mut story, &gate(&me), "", json!({}), 403)["code"],
        "DELEGATION_DISABLED"
    );
    assert_eq!(
        append(&mut story, &gate(&agent), 403),
        "DELEGATION_DISABLED"
    );
    assert_eq!(check(&mut story, &gate(&agent), "fs.write"), "disabled");
    let (line, fields) = (
        "consent revoke dcons_daily_work",
        json!({ "consent_id": "dcons_daily_work" }),
    );
    story.step(
        &gate(&me),
        line,
        "DELETE consents/dcons_daily_work",
        "delegation_consent_revoke",
        fields,
        200,
    );
    story.told
}

#[test]
fn every_surface_gives_the_same_json() {
    let start = World::new().with_token("--mint dcons_daily_work");
    let local = tell(&start, Surface::Local);
    for surface in [Surface::Remote, Surface::Rest, Surface::Mcp] {
        for (step, (expected, given)) in local.iter().zip(tell(&start, surface)).enumerate() {
            assert_eq!(
                steady(&given),
                steady(expected),
                "step {step} on {surface:?}"
            );
        }
    }
}

#[test]
fn mcp_has_ten_tools_and_never_uses_a_key() {
    let world = World::new();
    let tools = world.mcp("tools/list", &json!({}))["tools"]
        .as_array()
        .unwrap()
        .clone();
    assert_eq!(tools.len(), 10);
    let call = |who: &World, name: &str, arguments: Value| {
        who.mcp(
            "tools/call",
            &json!({ "name": name, "arguments": arguments }),
        )["structuredContent"]
            .clone()
    };
    assert_eq!(
        call(&world, "delegation_grant_mint", json!({}))["code"],
        "unauthenticated"
    );
    assert_eq!(
        call(&world.with_token(""), "delegation_grant_mint", json!({}))["status"],
        "waiting_approval"
    );
    let (agent, _other) = (world.mint(""), world.mint(""));
    assert_eq!(
        call(&agent, "delegation_status", json!({}))["grants"]
            .as_array()
            .unwrap()
            .len(),
        1
    );
    assert_eq!(
        call(
            &agent,
            "delegation_check",
            json!({ "command": "ls && rm -r src" })
        )["action"],
        "fs.delete"
    );
    let misspelt = call(
        &agent,
        "delegation_grant_mint",
        json!({ "parent": true, "max_action": 1 }),
    );
    assert!(
        misspelt["error"].text().contains("no field `max_action`"),
        "{misspelt}"
    );
}
