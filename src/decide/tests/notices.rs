//! What a person is told before they sign.

use super::*;
use crate::decide::risks::risks;

#[test]
fn a_member_hears_of_each_thing_that_was_clamped() {
    let org = "limits = { default_ttl = '1h', max_ttl = '2h', max_actions = 5 }
        actions.'fs.sync' = { class = 'local', blast_radius = 'low' }
        systems.fs = { max_blast_radius = 'medium', allow = ['read', 'w*', 's*'], propose = ['sync'], deny = ['write'], autonomous = ['read'] }";
    let fs = |rules: &str| format!("systems.fs = {{ max_blast_radius = 'medium', {rules} }}");
    for (member, expected) in [
        (
            "limits = { default_ttl = '1h', max_ttl = '2h', max_actions = 5 }".into(),
            "",
        ),
        (
            "limits = { default_ttl = '2h', max_ttl = '3h', max_actions = 6 }".into(),
            "limits.default_ttl, limits.max_ttl, limits.max_actions",
        ),
        (
            "scratch = ['/tmp']\ncommands.frob = 'fs.read'".into(),
            "commands, scratch",
        ),
        (
            "actions.'a.b' = { class = 'read', blast_radius = 'low' }".into(),
            "actions",
        ),
        (
            "systems.git.max_blast_radius = 'low'".into(),
            "systems.git, which the org does not have",
        ),
        (
            "systems.fs.max_blast_radius = 'high'".into(),
            "systems.fs.max_blast_radius stays medium",
        ),
        (
            fs("allow = ['read'], propose = ['sync'], autonomous = ['read']"),
            "",
        ),
        (
            fs("allow = ['r*', 'sync']"),
            r#"systems.fs.allow "r*", systems.fs.allow "sync""#,
        ),
        (fs("allow = ['w*']"), r#"systems.fs.allow "w*""#),
        (fs("allow = ['w*'], deny = ['write']"), ""),
        (
            fs("propose = ['write'], autonomous = ['sync']"),
            r#"systems.fs.propose "write", systems.fs.autonomous "sync""#,
        ),
        (
            fs("deny = ['delet']"),
            r#"fs.delet is not declared, so it counts as outward and high; did you mean "delete"?"#,
        ),
    ] {
        let notices = text::list(policies(org, &member).notices());
        assert_eq!(
            notices.replace("clamped to the org policy: ", ""),
            expected,
            "{member}"
        );
    }
}

#[test]
fn the_effective_policy_spells_out_only_what_no_pattern_says() {
    let fs =
        |allow: &str| format!("systems.fs = {{ max_blast_radius = 'high', allow = [{allow}] }}");
    for (org, member, expected) in [
        ("'*'", "'w*'", "w*"),
        ("'w*'", "'*e'", "write"),
        ("'read', '*e'", "'*'", "*e, read"),
    ] {
        assert_eq!(
            text::list(&policies(&fs(org), &fs(member)).effective().systems["fs"].allow),
            expected
        );
    }
}

#[test]
fn what_either_proposes_is_proposed() {
    let fs = |propose: &str| {
        format!(
            "systems.fs = {{ max_blast_radius = 'high', allow = ['*'], propose = [{propose}] }}"
        )
    };
    let both = policies(&fs("'write', 'delete'"), &fs("'read', 'delete'")).effective();
    assert_eq!(
        text::list(&both.systems["fs"].propose),
        "delete, read, write"
    );
}

#[test]
fn an_elevations_risks_come_from_its_own_terms() {
    let push = json!(["git.push"]);
    for (changes, expected) in [
        (json!({ "actions": ["fs.read", ADMIN_ACTION] }), ""),
        (json!({ "actions": push, "exclusions": ["git.*"] }), ""),
        (
            json!({ "level": "operational", "actions": ["agent.modify", "mission.expand"] }),
            "",
        ),
        (
            json!({ "level": "operational", "actions": ["fs.delete"] }),
            "It can delete whole folders for good.",
        ),
        (
            json!({ "actions": ["mission.expand"] }),
            "It can take on work that you did not ask for.",
        ),
        (
            json!({ "actions": push }),
            "git.push will be refused: no --destination is named.",
        ),
        (
            json!({ "actions": push, "destinations": ["a.dev"] }),
            "It can push broken code or secrets, or overwrite history, at a.dev.",
        ),
        (
            json!({ "actions": ["desk.reply"] }),
            "It can do desk.reply in your name, which may not be undoable.",
        ),
        (
            json!({ "actions": ["fs.write", "git.*"] }),
            "In its assets it can change files and run uninspected code; overwrite uncommitted work.",
        ),
        (
            json!({ "level": "full" }),
            "In its assets it can change any file and run uninspected code.",
        ),
        (
            json!({ "assets": ["/"] }),
            "Its assets are the whole machine.",
        ),
        (
            json!({ "destinations": ["*.a.dev"] }),
            "*.a.dev also matches places that are made later.",
        ),
        (
            json!({ "max_cost_usd": "2" }),
            "Up to $2 may be spent and not recovered.",
        ),
        (
            json!({ "max_actions": 0 }),
            "With no cap on actions, a loop can repeat any of this for 1h.",
        ),
    ] {
        let modest = grant(
            json!({ "level": "scoped", "max_actions": 1, "max_cost_usd": "0" }),
            None,
        );
        let mut risks = risks(&changed(&modest.grant.terms, &changes));
        assert!(risks.pop().unwrap().starts_with("Reads are not confined"));
        assert_eq!(risks.join(" "), expected);
    }
    let bounded = risks(&grant(json!({}), None).grant.terms);
    assert_eq!(
        bounded[0],
        "In its assets it can change any file and run uninspected code."
    );
}

#[test]
fn the_risks_of_a_box_and_of_a_narrowed_push_say_what_is_left_open() {
    let modest =
        json!({ "level": "scoped", "max_actions": 1, "max_cost_usd": "0", "confinement": {} });
    let push = |changes| {
        with(
            &json!({ "actions": ["git.push"], "destinations": ["a.dev"] }),
            changes,
        )
    };
    const SENDS: &str = "It can send whatever it can read to each host that its box reaches.";
    #[rustfmt::skip]
    let cases = [
        (json!({}), ""),
        (json!({ "confinement": { "write": ["/a"] } }), "What it changes in a --write path may be beyond undoing."),
        (json!({ "confinement": { "hosts": ["a.dev"] } }), SENDS),
        (json!({ "confinement": { "usual_hosts": ["pypi.org"] } }), SENDS),
        (push(json!({ "no_force": true })), "It can push broken code or secrets, at a.dev. CI may run what it pushes."),
        (push(json!({ "refs": ["a"] })), "It can push broken code or secrets, or overwrite history, on refs/heads/a, at a.dev. CI may run what it pushes."),
    ];
    for (changes, expected) in cases {
        assert_eq!(
            risks(&grant(with(&modest, changes), None).grant.terms).join(" "),
            expected
        );
    }
}

#[test]
fn a_writer_hears_of_an_allow_that_can_never_apply_and_of_a_limit_that_is_not_theirs() {
    let fs = |rules: &str| format!("systems.fs = {{ allow = ['delete'], {rules} }}");
    let limits = |level, cost, kept| {
        format!(
            "limits = {{ max_level = '{level}', max_cost_usd_per_day = '{cost}', keep_commands = '{kept}' }}"
        )
    };
    #[rustfmt::skip]
    let cases: [(String, String, &[&str]); 5] = [
        (fs("max_blast_radius = 'high', autonomous = ['delete']"), String::new(), &[]),
        (fs("max_blast_radius = 'high'"), String::new(), &["asks unless the org's `autonomous`"]),
        (fs("max_blast_radius = 'low'"), String::new(), &["above the ceiling of low"]),
        (limits("scoped", 2, "1d"), limits("bounded", 1, "1d"), &[]),
        (limits("scoped", 2, "1d"), limits("full", 3, "2d"), &["keep_commands", "max_level", "max_cost_usd_per_day"]),
    ];
    for (org, member, expected) in cases {
        has_notices(&policies(&org, &member).notices(), expected);
    }
}
