//! How the layers' answers become one verdict.

use super::*;

#[test]
fn a_verdict_is_about_the_act_that_decided_it_or_else_the_gravest() {
    for (actions, expected, why) in [
        (
            ["fs.read", "fs.write"],
            "fs.write",
            "level bounded allows local actions",
        ),
        (
            ["git.push", "fs.read"],
            "git.push",
            "level bounded asks before outward actions",
        ),
    ] {
        let acts = actions
            .iter()
            .flat_map(|action| request(action, json!({})).acts)
            .collect();
        let facts = facts(grant(json!({}), None), policies(CODING, ""));
        let Verdict { act, answer, .. } = verdict(
            &facts,
            &Request {
                acts,
                ..Request::default()
            },
        );
        assert_eq!((&*act.action, &*answer.message), (expected, why));
    }
}

#[test]
fn the_first_layer_that_denies_gives_the_reason() {
    let mut facts = facts(
        grant(
            json!({ "level": "scoped", "exclusions": ["git.push"], "max_cost_usd": 0 }),
            None,
        ),
        policies("", ""),
    );
    let request = request("git.push", json!({ "path": "/elsewhere" }));
    (facts.gate.disabled, facts.gate.halted) = (true, true);
    facts.gate.latest = facts.gate.clock.plus(6);
    fn row(facts: &mut Facts) -> &mut Grant {
        Arc::make_mut(&mut facts.chain.as_mut().unwrap().grant)
    }
    (row(&mut facts).revoked_at, row(&mut facts).expires_at) =
        (NOON.parse().ok(), NOON.parse().unwrap());
    type Mend = fn(&mut Facts);
    let steps: [(&str, Mend); 12] = [
        ("disabled", |facts| facts.gate.disabled = false),
        ("kill_switch", |facts| facts.gate.halted = false),
        ("clock_regressed", |facts| {
            facts.gate.latest = facts.gate.clock.plus(5)
        }),
        ("revoked", |facts| row(facts).revoked_at = None),
        ("expired", |facts| {
            row(facts).expires_at = facts.gate.now().plus(1)
        }),
        ("budget_reached:max_cost_usd", |facts| {
            row(facts).terms.max_cost_usd = "1".parse().unwrap()
        }),
        ("excluded", |facts| row(facts).terms.exclusions.clear()),
        ("denied", |facts| facts.policies = policies(CODING, "")),
        ("outside_asset", |facts| {
            row(facts).terms.assets.extend("/elsewhere".parse())
        }),
        (UNNAMED, |facts| {
            row(facts).terms.actions.extend("git.push".parse())
        }),
        ("outside_destination", |facts| {
            row(facts).terms.destinations.extend("**".parse())
        }),
        (ALLOW, |_| {}),
    ];
    for (expected, mend) in steps {
        assert_eq!(verdict(&facts, &request).answer.reason, expected);
        mend(&mut facts);
    }
}

#[test]
fn a_declared_action_stands_in_only_for_the_minor_acts_that_carry_it_out() {
    let terms = json!({ "level": "scoped", "actions": ["service.deploy", "shell.build", "shell.unknown"], "destinations": ["**"] });
    #[rustfmt::skip]
    let cases = [
        ("service.deploy", "fs.write", ALLOW),
        ("service.deploy", "fs.delete", UNNAMED),
        ("shell.unknown", "fs.write", ALLOW),
        ("shell.build", "fs.write", UNNAMED),
    ];
    for (declared, other, expected) in cases {
        let acts = json!([{ "action": other }, { "action": declared, "destination": "prod" }]);
        let request = Request {
            declared: declared.parse().ok(),
            ..request_of(&acts)
        };
        assert_eq!(
            reason(terms.clone(), &request),
            expected,
            "{declared} {other}"
        );
    }
    let itself = Request {
        declared: "shell.unknown".parse().ok(),
        ..request("shell.unknown", json!({}))
    };
    assert_eq!(reason(json!({}), &itself), ASK);
}

#[test]
fn a_dead_bearer_hears_only_that_it_is_dead() {
    let mut chain = grant(json!({}), None);
    Arc::make_mut(&mut chain.parties.agent).revoked_at = Some(noon());
    let verdict = verdict(
        &facts(chain, policies(CODING, "")),
        &request("fs.read", json!({})),
    );
    let layers = Vec::from_iter(verdict.layers.iter().map(|finding| finding.layer));
    assert_eq!(
        (&*verdict.answer.reason, layers),
        ("revoked", vec![Layer::Gate, Layer::Grant])
    );
}
