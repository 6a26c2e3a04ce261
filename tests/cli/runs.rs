//! Leases, budgets, unknown outcomes, revocation and recovery.

use crate::world::*;

const WRITE: &str = "action begin --action fs.write";
const PUSHING: &str = "--action git.push --destination github.com/acme/site";

#[test]
fn one_of_many_acquires_a_run() {
    let agent = World::new().mint("");
    agent.ok("run create --run-id run_a");
    agent.refused("run recover run_a", "run_inactive");
    let mut exits: Vec<_> = agent
        .race("run acquire run_a", 16)
        .iter()
        .map(|ran| ran.exit)
        .collect();
    exits.sort_unstable();
    assert_eq!(exits, [vec![0], vec![77; 15]].concat());
    assert_eq!(agent.json("run show run_a")["generation"], 1);
}

#[test]
fn an_older_generation_writes_nothing_nor_does_what_descends_from_it() {
    let agent = World::new().mint("");
    let old = agent.leased("run_a", "", "5m");
    let (child, nested) = (old.mint("--parent"), old.leased("run_inner", "", "5m"));
    let begun = old.ok(&format!("{WRITE} -q"));
    for worker in [&child, &nested] {
        worker.ok(STEP);
    }
    agent.ok("run create --run-id run_other");
    old.refused("run acquire run_other", "DELEGATION_GRANT_DENIED");
    child.refused("run release", "lease_lost");
    agent
        .keyless()
        .refused("run recover run_a", "key_unavailable");
    let new = agent.holding(&agent.json("run recover run_a"));
    let newer = new.ok(&format!("{WRITE} -q"));
    for worker in [&old, &child, &nested] {
        assert_eq!(worker.decides(WRITE), "lease_lost");
        for line in [
            STEP,
            "grant mint --parent",
            "run create",
            "run heartbeat",
            "run close run_a --evidence-refs a:b",
        ] {
            worker.refused(line, "lease_lost");
        }
        assert_ne!(
            worker
                .run(&format!("action finish {newer} --outcome failed"))
                .exit,
            0
        );
    }
    old.ok(&format!("action finish {begun} --outcome succeeded"));
    new.refused("run close run_a --evidence-refs a:b", "conflict");
    new.ok(&format!("action finish {newer} --outcome succeeded"));
    new.refused("run close run_a", "invalid_input");
    let closed = new.json("run close run_a --evidence-refs commit:9fceb02");
    assert_eq!(
        (&closed["state"], &closed["usage"]["actions"]),
        (&json!("complete"), &json!(4))
    );
    agent.ok("audit verify");
}

#[test]
fn a_run_is_bound_to_its_asset() {
    let agent = World::new().mint("");
    let inside = agent.within("site/docs");
    agent.refused("run create --asset ..", "DELEGATION_GRANT_DENIED");
    let worker = agent.leased("run_a", "--asset docs", "5m").mint("--parent");
    assert_eq!(worker.decides(WRITE), "outside_asset");
    assert_eq!(
        worker.decides(&format!("{WRITE} --asset {}", inside.cwd.display())),
        "allowed"
    );
}

#[test]
fn the_last_of_a_budget_is_spent_and_then_the_run_fails() {
    let agent = World::new().mint(&format!("{PUSH} --max-cost-usd 9"));
    let push = format!("action begin {PUSHING} --cost-usd 0.1");
    for (id, budgets, reason, entries) in [
        (
            "run_a",
            "--max-actions 2 --max-cost-usd 0.2",
            "max_actions",
            2,
        ),
        (
            "run_b",
            "--max-external-actions 2",
            "max_external_actions",
            1,
        ),
        ("run_c", "--max-cost-usd 0.2", "max_cost_usd", 1),
    ] {
        let worker = agent.leased(id, budgets, "5m");
        for _ in 0..2 {
            let intent = worker.ok(&format!("{push} -q"));
            assert_eq!(worker.state(id), "active");
            worker.ok(&format!("action finish {intent} --outcome succeeded"));
        }
        assert_eq!(worker.state(id), format!("failed budget_reached:{reason}"));
        assert_eq!(worker.decides(&push), "run_inactive");
        agent.refused(&format!("run recover {id}"), "budget_reached");
        assert_eq!(
            agent
                .entries("budget_reached")
                .iter()
                .filter(|entry| entry["run_id"] == id)
                .count(),
            entries
        );
    }
    let worker = agent.leased("run_d", "--max-cost-usd 0.05", "5m");
    assert_eq!(worker.decides(&push), "budget_reached:max_cost_usd");
    assert_eq!(worker.json("run show run_d")["usage"]["cost_usd"], "0");
    agent
        .leased("run_e", "--max-attempts 2", "5m")
        .ok("run release");
    agent
        .holding(&agent.json("run acquire run_e"))
        .ok("run release");
    assert_eq!(agent.state("run_e"), "failed budget_reached:max_attempts");
    agent.leased("run_f", "--max-duration 1s", "5m");
    agent.becomes("run_f", "failed budget_reached:max_duration_seconds");
    agent.ok("audit verify");
}

#[test]
fn an_action_that_outlives_its_lease_is_unknown_until_somebody_knows() {
    let world = World::new();
    let agent = world.mint(&format!("{PUSH} --action fs.write"));
    for (id, action, state) in [
        (
            "run_a",
            PUSHING,
            "waiting_external external_operation_outcome_unknown",
        ),
        (
            "run_b",
            "--action fs.write",
            "failed operation_outcome_unknown",
        ),
    ] {
        let worker = agent.leased(id, "--max-actions 1", "3s");
        let mut exec = worker.spawn(&format!(
            "exec {action} -- sh -c 'echo once >> {id}; sleep 1'"
        ));
        worker.written(id);
        exec.kill().unwrap();
        exec.wait().unwrap();
        agent.becomes(id, state);
        let run = agent.json(&format!("run show {id}"));
        assert_eq!(run["usage"]["actions"], 1);
        let record = format!(
            "action finish {} --outcome succeeded",
            run["unknown_intents"][0].text()
        );
        world.keyless().refused(&record, "key_unavailable");
        world.ok(&record);
        assert_eq!(
            (agent.state(id), agent.written(id)),
            (state.into(), "once".into())
        );
        assert_eq!(
            world.json(&format!("run digest {id}"))["done"][0]["result"],
            "succeeded"
        );
    }
    assert_eq!(agent.entries("budget_reached").len(), 2);
    agent.ok("audit verify");
}

#[test]
fn a_revocation_marks_each_of_a_hundred_runs_once_even_while_halted() {
    let agent = World::new().mint("");
    agent.leased("run_halted", "", "5m");
    agent
        .leased("run_closed", "", "5m")
        .ok("run close run_closed --cancel");
    agent.ok("stop");
    agent.ok("resume");
    agent.leased("run_active", "", "5m");
    let other = agent.mint("");
    other.leased("run_apart", "", "5m");
    (0..7).for_each(|_| assert!(agent.race("run create", 14).iter().all(|ran| ran.exit == 0)));
    agent.race(&format!("grant revoke {}", agent.grant), 4);
    let states = ["run_halted", "run_active", "run_apart"].map(|id| agent.state(id));
    assert_eq!(
        states,
        [
            "halted_kill_switch kill_switch",
            "waiting_approval authority_revoked",
            "active"
        ]
    );
    let ready = agent.ok("run list -q --state ready --limit 1");
    agent.refused(&format!("run acquire {ready}"), "DELEGATION_GRANT_REVOKED");
    agent.refused("run recover run_active", "DELEGATION_GRANT_REVOKED");
    agent.ok("stop");
    agent.ok("consent revoke dcons_daily_work");
    assert_eq!(
        (
            agent.entries("authority_revoked").len(),
            agent.state("run_apart")
        ),
        (101, states[0].clone())
    );
    let evidence = agent.json(&format!("audit evidence {}", agent.grant));
    let markers = evidence["revocation"]["markers"].as_object().unwrap();
    assert!(
        markers.len() == 100
            && markers
                .values()
                .all(|each| each.as_array().unwrap().len() == 1)
    );
    agent.ok("audit verify");
}

#[test]
fn the_evidence_holds_a_grants_whole_life() {
    let agent = World::new().mint(PUSH);
    let child = agent.mint("--parent");
    let intent = child.json(&format!("action begin {PUSHING}"))["seq"].clone();
    agent.ok(&format!("grant revoke {}", agent.grant));
    let denial = child.exits(WRITE, 77)["seq"].clone();
    let evidence = agent.json(&format!("audit evidence {}", agent.grant));
    assert_eq!(
        (&evidence["intents"], &evidence["sub_grants"]),
        (&json!([intent]), &json!([child.grant]))
    );
    let revocation = &evidence["revocation"];
    assert_eq!(
        (&revocation["denials_after"], &revocation["intents_after"]),
        (&json!([denial]), &json!([]))
    );
    assert_eq!(revocation["revoked_by"], agent.ok("principal whoami -q"));
    assert!(
        evidence["confirmations"][0]["signature"]
            .text()
            .contains("SSH SIGNATURE")
    );
}

#[test]
fn work_that_names_a_run_is_charged_to_it_with_or_without_the_lease() {
    let world = World::new();
    for (id, pin, named) in [
        ("run_a", "", "--run-ref run_a"),
        ("run_b", "--run-ref run_b", ""),
    ] {
        let agent = world.mint(pin);
        agent.leased(id, "--max-actions 2", "5m");
        agent.ok(&format!("exec {named} -- touch a"));
        agent.ok(&format!("{STEP} {named}"));
        assert_eq!(agent.json(&format!("run show {id}"))["usage"]["actions"], 2);
        assert_eq!(agent.decides(&format!("{WRITE} {named}")), "run_inactive");
        agent.refused(&format!("{STEP} {named}"), "run_inactive");
    }
    let (agent, stranger) = (world.mint(""), world.mint(""));
    agent.leased("run_c", "", "5m");
    assert_eq!(
        stranger.decides(&format!("{WRITE} --run-ref run_c")),
        "lease_lost"
    );
    stranger.refused(&format!("{STEP} --run-ref run_c"), "lease_lost");
    stranger.ok(&format!("{STEP} --run-ref run_kept_elsewhere"));
    assert_eq!(agent.json("run show run_c")["usage"]["actions"], 0);
    world.ok("audit verify");
}

#[test]
fn only_its_lease_completes_a_run_that_a_worker_holds() {
    let agent = World::new().mint("");
    let worker = agent.leased("run_a", "", "5m");
    agent.refused(
        "run close run_a --evidence-refs commit:9fceb02",
        "lease_lost",
    );
    assert_eq!(agent.state("run_a"), "active");
    worker.ok("run close run_a --evidence-refs commit:9fceb02");
    agent.leased("run_b", "", "5m");
    agent.ok("run close run_b --cancel");
}

#[test]
fn another_grants_denial_does_not_fail_an_auto_run() {
    let world = World::new();
    let stranger = world.mint("--level scoped");
    let turn = "DELEGATION_BEARER=$STRANGER delegation check --action fs.write --run-ref run_a; echo >> turns";
    world.write("site/turn", turn);
    let with_bearer = world.with("STRANGER", stranger.variable("DELEGATION_BEARER").unwrap());
    with_bearer
        .ok("run start --run-id run_a --mode auto --until 'test $(wc -l < turns) = 2' -- sh turn");
    assert_eq!(world.state("run_a"), "complete");
}

#[test]
fn a_run_is_recovered_only_under_a_grant_that_covers_its_asset() {
    let world = World::new();
    world.mint("").leased("run_a", "", "5m");
    let cause = world
        .within("elsewhere")
        .mint("")
        .refused("run recover run_a", "DELEGATION_GRANT_DENIED");
    assert!(cause.contains("does not cover"), "{cause}");
    world
        .mint(&format!("--asset {}", world.root.display()))
        .ok("run recover run_a");
}

#[test]
fn a_lapsed_runs_duration_ends_with_its_lease() {
    let agent = World::new().mint("");
    agent.leased("run_a", "", "1s");
    std::thread::sleep(std::time::Duration::from_secs(3));
    let run = agent.json("run show run_a");
    assert_eq!(
        (&run["reason"], &run["usage"]["duration_seconds"]),
        (&json!("lease_expired"), &json!(1))
    );
    agent.ok("audit verify");
}

#[test]
fn ending_a_lease_gives_up_each_open_action_and_then_notes_the_budget_once() {
    let agent = World::new().mint("--max-actions 0");
    let (worker, server) = (
        agent.leased("run_a", "--max-actions 300", "1h"),
        agent.serve(),
    );
    for _ in 0..300 {
        server.send(
            &worker,
            "POST actions",
            &json!({ "action": "fs.write", "asset": agent.cwd }),
        );
    }
    assert_eq!(
        worker.json("run release")["unknown_intents"]
            .as_array()
            .unwrap()
            .len(),
        300
    );
    assert_eq!(agent.entries("budget_reached").len(), 1);
}

#[test]
fn a_refused_run_or_sub_grant_is_logged_with_its_code() {
    let world = World::new();
    let (agent, other) = (world.mint(""), world.mint(""));
    agent.refused("run create --asset ..", "DELEGATION_GRANT_DENIED");
    agent.leased("run_a", "", "5m");
    agent.refused("run acquire run_a", "run_inactive");
    other.refused("run acquire run_a", "unknown_run");
    agent.refused(
        "grant mint --parent --level full",
        "DELEGATION_GRANT_DENIED",
    );
    agent.refused(
        "grant mint --parent --level full --dry-run",
        "DELEGATION_GRANT_DENIED",
    );
    let runs: Vec<_> = world
        .entries("run.refused")
        .iter()
        .map(|it| json!([it["operation"], it["code"]]))
        .collect();
    let expected = [
        ["run_create", "DELEGATION_GRANT_DENIED"],
        ["run_acquire", "run_inactive"],
        ["run_acquire", "unknown_run"],
    ];
    assert_eq!(json!(runs), json!(expected));
    let [sub_grant] = &world.entries("step.refused")[..] else {
        panic!("one sub-grant was refused")
    };
    assert_eq!(
        (&sub_grant["action"], &sub_grant["grant_id"]),
        (&json!("mint_subgrant"), &json!(agent.grant))
    );
    world.ok("audit verify");
}

#[test]
fn long_evidence_is_printed_in_pieces_that_add_up_to_the_servers_bundle() {
    let world = World::new();
    let (agent, server) = (world.mint(""), world.serve());
    let child = agent.mint("--parent");
    let acts: Vec<_> = (0..200)
        .map(|n| json!({ "action": "fs.read", "path": format!("/{n:04000}") }))
        .collect();
    for _ in 0..7 {
        server.send(&child, "POST check", &json!({ "acts": acts }));
    }
    let (_, whole) = server.send(
        &agent,
        &format!("GET grants/{}/evidence", agent.grant),
        &Value::Null,
    );
    for client in [agent.clone(), agent.remote(&server)] {
        assert!(client.json(&format!("audit evidence {}", agent.grant)) == whole);
    }
    let (status, _) = server.send(
        &agent,
        &format!("POST grants/{}/entries", agent.grant),
        &json!({ "seqs": [2] }),
    );
    assert_eq!(status, 404);
}

#[test]
fn a_presented_bearer_completes_a_run_only_as_itself() {
    let world = World::new();
    let agent = world.mint("");
    let sub_grant = agent.mint("--parent");
    let revoked = world.mint("");
    world.ok(&format!("grant revoke {}", revoked.grant));
    let other = world.mint("");
    let unknown = world.with("DELEGATION_BEARER", "wrong");
    let worker = agent.leased("run_held", "", "5m");
    agent.ok("run create --run-id run_ready");

    for run in ["run_held", "run_ready"] {
        let complete = format!("run close {run} --evidence-refs commit:9fceb02");
        for outsider in [&other, &sub_grant, &revoked] {
            outsider.refused(&complete, "lease_lost");
        }
        unknown.refused(&complete, "DELEGATION_CHAIN_INVALID");
    }
    assert_eq!(world.state("run_held"), "active");
    worker.ok("run close run_held --evidence-refs commit:9fceb02");

    for (number, local_user) in [&other, &revoked, &unknown].into_iter().enumerate() {
        let run = format!("run_{number}");
        agent.leased(&run, "", "5m");
        local_user.ok(&format!("run close {run} --cancel"));
    }
}
