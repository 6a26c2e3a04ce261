//! What the log says of a push: where it goes, and which refs it changes.

use crate::{field::acts, world::*};

fn repository() -> World {
    let agent = World::new().mint("");
    agent.sh("git init -q -b main; git -c user.name=a -c user.email=a@example.com commit -q --allow-empty -m a
        git tag v1; git branch topic; git remote add origin git@example.com:acme/site.git");
    agent
}

fn push(agent: &World, line: &str) -> Value {
    acts(agent, line)
        .into_iter()
        .rfind(|act| act["action"] == "git.push")
        .unwrap()
}

/// Each ref with `+` before it if it is forced, and `-` if it is deleted. `?` is one that could not be told.
fn refs(agent: &World, line: &str) -> String {
    let shown = |pushed: &Value| {
        let mark = |field, mark| if pushed[field] == true { mark } else { "" };
        format!(
            "{}{}{}",
            mark("force", "+"),
            mark("delete", "-"),
            pushed["name"].as_str().unwrap_or("?")
        )
    };
    push(agent, line)["refs"]
        .as_array()
        .unwrap()
        .iter()
        .map(shown)
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn a_push_names_each_ref_that_it_changes() {
    let agent = repository();
    for (line, expected) in [
        ("git push", "refs/heads/main"),
        ("git push -u origin HEAD", "refs/heads/main"),
        (
            "git push origin topic:main +topic :old",
            "refs/heads/main +refs/heads/topic -refs/heads/old",
        ),
        ("git push origin v1 tag v2", "refs/tags/v1 refs/tags/v2"),
        ("git push --del origin topic", "-refs/heads/topic"),
        ("git push -uf origin topic", "+refs/heads/topic"),
        ("git push --force-w=topic origin topic", "+refs/heads/topic"),
        ("git push --all --prune", "-refs/heads/*"),
        ("git push --tags", "refs/tags/*"),
        ("git push --follow-tags", "refs/heads/main refs/tags/*"),
        ("git push --mirror", "+-refs/*"),
        ("git push origin $BRANCH", "?"),
        ("git switch topic && git push -f", "+?"),
        ("git tag v2 && git push origin v2", "?"),
        ("git -c push.default=matching push", "?"),
        ("git subtree push --prefix dist origin pages", "?"),
    ] {
        assert_eq!(refs(&agent, line), expected, "{line}");
    }
    agent.sh("git config push.default upstream; git config branch.topic.merge refs/heads/main");
    assert_eq!(refs(&agent, "git push origin topic"), "refs/heads/main");
    agent.sh("git config remote.origin.push '+refs/heads/*:refs/for/*'");
    assert_eq!(
        [
            refs(&agent, "git push"),
            refs(&agent, "git push origin main")
        ],
        ["+refs/for/*", "+refs/for/main"]
    );
    agent.sh("git config remote.origin.mirror true");
    assert_eq!(refs(&agent, "git push"), "+-refs/*");
}

#[test]
fn a_destination_that_the_command_chooses_and_hides_is_marked_unknown() {
    let agent = repository();
    let is_unknown = |line| {
        acts(&agent, line)
            .iter()
            .any(|act| act["destination_unknown"] == true)
    };
    for line in [
        "git push $REMOTE",
        "git push nowhere",
        "git config remote.pushDefault fork; git push",
        "cp a .git/config; git push origin",
        "git push --recurse-submodules=on-demand",
        "hg push",
        "curl -d a \"$URL\"",
        "gh pr merge -R \"$REPO\"",
        "kubectl --context \"$C\" apply -f a.yaml",
        "psql -h \"$H\" -c 'drop table a'",
    ] {
        assert!(is_unknown(line), "{line}");
    }
    for line in [
        "terraform apply",
        "kubectl apply -f a",
        "git config user.name a; git push",
        "git switch topic; git push",
    ] {
        assert!(!is_unknown(line), "{line}");
    }
    agent.sh("git remote add fork git@example.com:dev/site.git");
    for line in [
        "git switch topic; git push",
        "while true; do git push; git checkout topic; done",
    ] {
        assert!(is_unknown(line), "{line}");
    }
    assert_eq!(
        push(&agent, "git push --rep origin fork")["destination"],
        "example.com/dev/site"
    );
}

#[test]
fn start_with_ref_gives_an_agent_its_own_branches_and_nothing_else() {
    let world = World::new();
    let flags = "--ref 'agent/*' --no-force";
    world.sh("git init -q -b agent/a");
    let refusal = world.start(flags, "true");
    assert!(
        refusal.exit == 2 && refusal.err.contains("--destination"),
        "{refusal:?}"
    );

    world.sh("git remote add origin git@example.com:acme/site.git; git remote add fork git@example.com:dev/site.git");
    let phrase = world.start(&format!("-q --dry-run {flags}"), "true").out;
    let cases = [
        ("touch a", 0),
        ("git push origin agent/a", 0),
        ("git push origin agent/a:main", 77),
        ("git push fork agent/a", 77),
        ("git push -f origin agent/a", 77),
        ("git push origin :agent/a", 77),
        ("git push origin $BRANCH", 75),
        ("git push -o ci.skip origin agent/a", 75),
    ];
    let script = cases.map(|(line, _)| format!("delegation check -- '{line}' >&2; echo $?\n"));
    let ran = world.start(
        &format!("{flags} --confirm '{}'", phrase.trim()),
        &script.concat(),
    );
    let statuses = cases.map(|(_, status)| format!("{status}\n"));
    assert_eq!(ran.out, statuses.concat(), "{ran:?}");
    let card = "Pushes    only to refs/heads/agent/*, never forcing or deleting";
    assert!(ran.err.contains(card), "{ran:?}");
    world.ok("audit verify");
}

#[test]
fn a_sub_grant_inherits_its_refs_and_cannot_widen_them() {
    let agent = World::new().mint(&format!("{PUSH} --ref 'agent/*' --no-force"));
    agent.refused("grant mint --parent --ref '*'", "DELEGATION_GRANT_DENIED");
    let scope = &agent.json("grant mint --parent")["authority"]["scope"];
    assert_eq!(scope["refs"], json!(["refs/heads/agent/*"]));
    assert_eq!(scope["no_force"], true);
}
