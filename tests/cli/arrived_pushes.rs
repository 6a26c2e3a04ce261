//! A push with object ids, sent to a server as a supervisor sends it.

use crate::{serving::Server, snapshots::Transcript, world::*};

struct Supervisor {
    world: World,
    agent: World,
    server: Server,
}

impl Supervisor {
    fn new() -> Self {
        let world = World::new();
        let server = world.serve();
        let digest = world.sh("printf supervisor | sha256sum | cut -c1-64");
        let mint = json!({ "assets": [world.cwd], "supervisor_sha256": digest });
        let (_, minted) = server.send(&world.with_token(""), "POST grants", &mint);
        world.ok(&format!("proposal approve {}", world.waiting()));
        let agent = world.with("DELEGATION_BEARER", minted["bearer"].text());
        Self {
            world,
            agent,
            server,
        }
    }

    fn request(&self, pushed: &Value) -> Value {
        let push = json!({
            "action": "git.push", "path": self.world.cwd, "destination": "github.com/acme/site", "refs": [pushed],
        });
        json!({ "acts": [push], "command": "git push", "supervisor": "supervisor" })
    }

    fn send(&self, request: &Value) -> Value {
        self.server.send(&self.agent, "POST actions", request).1
    }

    /// The decision about a push, with the preview given only if the ledger asks for it.
    fn begin(&self, mut request: Value) -> Value {
        let first = self.send(&request);
        if !first["seq"].is_null() {
            return first;
        }
        request["push_preview"] = preview();
        self.send(&request)
    }

    fn push(&self, pushed: &Value) -> Value {
        self.begin(self.request(pushed))
    }
}

fn id(digit: u32) -> String {
    digit.to_string().repeat(40)
}

fn topic(old: u32, new: u32) -> Value {
    json!({ "name": "refs/heads/topic", "old": id(old), "new": id(new) })
}

fn forced() -> Value {
    json!({ "name": "refs/heads/topic", "old": id(1), "new": id(2), "force": true })
}

fn preview() -> Value {
    let commits = |digit, subject| json!({ "count": 1, "has_more": false, "newest": [{ "id": id(digit), "author": "agent", "subject": subject }] });
    let files = json!([{ "path": ".github/workflows/ci.yml", "added": 3, "removed": 1 }, { "path": "logo.png" }]);
    json!({
        "refs": [{
            "name": "refs/heads/topic", "commits": commits(2, "Fix it\u{1b}[2K\n  Why  it is safe"), "dropped": commits(1, "Add a page"),
            "changes": { "files": 2, "added": 3, "removed": 1, "largest": files },
        }],
        "warnings": [{ "kind": "ci_workflow", "count": 1, "places": [".github/workflows/ci.yml"] }],
        "diff": "+on: push\n", "is_diff_cut": false,
    })
}

#[test]
fn an_approver_sees_the_preview_and_admits_exactly_those_ids_once() {
    let supervisor = Supervisor::new();
    let world = &supervisor.world;
    let entries = world.log().len();
    assert_eq!(
        supervisor.send(&supervisor.request(&forced()))["decision"],
        "propose"
    );
    assert_eq!(world.log().len(), entries);

    let proposal = supervisor.push(&forced())["proposal_id"].text();
    let show = format!("proposal show {proposal}");
    assert_eq!(world.json(&show)["push_preview"], preview());
    let mut transcript = Transcript::new();
    transcript.run(world, &show);
    transcript.run(world, &format!("proposal approve {proposal} --always"));
    transcript.check("push", world);

    world.ok(&format!("proposal approve {proposal}"));
    assert_eq!(world.json(&show)["push_preview"], Value::Null);
    for moved in ["old", "new"] {
        let mut other = forced();
        other[moved] = json!(id(3));
        assert_eq!(supervisor.push(&other)["decision"], "propose");
    }
    let allowed = supervisor.push(&forced());
    assert_eq!(allowed["reason"], "approved");
    let intent = allowed["intent_id"].text();
    supervisor
        .agent
        .ok(&format!("action finish {intent} --outcome unknown"));
    assert_eq!(supervisor.push(&forced())["decision"], "propose");
    assert!(!world.ok("audit export --texts").contains("Add a page"));
    world.ok("audit verify");
}

#[test]
fn only_the_supervisor_says_what_a_push_holds() {
    let supervisor = Supervisor::new();
    let mut with_preview = supervisor.request(&json!({ "name": "refs/heads/topic" }));
    with_preview["push_preview"] = preview();
    for mut request in [supervisor.request(&topic(1, 2)), with_preview] {
        request["supervisor"] = json!("another");
        let refusal = supervisor.send(&request);
        assert!(
            refusal["error"]
                .text()
                .contains("only the grant's supervisor"),
            "{refusal}"
        );
    }
}

#[test]
fn a_rule_or_a_similar_approval_covers_later_commits_to_one_branch_and_no_more() {
    for (flag, reason) in [("--always", "standing_rule"), ("--similar", "approved")] {
        let supervisor = Supervisor::new();
        let world = &supervisor.world;
        // The first try gives the phrase.
        let approve = |pushed: &Value| {
            let proposal = supervisor.push(pushed)["proposal_id"].text();
            let first = world.run(&format!("--json proposal approve {proposal} {flag}"));
            if first.exit != 75 {
                return first.exit;
            }
            world
                .run(&first.json()["hint"].text().replacen("delegation ", "", 1))
                .exit
        };
        assert_eq!(approve(&forced()), 2, "{flag}");
        assert_eq!(approve(&topic(1, 2)), 0, "{flag}");
        assert_eq!(supervisor.push(&topic(2, 3))["reason"], reason);

        let mut with_options = supervisor.request(&topic(3, 4));
        with_options["acts"][0]["has_push_options"] = json!(true);
        for request in [
            supervisor.request(&forced()),
            supervisor
                .request(&json!({ "name": "refs/heads/topic", "old": id(3), "delete": true })),
            supervisor.request(&json!({ "name": "refs/heads/main", "new": id(3) })),
            with_options,
        ] {
            assert_eq!(
                supervisor.begin(request.clone())["decision"],
                "propose",
                "{flag} {request}"
            );
        }
        world.ok("audit verify");
    }
}
