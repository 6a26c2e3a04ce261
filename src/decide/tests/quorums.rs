//! Approval rules: what they bind, and whose signatures meet them.

use super::{office::*, *};
use crate::decide::quorum::{self, Quorums};

const RELEASE: &str = "groups.release = ['@ann', '@bob', '@cat', '@eve']
    approvals = [{ actions = ['service.deploy', 'fs.write'], destinations = ['prod/**'], by = 'release', quorum = 2, not_requester = true }]";
const SHORT: &str = "short of its quorum";

fn deploy(to: &str) -> Value {
    json!({ "action": "service.deploy", "destination": to })
}

fn naming(actions: &[&str], destination: &str) -> Value {
    json!({ "level": "scoped", "actions": actions, "destinations": [destination] })
}

#[test]
fn a_proposal_takes_the_quorum_of_each_rule_that_binds_it() {
    let mut office = Office::new(RELEASE);
    let action = |acts| office.action(GRANT, &request_of(&acts));
    let (prod, staging) = (
        action(json!([deploy("prod/eu")])),
        action(json!([deploy("staging")])),
    );
    let untold = action(json!([with(
        &deploy("staging"),
        json!({ "destination_unknown": true })
    )]));
    let and_more = action(json!([deploy("prod/eu"), deploy("staging")]));
    let and_a_program =
        action(json!([deploy("prod/eu"), { "action": "shell.unknown", "program": "frob" }]));
    let unasked = with(
        &action(json!([deploy("staging"), deploy("prod/eu")])),
        json!({ "asks": staging["asks"] }),
    );
    let like = office.file(&prod);
    let similar = json!({ "intent": "similar_actions", "grant_id": GRANT, "principal_ref": "@ann", "like": like, "kinds": prod["asks"], "ttl_seconds": 1, "max": 1 });
    let grant = |id: &str, actions, to| mint(&format!("dgrnt_number_{id}"), naming(actions, to));
    #[rustfmt::skip]
    let cases = [
        (&prod, "bob cat", "ok"),
        (&prod, "bob", SHORT),
        (&prod, "bob bob", "count once"),
        (&prod, "ann bob", "the requester does not count"),
        (&prod, "dan bob", "does not wait for you"),
        (&prod, "eve bob", "an auditor"),
        (&prod, "bob cat ann", "waited for no other signature"),
        (&staging, "ann", "ok"),
        (&staging, "bob", "this key is not theirs"),
        (&untold, "ann", "the requester does not count"),
        (&unasked, "bob cat ann", "ok"),
        (&and_more, "bob cat", SHORT),
        (&and_more, "ann bob cat", "ok"),
        (&and_more, "bob cat ann", "ok"),
        (&and_more, "bob cat dan", "does not wait for you"),
        (&and_a_program, "bob cat", "ok"),
        (&similar, "bob cat", "ok"),
        (&grant("1", &["service.deploy", "git.*"], "prod/eu"), "bob cat", "ok"),
        (&grant("2", &["service.deploy"], "staging"), "ann", "ok"),
        (&grant("3", &["service.deploy", "git.push"], "**"), "bob cat ann", "ok"),
        (&grant("4", &["fs.*"], "staging"), "bob cat", "ok"),
        (&grant("5", &["git.push"], "prod/eu"), "ann", "ok"),
    ];
    for (terms, signers, expected) in cases {
        let id = office.file(terms);
        says(
            office.sign(&id, signers),
            expected,
            format_args!("{signers} on {terms}"),
        );
    }
}

#[test]
fn a_change_is_signed_by_an_admin_first_who_is_its_requester() {
    let mut office = Office::new(
        "groups.board = ['@ann', '@bob', '@cat']
        approvals = [{ changes = ['policy'], by = 'board', not_requester = true }]",
    );
    let org = office.row::<PolicyInForce>("org");
    let change = json!({ "intent": "policy_change", "policy": org.policy });
    let key = |of: &str, name| json!({ "intent": "key_add", "principal_ref": of, "public_key": public_key(name) });
    #[rustfmt::skip]
    let cases = [
        (change.clone(), "ann bob", "ok"),
        (change.clone(), "fay ann", "ok"),
        (change.clone(), "ann", SHORT),
        (change.clone(), "bob ann", "an admin signs"),
        (with(&change, json!({ "member": "@dan" })), "ann", "ok"),
        (key("@bob", "one"), "bob", "ok"),
        (key("@bob", "two"), "ann cat", "ok"),
        (key("@dan", "three"), "ann", "ok"),
        (json!({ "intent": "principal_remove", "principal_ref": "@dan" }), "ann", "ok"),
    ];
    for (terms, signers, expected) in cases {
        let id = office.file(&terms);
        says(
            office.sign(&id, signers),
            expected,
            format_args!("{signers} on {}", terms["intent"]),
        );
    }
    let binding = quorum::rules_binding(office.state(), &org.policy, &read(&change));
    assert_eq!(binding.unwrap(), ["1 of board, by approval rule 1"]);
}

#[test]
fn the_policy_in_force_says_what_a_quorum_is() {
    let mut office = Office::new("");
    let acts = json!([deploy("prod/eu")]);
    let earlier = office.ask(&acts);
    office.sign(&earlier, "ann").unwrap();
    assert!(Quorums::still_hold(office.state(), &earlier).unwrap());
    office.set_policy(RELEASE);
    assert!(!Quorums::still_hold(office.state(), &earlier).unwrap());

    let waiting = office.ask(&acts);
    office.sign_as(&waiting, "bob", "bob", "signed").unwrap();
    let remain = |office: &Office| {
        Quorums::with(office.state(), &office.row(&waiting), &who("bob"))?.remain()
    };
    says(remain(&office), "ok", "two can sign");
    office.approve(
        json!({ "intent": "principal_remove", "principal_ref": "@cat" }),
        "ann",
    );
    says(remain(&office), "only 1 of them", "one can sign");
    office.set_policy(&RELEASE.replace("quorum = 2", "quorum = 1"));
    says(office.sign(&waiting, "dan"), "does not wait", "lowered");
    says(office.sign(&waiting, "bob"), "ok", "lowered");
}

#[test]
fn a_bound_action_is_allowed_only_with_its_quorum_and_the_replay_knows_it() {
    let mut office = Office::new("");
    let terms = naming(&["service.deploy", "git.push"], "**");
    office.approve(mint("dgrnt_before_rule", terms.clone()), "ann");
    let acts = json!([deploy("prod/eu")]);
    let by_one = office.ask(&acts);
    office.sign(&by_one, "ann").unwrap();
    office.set_policy(RELEASE);
    office.approve(mint("dgrnt_with_quorum", terms), "bob cat ann");
    let request = request_of(&acts);
    for (grant_id, reason, replayed) in [
        ("dgrnt_before_rule", ASK, "without 2 of release"),
        ("dgrnt_with_quorum", ALLOW, "ok"),
    ] {
        assert_eq!(office.verdict(grant_id, &request).answer.reason, reason);
        says(
            office.begin(&request, json!({ "grant_id": grant_id })),
            replayed,
            grant_id,
        );
    }
    let write = request_of(&json!([{ "action": "fs.write" }]));
    says(
        office.begin(&write, json!({ "grant_id": "dgrnt_with_quorum" })),
        "without 2",
        "not named",
    );
    // Its grant has the quorum for the deploy, so the approval of the rest needs none.
    let more = request_of(
        &json!([deploy("prod/eu"), { "action": "git.push", "destination": "prod/eu", "repeated": true }]),
    );
    office.approve(office.action("dgrnt_with_quorum", &more), "ann");

    let by_two = office.ask(&acts);
    office.sign(&by_two, "bob cat").unwrap();
    let like = office.ask(&acts);
    let similar = office.approve(json!({ "intent": "similar_actions", "grant_id": GRANT, "principal_ref": "@ann", "like": like, "kinds": acts, "ttl_seconds": 9, "max": 9 }), "bob cat");
    let elsewhere = request_of(&json!([deploy("prod/us")]));
    let another = request_of(&json!([{ "action": "fs.write", "destination": "prod/eu" }]));
    for (request, id, expected) in [
        (&request, &by_one, "without 2"),
        (&request, &by_two, "ok"),
        (&request, &similar, "ok"),
        (&elsewhere, &similar, "without 2"),
        (&another, &similar, "without 2"),
    ] {
        says(
            office.begin(request, json!({ "proposal_id": id })),
            expected,
            id,
        );
    }
    let at_a_door = json!([with(&deploy("prod/eu"), json!({ "contained": "door" }))]);
    assert_eq!(
        quorum::binding_act(&policy(RELEASE), &request_of(&at_a_door).acts[0]).count(),
        0
    );
}

#[test]
fn a_rule_that_could_never_be_met_is_refused() {
    let office = Office::new("");
    let groups = "groups = { all = ['@ann', '@bob', '@eve'], members = ['@bob', '@cat'] }";
    #[rustfmt::skip]
    let cases = [
        ("actions = ['git.push'], by = 'all', quorum = 2, not_requester = true", "ok"),
        ("actions = ['git.push'], by = 'all', quorum = 3", "which has 2 who can sign"),
        ("actions = ['git.push'], by = 'all', quorum = 4", "which has 3 who can sign"),
        ("actions = ['git.push'], by = 'nobody'", "there is no group"),
        ("by = 'all'", "either `actions` or `changes`"),
        ("actions = ['git.push'], changes = ['policy'], by = 'all'", "either `actions` or `changes`"),
        ("changes = ['policy'], destinations = ['a'], by = 'all'", "have no destinations"),
        ("changes = ['policy'], by = 'all', quorum = 2", "ok"),
        ("changes = ['policy'], by = 'all', quorum = 2, not_requester = true", "it takes 3 members"),
        ("changes = ['policy'], by = 'members', quorum = 2, not_requester = true", "ok"),
    ];
    let replaces = &office.row::<PolicyInForce>("org").proposal_id;
    let change = |more: &str| json!({ "intent": "policy_change", "policy": policy(more), "replaces": replaces });
    for (rule, expected) in cases {
        says(
            office.admits(&change(&format!("{groups}\napprovals = [{{ {rule} }}]"))),
            expected,
            rule,
        );
    }
    for more in [
        groups,
        "approvals = [{ actions = ['git.push'], by = 'all' }]",
    ] {
        says(
            office.admits(&with(&change(more), json!({ "member": "@bob" }))),
            "only the org's",
            more,
        );
    }
}

#[test]
fn nobody_is_removed_without_whom_nothing_could_be_changed() {
    let office = Office::new(
        "groups = { board = ['@bob'], release = ['@cat'] }
        approvals = [{ changes = ['policy'], by = 'board' }, { actions = ['git.push'], by = 'release' }]",
    );
    for (name, expected) in [("@bob", "too few would be left"), ("@cat", "ok")] {
        says(
            office.admits(&json!({ "intent": "principal_remove", "principal_ref": name })),
            expected,
            name,
        );
    }
}

#[test]
fn a_writer_hears_of_rules_that_will_not_do_what_they_seem_to() {
    let start = "groups.two = ['@ann', '@bob']\nactions.'desk.*' = { class = 'local', blast_radius = 'low' }";
    let guard = "{ changes = ['policy'], by = 'two', quorum = 2 }";
    #[rustfmt::skip]
    let cases: [(String, &[&str]); 4] = [
        (String::new(), &[]),
        (format!("{guard}, {{ actions = ['git.push', 'desk.note', 'odd.*'], by = 'two', not_requester = true }}"), &[]),
        (format!("{guard}, {{ actions = ['git.psuh'], by = 'two', quorum = 2, not_requester = true }}"), &["names git.psuh", "cannot be met for a requester"]),
        ("{ changes = ['principals'], by = 'two' }".into(), &["any one admin can lift"]),
    ];
    for (rules, expected) in cases {
        let notices = quorum::notices(&policy(&format!("{start}\napprovals = [{rules}]")));
        has_notices(&notices, expected);
    }
}
