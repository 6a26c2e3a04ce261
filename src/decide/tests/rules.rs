//! Standing rules, and approvals of similar actions.

use super::{office::*, *};
use crate::decide::{rule_draft, rule_reach, similar, verdict::Approvals};

fn push(to: Value) -> Value {
    json!({ "action": "git.push", "destination": "github.com/acme/site", "refs": [with(&json!({ "name": "refs/heads/a" }), to)] })
}

fn program(name: &str) -> Value {
    json!({ "action": "shell.unknown", "program": name })
}

fn draft(office: &mut Office, grant_id: &str, request: &Request) -> Result<RuleTerms> {
    let id = office.file(&office.action(grant_id, request));
    rule_draft::draft(office.state(), &office.row(&id))
}

fn as_terms(rule: &RuleTerms) -> Value {
    with(&json!(rule), json!({ "intent": "standing_rule" }))
}

/// A rule for pushes to one branch, which lasts ten seconds.
fn make_rule(office: &mut Office, signers: &str) -> Arc<Rule> {
    let mut rule = draft(office, GRANT, &request_of(&json!([push(json!({}))]))).unwrap();
    rule.ttl_seconds = 10;
    office.approve(as_terms(&rule), signers);
    office.row(&rule.rule_id)
}

#[test]
fn a_rule_is_drafted_for_one_kind_of_act_in_one_asset() {
    let mut office = Office::new("");
    let nested = "dgrnt_two_assets";
    office.approve(
        mint(
            nested,
            json!({ "level": "full", "assets": ["/work", "/work/site"] }),
        ),
        "ann",
    );
    let deploy = json!({ "action": "service.deploy", "destination": "prod", "path": null });
    let delete = json!({ "action": "fs.delete", "path": "/work/site/a" });
    #[rustfmt::skip]
    let cases = [
        (GRANT, json!([push(json!({})), { "action": "fs.read" }]), Ok("/work/site")),
        (GRANT, json!([deploy]), Ok("/work/site")),
        (nested, json!([delete]), Ok("/work/site")),
        (nested, json!([with(&delete, json!({ "path": "/work/other" }))]), Ok("/work")),
        (nested, json!([with(&deploy, json!({ "action": "mcp.desk.reply" }))]), Err("in one asset")),
        (GRANT, json!([push(json!({})), deploy]), Err("several things")),
        (GRANT, json!([push(json!({ "force": true }))]), Err("a forced push")),
        (GRANT, json!([{ "action": "fs.read" }]), Err("the policy has changed")),
    ];
    for (grant_id, acts, expected) in cases {
        let drafted = draft(&mut office, grant_id, &request_of(&acts));
        match expected {
            Ok(asset) => assert_eq!(&*drafted.unwrap().asset, asset, "{acts}"),
            Err(why) => says(drafted, why, acts),
        }
    }
    for (cost, expected) in [("0", "ok"), ("0.01", "it spends money")] {
        let request = Request {
            cost_usd: cost.parse().ok(),
            ..request_of(&json!([deploy]))
        };
        says(draft(&mut office, GRANT, &request), expected, cost);
    }
}

#[test]
fn a_signer_chooses_only_how_long_a_rule_lasts() {
    let mut office = Office::new("");
    let rule = draft(&mut office, GRANT, &request_of(&json!([push(json!({}))]))).unwrap();
    assert_eq!(rule.ttl_seconds, 30 * 86_400);
    #[rustfmt::skip]
    let cases = [
        (json!({}), "ok"),
        (json!({ "ttl_seconds": 1 }), "ok"),
        (json!({ "ttl_seconds": 0 }), "from 1s to 30d"),
        (json!({ "ttl_seconds": rule.ttl_seconds + 1 }), "from 1s to 30d"),
        (json!({ "asset": "/work" }), "not the terms"),
        (json!({ "like": "prop_never_filed" }), "not a waiting action"),
    ];
    for (changes, expected) in cases {
        says(
            office.admits(&with(&as_terms(&rule), changes.clone())),
            expected,
            changes,
        );
    }
    let wider = office.file(&with(&as_terms(&rule), json!({ "asset": "/work" })));
    says(office.sign(&wider, "ann"), "not the terms", "replayed");
    office.sign(&rule.like, "ann").unwrap();
    says(
        office.admits(&as_terms(&rule)),
        "not a waiting action",
        "settled",
    );
}

#[test]
fn a_rule_reaches_the_grants_of_its_consent_and_asset_while_it_lasts() {
    let mut office = Office::new("");
    let rule = make_rule(&mut office, "ann");
    office.approve(consent(json!({ "consent_id": "dcons_another_one" })), "ann");
    #[rustfmt::skip]
    let cases = [
        (json!({}), 9, true),
        (json!({}), 10, false),
        (json!({ "assets": ["/work"] }), 0, true),
        (json!({ "assets": ["/work/site/a"] }), 0, true),
        (json!({ "assets": ["/work/other"] }), 0, false),
        (json!({ "consent_id": "dcons_another_one" }), 0, false),
    ];
    let reaches = |office: &Office, rule: &Rule, grant_id: &str, later| {
        rule_reach::reaches(
            office.state(),
            rule,
            &office.chain(grant_id),
            noon().plus(later),
        )
        .unwrap()
    };
    for (number, (terms, later, expected)) in cases.into_iter().enumerate() {
        let grant_id = format!("dgrnt_number_{number}");
        office.approve(mint(&grant_id, terms.clone()), "ann");
        assert_eq!(
            reaches(&office, &rule, &grant_id, later),
            expected,
            "{terms} {later}"
        );
    }

    office.set_policy("groups.two = ['@bob', '@cat']\napprovals = [{ actions = ['git.push'], by = 'two', quorum = 2 }]");
    let by_quorum = make_rule(&mut office, "bob cat");
    assert!(!reaches(&office, &rule, GRANT, 0) && reaches(&office, &by_quorum, GRANT, 0));
    let request = request_of(&json!([push(json!({}))]));
    says(
        office.begin(&request, json!({ "rules": { &*by_quorum.rule_id: [0] } })),
        "ok",
        "replayed",
    );
}

#[test]
fn the_replay_holds_a_decision_to_the_rules_that_it_names() {
    let mut office = Office::new("");
    let id = &*make_rule(&mut office, "ann").rule_id.clone();
    let request = request_of(&json!([push(json!({})), { "action": "fs.read" }]));
    #[rustfmt::skip]
    let cases = [
        (json!({ "rules": { id: [0] } }), "ok"),
        (json!({ "reason": STANDING_RULE }), "which rule covers which act"),
        (json!({ "rules": { id: [] } }), "which rule covers which act"),
        (json!({ "rules": { id: [1] } }), "does not cover its act"),
        (json!({ "rules": { id: [2] } }), "does not cover its act"),
    ];
    for (changes, expected) in cases {
        says(office.begin(&request, changes.clone()), expected, changes);
    }
    let named = json!({ "rules": { id: [0] } });
    let costly = Request {
        cost_usd: "1".parse().ok(),
        ..request.clone()
    };
    says(
        office.begin(&costly, named.clone()),
        "covers a cost",
        "a cost",
    );
    office.append(json!({ "type": "rule.revoked", "rule_id": id, "principal_ref": "@ann", "by": "@ann", "via": "local" })).unwrap();
    says(office.begin(&request, named), "had ended", "revoked");
}

#[test]
fn a_rule_admits_a_declared_action_only_through_the_programs_that_it_names() {
    let mut office = Office::new("");
    let declaring = |carrier: Value| Request {
        declared: "service.deploy".parse().ok(),
        ..request_of(
            &json!([{ "action": "service.deploy", "destination": "prod" }, { "action": "fs.read" }, carrier]),
        )
    };
    let terms = draft(&mut office, GRANT, &declaring(program("ship"))).unwrap();
    office.approve(as_terms(&terms), "ann");
    let rule = Rule::clone(&office.row(&terms.rule_id));
    let mut unrelated = Rule::clone(&make_rule(&mut office, "ann"));
    unrelated.terms.programs.extend("frob".parse());
    let untold = json!({ "action": "shell.unknown" });
    says(
        draft(&mut office, GRANT, &declaring(untold.clone())),
        "its program cannot be told",
        "drafted",
    );
    let costly = Request {
        cost_usd: "1".parse().ok(),
        ..declaring(program("ship"))
    };
    for (request, expected) in [
        (declaring(program("ship")), STANDING_RULE),
        (declaring(program("frob")), ASK),
        (declaring(untold), ASK),
        (costly, ASK),
    ] {
        let mut verdict = office.verdict(GRANT, &request);
        let rules = vec![unrelated.clone(), rule.clone()];
        verdict
            .consult(&request, noon(), || {
                Ok(Approvals {
                    rules,
                    ..Approvals::default()
                })
            })
            .unwrap();
        assert_eq!(verdict.answer.reason, expected, "{:?}", request.acts[2]);
        assert_eq!(verdict.needs_proposal(), expected == ASK);
        let uses = if expected == ASK {
            json!({})
        } else {
            json!({ &*rule.rule_id: [0] })
        };
        assert_eq!(json!(verdict.rules), uses);
    }
}

#[test]
fn a_similar_act_reaches_no_further_than_the_one_that_was_approved() {
    let id = "a".repeat(40);
    let (plain, forced) = (push(json!({})), push(json!({ "force": true })));
    let delete = |path: &str| json!({ "action": "fs.delete", "path": path });
    let discard = |path: &str, recursive| json!({ "action": "git.discard", "path": path, "recursive": recursive });
    let plain_but = |changes| with(&plain, changes);
    #[rustfmt::skip]
    let cases = [
        (&plain, push(json!({ "new": id })), true),
        (&plain, forced.clone(), false),
        (&forced, plain.clone(), true),
        (&forced, forced.clone(), true),
        (&forced, push(json!({ "force": true, "new": id })), false),
        (&push(json!({ "delete": true })), push(json!({ "delete": true, "old": id })), false),
        (&plain, push(json!({ "delete": true })), false),
        (&plain, push(json!({ "name": "refs/heads/b" })), false),
        (&push(json!({ "name": null })), push(json!({ "name": null })), false),
        (&plain, plain_but(json!({ "refs": [] })), false),
        (&plain, plain_but(json!({ "destination": "github.com/acme/docs" })), false),
        (&plain, plain_but(json!({ "has_push_options": true })), false),
        (&plain, plain_but(json!({ "unexamined": true })), false),
        (&plain, plain_but(json!({ "destination_unknown": true })), false),
        (&delete("/a"), delete("/a/b"), true),
        (&delete("/a/b"), delete("/a"), false),
        (&delete("/a"), with(&delete("/a"), json!({ "path_computed": true })), false),
        (&discard("/a", true), discard("/b", true), false),
        (&discard("/a", false), discard("/b", false), true),
    ];
    for (approved, wanted, expected) in cases {
        let [approved, wanted] = &request_of(&json!([approved, wanted])).acts[..] else {
            unreachable!()
        };
        let kinds = |act| [similar::kind_of(act, Class::Outward)].into();
        let allowance = Allowance {
            proposal_id: "prop_under_test".parse().unwrap(),
            grant_id: GRANT.parse().unwrap(),
            kinds: Some(kinds(approved)),
            remaining: 1,
            expires_at: noon(),
        };
        assert_eq!(
            similar::admits(&allowance, &kinds(wanted), &[wanted]),
            expected,
            "{wanted:?}"
        );
        assert!(
            !similar::admits(&allowance, &kinds(wanted), &[wanted, wanted]),
            "two acts are two uses"
        );
    }
}

#[test]
fn nothing_is_similar_to_an_act_whose_extent_cannot_be_told() {
    let mut office = Office::new("");
    let plain = push(json!({}));
    #[rustfmt::skip]
    let cases = [
        (json!([plain, { "action": "net.fetch", "destination_unknown": true }, { "action": "fs.read", "path_computed": true }]), "ok"),
        (json!([{ "action": "shell.unknown" }]), "program cannot be told"),
        (json!([push(json!({ "name": null }))]), "branch cannot be told"),
        (json!([with(&plain, json!({ "unexamined": true }))]), "full extent cannot be told"),
        (json!([with(&plain, json!({ "destination_unknown": true }))]), "destination cannot be told"),
        (json!([with(&plain, json!({ "has_push_options": true }))]), "a push with options"),
        (json!([{ "action": "fs.delete", "path_computed": true }]), "path cannot be told"),
    ];
    for (acts, expected) in cases {
        let action = office.action(GRANT, &request_of(&acts));
        let like = office.file(&action);
        let terms = json!({ "intent": "similar_actions", "grant_id": GRANT, "principal_ref": "@ann", "like": like, "kinds": action["asks"], "ttl_seconds": 1, "max": 1 });
        says(office.admits(&terms), expected, acts);
    }
}

#[test]
fn no_rule_covers_a_declared_action_that_changes_the_agent() {
    let act = Act::new("mcp.memory.write".parse().unwrap());
    let why = crate::decide::rule_bounds::why_never(&act, Class::SelfModify);
    assert_eq!(why, Some("it changes the agent itself"));
}
