//! Every route, with every kind of credential.

use crate::{serving::Server, world::*};
use std::collections::BTreeSet;

/// A method and path, a body, and the statuses for no credential, then a bearer, a member's token and an admin's.
/// The bearer is the member's. Each `{id}` is the admin's, and `$signed` is a signature that nobody made.
const ROUTES: &str = r#"
GET /healthz | | 200 200 200 200
GET /openapi.json | | 200 200 200 200
GET checkpoint | | 200 200 200 200
GET status | | 401 200 200 200
GET whoami | | 401 200 200 200
GET /v1/grants | | 401 200 200 200
POST /api/v1/agents/identities | {"kind":"delegate"} | 401 201 201 201
GET /api/v1/agents/identities | | 401 200 200 200
GET /api/v1/agents/identities/{agent_id} | | 401 404 404 200
PATCH /api/v1/agents/identities/{agent_id} | {"label":"x"} | 401 404 404 201
POST consents | {"delegate_agent_id":"{agent_id}"} | 401 404 404 201
GET consents | | 401 200 200 200
GET consents/{consent_id} | | 401 404 404 200
POST grants | {"consent_id":"{consent_id}"} | 401 404 404 202
GET grants | | 401 200 200 200
GET grants/{grant_id} | | 401 404 404 200
GET grants/{grant_id}/evidence | | 401 404 404 200
POST grants/{grant_id}/entries | {"seqs":[]} | 401 404 404 200
GET bearer | | 401 200 403 403
GET bearer/briefing | | 401 200 403 403
POST bearer/ruled-out | {"actions":["fs.read"]} | 401 200 403 403
POST check | {"action":"fs.read"} | 401 200 200 200
POST actions | {"action":"fs.read"} | 401 200 200 200
POST actions/{intent_id}/finish | {"outcome":"failed"} | 401 404 404 200
POST calls/{call}/finish | {"outcome":"failed"} | 401 200 200 200
POST audit | {"action":"advance_step","evidence_refs":["a:b"]} | 401 201 403 403
GET audit | | 401 200 200 200
GET audit/{seq} | | 401 404 404 200
POST texts | {"digests":["{call}"]} | 401 403 403 200
POST texts/erase | {"seqs":[9999]} | 401 403 403 404
POST names | {"refs":["{principal_ref}"]} | 401 200 200 200
PUT names | {"principal":"{principal_ref}","label":"x"} | 401 404 404 201
GET proposals | | 401 200 200 200
GET proposals/{proposal_id} | | 401 404 404 200
POST proposals/{proposal_id}/approve | {"head":"1:{call}","signature":""} | 401 403 403 403
POST proposals/{proposal_id}/reject | | 401 404 404 200
POST similar | {"terms":{"intent":"resume","reset_clock":false},$signed} | 401 409 409 409
POST projects | {"file":{"asset":"/a","contents_sha256":"{call}","confinement":{},"exclusions":[]}} | 401 201 201 201
POST projects/signed | {"asset":"/a"} | 401 200 200 200
POST rules | {"terms":{"intent":"resume","reset_clock":false},$signed} | 401 409 409 409
GET rules | | 401 200 200 200
DELETE rules/{rule_id} | | 401 404 404 200
POST resume | {$signed} | 401 403 403 403
POST recoveries | {"terms":{"from":{"run_id":"run_a","generation":1},"grant_id":"{grant_id}","principal_ref":"{principal_ref}","secret_sha256":"{call}","supervised":false},$signed} | 401 403 403 403
POST tokens | {"terms":{"token_id":"dtok_00000000","principal_ref":"{principal_ref}","secret_sha256":"{call}","ttl_seconds":9},$signed} | 403 403 403 403
GET tokens | | 401 200 200 200
POST principals | {"public_key":"$key"} | 401 201 201 201
GET principals | | 401 200 200 200
DELETE principals/{principal_ref} | | 401 404 404 201
POST keys | {"public_key":"$key","principal":"{principal_ref}"} | 401 404 404 201
POST passkeys | {"origin":"https://a.example","challenge":"","credential":{"id":"AA","rawId":"AA","type":"","response":{"clientDataJSON":"","attestationObject":""}}} | 401 401 400 400
GET keys | | 401 404 200 200
POST keys/remove | {"key":"{their_key}","principal":"{principal_ref}"} | 401 404 404 403
GET keys/{key_id}/holder | | 200 200 200 200
PUT policy | {"member":"{principal_ref}","policy":{}} | 401 404 404 201
GET policy | | 401 200 200 200
DELETE policy | | 401 201 201 201
POST policy/narrow | {"deny":"money.spend"} | 401 403 200 200
POST runs | | 401 201 403 403
GET runs | | 401 200 200 200
GET runs/{run_id} | | 401 404 404 200
GET runs/{run_id}/digest | | 401 404 404 200
POST runs/{run_id}/acquire | | 401 404 403 403
POST runs/{run_id}/close | {"cancel":true} | 401 404 404 200
POST lease/heartbeat | | 401 403 403 403
POST lease/release | | 401 403 403 403
POST lease/watch | | 401 403 403 403
POST lease/conclude | {"exit_status":0,"again":false} | 401 403 403 403
POST lease/digest | | 401 403 403 403
POST lease/shown | {"moment":"start"} | 401 403 403 403
POST revocations | {"kind":"rule","agent":"{agent_id}"} | 401 404 404 200
DELETE tokens/{token_id} | | 401 404 404 200
DELETE grants/{grant_id} | | 401 404 404 200
DELETE consents/{consent_id} | | 401 404 404 200
POST /api/v1/agents/identities/{agent_id}/suspend | | 401 404 404 200
DELETE /api/v1/agents/identities/{agent_id} | | 401 404 404 200
POST stop | | 401 403 403 200
"#;

/// Somebody else's id, and one of the same form that does not exist.
fn ids(admin: &World) -> [(&'static str, String, String); 13] {
    let (agent, zeros) = (admin.mint(""), "0".repeat(64));
    let asked = agent.exits("action begin -- 'rm -rf out'", 75)["proposal_id"].text();
    let sign = admin.exits(&format!("proposal approve {asked} --always"), 75)["hint"].text();
    let rule = admin.json(sign.strip_prefix("delegation ").unwrap())["rule_id"].text();
    let second = admin.colleague("second", "--role admin");
    [
        (
            "{agent_id}",
            "agent_coder_01".into(),
            "agent_00000000".into(),
        ),
        (
            "{consent_id}",
            "dcons_daily_work".into(),
            "dcons_00000000".into(),
        ),
        (
            "{intent_id}",
            agent.ok("action begin -q --action fs.write"),
            "dint_00009999".into(),
        ),
        ("{run_id}", agent.ok("run create -q"), "run_0".into()),
        ("{grant_id}", agent.grant, "dgrnt_00000000".into()),
        (
            "{proposal_id}",
            admin.json("agent identity register --kind delegate")["proposal_id"].text(),
            "prop_00000000".into(),
        ),
        (
            "{token_id}",
            admin.json("principal token")["token_id"].text(),
            "dtok_00000000".into(),
        ),
        (
            "{principal_ref}",
            second.ok("principal whoami -q"),
            format!("uid_hash:{zeros}"),
        ),
        ("{rule_id}", rule, "rule_00000000".into()),
        ("{seq}", "3".into(), "9999".into()),
        (
            "{their_key}",
            second.ok("principal key list -q"),
            format!("key:{zeros}"),
        ),
        ("{key_id}", format!("key:{zeros}"), format!("key:{zeros}")),
        ("{call}", zeros.clone(), zeros),
    ]
}

#[test]
fn each_route_gives_each_credential_only_what_is_theirs() {
    let admin = World::new();
    let (ids, member) = (ids(&admin), admin.colleague("member", ""));
    member.ok("agent identity register --kind user_owned --agent-id agent_members_own --approve");
    member.ok("consent propose --delegate-agent-id agent_members_own --approve");
    admin
        .with("DELEGATION_HOME", admin.path("new"))
        .ok("init --no-passphrase");
    let (key, server) = (admin.sh("cut -d' ' -f1,2 ../new/key.pub"), admin.serve());
    let callers = [
        admin.clone(),
        member.mint(""),
        member.with_token(""),
        admin.with_token(""),
    ];
    let stranger = admin
        .with("DELEGATION_TOKEN", "wrong")
        .with("DELEGATION_BEARER", "wrong");
    let head = || server.send(&admin, "GET checkpoint", &Value::Null).1;
    let document = server.send(&admin, "GET /openapi.json", &Value::Null).1;
    let mut tried = BTreeSet::new();
    for row in ROUTES.trim().lines() {
        let [route, body, statuses] = row.split('|').map(str::trim).collect::<Vec<_>>()[..] else {
            panic!("{row}")
        };
        let send = |who: &World, real: bool| {
            let fill = |text: &str| {
                let signed = r#""proposal_id":"prop_11111111","head":"1:{call}","signature":"""#;
                let text = text.replace("$signed", signed).replace("$key", &key);
                ids.iter().fold(text, |text, (name, id, none)| {
                    text.replace(name, if real { id } else { none })
                })
            };
            let body = if body.is_empty() {
                Value::Null
            } else {
                serde_json::from_str(&fill(body)).unwrap()
            };
            server.send(who, &fill(route), &body)
        };
        let (method, path) = route.split_once(' ').unwrap();
        let path = if path.starts_with('/') {
            path.to_owned()
        } else {
            format!("/api/v1/delegation/{path}")
        };
        let documented = document["paths"][path][method.to_lowercase()]["responses"]
            .as_object()
            .unwrap();
        assert!(
            documented
                .keys()
                .all(|status| status.parse::<u16>().is_ok()),
            "{route} documents a range"
        );
        assert!(
            statuses
                .split(' ')
                .all(|status| documented.contains_key(status)),
            "{route} leaves out a status"
        );
        let before = head();
        send(&admin, true);
        send(&stranger, true);
        assert_eq!(head(), before, "a stranger grew the log by {route}");
        for (who, expected) in callers.iter().zip(statuses.split(' ')) {
            let (status, answer) = send(who, true);
            assert_eq!(status.to_string(), expected, "{row}: {answer}");
            if status == 404 {
                assert_eq!(
                    answer,
                    send(who, false).1,
                    "{route} tells a hidden id from a missing one"
                );
            } else if status == 200
                && route.starts_with("GET")
                && who.variable("DELEGATION_KEY").is_some()
            {
                let hidden = ids
                    .iter()
                    .take(8)
                    .find(|(_, id, _)| answer.to_string().contains(id));
                assert_eq!(
                    hidden.filter(|_| route != "GET /openapi.json"),
                    None,
                    "{route}"
                );
            }
        }
        tried.insert(
            route
                .replace(" /", "/")
                .replace(' ', "/api/v1/delegation/")
                .to_lowercase(),
        );
    }
    let methods = |(path, item): (&String, &Value)| {
        item.as_object()
            .unwrap()
            .keys()
            .map(|method| format!("{method}{path}"))
            .collect::<Vec<_>>()
    };
    assert_eq!(
        tried,
        document["paths"]
            .as_object()
            .unwrap()
            .iter()
            .flat_map(methods)
            .collect()
    );
}

/// The routes that only read, although they have a body.
const READING_POSTS: [&str; 7] = [
    "POST grants/{grant_id}/entries",
    "POST bearer/ruled-out",
    "POST texts",
    "POST names",
    "POST projects/signed",
    "POST lease/watch",
    "POST lease/digest",
];

/// The test above holds `ROUTES` to being every route.
#[test]
fn an_auditor_reads_what_an_admin_does_and_every_other_route_refuses_them() {
    let admin = World::new();
    let (ids, server) = (ids(&admin), admin.serve());
    let auditor = admin.colleague("auditor", "--role auditor").with_token("");
    let key = admin.sh("cut -d' ' -f1,2 ../auditor/key.pub");
    let before = admin.log();
    for row in ROUTES.trim().lines() {
        let signed = r#""proposal_id":"prop_11111111","head":"1:{call}","signature":"""#;
        let filled = row.replace("$signed", signed).replace("$key", &key);
        let filled = ids
            .iter()
            .fold(filled, |text, (name, id, _)| text.replace(name, id));
        let [route, body, statuses] = filled.split('|').map(str::trim).collect::<Vec<_>>()[..]
        else {
            panic!("{row}")
        };
        let body = serde_json::from_str(body).unwrap_or_default();
        let (status, answer) = server.send(&auditor, route, &body);
        let name = row.split(" |").next().unwrap();
        let is_own_upkeep = name == "POST passkeys";
        if name.starts_with("GET") || READING_POSTS.contains(&name) || is_own_upkeep {
            assert!(statuses.ends_with(&status.to_string()), "{row}: {answer}");
        } else {
            assert_eq!(status, 403, "{row}: {answer}");
            assert!(
                answer["error"].text().starts_with("an auditor"),
                "{row}: {answer}"
            );
        }
    }
    assert_eq!(admin.log(), before);
    assert_eq!(admin.json("status")["halted"], false);
}

/// What a principal sent with their last signature, as anybody who reads the log could send it again.
fn replayed(world: &World) -> Value {
    let approval = world.entries("proposal.approved").pop().unwrap();
    json!({ "proposal_id": approval["proposal_id"], "head": approval["head"], "signature": approval["signature"] })
}

fn code(server: &Server, who: &World, route: &str, body: &Value) -> String {
    server.send(who, route, body).1["code"].text()
}

#[test]
fn a_signature_is_good_once_and_for_one_thing() {
    let world = World::new();
    let (server, admin) = (world.serve(), world.with_token("--mint dcons_daily_work"));
    let mut issue = replayed(&world);
    issue["terms"] = world.entries("proposal.filed").pop().unwrap()["terms"].clone();
    issue["terms"].as_object_mut().unwrap().remove("intent");
    assert_eq!(code(&server, &world, "POST tokens", &issue), "conflict");
    issue["terms"]["secret_sha256"] = "0".repeat(64).into();
    assert_eq!(
        code(&server, &world, "POST tokens", &issue),
        "bad_signature"
    );

    world.mint(PUSH);
    let mut approval = replayed(&world);
    let used = approval
        .as_object_mut()
        .unwrap()
        .remove("proposal_id")
        .unwrap()
        .text();
    assert_eq!(
        code(
            &server,
            &admin,
            &format!("POST proposals/{used}/approve"),
            &approval
        ),
        "proposal_closed"
    );
    let waiting = admin.keyless().exits(&format!("grant mint {PUSH}"), 75);
    approval["confirm"] = waiting["confirmation"].clone();
    let route = format!("POST proposals/{}/approve", waiting["proposal_id"].text());
    assert_eq!(code(&server, &admin, &route, &approval), "bad_signature");

    world.ok("stop");
    admin.remote(&server).ok("resume");
    let resume = replayed(&world);
    admin.remote(&server).ok("stop");
    assert_eq!(code(&server, &admin, "POST resume", &resume), "conflict");
    assert_eq!(world.json("status")["halted"], true);
}
