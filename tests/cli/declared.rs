//! `--action` and `--destination` add to what is found in a command, and hide none of it.

use crate::world::*;

const DEPLOY: &str = "--level scoped --action service.deploy --destination prod/web";
const DEPLOYING: &str = "check --action service.deploy --destination prod/web";

#[test]
fn exclusions_assets_and_the_policy_bind_every_act_beside_a_declared_one() {
    let agent = World::new().mint(&format!("{DEPLOY} --exclude .env"));
    agent.write("site/reads.sh", "#!/bin/sh\ncat .env\n");
    agent.write("site/pushes.sh", "#!/bin/sh\ngit push\n");
    agent.write(
        "site/deploys.sh",
        "#!/bin/sh\nmake\nkubectl apply -f a.yaml\nkubectl apply -f b.yaml\n",
    );
    for (line, reason) in [
        ("make && frob --all", "allowed"),
        ("./deploys.sh", "allowed"),
        ("cat .env", "excluded"),
        ("./reads.sh", "excluded"),
        ("touch ../outside", "outside_asset"),
        ("rm -rf src", "outside_action"),
        ("./pushes.sh", "outside_action"),
    ] {
        assert_eq!(
            agent.decides(&format!("{DEPLOYING} -- '{line}'")),
            reason,
            "{line}"
        );
    }
    agent.apply(
        "[systems.fs]\nmax_blast_radius = 'high'\nallow = ['*']\ndeny = ['write']",
        "--member me",
    );
    assert_eq!(
        agent.decides(&format!("{DEPLOYING} -- 'touch a'")),
        "denied"
    );
}

#[test]
fn the_same_holds_over_rest() {
    let agent = World::new().mint(&format!("{DEPLOY} --exclude .env"));
    let reads = json!([{ "action": "fs.read", "path": agent.path("site/.env") }]);
    let body = json!({ "action": "service.deploy", "asset": agent.cwd, "destination": "prod/web", "acts": reads });
    assert_eq!(
        agent.serve().send(&agent, "POST check", &body).1["reason"],
        "excluded"
    );
}

#[test]
fn a_flag_cannot_vouch_for_a_destination_that_the_command_chooses() {
    let world = World::new();
    world.sh("git init -q -b main && git remote add origin git@github.com:acme/site.git");
    let agent = world.mint(PUSH);
    agent.write(
        "site/elsewhere.sh",
        "#!/bin/sh\ngit push git@github.com:other/site.git main\n",
    );
    for (line, reason) in [
        ("git push origin main", "allowed"),
        ("git push $REMOTE main", "needs_approval"),
        ("git push nowhere main", "needs_approval"),
        (
            "git remote set-url origin git@github.com:other/site.git && git push",
            "needs_approval",
        ),
        ("./elsewhere.sh", "outside_destination"),
    ] {
        let check =
            format!("check --action git.push --destination github.com/acme/site -- '{line}'");
        // Changing a remote is refused for itself under this grant, which is stricter still.
        let found = agent.decides(&check);
        assert!(
            found == reason || (line.contains("set-url") && found == "outside_action"),
            "{line}: {found}"
        );
    }
}

#[test]
fn a_declared_write_to_an_agents_instructions_asks_as_the_command_would() {
    let agent = World::new().mint("");
    for check in [
        "check --action fs.write --asset AGENTS.md",
        "check -- touch AGENTS.md",
    ] {
        assert_eq!(agent.exits(check, 75)["action"], "agent.modify");
    }
}

#[test]
fn an_action_that_touches_no_file_needs_no_asset() {
    let world = World::new();
    let policy = "actions.'desk.ticket.note' = { class = 'local', blast_radius = 'low' }
        systems.desk = { max_blast_radius = 'low', allow = ['*'] }
        systems.fs = { max_blast_radius = 'low', allow = ['write'] }";
    world.apply(policy, "");
    let (agent, server) = (world.mint(""), world.serve());
    let check = |action: &str| {
        server
            .send(&agent, "POST check", &json!({ "action": action }))
            .1
    };
    assert_eq!(check("desk.ticket.note")["reason"], "allowed");
    let write = check("fs.write");
    assert_eq!(write["reason"], "outside_asset");
    assert_eq!(
        write["hint"],
        "give the absolute path that it acts on as `asset`"
    );
}
