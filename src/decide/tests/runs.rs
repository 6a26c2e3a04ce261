use super::*;
use crate::decide::runs::after;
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

fn run(state: RunState, reason: &str) -> Run {
    let row = json!({
        "run_id": "run_a", "grant_id": "dgrnt_under_test", "principal_ref": format!("uid_hash:{}", "a".repeat(64)),
        "terms": { "budget": {} }, "generation": 1, "lease_seconds": 1, "attempts": 1, "spent": Spend::default(),
        "reached": [], "marked": false, "evidence_refs": [], "created": NOON, "updated": NOON,
    });
    from(row, json!({ "state": state, "reason": reason }))
}

#[test]
fn every_transition_and_every_forbidden_one() {
    let mut rows = TABLE.trim().lines().map(|row| row.split_whitespace().collect::<Vec<_>>());
    let (names, states) = (rows.next().unwrap(), RunState::value_variants());
    for cause in Cause::value_variants() {
        let before = if *cause == Cause::Retaken { "lease_expired" } else { "earlier" };
        let cells = states.iter().map(|state| match after(&run(*state, before), *cause, None) {
            Err(_) => "-",
            Ok((_, reason)) if reason.as_deref() == Some(before) => "=",
            Ok((next, _)) => names[next as usize],
        });
        assert_eq!([cause.as_str()].into_iter().chain(cells).collect::<Vec<_>>(), rows.next().unwrap());
    }
    assert!(after(&run(RunState::Failed, "command_failed"), Cause::Retaken, None).is_err());
}
