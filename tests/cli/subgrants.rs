//! Grants that an agent hands on.

use crate::world::*;

#[test]
fn a_sub_grant_inherits_needs_no_key_and_cannot_ask_for_more() {
    let caps = "--max-actions 5 --max-external-actions 2 --max-cost-usd 1";
    let parent = World::new()
        .mint(&format!(
            "{PUSH} {caps} --ttl 10m --exclude a --task-ref task_a"
        ))
        .keyless();
    let (child, above) = (
        parent.mint("--parent --ttl 2h --exclude b").shown(),
        parent.shown(),
    );
    assert_eq!(child["grant"]["expires_at"], above["grant"]["expires_at"]);
    assert_eq!(
        (&child["terms"]["exclusions"], &child["terms"]["actions"]),
        (&json!(["a", "b"]), &json!(["git.push"]))
    );
    assert_eq!(
        parent.entries("grant.delegated")[0]["record"]["action"],
        "mint_subgrant"
    );
    for more in [
        "--level full",
        "--asset ..",
        "--action repo.merge",
        "--action 'git.*'",
        "--destination 'github.com/acme/*'",
        "--task-ref task_b",
        "--max-actions 0",
        "--max-actions 6",
        "--max-external-actions 3",
        "--max-cost-usd 1.01",
    ] {
        parent.refused(
            &format!("grant mint --parent {more}"),
            "DELEGATION_GRANT_DENIED",
        );
    }
    assert_eq!(
        parent
            .mint("--parent --level bounded")
            .decides("check --action fs.write"),
        "outside_action"
    );
    parent.ok("audit verify");
}

#[test]
fn siblings_together_never_pass_their_parents_cap() {
    let parent = World::new().mint("--max-actions 7");
    let siblings = [
        parent.mint("--parent"),
        parent.mint("--parent").mint("--parent"),
    ];
    let racers: Vec<_> = (0..20)
        .map(|n| {
            siblings[n % 2].spawn(if n % 3 == 0 {
                STEP
            } else {
                "action begin --action fs.write"
            })
        })
        .collect();
    assert_eq!(
        racers
            .into_iter()
            .map(finish)
            .filter(|ran| ran.exit == 0)
            .count(),
        7
    );
    assert_eq!(parent.shown()["grant"]["action_count"], 7);
    parent.ok("audit verify");
}

#[test]
fn a_line_is_eight_deep_and_ends_with_its_root() {
    let root = World::new().mint("");
    let last = (0..8).fold(root.clone(), |parent, _| parent.mint("--parent"));
    last.refused("grant mint --parent", "DELEGATION_GRANT_DENIED");
    last.ok(STEP);
    root.ok(&format!("grant revoke {}", root.grant));
    assert_eq!(
        (
            &*last.decides("check --action fs.read"),
            &last.shown()["status"]
        ),
        ("revoked", &json!("revoked"))
    );
    root.refused("grant mint --parent", "DELEGATION_GRANT_REVOKED");
}

#[test]
fn another_agent_needs_its_own_consent_and_approval() {
    let parent = World::new().mint("");
    parent.ok("agent identity register --kind delegate --agent-id agent_helper_01 --approve");
    let mint = "grant mint --parent --actor-agent-id agent_helper_01";
    parent.refused(mint, "DELEGATION_CONSENT_REQUIRED");
    parent.refused(
        &format!("{mint} --consent-id dcons_daily_work"),
        "DELEGATION_ACTOR_MISMATCH",
    );
    parent.ok("consent propose --delegate-agent-id agent_helper_01 --approve");
    let waiting = parent.exits(mint, 75);
    parent.ok(&format!(
        "proposal approve {}",
        waiting["proposal_id"].text()
    ));
    let helper = parent.holding(&waiting);
    assert_eq!(helper.json(STEP)["actor_agent_id"], "agent_helper_01");
    parent.ok("agent identity suspend agent_coder_01");
    helper.refused(STEP, "DELEGATION_IDENTITY_DENIED");
    assert!(helper.shown()["blocked"].text().contains("suspended"));
}
