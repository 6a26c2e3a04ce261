//! What a box changes in the decision, who may ask for which box, and what is said of it.

use crate::world::*;

const UNKNOWN: &str = "delegation check -- frobnicate";
const POST: &str = "delegation check -- curl -d a https://api.example.test/";

#[test_with::executable(bwrap)]
#[test]
fn in_a_box_an_unknown_program_is_local_work_and_a_connection_is_left_to_the_gate() {
    let world = World::new();
    world.write("shared/old", "a");
    // This `curl` connects to nothing.
    world.write("tools/curl", "#!/bin/sh\n");
    world.sh("chmod\t+x ../tools/curl");
    let world = world.with(
        "PATH",
        format!(
            "{}:{}",
            world.path("tools"),
            world.variable("PATH").unwrap()
        ),
    );
    let allowed = [
        UNKNOWN,
        POST,
        "cd /tmp && delegation check -- frobnicate",
        "delegation exec -- curl -d a https://api.example.test/",
        "delegation exec -- touch ../shared/new",
    ];
    let held = [
        "delegation check --action net.send --destination api.example.test",
        "delegation check -- curl -d a https://never.example.test/",
        "delegation check -- rm -r ../shared",
        "delegation check -- touch .delegation.toml",
        r#"! echo '{"tool_name":"Agent","tool_input":{"isolation":"remote"}}' | delegation hook run claude --of-run | grep -q 'holding net.send' "#,
    ];
    let flags = "--write ../shared --exclude never.example.test --max-external-actions 0";
    assert_eq!(world.succeeding(flags, &allowed), allowed);
    let flags = "--write ../shared --exclude never.example.test";
    assert_eq!(world.succeeding(flags, &held), [""; 0]);
    assert_eq!(world.start("", UNKNOWN).exit, 75);
    assert_eq!(world.start("", POST).exit, 75);
    world.ok("audit verify");
}

#[test_with::executable(bwrap)]
#[test]
fn a_policy_still_holds_in_a_box() {
    for (list, statuses) in [("deny", "77\n77"), ("propose", "75\n0")] {
        let world = World::new();
        let rules = |system, action| {
            format!(
                "[systems.{system}]\nmax_blast_radius = 'high'\nallow = ['*']\n{list} = ['{action}']\n"
            )
        };
        world.apply(
            &(rules("shell", "unknown") + &rules("net", "send")),
            "--member me",
        );
        let ran = world.boxed("", &format!("{UNKNOWN} >&2; echo $?; {POST} >&2; echo $?"));
        assert_eq!(ran.out.trim(), statuses, "{ran:?}");
    }
}

#[test_with::executable(bwrap)]
#[test]
fn a_start_inside_a_box_cannot_exceed_it() {
    let world = World::new();
    let tries = [
        "delegation start -- delegation check -- frobnicate",
        "delegation start --allow-host a.example.test -- true",
        "delegation start --allow-host example.test -- true",
        "delegation start --env SECRET -- true",
        "delegation start --write /usr -- true",
        "delegation start --unconfined -- true",
    ];
    assert_eq!(
        world.succeeding("--allow-host *.example.test", &tries),
        tries[..2]
    );
    world.ok("audit verify");
}

#[test_with::executable(bwrap)]
#[test]
fn a_token_gets_only_the_box_that_its_consent_lists() {
    let world = World::consenting("--allow-host listed.example.test");
    world.write("user/.npmrc", "registry=https://npm.example.test/\n");
    let script = world.with_token("--mint dcons_daily_work").keyless();
    let ran = script.boxed("--allow-host listed.example.test", "true");
    assert!(
        ran.exit == 0
            && ran
                .err
                .contains("leaves out your mirrors at npm.example.test:443"),
        "{ran:?}"
    );
    assert_eq!(
        world.only_grant()["terms"]["confinement"]["hosts"],
        json!(["listed.example.test"])
    );
    let ran = script.boxed("--env SECRET", "touch ran");
    assert!(
        ran.exit == 75 && ran.err.contains("cannot give the box --env SECRET"),
        "{ran:?}"
    );
    assert_eq!(world.sh("ls"), "");
    world.ok("audit verify");
}

#[test]
fn a_run_with_no_box_says_so_and_a_policy_can_forbid_it() {
    let world = World::new();
    let ran = world.start("", "true");
    assert_eq!(ran.err.matches("none (--unconfined)").count(), 2, "{ran:?}");
    assert_eq!(world.entries("run.created")[0]["terms"]["unconfined"], true);
    world.apply("[limits]\nrequire_confinement = true", "--member me");
    let ran = world.start("", "touch ran");
    assert!(
        ran.exit == 77 && ran.err.contains("require_confinement"),
        "{ran:?}"
    );
    assert_eq!(world.sh("ls"), "");
}

#[test_with::executable(bwrap)]
#[test]
fn the_card_the_log_and_the_digest_say_what_the_box_had() {
    let world = World::new();
    world.write("shown/a", "a");
    let ran = world.boxed(
        "--level attended --read ../shown --allow-host a.test",
        "true",
    );
    for part in [
        "Reaches   a.test, the usual package registries",
        "the hook alone holds writes",
    ] {
        assert!(ran.err.contains(part), "{ran:?}");
    }
    assert!(
        !world
            .only_grant()
            .to_string()
            .contains("Reads are not confined")
    );
    let created = &world.entries("run.created")[0];
    let confined = &created["terms"]["confined"];
    assert_eq!(confined["write"], json!([world.path("site")]));
    assert!(
        confined["read"]
            .as_array()
            .unwrap()
            .contains(&json!(world.path("shown")))
    );
    assert!(
        confined["reach"]
            .as_array()
            .unwrap()
            .contains(&json!("a.test"))
    );
    let digest = format!("run digest {}", created["run_id"].text());
    assert_eq!(world.json(&digest)["confined"], *confined);
    assert!(world.ok(&digest).contains("Reach     a.test"));
}

#[test_with::executable(bwrap)]
#[test]
fn the_hook_tells_the_agent_of_its_box_at_the_start_and_after_a_telling_failure() {
    let world = World::new();
    let told = |payload: Value| {
        world.write("site/call.json", payload.to_string());
        let ran = world.boxed("", "delegation hook run claude --of-run < call.json");
        assert_eq!(ran.exit, 0, "{ran:?}");
        ran.out.contains("in a box") && ran.out.contains("--allow-host HOST")
    };
    let failure = |error| json!({ "hook_event_name": "PostToolUseFailure", "tool_name": "Bash", "error": error });
    assert!(told(json!({ "hook_event_name": "SessionStart" })));
    assert!(told(failure("touch: /usr/a: Read-only file system")));
    assert!(!told(failure("1 test failed")));
}
