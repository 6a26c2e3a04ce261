//! A member narrows their own policy with no signature, and only a signature undoes that.

use crate::world::*;

const NARROW: &str = "POST policy/narrow";

#[test]
fn it_binds_live_grants_is_replayed_and_is_lifted_only_by_a_change_that_saw_it() {
    let world = World::new();
    let (agent, person, server) = (world.mint(""), world.with_token(""), world.serve());
    let narrow = |body: Value| server.send(&person, NARROW, &body).0;
    let answers = || {
        ["touch a", "cargo build", "cat a.pem", "git commit -m a"]
            .map(|line| agent.decides(&format!("check -- '{line}'")))
    };
    assert_eq!(answers(), ["allowed"; 4]);

    assert_eq!(
        server
            .send(&agent, NARROW, &json!({ "deny": "fs.write" }))
            .0,
        403
    );
    assert_eq!(
        [
            json!({}),
            json!({ "deny": "fs.*" }),
            json!({ "allow": "git.push" })
        ]
        .map(narrow),
        [400; 3]
    );
    assert_eq!(narrow(json!({ "propose": "fs.write" })), 200);
    assert_eq!(narrow(json!({ "propose": "fs.write" })), 200);
    assert_eq!(world.entries("policy.narrowed").len(), 1);

    let file = world.write("own.toml", "exclude = ['*.key']");
    let early = world
        .run(&format!("policy apply {file} --member me --json"))
        .json()["proposal_id"]
        .text();
    assert_eq!(
        narrow(json!({ "deny": "shell.build", "exclude": "*.pem" })),
        200
    );
    world.ok(&format!("proposal approve {early}"));
    assert_eq!(
        answers(),
        ["needs_approval", "denied", "excluded", "allowed"]
    );
    world.ok("audit verify");

    let card = world.run("policy delete --member me").err;
    assert!(
        card.contains("this lifts what was narrowed") && card.contains("*.pem"),
        "{card}"
    );
    assert_eq!(answers(), ["allowed"; 4]);
    world.ok("audit verify");

    assert_eq!(narrow(json!({ "deny": "fs.write" })), 200);
    world.tamper("DELETE FROM narrowings");
    assert!(
        world
            .refused("audit verify", "verification_failed")
            .contains("narrowings")
    );
}

#[test]
fn it_never_undoes_what_an_admin_put_on_a_member() {
    let admin = World::new();
    let (member, auditor) = (
        admin.colleague("member", "--label member"),
        admin.colleague("auditor", "--role auditor"),
    );
    admin.apply(
        "systems.fs = { max_blast_radius = 'high', allow = ['read'] }",
        "--member member",
    );
    member.ok("agent identity register --kind user_owned --agent-id agent_of_member --approve");
    member.ok("consent propose --delegate-agent-id agent_of_member --approve");
    let (agent, server) = (member.mint(""), admin.serve());
    let body = json!({ "propose": "fs.write" });
    assert_eq!(server.send(&auditor.with_token(""), NARROW, &body).0, 403);
    assert_eq!(server.send(&member.with_token(""), NARROW, &body).0, 200);

    assert_eq!(agent.decides("check --action fs.write"), "denied");
    assert_ne!(member.run("policy delete --member me").exit, 0);
    assert_eq!(agent.decides("check --action fs.write"), "denied");
    assert_eq!(admin.mint("").decides("check --action fs.write"), "allowed");
}
