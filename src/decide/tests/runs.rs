use super::*;
use crate::decide::runs::{advance, after, can_be_recovered, can_go_on, check_lease};
use clap::ValueEnum;

/// For each cause, what it makes of each state: `=` leaves it as it is, and `-` is forbidden.
const TABLE: &str = "
                                       ready     active    approval  external  failed    halted    complete  cancelled
    acquired                           active    -         -         -         -         -         -         -
    next_turn                          -         active    -         -         -         -         -         -
    released                           -         ready     -         -         -         -         -         -
    retaken                            -         -         -         -         active    -         -         -
    recovered                          -         active    active    active    active    active    -         -
    authority_expired                  =         approval  =         =         =         =         -         -
    authority_revoked                  =         approval  =         =         =         =         -         -
    kill_switch                        =         halted    halted    =         =         =         -         -
    budget_reached                     failed    failed    failed    =         =         =         -         -
    lease_expired                      =         failed    =         =         =         =         -         -
    operation_outcome_unknown          failed    failed    failed    =         failed    =         -         -
    external_operation_outcome_unknown external  external  external  =         external  =         -         -
    action_denied                      =         failed    =         =         =         =         -         -
    approval_required                  =         approval  =         =         =         =         -         -
    command_failed                     =         failed    =         =         =         =         -         -
    command_ended                      =         -         =         =         =         =         -         -
    completed                          complete  complete  -         -         -         -         -         -
    cancelled                          cancelled cancelled cancelled cancelled cancelled cancelled -         -";

#[test]
fn every_transition_and_every_forbidden_one() {
    let mut rows = TABLE
        .trim()
        .lines()
        .map(|row| row.split_whitespace().collect::<Vec<_>>());
    let (names, states) = (rows.next().unwrap(), RunState::value_variants());
    for cause in Cause::value_variants() {
        let before = if *cause == Cause::Retaken {
            "lease_expired"
        } else {
            "earlier"
        };
        let cells = states.iter().map(|state| {
            match after(
                &run(json!({ "state": state, "reason": before })),
                *cause,
                None,
            ) {
                Err(_) => "-",
                Ok((_, reason)) if reason.as_deref() == Some(before) => "=",
                Ok((next, _)) => names[next as usize],
            }
        });
        assert_eq!(
            [cause.as_str()]
                .into_iter()
                .chain(cells)
                .collect::<Vec<_>>(),
            rows.next().unwrap()
        );
    }
    assert_eq!(
        states
            .iter()
            .map(|state| u8::from(can_be_recovered(*state)))
            .collect::<Vec<_>>(),
        [0, 1, 1, 1, 1, 1, 0, 0]
    );
    assert!(
        after(
            &run(json!({ "state": "failed", "reason": "command_failed" })),
            Cause::Retaken,
            None
        )
        .is_err()
    );
}

#[test]
fn a_step_changes_these_fields_and_no_others() {
    let at = noon().plus(60);
    for (before, cause, details, changes) in [
        (
            json!({ "state": "ready" }),
            Cause::Acquired,
            json!({ "lease_seconds": 9 }),
            json!({ "state": "active", "generation": 2, "attempts": 2, "lease_seconds": 9, "started_at": at, "updated": at }),
        ),
        (
            json!({}),
            Cause::Turn,
            json!({ "exit_status": 1 }),
            json!({ "attempts": 2, "exit_status": 1 }),
        ),
        (
            json!({ "state": "ready" }),
            Cause::Revoked,
            json!({}),
            json!({ "marked": true }),
        ),
        (
            json!({ "state": "ready", "marked": true, "exit_status": 3 }),
            Cause::Lapsed,
            json!({}),
            json!({}),
        ),
        (
            json!({ "marked": true, "exit_status": 3 }),
            Cause::Recovered,
            json!({}),
            json!({ "generation": 2, "marked": false, "exit_status": null }),
        ),
        (
            json!({}),
            Cause::BudgetReached,
            json!({ "budget": "max_actions" }),
            json!({ "state": "failed", "reason": "budget_reached:max_actions", "reached": ["max_actions"], "updated": at }),
        ),
        (
            json!({}),
            Cause::Completed,
            json!({ "evidence_refs": ["exit:0"] }),
            json!({ "state": "complete", "evidence_refs": ["exit:0"], "updated": at }),
        ),
    ] {
        let mut row = run(before);
        let expected = changed(&row, &changes);
        advance(&mut row, cause, &from(details, json!({})), at).unwrap();
        assert_eq!(json!(row), json!(expected), "{cause}");
    }
    says(
        advance(
            &mut run(json!({})),
            Cause::Completed,
            &RunDetails::default(),
            at,
        ),
        "needs evidence",
        "none",
    );
}

#[test]
fn only_the_present_holder_of_an_active_run_acts() {
    for (changes, expected) in [
        (json!({}), "ok"),
        (
            json!({ "generation": 2 }),
            "lease_lost run run_a has passed to generation 2",
        ),
        (
            json!({ "state": "ready" }),
            "lease_lost run run_a is ready; delegation run acquire",
        ),
        (
            json!({ "state": "failed", "reason": "lease_expired" }),
            "lease_lost run run_a is failed (lease_expired)",
        ),
        (
            json!({ "state": "failed" }),
            "run_inactive run run_a is failed; delegation run recover",
        ),
        (
            json!({ "state": "failed", "reached": ["max_actions"] }),
            "run_inactive run run_a is failed; start another",
        ),
        (
            json!({ "state": "complete" }),
            "run_inactive run run_a is complete; start another",
        ),
    ] {
        says(check_lease(&run(changes.clone()), 1), expected, &changes);
        let chain = Chain {
            runs: vec![(run(changes.clone()).into(), 1)],
            ..grant(json!({}), None)
        };
        says(
            can_go_on(&run(json!({})), &chain, noon()),
            expected,
            &changes,
        );
        let reason = verdict(
            &facts(chain, policies(CODING, "")),
            &request("fs.read", json!({})),
        )
        .answer
        .reason;
        assert_eq!(
            reason,
            expected.split(' ').next().unwrap().replace("ok", "allowed")
        );
    }
    says(
        after(&run(json!({})), Cause::Acquired, None),
        "is active; delegation run show",
        "a second taker",
    );
    let spent = run(json!({ "reached": ["max_attempts"] }));
    says(
        can_go_on(&spent, &grant(json!({}), None), noon()),
        "has spent its max_attempts",
        "spent",
    );
}
