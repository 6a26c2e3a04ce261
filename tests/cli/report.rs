//! The report, as a real browser draws it.

use crate::world::*;
use std::fs;

const HOSTILE: &str =
    "</script><img src=x onerror=\"document.title='owned'\"><!--<script>{script}\u{202e}";

/// The page's body once its script has run, without the data and the script.
fn drawn(world: &World, filters: &str) -> String {
    let mut chromium = world.program("chromium");
    chromium.args([
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-sync",
        "--dump-dom",
    ]);
    chromium.args([
        "--disable-background-networking",
        "--disable-component-update",
    ]);
    chromium.args(
        rustix::process::geteuid()
            .is_root()
            .then_some("--no-sandbox"),
    );
    let ran = Ran::from(
        chromium
            .arg(format!("file://{}#{filters}", world.path("site/r.html")))
            .output()
            .unwrap(),
    );
    assert!(
        ran.out.contains("<title>Delegation report</title>"),
        "{ran:?}"
    );
    ran.out[ran.out.find("<body").unwrap()..ran.out.find("<script id=\"data\"").unwrap()].into()
}

/// The grants that have a timeline.
fn timelines(page: &str) -> Vec<&str> {
    page.split("<h3><code>")
        .skip(1)
        .map(|rest| rest.split('<').next().unwrap())
        .collect()
}

fn data(world: &World) -> Value {
    let page = fs::read_to_string(world.cwd.join("r.html")).unwrap();
    serde_json::from_str(
        page.split("application/json\">")
            .nth(1)
            .unwrap()
            .split("</script>")
            .next()
            .unwrap(),
    )
    .unwrap()
}

#[test_with::executable(chromium)]
#[test]
fn it_shows_the_tree_and_each_life_and_filters_them() {
    let agent = World::new().mint("");
    let (child, pusher) = (agent.mint("--parent"), agent.mint(PUSH));
    agent.race(STEP, 2);
    assert_eq!(
        [
            agent.decides("check -- ls"),
            agent.decides("check -- rm -r build")
        ],
        ["allowed", "needs_approval"]
    );
    assert_eq!(
        child.decides("action begin --action fs.delete --asset build"),
        "needs_approval"
    );
    assert_eq!(pusher.decides("check -- touch notes"), "outside_action");
    agent.ok(&format!("grant revoke {}", agent.grant));
    assert_eq!(
        agent.json("audit report --output r.html")["verification"],
        agent.json("audit verify")
    );
    assert_eq!(data(&agent)[1]["counts"], json!([2, 1, 1]));
    let page = drawn(&agent, "");
    assert!(
        page.contains(&format!("Verified: {} entries", agent.log().len()))
            && page.contains("Unanchored"),
        "{page}"
    );
    assert_eq!(
        timelines(&page),
        [&pusher.grant, &child.grant, &agent.grant]
    );
    let below = &page[page
        .find(&format!("{}</code> <small", agent.grant))
        .unwrap()..];
    assert!(
        below[..below.find("</ul>").unwrap()]
            .contains(&format!("<code class=\"revoked\">{}", child.grant))
    );
    for (filters, only) in [
        ("lane=asked", &child),
        ("level=elevated", &pusher),
        ("status=active", &pusher),
        ("text=9FCEB02", &agent),
    ] {
        assert_eq!(
            timelines(&drawn(&agent, filters)),
            [&only.grant],
            "{filters}"
        );
    }
    assert_eq!(timelines(&drawn(&agent, "to=2020-01-01")), [""; 0]);
}

#[test_with::executable(chromium)]
#[test]
fn hostile_labels_and_paths_stay_text() {
    let (world, quoted) = (World::new(), shlex::try_quote(HOSTILE).unwrap());
    world.ok(&format!(
        "agent identity update agent_coder_01 --label {quoted} --approve"
    ));
    let agent = world.within("<img src=y>").mint("--exclude '<img src=z>'");
    agent.ok(&format!("check --action fs.read --asset {quoted}"));
    world.ok("audit report --output r.html");
    assert_eq!(
        data(&world)[1]["labels"]["agent_coder_01"],
        HOSTILE.replace('\u{202e}', "\\u{202e}")
    );
    let page = drawn(&world, "");
    assert!(
        page.contains("<bdi>&lt;/script&gt;&lt;img src=x")
            && page.contains("<dd>&lt;img src=z&gt;"),
        "{page}"
    );
    let outside_attributes = page
        .split("title=\"")
        .map(|part| part.split_once('"').unwrap().1)
        .collect::<String>();
    assert!(
        !outside_attributes.contains("<img") && !page.contains('\u{202e}'),
        "{page}"
    );
}

#[test_with::executable(chromium)]
#[test]
fn a_log_that_fails_still_gets_a_page_that_says_so() {
    let agent = World::new().mint("");
    agent.race(STEP, 3);
    let step = agent.log().len() - 1;
    for change in [
        "UPDATE log SET line = replace(line, 'commit:', 'forged:')",
        "DELETE FROM log",
    ] {
        agent.tamper(&format!("{change} WHERE seq = {step}"));
        assert_eq!(agent.exits("audit report --output r.html", 65)["seq"], step);
        assert_eq!(data(&agent)[1]["counts"], json!([1, 0, 0]));
    }
    let page = drawn(&agent, "");
    assert!(
        page.contains("Verification failed") && !page.contains("Verified"),
        "{page}"
    );
}

#[test]
fn it_takes_an_export_and_a_period_and_replaces_only_a_page() {
    let (world, log) = (
        World::empty(),
        format!("'{PROJECT}/tests/formats/1/log.jsonl'"),
    );
    for (period, grants) in [
        ("", 5),
        ("--until 2026-01-05", 0),
        ("--since 2026-01-05T10:20:00Z", 2),
    ] {
        world.ok(&format!(
            "audit report --output r.html --file {log} {period}"
        ));
        assert_eq!(
            data(&world)[1]["grants"].as_array().unwrap().len(),
            grants,
            "{period}"
        );
    }
    world.refused(
        &format!("audit report -o r.html --file {log} --since 2026-01-05 --until 2026-01-05"),
        "invalid_input",
    );
    let kept = world.write("site/evidence.jsonl", "kept");
    world.refused(
        &format!("audit report --output {kept} --file {log}"),
        "conflict",
    );
    assert_eq!(fs::read_to_string(kept).unwrap(), "kept");
}

#[test]
fn a_grant_is_shown_as_blocked_while_it_is_and_ends_only_once() {
    let (world, grants) = (World::new(), |world: &World| {
        data(world)[1]["grants"].clone()
    });
    let (brief, _lasting) = (world.mint("--ttl 1s"), world.mint(""));
    eventually(|| (brief.shown()["status"] == "expired").then_some(()));
    world.sh(
        "delegation agent identity suspend agent_coder_01 && delegation audit report -o r.html",
    );
    assert!(
        grants(&world)[0]["blocked"].text().contains("suspended")
            && grants(&world)[1]["blocked"].is_null()
    );
    world
        .sh("delegation agent identity revoke agent_coder_01 && delegation audit report -o r.html");
    assert_eq!(
        [&grants(&world)[0]["status"], &grants(&world)[1]["status"]],
        ["revoked", "expired"]
    );
}
