use super::*;
use crate::decide::budget;

fn spent(actions: u64, external_actions: u64, cost: &str) -> Spend {
    Spend {
        actions,
        external_actions,
        cost_usd: cost.parse().unwrap(),
    }
}

#[test]
fn a_request_spends_one_action_or_one_for_each_outward_act() {
    use Class::*;
    for (classes, actions, outward) in [
        (&[Read, Read][..], 0, 0),
        (&[Read, Local, Unknown], 1, 0),
        (&[Outward, Local, Outward], 2, 2),
    ] {
        assert_eq!(
            budget::spend(classes.iter().copied(), None),
            spent(actions, outward, "0"),
            "{classes:?}"
        );
    }
}

#[test]
fn a_budget_is_used_up_at_its_cap_and_passed_beyond_it() {
    use Budget::*;
    let caps =
        json!({ "budget": { "max_actions": 3, "max_external_actions": 0, "max_cost_usd": "0.3" } });
    for (before, more, used_up, passed) in [
        (spent(2, 0, "0.2"), spent(1, 0, "0.1"), &[][..], &[][..]),
        (spent(3, 0, "0.2"), spent(0, 0, "0.2"), &[Actions], &[Cost]),
        (
            spent(3, 0, "0.3"),
            spent(1, 1, "0"),
            &[Actions, Cost],
            &[Actions, ExternalActions],
        ),
    ] {
        let run = run(json!({ "terms": caps, "spent": before }));
        assert_eq!(
            (&budget::used_up(&run)[..], &budget::passed(&run, more)[..]),
            (used_up, passed),
            "{before:?}"
        );
    }
}

#[test]
fn every_run_and_ancestor_has_to_pay() {
    let (push, mut two) = (
        request("git.push", json!({})),
        request("git.push", json!({})),
    );
    two.acts.extend(push.acts.clone());
    for (above, of_run, request, expected) in [
        (
            json!({ "max_actions": 1, "max_external_actions": 1, "max_cost_usd": "1" }),
            json!({}),
            &push,
            "ok",
        ),
        (
            json!({ "max_actions": 1 }),
            json!({}),
            &two,
            "EXHAUSTED it would pass max_actions of dgrnt_",
        ),
        (
            json!({ "max_external_actions": 1 }),
            json!({}),
            &two,
            "mint --max-external-actions",
        ),
        (
            json!({ "max_cost_usd": "0.99" }),
            json!({}),
            &push,
            "pass max_cost_usd",
        ),
        (
            json!({ "max_actions": 1 }),
            json!({ "max_actions": 1 }),
            &two,
            "budget_reached it would pass max_actions of run_a",
        ),
    ] {
        let runs = vec![(run(json!({ "terms": { "budget": of_run } })).into(), 1)];
        let chain = Chain {
            runs,
            ..grant(json!({}), Some(grant(above.clone(), None)))
        };
        let spend = verdict(&facts(chain.clone(), policies(CODING, "")), request).spend;
        says(
            budget::overrun(&chain, spend).map_or(Ok(()), |(_, error)| Err(error)),
            expected,
            above,
        );
    }
}

#[test]
fn money_needs_a_cost_and_a_key_is_used_once() {
    let (chain, first) = (grant(json!({}), None), IntentId::at(7));
    for (action, cost, duplicate_of, reason) in [
        ("money.spend", "0", None, "denied"),
        ("money.spend", "1", None, "allowed"),
        ("git.push", "0", None, "allowed"),
        ("git.push", "0", Some(&first), "duplicate"),
    ] {
        assert_eq!(
            budget::answer(
                &chain,
                &request(action, json!({})),
                spent(1, 1, cost),
                duplicate_of
            )
            .reason,
            reason
        );
    }
}

#[test]
fn a_cap_of_zero_is_never_used_up() {
    for (cap, expected) in [
        (0, &[][..]),
        (1, &[Budget::Actions, Budget::ExternalActions, Budget::Cost]),
    ] {
        let budget = json!({ "max_actions": cap, "max_external_actions": cap, "max_cost_usd": cap.to_string() });
        let run = run(
            json!({ "terms": { "budget": budget }, "spent": spent(cap, cap, &cap.to_string()) }),
        );
        assert_eq!(budget::used_up(&run), expected);
    }
}
