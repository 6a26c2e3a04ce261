//! Filtering lists, and revoking in bulk.

use crate::world::*;

/// The founder with `agent_coder_01`, and a member in `ws_docs` with `agent_writer_01`.
fn team() -> (World, World) {
    let admin = World::new();
    let member = admin.colleague("member", "--label writer --workspace-id ws_docs");
    member.ok("agent identity register --kind user_owned --agent-id agent_writer_01 --approve");
    member.ok("consent propose --delegate-agent-id agent_writer_01 --consent-id dcons_writing_docs --approve");
    (admin, member)
}

/// Makes a token, a run, a standing rule and a waiting proposal under a consent.
fn work(person: &World, consent: &str) -> World {
    person.ok(&format!("principal token --mint {consent}"));
    let agent = person.mint(&format!("--consent-id {consent}"));
    agent.ok("run create");
    let asked = agent.exits("action begin -- 'rm -rf out'", 75)["proposal_id"].text();
    let sign = person.exits(&format!("proposal approve {asked} --always"), 75)["hint"].text();
    person.ok(sign.strip_prefix("delegation ").unwrap());
    agent.exits("action begin -- 'rm -rf other'", 75);
    agent
}

#[test]
fn every_list_is_filtered_by_agent_principal_workspace_and_time() {
    let (admin, member) = team();
    work(&admin, "dcons_daily_work");
    work(&member, "dcons_writing_docs");
    for list in [
        "grant list",
        "consent list",
        "agent identity list",
        "proposal list --status waiting_approval",
        "rule list --status active",
        "run list",
        "principal tokens --status active",
        "principal list --status active",
        "audit list --decision propose --limit 1",
    ] {
        let ids = |flags: &str| admin.ok(&format!("{list} -q {flags}"));
        let (founders, writers) = (ids("--agent agent_coder_01"), ids("--principal writer"));
        assert_eq!(writers.lines().count(), 1, "{list}: {writers}");
        assert_eq!(founders.lines().count(), 1, "{list}: {founders}");
        assert_ne!(founders, writers, "{list}");
        assert_eq!(
            ids("--workspace ws_docs --since 2020-01-01"),
            writers,
            "{list}"
        );
        assert_eq!(
            ids("--agent agent_coder_01 --principal writer"),
            "",
            "{list}"
        );
        assert_eq!(
            ids("--until 2020-01-01") + &ids("--since 2999-01-01"),
            "",
            "{list}"
        );
    }
    assert!(admin.ok("principal tokens").contains("writer (uid_hash:"));
}

#[test]
fn an_agents_entries_are_merged_from_its_grants_in_order_and_once() {
    let (admin, member) = team();
    let first = admin.mint("--consent-id dcons_daily_work");
    let other = member.mint("--consent-id dcons_writing_docs");
    let second = first.mint("--parent");
    for agent in [&first, &other, &second, &first, &other, &second] {
        agent.ok("check --action fs.read");
    }
    let is_theirs =
        |entry: &Value| entry["grant_id"] == first.grant || entry["grant_id"] == second.grant;
    let theirs = admin.log().into_iter().filter(is_theirs);
    let expected: Vec<String> = theirs.map(|entry| entry["seq"].to_string()).collect();
    let list = |flags: &str| admin.ok(&format!("audit list -q --agent agent_coder_01 {flags}"));
    assert_eq!(list(""), expected.join("\n"));
    assert_eq!(
        list(&format!("--after {} --limit 3", expected[0])),
        expected[1..4].join("\n")
    );
    assert_eq!(
        list(&format!("--cursor {} --limit 3", expected[5])),
        expected[2..5].join("\n")
    );
}

#[test]
fn revoking_in_bulk_ends_all_that_fits_and_only_what_is_the_callers() {
    let (admin, member) = team();
    let founders = work(&admin, "dcons_daily_work");
    let writers = work(&member, "dcons_writing_docs");
    let waiting = member
        .keyless()
        .exits("grant mint --consent-id dcons_writing_docs", 75);
    let server = admin.serve();

    admin.refused("grant revoke", "invalid_input");
    admin.refused(
        &format!("grant revoke {} --agent agent_coder_01", founders.grant),
        "invalid_input",
    );
    admin.refused("grant revoke --agent agent_misspelt", "unknown_agent");
    let as_admin = admin.with_token("");
    assert_eq!(
        server
            .send(&as_admin, "POST revocations", &json!({ "kind": "grant" }))
            .0,
        400
    );
    for (command, kind) in [
        ("rule revoke", "rule_"),
        ("principal token-revoke", "dtok_"),
        ("grant revoke", "dgrnt_"),
        ("consent revoke", "dcons_"),
    ] {
        let line = format!("{command} --workspace ws_docs");
        let by_bearer = founders.remote(&server).json(&line);
        assert_eq!(
            (&by_bearer["revoked"], &by_bearer["rejected"]),
            (&json!([]), &json!([]))
        );
        let done = as_admin.remote(&server).json(&line);
        assert_eq!(done["revoked"].as_array().unwrap().len(), 1, "{done}");
        assert!(done["revoked"][0].text().starts_with(kind), "{done}");
        if kind == "dgrnt_" {
            assert_eq!(done["rejected"], json!([waiting["proposal_id"]]));
            assert_eq!(writers.decides("check --action fs.read"), "revoked");
            assert_eq!(admin.entries("authority_revoked").len(), 1);
        }
        assert_eq!(admin.json(&line)["revoked"], json!([]));
    }
    founders.ok("action begin -- 'rm -rf out'");
    admin.ok("audit verify");
}

#[test]
fn a_server_decides_by_a_policy_that_another_process_has_just_applied() {
    let world = World::new();
    let server = world.serve();
    let agent = world.mint("").remote(&server);
    agent.ok("check --action fs.read");
    world.apply(
        "[systems]\nfs = { max_blast_radius = \"high\", deny = [\"read\"] }",
        "",
    );
    agent.exits("check --action fs.read", 77);
}
