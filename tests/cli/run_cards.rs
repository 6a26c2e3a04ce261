//! What a run says of its objective and its hook, and what installing the hook leaves in a repository.

use crate::{
    hooks::call,
    world::{Text, World, json},
};

#[test]
fn the_objective_is_on_each_card_of_its_run_and_not_in_the_log() {
    let world = World::new();
    let agent = world
        .mint("")
        .leased("run_fix", "--objective 'Mend the login'", "1h");
    let asked = agent.exits("action begin -- 'rm -rf src'", 75)["proposal_id"].text();
    for line in [
        "run show run_fix",
        "run digest run_fix",
        &format!("proposal show {asked}"),
    ] {
        assert!(
            world.ok(line).contains("Objective Mend the login"),
            "{line}"
        );
    }
    assert!(!world.ok("audit export").contains("Mend the login"));
    world.ok("audit verify");
}

#[test]
fn a_harness_that_never_calls_its_hook_is_reported_as_unchecked() {
    let world = World::new();
    let claude = world.write("claude", "#!/bin/sh\n");
    world.sh(&format!("chmod +x {claude}"));
    assert!(world.ok("doctor").contains("All is well"));
    let ran = world.run(&format!("run start -- {claude}"));
    assert!(
        ran.err.contains("no hook is installed for claude"),
        "{ran:?}"
    );
    assert!(ran.err.contains("no hook call was ever seen"), "{ran:?}");
    assert_eq!(world.exits("doctor", 2)["ok"], false);
    world.within("other").ok("doctor");

    world.ok("hook install claude");
    let held = call(
        &world,
        "PreToolUse",
        "Bash",
        json!({ "command": "rm -rf src" }),
    );
    let payload = world.write("payload.json", held);
    world.write(
        "claude",
        format!("#!/bin/sh\ndelegation hook run claude < {payload}\n"),
    );
    let ran = world.run(&format!("run start --run-id run_hooked -- {claude}"));
    assert!(!ran.err.contains("no hook"), "{ran:?}");
    assert_eq!(world.json("run digest run_hooked")["hook_calls"], 1);
    world.ok("doctor");
}

#[test]
fn personal_settings_stay_out_of_commits_while_any_worktree_has_the_hook() {
    let world = World::new();
    world.sh("git init -q && git -c user.name=a -c user.email=a@example.com commit -q --allow-empty -m a && git worktree add -q ../tree");
    let before = world.sh("cat .git/info/exclude");
    let tree = world.within("tree");
    tree.ok("hook install claude");
    assert_eq!(tree.sh("git status --porcelain").trim(), "");
    world.ok("setup claude");
    tree.ok("hook uninstall claude");
    assert_eq!(world.sh("git status --porcelain").trim(), "");
    world.ok("hook uninstall claude");
    assert_eq!(world.sh("cat .git/info/exclude"), before);
}

#[test]
fn a_hook_that_names_this_machine_in_a_file_that_may_be_committed_says_so() {
    let world = World::new();
    let warns = |what: &str| {
        world
            .run(&format!("hook install {what}"))
            .err
            .contains("--shared")
    };
    for harness in ["codex", "gemini", "cursor", "opencode"] {
        assert!(warns(harness), "{harness}");
        assert!(!warns(&format!("{harness} --shared")), "{harness}");
    }
    assert!(!warns("claude") && !warns("copilot"));
}
