//! The exclusions layer.

use super::*;
use crate::decide::exclusions::Exclusions;

#[test]
fn an_exclusion_covers_what_lies_under_it_and_what_would_reach_it() {
    for (exclusion, act, excluded) in [
        ("fs.read", json!({}), true),
        ("fs.*", json!({}), true),
        ("git.push", json!({ "recursive": true }), false),
        ("github.com/acme", json!({}), true),
        ("https://GitHub.com/Acme/*", json!({}), true),
        (
            "github.com",
            json!({ "destination": "github.com:8443/x" }),
            true,
        ),
        ("github.com/acme/si", json!({}), false),
        ("github.com/acme/prod", json!({ "recursive": true }), false),
        ("secrets", json!({ "path": "/work/site/secrets/a/b" }), true),
        ("secrets/**", json!({ "path": "/work/site/secrets" }), true),
        ("./secrets/", json!({ "recursive": true }), true),
        (
            "secrets/",
            json!({ "path": "/work/site/src", "recursive": true }),
            false,
        ),
        (
            "secrets/",
            json!({ "path": "/work/site/secrets-not" }),
            false,
        ),
        ("*.pem", json!({ "path": "/work/site/deep/KEY.PEM" }), true),
        ("**/*.pem", json!({ "path": "/etc/ssl/key.pem" }), true),
        (
            "conf/*.key",
            json!({ "path": "/work/site/conf/a.key" }),
            true,
        ),
        (
            "conf/*.key",
            json!({ "path": "/work/site/conf/a.txt" }),
            false,
        ),
        ("work", json!({ "path": "/work/site/a" }), false),
        ("/etc", json!({ "spelled": "/etc/hosts" }), true),
        ("~/.gnupg", json!({ "path": "/home/me/.gnupg/key" }), true),
        (
            "~/.gnupg",
            json!({ "path": "/home", "recursive": true }),
            true,
        ),
        ("~/.gnupg", json!({ "path": "/home/me" }), false),
        (
            "conf/key",
            json!({ "path": "/work/site/a/conf/key" }),
            false,
        ),
        (
            "./secrets",
            json!({ "path": "/work/site/a/secrets" }),
            false,
        ),
        ("/", json!({}), true),
        ("/etc", json!({ "path": "/work/site/etc" }), false),
        ("~", json!({ "path": "/work/site/a" }), false),
    ] {
        let reason = reason(
            json!({ "level": "full", "exclusions": [exclusion] }),
            &request("fs.read", act.clone()),
        );
        assert_eq!(
            reason,
            if excluded { "excluded" } else { ALLOW },
            "{exclusion} on {act}"
        );
    }
}

#[test]
fn a_folder_is_searched_only_where_an_exclusion_could_match_in_it() {
    for (exclusion, folder, searched, found) in [
        ("git.push", "/work/site/src", false, "/work/site/git.push"),
        ("*.pem", "/elsewhere", true, "/elsewhere/a/key.pem"),
        ("/etc/ssl", "/etc", true, "/etc/ssl"),
        ("/etc/ssl", "/etc/ssl/certs", false, "/etc/ssl/certs/a"),
        ("/etc/*/key", "/etc/ssl", true, "/etc/ssl/key"),
        ("/etc/*/key", "/var", false, "/etc/ssl/key"),
        // With no word of whose home is meant, anybody's is.
        ("~/.gnupg", "/home", true, "/home/anybody/.gnupg"),
    ] {
        let exclusions = Exclusions::of(
            &grant(json!({ "exclusions": [exclusion] }), None),
            &Policies::default(),
        );
        let excluder = exclusions.compile(&[]);
        assert_eq!(
            excluder.needs_search(folder),
            searched,
            "{exclusion} in {folder}"
        );
        assert!(
            excluder.excludes_found(found) && !excluder.excludes_found("/work/site/other"),
            "{exclusion}"
        );
    }
}

#[test]
fn a_request_that_would_take_too_long_to_match_is_refused() {
    // With 32 wildcards a byte costs 1 KiB, so 256 names of 1 KiB are just within the 256 MiB.
    let (wild, name) = ("a*".repeat(32), "b".repeat(1024));
    let by_path = (
        format!("/{wild}"),
        json!({ "action": "fs.read", "path": format!("/{name}") }),
    );
    let by_destination = (
        wild,
        json!({ "action": "net.fetch", "destination": "b".repeat(512) }),
    );
    for ((exclusion, act), most) in [(by_path, 256), (by_destination, 512)] {
        let exclusions = Exclusions::of(
            &grant(json!({ "exclusions": [exclusion] }), None),
            &Policies::default(),
        );
        let acts = vec![request_of(&json!([act])).acts.remove(0); most + 1];
        let excluder = exclusions.compile(&[]);
        says(excluder.check_work(&acts[1..]), "ok", &exclusion);
        says(
            excluder.check_work(&acts),
            "too many long paths",
            &exclusion,
        );
    }
}

#[test]
fn what_was_not_examined_asks_and_a_name_above_the_asset_is_not_excluded() {
    for (path, expected) in [(json!("/work/site"), ASK), (Value::Null, "outside_asset")] {
        let request = request("fs.read", json!({ "unexamined": true, "path": path }));
        assert_eq!(reason(json!({}), &request), expected);
    }
    let exclusions = Exclusions::of(
        &grant(json!({ "exclusions": ["site"] }), None),
        &Policies::default(),
    );
    assert!(!exclusions.compile(&[]).excludes_found("/work/site"));
}

#[test]
fn an_exclusion_that_cannot_be_compiled_refuses_every_request() {
    // In lower case, this range runs backwards.
    for exclusion in ["[Z-a]", "conf/[Z-a]"] {
        let facts = facts(
            grant(json!({ "exclusions": [exclusion] }), None),
            policies(CODING, ""),
        );
        says(
            decide(&facts, &request("fs.read", json!({}))),
            "too intricate",
            exclusion,
        );
    }
}
