use super::{story::*, *};

#[test]
fn a_sub_grant_ends_with_any_link_above_it() {
    let (now, later) = (entry(31).at, entry(31).at.plus(1));
    let consent = |scope: &str| json!({ "scope": scope, "workspace_id": "ws_a" });
    let wide = |workspace: &str| json!({ "scope_ceiling": "org", "workspace_id": workspace });
    for (state, status, reason, cause) in [
        (json!({}), "active", "allowed", "ok"),
        (
            json!({ "grants": { "revoked_at": now } }),
            "revoked",
            "revoked",
            "GRANT_REVOKED",
        ),
        (
            json!({ "grants": { "token_id": "dtok_3tga0p4cck87" } }),
            "revoked",
            "revoked",
            "the token that minted",
        ),
        (
            json!({ "consents": { "revoked_at": now } }),
            "revoked",
            "revoked",
            "CONSENT_REVOKED",
        ),
        (
            json!({ "agents": { "revoked_at": now } }),
            "revoked",
            "revoked",
            "agent_coder_01 was revoked",
        ),
        (
            json!({ "principals": { "revoked_at": now } }),
            "revoked",
            "revoked",
            "was removed",
        ),
        (
            json!({ "agents": { "suspended": true } }),
            "active",
            "denied",
            "is suspended",
        ),
        (
            json!({ "grants": { "expires_at": now } }),
            "expired",
            "expired",
            "GRANT_EXPIRED",
        ),
        (
            json!({ "consents": { "expires_at": now } }),
            "active",
            "expired",
            "CONSENT_EXPIRED",
        ),
        (
            json!({ "grants": { "expires_at": later }, "consents": { "expires_at": later } }),
            "active",
            "allowed",
            "ok",
        ),
        (
            json!({ "grants": { "action_count": 4 } }),
            "active",
            "allowed",
            "ok",
        ),
        (
            json!({ "grants": { "action_count": 5 } }),
            "exhausted",
            "exhausted",
            "its cap of 5 actions",
        ),
        (
            json!({ "consents": consent("org") }),
            "active",
            "denied",
            "is beyond agent",
        ),
        (
            json!({ "consents": consent("org"), "agents": wide("ws_a") }),
            "active",
            "allowed",
            "ok",
        ),
        (
            json!({ "consents": consent("org"), "agents": wide("ws_b") }),
            "active",
            "denied",
            "is beyond agent",
        ),
        (json!({ "agents": wide("ws_b") }), "active", "allowed", "ok"),
        (
            json!({ "consents": consent("personal"), "principals": { "workspace_id": "ws_b" } }),
            "active",
            "denied",
            "beyond its principal",
        ),
    ] {
        let chain = Chain::load(&before(31, &state), SUB_GRANT).unwrap();
        says(chain.check_usable(now), cause, &state);
        assert_eq!(chain.status(now).as_str(), status, "{state}");
        let in_run = Chain {
            runs: vec![(run(json!({})).into(), 1)],
            ..chain
        };
        let facts = Facts {
            gate: Gate {
                clock: now,
                ..Gate::default()
            },
            ..facts(in_run, policies(CODING, ""))
        };
        let answer = verdict(
            &facts,
            &Request {
                cost_usd: None,
                ..request("fs.read", json!({}))
            },
        )
        .answer;
        let recovers = answer
            .hint
            .is_some_and(|hint| hint == "delegation run recover run_a");
        assert_eq!(
            (&*answer.reason, recovers),
            (reason, state.get("grants").is_some() && cause != "ok"),
            "{state}"
        );
    }
}

#[test]
fn a_chain_knows_what_it_hangs_from() {
    let [parent, child] =
        [GRANT, SUB_GRANT].map(|id| Chain::load(&before(31, &json!({})), id).unwrap());
    assert!(
        child.descends_from(&parent.grant.grant_id) && !parent.descends_from(&child.grant.grant_id)
    );
    assert_eq!(
        text::list(child.root().proposals()),
        "prop_ds9esu5irt5o, prop_8mhog2f15gpe"
    );
    let ended = Chain::load(&before(83, &json!({})), SUB_GRANT).unwrap();
    assert_eq!(
        ended.revocation(),
        Some((entry(81).at, Some(people()[0].to_string())))
    );
    assert_eq!(
        (ended.parties.revoked_at(), ended.parties.status(noon())),
        (Some(entry(77).at), Status::Revoked)
    );
    let looped = before(
        31,
        &json!({ "grants": { "terms": { "parent_grant_id": GRANT } } }),
    );
    says(Chain::load(&looped, GRANT), "too many ancestors", "a loop");
}

#[test]
fn it_works_in_its_own_run_and_each_one_around_that() {
    let lease = |run: &str, generation| Lease {
        run_id: run.parse().unwrap(),
        generation,
    };
    let minted_in = |lease| json!({ "grants": { "terms": { "lease": lease } } });
    for (state, presented, expected) in [
        (json!({}), None, json!({})),
        (
            minted_in(lease("run_long", 1)),
            None,
            json!({ "run_id": "run_long", "generation": 1 }),
        ),
        (
            minted_in(lease("run_long", 1)),
            Some(lease("run_long", 1)),
            json!({ "run_id": "run_long", "generation": 1 }),
        ),
        (
            minted_in(lease("run_long", 1)),
            Some(lease("run_long", 2)),
            json!({ "run_id": "run_long", "generation": 2, "outer_run_ids": ["run_long"] }),
        ),
        (
            json!({ "runs": { "terms": { "within": lease("run_short", 1) } } }),
            Some(lease("run_long", 1)),
            json!({ "run_id": "run_long", "generation": 1, "outer_run_ids": ["run_short"] }),
        ),
    ] {
        let chain = Chain::leased(&before(55, &state), GRANT, presented.as_ref()).unwrap();
        assert_eq!(
            (json!(chain.within()), chain.is_lease_bearer),
            (expected, presented.is_some())
        );
        assert_eq!(
            chain.refs(&TaskRefs::default()).unwrap().run_ref,
            chain.within().run_id
        );
    }
}

#[test]
fn an_action_inherits_pins_and_meets_every_allowlist() {
    let listed = json!({ "allowed_task_ids": ["task_1"], "allowed_flow_ids": ["flow_a"] });
    let state = before(
        31,
        &json!({ "consents": listed, "grants": { "terms": { "pins": { "task_ref": "task_1" } } } }),
    );
    let chain = Chain::load(&state, SUB_GRANT).unwrap();
    for (given, expected) in [
        (json!({ "flow_id": "flow_a" }), "ok"),
        (json!({ "flow_id": "flow_a", "task_ref": "task_1" }), "ok"),
        (
            json!({ "flow_id": "flow_a", "task_ref": "task_2" }),
            "pinned to task_1",
        ),
        (json!({ "flow_id": "flow_b" }), "does not allow flow_b"),
        (json!({}), "--flow-id is required"),
    ] {
        says(chain.refs(&from(given.clone(), json!({}))), expected, given);
    }
}

#[test]
fn a_suspension_is_an_obstacle_and_a_revocation_at_expiry_ends_nothing() {
    let mut chain = grant(json!({}), None);
    assert_eq!(chain.obstacle(noon()), None);
    Arc::make_mut(&mut chain.parties.agent).suspended = true;
    assert_eq!(
        chain.obstacle(noon()).unwrap(),
        "agent agent_coder_01 is suspended"
    );
    let end = chain.grant.expires_at;
    Arc::make_mut(&mut chain.grant).revoked_at = Some(end);
    assert_eq!(
        (chain.status(end), chain.obstacle(end)),
        (Status::Expired, None)
    );
    assert!(grant(json!({}), None).is_dead(end) && !grant(json!({}), None).is_dead(noon()));
}

#[test]
fn work_that_names_a_run_is_bound_by_it_or_refused() {
    use super::story::{GRANT, SUB_GRANT, before};
    let state = before(55, &json!({}));
    let named: TaskRefs = from(json!({ "run_ref": "run_long" }), json!({}));
    for (grant_id, is_its_own) in [
        (GRANT, true),
        (SUB_GRANT, true),
        ("dgrnt_o4hmvc4d1jcv", false),
    ] {
        let chain = Chain::load(&state, grant_id).unwrap();
        let chain = chain.in_named_run(&state, &named).unwrap();
        assert_eq!(
            (chain.lease().is_some(), chain.foreign_run.is_none()),
            (is_its_own, is_its_own),
            "{grant_id}"
        );
    }
}

#[test]
fn only_a_step_has_to_name_its_kind_of_task() {
    use crate::decide::chain::{Stage, check_allowlists};
    let usual = &grant(json!({}), None).parties.consent.terms;
    let consent = changed(usual, &json!({ "allowed_task_kinds": ["review"] }));
    #[rustfmt::skip]
    let cases = [
        (None, Stage::Preparing, "ok"),
        (None, Stage::Step, "--task-kind"),
        (Some("deploy"), Stage::Preparing, "--task-kind"),
    ];
    for (kind, stage, expected) in cases {
        let refs = from(json!({ "task_kind": kind }), json!({}));
        says(
            check_allowlists(&consent, &refs, stage),
            expected,
            format_args!("{kind:?}"),
        );
    }
}
