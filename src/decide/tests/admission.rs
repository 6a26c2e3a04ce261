use super::{story::*, *};
use crate::decide::admit::{admit, check_within_parent};

fn admitted(seq: u64, changes: &Value, state: &Value) -> Result<()> {
    admit(
        &before(seq, state),
        &changed(&terms(seq), changes),
        1,
        entry(seq).at,
    )
}

#[test]
fn what_a_real_log_filed_is_admitted() {
    for seq in (1..=82).filter(|seq| matches!(entry(*seq).event, Event::Filed { .. })) {
        says(admitted(seq, &json!({}), &json!({})), "ok", seq);
    }
}

#[test]
fn each_flaw_in_the_terms_is_named() {
    let ([founder, member], key) = (people(), json!(terms(2))["public_key"].clone());
    let (taken, flows) = (json!(terms(28))["secret_sha256"].clone(), |count| {
        vec!["flow_a"; count]
    });
    for (seq, changes, expected) in [
        (6, json!({ "scope": "project" }), "needs a workspace"),
        (
            6,
            json!({ "scope": "project", "workspace_id": "ws_a" }),
            "ok",
        ),
        (6, json!({ "public_key": key }), "enrolled already"),
        (
            8,
            json!({ "policy": { "systems": { "fs": { "deny": ["fs.write"] } } } }),
            "can never match",
        ),
        (8, json!({ "policy": null }), "no such policy"),
        (10, json!({ "replaces": null }), "has changed since"),
        (12, json!({ "principal_ref": founder }), "last admin"),
        (14, json!({ "kind": "org_owned" }), "needs a workspace"),
        (19, json!({ "allowed_flow_ids": flows(64) }), "ok"),
        (19, json!({ "allowed_flow_ids": flows(65) }), "at most 64"),
        (19, json!({ "scope": "org" }), "needs a workspace"),
        (19, json!({ "expires_at": entry(19).at }), "has passed"),
        (19, json!({ "expires_at": entry(19).at.plus(1) }), "ok"),
        (19, json!({ "approvers": [member] }), "not enrolled"),
        (19, json!({ "principal_ref": member }), "only its owner"),
        (21, json!({ "ttl_seconds": 365 * 86_400 }), "ok"),
        (
            21,
            json!({ "ttl_seconds": 365 * 86_400 + 1 }),
            "at most 365d",
        ),
        (
            21,
            json!({ "principal_ref": member }),
            "you have no consent",
        ),
        (28, json!({ "grant": { "ttl_seconds": 0 } }), "no time"),
        (
            28,
            json!({ "grant": { "ttl_seconds": 28_801 } }),
            "limits have tightened",
        ),
        (
            28,
            json!({ "grant": { "max_actions": 0 } }),
            "limits have tightened",
        ),
        (
            28,
            json!({ "grant": { "max_external_actions": 1_000_000_001 } }),
            "a cap is at most",
        ),
        (
            28,
            json!({ "grant": { "pins": { "flow_id": "flow_a" } } }),
            "with its version",
        ),
        (
            28,
            json!({ "grant": { "actions": ["git.push"] } }),
            "takes no --action",
        ),
        (
            28,
            json!({ "grant": { "assets": ["/a", "/b"] } }),
            "one asset",
        ),
        (
            28,
            json!({ "grant": { "assets": ["/"] } }),
            "cannot cover /",
        ),
        (
            28,
            json!({ "grant": { "actor_agent_id": "agent_somebody" } }),
            "is not for",
        ),
        (
            28,
            json!({ "grant": { "parent_grant_id": "dgrnt_fvlk7p2apcnn" } }),
            "token that minted",
        ),
        (
            28,
            json!({ "grant": { "parent_grant_id": "dgrnt_o4hmvc4d1jcv" } }),
            "beyond the exclusions",
        ),
        (40, json!({ "max": 0 }), "--max at least 1"),
        (40, json!({ "ttl_seconds": 86_401 }), "at most 24h"),
        (
            40,
            json!({ "kinds": [{ "action": "shell.unknown" }] }),
            "program cannot be told",
        ),
        (
            40,
            json!({ "kinds": [{ "action": "git.push" }] }),
            "not a waiting action",
        ),
        (
            40,
            json!({ "like": "prop_c7eebb2vokqo", "kinds": [{ "action": "fs.delete" }] }),
            "not a waiting action",
        ),
        (
            60,
            json!({ "from": { "generation": 0 } }),
            "recovered meanwhile",
        ),
        (60, json!({ "secret_sha256": taken }), "recovered meanwhile"),
        (
            60,
            json!({ "from": { "run_id": "run_short" } }),
            "has spent its max_actions",
        ),
    ] {
        says(
            admitted(seq, &changes, &json!({})),
            expected,
            format_args!("{seq} {changes}"),
        );
    }
    says(
        admit(
            &before(12, &json!({})),
            &Terms::PrincipalRemove {
                principal_ref: founder,
            },
            2,
            noon(),
        ),
        "ok",
        "two admins",
    );
    says(
        admit(&before(16, &json!({})), &terms(14), 1, noon()),
        "exists already",
        "twice",
    );
}

#[test]
fn so_is_each_thing_that_has_changed_since() {
    let ([_, member], limits) = (
        people(),
        |limits| json!({ "policies": { "policy": { "limits": limits } } }),
    );
    let lease = json!({ "run_id": "run_long", "generation": 1 });
    for (seq, state, expected) in [
        (
            17,
            json!({ "agents": { "revoked_at": NOON } }),
            "which is final",
        ),
        (
            19,
            json!({ "agents": { "kind": "delegate", "owner": member } }),
            "ok",
        ),
        (
            19,
            limits(json!({ "forbid_delegation": true })),
            "forbids delegation",
        ),
        (
            21,
            json!({ "consents": { "revoked_at": NOON } }),
            "CONSENT_REVOKED",
        ),
        (
            28,
            limits(json!({ "org_owned_agents_only": true })),
            "only org_owned",
        ),
        (
            28,
            json!({ "consents": { "allowed_task_ids": ["task_1"] } }),
            "--task-ref is required",
        ),
        (
            35,
            json!({ "grants": { "revoked_at": NOON } }),
            "GRANT_REVOKED",
        ),
        (
            40,
            json!({ "grants": { "revoked_at": NOON } }),
            "GRANT_REVOKED",
        ),
        (
            60,
            json!({ "runs": { "principal_ref": member } }),
            "no such run",
        ),
        (
            60,
            json!({ "grants": { "principal_ref": member } }),
            "no such run",
        ),
        (
            60,
            json!({ "grants": { "terms": { "lease": lease } } }),
            "ends with the run's old lease",
        ),
        (
            60,
            json!({ "runs": { "state": "cancelled" } }),
            "is cancelled",
        ),
    ] {
        says(
            admitted(seq, &json!({}), &state),
            expected,
            format_args!("{seq} {state}"),
        );
    }
}

#[test]
fn a_sub_grant_asks_for_nothing_that_its_parent_lacks() {
    let above = json!({
        "level": "scoped", "actions": ["git.push", "fs.*"], "destinations": ["github.com/acme/*", "acme.dev/**"],
        "exclusions": ["*.pem"], "pins": { "task_ref": "task_1" }, "max_actions": 5, "max_external_actions": 2,
        "lease": { "run_id": "run_a", "generation": 1 },
    });
    let (parent, coding) = (grant(above, None), policies(CODING, ""));
    for (changes, expected) in [
        (json!({}), "ok"),
        (
            json!({ "assets": ["/work/site/a"], "actions": ["fs.read", "fs.write"], "max_actions": 4 }),
            "ok",
        ),
        (
            json!({ "destinations": ["github.com/acme/site", "acme.dev/a/**"] }),
            "ok",
        ),
        (json!({ "lease": null }), "the run"),
        (json!({ "level": "operational" }), "the level"),
        (json!({ "assets": ["/work"] }), "the assets"),
        (json!({ "actions": ["fs.delete"] }), "the actions"),
        (json!({ "actions": ["*"] }), "the actions"),
        (
            json!({ "destinations": ["github.com/other/site"] }),
            "the destinations",
        ),
        (
            json!({ "destinations": ["github.com/acme/**"] }),
            "the destinations",
        ),
        (json!({ "exclusions": [] }), "the exclusions"),
        (json!({ "pins": { "task_ref": null } }), "the pins"),
        (json!({ "max_actions": 6 }), "the max_actions"),
        (json!({ "max_actions": 0 }), "the max_actions"),
        (
            json!({ "max_external_actions": null }),
            "the max_external_actions",
        ),
        (json!({ "max_cost_usd": "100.01" }), "the max_cost_usd"),
    ] {
        says(
            check_within_parent(&changed(&parent.grant.terms, &changes), &parent, &coding),
            expected,
            changes,
        );
    }
    for (links, expected) in [(8, "ok"), (9, "at most 8 deep")] {
        let line = (0..links)
            .fold(None, |parent, _| Some(grant(json!({}), parent)))
            .unwrap();
        says(
            check_within_parent(&line.grant.terms, &line, &coding),
            expected,
            links,
        );
    }
}

#[test]
fn a_cap_is_admitted_up_to_its_very_limit() {
    use super::office::{GRANT, Office, consent, mint};
    let mut office = Office::new("");
    office.approve(json!({ "intent": "agent_identity_register", "agent_id": "agent_that_bob_owns", "kind": "user_owned", "owner": "@bob", "scope_ceiling": "personal" }), "bob");
    office.approve(consent(json!({ "consent_id": "dcons_given_by_bob", "principal_ref": "@bob", "delegate_agent_id": "agent_that_bob_owns" })), "bob");
    let admits = |office: &Office, terms| office.admits(&mint("dgrnt_another_one", terms));
    for cap in ["max_actions", "max_external_actions"] {
        says(admits(&office, json!({ cap: 1_000_000_000 })), "ok", cap);
        says(
            admits(&office, json!({ cap: 1_000_000_001 })),
            "a cap is at most",
            cap,
        );
    }
    let for_bob = json!({ "parent_grant_id": GRANT, "consent_id": "dcons_given_by_bob", "actor_agent_id": "agent_that_bob_owns" });
    says(
        admits(&office, for_bob),
        "keeps its parent's principal",
        "another's",
    );
    office.set_policy("limits.max_actions = 5");
    for (cap, expected) in [(5, "ok"), (6, "have tightened")] {
        says(
            admits(&office, json!({ "max_actions": cap })),
            expected,
            cap,
        );
    }
    says(
        admitted(40, &json!({ "ttl_seconds": 86_400 }), &json!({})),
        "ok",
        "a day",
    );
}

#[test]
fn a_run_is_recovered_only_under_a_grant_that_covers_its_asset() {
    let under_sub_grant = json!({ "grant_id": SUB_GRANT });
    let with_assets = |assets: Value| {
        let mut state = before(60, &json!({ "runs": { "terms": { "asset": "/site/a" } } }));
        let change =
            |grant: &mut Grant| grant.terms = changed(&grant.terms, &json!({ "assets": assets }));
        state.update(SUB_GRANT, change).unwrap();
        admit(
            &state,
            &changed(&terms(60), &under_sub_grant),
            1,
            entry(60).at,
        )
    };
    says(with_assets(json!(["/site"])), "ok", "around it");
    says(
        with_assets(json!(["/site/b"])),
        "does not cover /site/a",
        "beside it",
    );
}
