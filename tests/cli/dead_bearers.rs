//! A revoked or expired bearer is told why it is dead, and nothing else.

use crate::world::*;

fn dead_bearers(world: &World) -> [(World, &'static str); 2] {
    let (revoked, expired) = (world.mint(""), world.mint("--ttl 1s"));
    world.ok(&format!("grant revoke {}", revoked.grant));
    eventually(|| (expired.shown()["status"] == "expired").then_some(()));
    [
        (revoked, "DELEGATION_GRANT_REVOKED"),
        (expired, "DELEGATION_GRANT_EXPIRED"),
    ]
}

#[test]
fn it_reads_nothing_on_any_route() {
    let world = World::new();
    let server = world.serve();
    let (_, api) = server.send(&world, "GET /openapi.json", &Value::Null);
    for (agent, code) in dead_bearers(&world) {
        let fill = |path: &str| {
            let ids = [
                ("grant_id", &*agent.grant),
                ("agent_id", "agent_coder_01"),
                ("consent_id", "dcons_daily_work"),
            ];
            let more = [
                ("seq", "1"),
                ("run_id", "run_a"),
                ("proposal_id", "prop_whichever"),
            ];
            ids.iter()
                .chain(&more)
                .fold(path.to_owned(), |path, (name, id)| {
                    path.replace(&format!("{{{name}}}"), id)
                })
        };
        for (path, methods) in api["paths"].as_object().unwrap() {
            if methods["get"].is_object() && methods["get"]["security"] != json!([]) {
                let (status, answer) =
                    server.send(&agent, &format!("GET {}", fill(path)), &Value::Null);
                assert_eq!((status, &answer["code"]), (403, &json!(code)), "{path}");
            }
        }
        let decision = agent
            .remote(&server)
            .exits("check --explain -- grep -r key ~/.ssh", 77);
        let layers: Vec<_> = decision["layers"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| it["layer"].text())
            .collect();
        assert_eq!(
            (&decision["code"], layers),
            (&json!(code), vec!["gate".into(), "grant".into()])
        );
    }
}

#[test]
fn its_refusals_are_logged_small_and_only_so_many_times() {
    let world = World::new();
    let server = world.serve();
    let acts: Vec<_> = (0..200)
        .map(|n| json!({ "action": "fs.read", "path": format!("/{n:04000}") }))
        .collect();
    let step = json!({ "action": "advance_step", "evidence_refs": ["commit:9fceb02"] });
    for (agent, code) in dead_bearers(&world) {
        let before = world.log().len();
        let large = json!({ "acts": acts, "context": { "note": "a text that must not be kept" } });
        assert_eq!(server.send(&agent, "POST check", &large).1["code"], code);
        for _ in 0..10 {
            for (route, body) in [
                ("actions", &json!({ "action": "fs.read" })),
                ("audit", &step),
                ("runs", &json!({})),
                ("grants", &json!({ "parent": true })),
            ] {
                assert_eq!(
                    server.send(&agent, &format!("POST {route}"), body).1["code"],
                    code,
                    "{route}"
                );
            }
        }
        let added = world.log().split_off(before);
        assert_eq!(added.len(), 32);
        assert!(
            added
                .iter()
                .all(|entry| entry.to_string().len() < 1000 && entry["grant_id"] == *agent.grant)
        );
    }
    let kept: i64 = world
        .sql()
        .query_row(
            "SELECT count(*) FROM texts WHERE text LIKE '%must not%'",
            [],
            |row| row.get(0),
        )
        .unwrap();
    assert_eq!(kept, 0);
    world.ok("audit verify");
}

#[test]
fn it_still_ends_what_it_began_and_its_supervisor_still_reports() {
    let world = World::new();
    let server = world.serve();
    let agent = world.mint("").remote(&server).keyless();
    let intent = agent.ok("action begin -q --action fs.write");
    let ran = agent.run(&format!(
        "run start --run-id run_a -- delegation grant revoke {}",
        agent.grant
    ));
    assert!(
        ran.err
            .contains("run_a is waiting_approval (authority_revoked)"),
        "{ran:?}"
    );
    agent.ok(&format!("action finish {intent} --outcome succeeded"));
}
