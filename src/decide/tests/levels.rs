//! The level layer, and the assets layer.

use super::*;

#[test]
fn every_cell_of_the_level_table() {
    let actions = [
        "fs.read",
        "fs.write",
        "fs.delete",
        "shell.unknown",
        "git.push",
        "mission.expand",
        "agent.modify",
    ];
    for (level, unnamed, named) in [
        (
            "attended",
            [ALLOW, ASK, ASK, ASK, ASK, ASK, ASK],
            [ALLOW, ASK, ASK, ASK, ASK, ASK, ASK],
        ),
        (
            "bounded",
            [ALLOW, ALLOW, ASK, ASK, ASK, ASK, ASK],
            [ALLOW, ALLOW, ASK, ASK, ASK, ASK, ASK],
        ),
        (
            "scoped",
            [ALLOW, UNNAMED, UNNAMED, UNNAMED, UNNAMED, UNNAMED, UNNAMED],
            [ALLOW; 7],
        ),
        (
            "operational",
            [ALLOW, UNNAMED, UNNAMED, UNNAMED, UNNAMED, ASK, ASK],
            [ALLOW, ALLOW, ALLOW, ALLOW, ALLOW, ASK, ASK],
        ),
        (
            "full",
            [ALLOW, ALLOW, ASK, ASK, UNNAMED, UNNAMED, UNNAMED],
            [ALLOW; 7],
        ),
    ] {
        let row = |names: &[&str]| {
            let terms =
                json!({ "level": level, "actions": names, "destinations": ["github.com/acme/*"] });
            actions.map(|action| reason(terms.clone(), &request(action, json!({}))))
        };
        assert_eq!(row(&[]), unnamed, "{level}");
        assert_eq!(row(&actions), named, "{level}, named");
        let wild = row(&["*"]);
        assert_eq!(
            (&*wild[1], wild[2..].join(" ")),
            (named[1], unnamed[2..].join(" ")),
            "{level}, wildcard"
        );
    }
}

#[test]
fn a_destination_matches_only_itself() {
    let terms = json!({ "level": "full", "actions": ["git.push"], "destinations": ["github.com/acme/*", "*.acme.dev"] });
    let push = |to: Value| {
        reason(
            terms.clone(),
            &request("git.push", json!({ "destination": to })),
        )
    };
    for near in [
        "git@github.com:acme/site.git",
        "https://GITHUB.com/acme/docs/",
        "api.acme.dev",
    ] {
        assert_eq!(push(json!(near)), ALLOW, "{near}");
    }
    for far in [
        "github.com.evil.example/acme/site",
        "evilgithub.com/acme/site",
        "https://github.com@evil.example/acme/site",
        "github.com/acme-evil/site",
        "github.com/acme/site/deeper",
        "github.com/acme/../evil/site",
        "github.com:8443/acme/site",
        "evil.example/.acme.dev",
        "evil.example?.acme.dev",
    ] {
        assert_eq!(push(json!(far)), "outside_destination", "{far}");
    }
    assert_eq!(push(Value::Null), "outside_destination");
    assert_eq!(
        reason(terms, &request("git.push", json!({ "repeated": true }))),
        ASK
    );
}

#[test]
fn changes_stay_inside_the_assets_or_scratch() {
    let scratch = policies(
        &format!("scratch = ['/tmp']\n{CODING}"),
        "scratch = ['/var']",
    );
    let (some, none) = (
        facts(grant(json!({}), None), scratch.clone()),
        facts(grant(json!({ "assets": [] }), None), scratch),
    );
    for (facts, action, path, expected) in [
        (&some, "fs.write", "/work/site/a/b", ALLOW),
        (&some, "fs.write", "/tmp/a", ALLOW),
        (&some, "fs.read", "/etc/hosts", ALLOW),
        (&some, "agent.modify", "/home/me/.claude", ASK),
        (&some, "fs.write", "/work/site-old", "outside_asset"),
        (&some, "fs.write", "/work/site/../other", "outside_asset"),
        (&some, "fs.write", "/var/a", "outside_asset"),
        (&some, "git.push", "/work", "outside_asset"),
        (&none, "fs.write", "/tmp/a", "outside_asset"),
        (&none, "fs.read", "/tmp/a", ALLOW),
    ] {
        assert_eq!(
            verdict(facts, &request(action, json!({ "path": path })))
                .answer
                .reason,
            expected,
            "{action} {path}"
        );
    }
}

#[test]
fn a_refusal_says_what_would_allow_it() {
    const OUTSIDE: &str = "work inside /work/site, or have the person give you the bearer of a new grant with --asset /srv/app";
    for (action, act, hint) in [
        (
            "git.push",
            json!({ "destination": null }),
            "delegation grant mint --level scoped --action git.push --destination DESTINATION",
        ),
        (
            "fs.write",
            json!({ "destination": null }),
            "delegation grant mint --level scoped --action fs.write",
        ),
        ("fs.write", json!({ "path": "/srv/app/main.rs" }), OUTSIDE),
        ("shell.build", json!({ "path": "/srv/app" }), OUTSIDE),
    ] {
        let facts = facts(
            grant(json!({ "level": "scoped" }), None),
            policies(CODING, ""),
        );
        assert_eq!(
            verdict(&facts, &request(action, act)).answer.hint,
            Some(hint.to_owned())
        );
    }
}

#[test]
fn a_start_with_refs_asks_about_what_it_does_not_name_and_a_push_option_lifts_no_denial() {
    let started = json!({ "level": "full", "refs": ["a"], "supervisor_sha256": Digest::of("") });
    assert_eq!(reason(started, &request("repo.merge", json!({}))), ASK);
    let with_options = request("git.push", json!({ "has_push_options": true }));
    assert_eq!(
        reason(
            json!({ "level": "scoped", "no_force": true }),
            &with_options
        ),
        UNNAMED
    );
}

#[test]
fn only_an_outward_action_is_held_to_the_grants_destinations() {
    let terms = json!({ "level": "scoped", "actions": ["fs.delete"] });
    assert_eq!(reason(terms, &request("fs.delete", json!({}))), ALLOW);
}
