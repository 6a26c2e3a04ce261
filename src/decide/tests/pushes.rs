use super::*;
use crate::decide::{admit::check_within_parent, budget::spend_of};

fn pushing(changes: Value) -> Value {
    let terms = json!({ "level": "full", "actions": ["git.push"], "destinations": ["github.com/acme/site"] });
    from(terms, changes)
}

#[test]
fn ref_and_no_force_cover_only_plain_pushes_to_those_refs() {
    let own = "refs/heads/agent/a";
    let grants = [
        json!({ "refs": ["agent/*"], "no_force": true }),
        json!({ "refs": ["agent/*"] }),
        json!({ "no_force": true }),
        json!({ "refs": ["agent/*"], "no_force": true, "level": "bounded" }),
        json!({}),
    ];
    let (outside, forced) = ("outside_ref", "no_force");
    for (act, expected) in [
        (
            json!({ "refs": [{ "name": own }] }),
            [ALLOW, ALLOW, ALLOW, ASK, ALLOW],
        ),
        (
            json!({ "refs": [{ "name": "refs/heads/agent/a/b" }] }),
            [ALLOW, ALLOW, ALLOW, ASK, ALLOW],
        ),
        (
            json!({ "refs": [{ "name": own }, { "name": "refs/heads/main" }] }),
            [outside, outside, ALLOW, outside, ALLOW],
        ),
        (
            json!({ "refs": [{ "name": "refs/tags/agent/a" }] }),
            [outside, outside, ALLOW, outside, ALLOW],
        ),
        (
            json!({ "refs": [{ "name": "refs/heads/agent/../main" }] }),
            [outside, outside, ALLOW, outside, ALLOW],
        ),
        (
            json!({ "refs": [{ "name": own, "force": true }] }),
            [forced, ALLOW, forced, forced, ALLOW],
        ),
        (
            json!({ "refs": [{ "name": own, "delete": true }] }),
            [forced, ASK, forced, forced, ALLOW],
        ),
        (
            json!({ "refs": [{ "name": "refs/heads/*" }] }),
            [ASK, ASK, ALLOW, ASK, ALLOW],
        ),
        (json!({ "refs": [{}] }), [ASK, ASK, ASK, ASK, ALLOW]),
        (json!({}), [ASK, ASK, ASK, ASK, ALLOW]),
        (
            json!({ "refs": [{ "name": own }], "has_push_options": true }),
            [ASK, ASK, ASK, ASK, ALLOW],
        ),
    ] {
        let reasons = grants.clone().map(|terms| {
            let facts = facts(grant(pushing(terms), None), policies(CODING, ""));
            verdict(&facts, &request("git.push", act.clone()))
                .answer
                .reason
        });
        assert_eq!(reasons, expected, "{act}");
    }
}

#[test]
fn a_sub_grant_reaches_no_ref_that_its_parent_does_not() {
    let parent = grant(
        pushing(json!({ "refs": ["agent/*"], "no_force": true })),
        None,
    );
    for (changes, expected) in [
        (json!({}), "ok"),
        (json!({ "refs": ["agent/a", "agent/b/*"] }), "ok"),
        (json!({ "refs": [] }), "the refs"),
        (json!({ "refs": ["agent*"] }), "the refs"),
        (json!({ "refs": ["agent/a", "main"] }), "the refs"),
        (json!({ "no_force": false }), "the no_force"),
    ] {
        let child = changed(&parent.grant.terms, &changes);
        says(
            check_within_parent(&child, &parent, &policies(CODING, "")),
            expected,
            changes,
        );
    }
}

#[test]
fn a_delete_is_charged_with_its_own_push_and_with_no_other() {
    let deleted = json!([{ "name": "refs/heads/a", "old": "1".repeat(40), "delete": true }]);
    let another = json!([{ "name": "refs/heads/b", "old": "1".repeat(40), "delete": true }]);
    for (delete, actions) in [
        (json!({ "refs": deleted }), 1),
        (json!({ "refs": another }), 2),
        (
            json!({ "refs": deleted, "destination": "github.com/acme/docs" }),
            2,
        ),
        (json!({}), 2),
    ] {
        let mut acts = request("remote.delete", delete.clone()).acts;
        acts.extend(request("git.push", json!({ "refs": deleted })).acts);
        let spend = spend_of(&acts, None, &policies(CODING, ""));
        assert_eq!(
            (spend.actions, spend.external_actions),
            (actions, actions),
            "{delete}"
        );
    }
}
