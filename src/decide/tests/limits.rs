//! The policy's limits, a member's narrowing, and what they hold back from a grant.

use super::{office::*, *};
use crate::decide::held_back::{HeldBack, policy_under, ruled_out};

#[test]
fn the_limits_bind_each_action_whenever_its_grant_was_minted() {
    let org = format!(
        "limits = {{ max_level = 'bounded', max_cost_usd_per_day = '10' }}
        actions.'mcp.vm.create' = {{ class = 'local', blast_radius = 'low', needs_cost = true }}\n{CODING}"
    );
    let under_full = grant(json!({}), Some(grant(json!({ "level": "full" }), None)));
    let bounded = || grant(json!({}), None);
    #[rustfmt::skip]
    let cases = [
        (bounded(), "fs.write", "1", ALLOW),
        (bounded(), "fs.write", "1.01", "budget_reached:max_cost_usd_per_day"),
        (bounded(), "fs.write", "0", ALLOW),
        (bounded(), "mcp.vm.create", "0", "denied"),
        (bounded(), "mcp.vm.create", "1", ASK),
        (under_full, "fs.write", "0", "denied"),
    ];
    for (chain, action, cost, expected) in cases {
        let facts = Facts {
            spent_today: "9".parse().unwrap(),
            ..facts(chain, policies(&org, ""))
        };
        let request = Request {
            cost_usd: cost.parse().ok(),
            ..request(action, json!({}))
        };
        assert_eq!(
            verdict(&facts, &request).answer.reason,
            expected,
            "{action} {cost}"
        );
    }
}

#[test]
fn a_narrowing_lasts_until_a_change_that_was_shown_all_of_it() {
    let mut office = Office::new("");
    let narrow = |office: &mut Office, action: &str| {
        office.append(json!({ "type": "policy.narrowed", "principal_ref": "@ann", "via": "local", "added": { "deny": action } })).unwrap();
        json!({ "intent": "policy_change", "member": "@ann", "lifts": office.row::<Narrowing>(&who("ann")).seq })
    };
    let write = |office: &Office| {
        office
            .verdict(GRANT, &request("fs.write", json!({})))
            .answer
            .reason
    };
    let (outdated, lift) = (
        narrow(&mut office, "fs.write"),
        narrow(&mut office, "git.push"),
    );
    says(office.admits(&lift), "ok", "with no signed policy");
    office.approve(outdated, "ann");
    assert_eq!(write(&office), "denied");
    office.approve(lift, "ann");
    assert_eq!(write(&office), ALLOW);
}

#[test]
fn a_card_says_what_the_policy_holds_back_of_what_the_grant_allows() {
    let member =
        "systems.git = { max_blast_radius = 'high', allow = ['read'], propose = ['push'] }";
    let terms = json!({ "level": "scoped", "actions": ["git.push", "git.discard", "fs.*", ADMIN_ACTION], "destinations": ["**"] });
    let held = |terms: &Value| {
        HeldBack::of(
            &grant(terms.clone(), None).grant.terms,
            &policies(CODING, member),
        )
    };
    let held_back = held(&terms);
    assert_eq!(
        json!(held_back),
        json!({ "asks": ["git.push"], "refuses": ["git.discard"] })
    );
    assert_eq!(
        ["git.push", "git.discard", "fs.write"].map(|it| held_back.includes(it)),
        [true, true, false]
    );
    assert!(!held(&with(&terms, json!({ "destinations": [] }))).includes("git.push"));
}

#[test]
fn an_action_is_ruled_out_if_no_request_for_it_could_be_allowed() {
    let org = format!(
        "actions.'mcp.files.write' = {{ class = 'local', blast_radius = 'low', path = '{{path}}' }}
        actions.'mcp.desk.note' = {{ class = 'local', blast_radius = 'low' }}\n{CODING}"
    );
    let asked = json!([
        "fs.read",
        "fs.write",
        "mcp.desk.note",
        "mcp.files.write",
        "net.send",
        "odd.thing"
    ]);
    #[rustfmt::skip]
    let cases = [
        (json!({}), json!(["odd.thing"])),
        (json!({ "exclusions": ["net.*"] }), json!(["net.send", "odd.thing"])),
        (json!({ "assets": [] }), json!(["fs.write", "mcp.files.write", "odd.thing"])),
        (json!({ "level": "scoped", "actions": ["mcp.*"] }), json!(["fs.write", "net.send", "odd.thing"])),
    ];
    for (terms, expected) in cases {
        let chain = grant(json!({}), Some(grant(terms.clone(), None)));
        assert_eq!(
            json!(ruled_out(&chain, &policies(&org, ""), read(&asked))),
            expected,
            "{terms}"
        );
    }
}

#[test]
fn the_policy_under_a_grant_lists_each_action_where_its_answer_is() {
    let org = "systems.fs = { max_blast_radius = 'high', allow = ['*'], autonomous = ['delete'] }";
    #[rustfmt::skip]
    let cases = [
        (json!({}), json!([["read", "write"], ["delete"], [], []])),
        (json!({ "level": "scoped", "actions": ["fs.delete"] }), json!([["delete", "read"], [], ["write"], ["delete"]])),
    ];
    for (terms, expected) in cases {
        let policy = policy_under(&grant(terms.clone(), None), &policies(org, ""));
        let rules = policy.systems.values().next().unwrap();
        assert_eq!(
            json!([rules.allow, rules.propose, rules.deny, rules.autonomous]),
            expected,
            "{terms}"
        );
    }
}
