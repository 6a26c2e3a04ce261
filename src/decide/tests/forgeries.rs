//! The replay refuses an entry that records what was not allowed, however well it is linked.

use super::{office::*, *};

fn write() -> Request {
    request_of(&json!([{ "action": "fs.write" }]))
}

#[test]
fn a_decision_has_to_fit_its_grant_and_its_cost() {
    let mut office = Office::new("");
    let boxed = json!({ "confinement": {}, "supervisor_sha256": Digest::of(""), "max_external_actions": 0 });
    office.approve(mint("dgrnt_in_a_box", boxed), "ann");
    let marked = |mark: &str| request_of(&json!([{ "action": "fs.write", "contained": mark }]));
    let send = request_of(&json!([{ "action": "net.send" }]));
    #[rustfmt::skip]
    let cases = [
        (write(), json!({}), "ok"),
        (write(), json!({ "decision": "deny" }), "was not allowed"),
        (write(), json!({ "decision": "deny", "intent_id": null, "grant_id": null }), "ok"),
        (write(), json!({ "grant_id": null }), "under no grant"),
        (write(), json!({ "spent": Spend::default() }), "not what its request costs"),
        (write(), json!({ "spent": null, "intent_id": null }), "ok"),
        (marked("snapshot"), json!({}), "ok"),
        (marked("box"), json!({}), "relies on a box"),
        (marked("door"), json!({}), "relies on a box"),
        (marked("door"), json!({ "grant_id": "dgrnt_in_a_box" }), "ok"),
        (send, json!({ "grant_id": "dgrnt_in_a_box" }), "would pass max_external_actions"),
    ];
    for (request, changes, expected) in cases {
        says(office.begin(&request, changes.clone()), expected, changes);
    }
}

#[test]
fn an_approval_is_used_once_for_its_own_request_and_grant_in_time() {
    let mut office = Office::new("");
    office.approve(mint("dgrnt_another_one", json!({})), "ann");
    let acts = json!([{ "action": "net.send", "destination": "example.com" }]);
    let (request, once, like) = (request_of(&acts), office.ask(&acts), office.ask(&acts));
    office.sign(&once, "ann").unwrap();
    let similar = office.approve(json!({ "intent": "similar_actions", "grant_id": GRANT, "principal_ref": "@ann", "like": like, "kinds": acts, "ttl_seconds": 1, "max": 6 }), "ann");
    const SPENT: &str = "had been used, had expired";
    #[rustfmt::skip]
    let cases = [
        (&write(), json!({ "proposal_id": once }), "for another request"),
        (&request, json!({ "proposal_id": once, "grant_id": "dgrnt_another_one" }), SPENT),
        (&request, json!({ "proposal_id": once }), "ok"),
        (&request, json!({ "proposal_id": once }), SPENT),
        (&request, json!({ "proposal_id": similar, "uses": 2 }), "ok"),
        (&request, json!({ "proposal_id": similar, "uses": 5 }), SPENT),
        (&request, json!({ "proposal_id": similar, "uses": 0 }), "ok"),
        (&request, json!({ "proposal_id": similar, "at": noon().plus(1) }), SPENT),
    ];
    for (request, changes, expected) in cases {
        says(office.begin(request, changes.clone()), expected, changes);
    }
    assert_eq!(office.row::<Allowance>(&similar).remaining, 3);
}

#[test]
fn backdating_revives_no_grant_and_only_a_signed_reset_turns_the_clock_back() {
    let mut office = Office::new("");
    office.now = noon().plus(3600);
    office.file(&json!({ "intent": "resume", "reset_clock": false }));
    office.now = noon();
    says(office.begin(&write(), json!({})), "expired", "backdated");
    office.approve(json!({ "intent": "resume", "reset_clock": true }), "ann");
    says(office.begin(&write(), json!({})), "ok", "reset");
}

#[test]
fn no_work_begins_while_the_kill_switch_is_latched() {
    use super::story::{before, entry};
    use crate::decide::was_allowed::check;
    // A mint's approval, a sub-grant, a step, an action, a run and its lease. Then a consent's approval and a run's end.
    for (seq, is_work) in [
        (29, true),
        (30, true),
        (31, true),
        (32, true),
        (48, true),
        (49, true),
        (20, false),
        (72, false),
    ] {
        let (mut state, entry) = (before(seq, &json!({})), entry(seq));
        says(check(&state, &entry.event, entry.at), "ok", seq);
        let halt: Halt = read(&json!({ "cause": KILL_SWITCH, "seq": 1, "since": NOON }));
        state.insert(halt).unwrap();
        says(
            check(&state, &entry.event, entry.at),
            if is_work { "had halted" } else { "ok" },
            seq,
        );
    }
    for (seq, changes, expected) in [
        (
            31,
            json!({ "record": { "grant_id": GRANT } }),
            "names another grant",
        ),
        (50, json!({ "generation": 2 }), "has passed to generation 1"),
    ] {
        let entry = changed(&entry(seq), &changes);
        says(
            check(&before(seq, &json!({})), &entry.event, entry.at),
            expected,
            seq,
        );
    }
}

#[test]
fn a_settled_proposal_stays_settled() {
    let mut office = Office::new("");
    let id = office.approve(mint("dgrnt_another_one", json!({})), "ann");
    says(
        office.settle(&id, json!({ "type": "proposal.expired" })),
        "settled before",
        id,
    );
}

#[test]
fn a_cost_counts_against_its_own_day() {
    let mut office = Office::new("limits.max_cost_usd_per_day = '10'");
    office.approve(
        mint("dgrnt_for_a_day", json!({ "ttl_seconds": 86_400 })),
        "ann",
    );
    office.begin(&write(), json!({})).unwrap();
    assert_eq!(
        office.state().keys::<DailySpend>().count(),
        0,
        "a free action keeps no total"
    );
    let tomorrow = noon().plus(12 * 3600);
    #[rustfmt::skip]
    let cases = [
        ("6", noon(), "ok"),
        ("4", noon(), "ok"),
        ("0.01", noon(), "$10 a day"),
        ("10", tomorrow, "ok"),
        ("0", noon(), "ok"),
        ("1", noon(), "a day that had ended"),
    ];
    for (cost, at, expected) in cases {
        let request = Request {
            cost_usd: cost.parse().ok(),
            ..write()
        };
        says(
            office.begin(&request, json!({ "grant_id": "dgrnt_for_a_day", "at": at })),
            expected,
            cost,
        );
    }
    office.set_policy("limits.max_level = 'attended'");
    says(
        office.begin(&write(), json!({ "grant_id": "dgrnt_for_a_day" })),
        "above the policy's max_level",
        "lowered",
    );
}
