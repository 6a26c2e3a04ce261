//! What a box, and a supervisor's mark on an act, change in a decision.

use super::{office::*, *};
use crate::decide::{containment::was_left_to_a_door, permit::Permit};

fn boxed(confinement: Value) -> Value {
    json!({ "confinement": confinement, "supervisor_sha256": Digest::of(""), "home": "/home/me" })
}

#[test]
fn a_mark_lifts_only_the_question_that_it_answers() {
    let terms = boxed(json!({ "write": ["/data"] }));
    let whole = || grant(terms.clone(), None);
    let narrowed = |assets: Value| grant(with(&terms, json!({ "assets": assets })), Some(whole()));
    const OUTSIDE: &str = "outside_asset";
    #[rustfmt::skip]
    let cases = [
        (whole(), "fs.delete", Some("snapshot"), "/work/site/a", ALLOW, 1),
        (whole(), "fs.delete", Some("own_files"), "/tmp/a", ALLOW, 1),
        (whole(), "fs.delete", Some("snapshot"), "/tmp/a", OUTSIDE, 1),
        (whole(), "fs.delete", Some("box"), "/work/site/a", ASK, 1),
        (whole(), "git.push", Some("snapshot"), "/work/site", ASK, 1),
        (whole(), "git.push", Some("door"), "/tmp", ALLOW, 0),
        (whole(), "shell.unknown", Some("box"), "/tmp", ALLOW, 1),
        (whole(), "shell.unknown", None, "/work/site", ASK, 1),
        (whole(), "fs.write", None, "/data/a", ALLOW, 1),
        (narrowed(json!(["/work/site/a"])), "fs.write", None, "/data/a", OUTSIDE, 1),
        (narrowed(json!(["/work/site/a"])), "shell.unknown", Some("box"), "/tmp", OUTSIDE, 1),
        (narrowed(json!([])), "fs.delete", Some("own_files"), "/tmp/a", OUTSIDE, 1),
        (narrowed(json!([])), "agent.modify", None, "/home/me/.claude", OUTSIDE, 1),
        (grant(with(&terms, json!({ "assets": [] })), None), "fs.write", None, "/data/a", OUTSIDE, 1),
        (grant(with(&terms, json!({ "exclusions": ["git.push"] })), None), "git.push", Some("door"), "/work/site", "excluded", 0),
    ];
    for (chain, action, mark, path, reason, actions) in cases {
        let request = request(action, json!({ "contained": mark, "path": path }));
        let verdict = verdict(&facts(chain, policies(CODING, "")), &request);
        assert_eq!(
            (&*verdict.answer.reason, verdict.spend.actions),
            (reason, actions),
            "{action} {mark:?} {path}"
        );
        let permit = Permit::of_verdict(&verdict, IntentId::at(1));
        assert_eq!(
            permit.and_then(|it| it.intent_id()?.seq()),
            (reason == ALLOW).then_some(1)
        );
    }
}

#[test]
fn an_entry_says_whether_it_only_passed_its_act_on() {
    for mark in [json!("door"), json!("box"), Value::Null] {
        let acts = json!({ "act_index": 0, "request": { "acts": [{ "action": "git.push", "contained": mark }] } });
        let Event::Decided(decided) = changed(&super::story::entry(32), &acts).event else {
            unreachable!()
        };
        assert_eq!(was_left_to_a_door(&decided), mark == "door");
    }
}

#[test]
fn only_the_signer_of_a_mint_starts_a_command_unjudged() {
    use ProposalStatus::{Approved, Rejected};
    for (status, by, expected) in [
        (Approved, "ann", true),
        (Approved, "bob", false),
        (Rejected, "ann", false),
    ] {
        assert_eq!(
            Permit::of_signer(status, Some(&who(by)), &who("ann")).is_some(),
            expected
        );
    }
}

#[test]
fn a_box_is_well_formed_and_required_where_the_policy_says_so() {
    let office = Office::new("limits.require_confinement = true");
    let long = |bytes: usize| {
        Vec::from_iter((0..8).map(|number| format!("/{number}/{}", "a".repeat(bytes / 8 - 3))))
    };
    let home = || boxed(json!({ "write": ["/home"] }));
    #[rustfmt::skip]
    let cases = [
        (json!({}), "ok"),
        (json!({ "supervisor_sha256": Digest::of("") }), "has to use a box"),
        (json!({ "confinement": {} }), "needs a supervisor"),
        (boxed(json!({ "usual_hosts": ["pypi.org"], "write": ["/home/me/notes"] })), "ok"),
        (boxed(json!({ "usual_hosts": ["example.com"] })), "not one of the usual hosts"),
        (boxed(json!({ "publish": Vec::from_iter(1..=65) })), "at most 64 items"),
        (boxed(json!({ "read": long(16 << 10) })), "ok"),
        (boxed(json!({ "read": long(16 << 10), "write": ["/a"] })), "at most 16384 bytes"),
        (boxed(json!({ "read": ["/"] })), "cannot be given /"),
        (boxed(json!({ "write": ["/"] })), "cannot be given /"),
        (home(), "your whole home folder"),
        (with(&home(), json!({ "level": "full" })), "ok"),
        (json!({ "parent_grant_id": GRANT, "confinement": {} }), "beyond the box"),
    ];
    for (number, (terms, expected)) in cases.into_iter().enumerate() {
        says(
            office.admits(&mint("dgrnt_in_a_box", terms)),
            expected,
            number,
        );
    }
}
