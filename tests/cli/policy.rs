//! Policy files, and who may change them.

use crate::world::*;

const DESK: &str = "# Tickets
[actions.\"desk.ticket.reply\"]
class = \"local\"
blast_radius = \"medium\"

[systems.desk]
max_blast_radius = \"medium\"
allow = [\"ticket.*\"]
conditions = [{ key = \"ticket.class\", one_of = [\"internal\"] }]
";

#[test]
fn a_policy_binds_the_next_decision_and_reads_back() {
    let agent = World::new().mint("");
    let changes = agent.apply(DESK, "");
    assert!(
        changes.contains("+ systems.desk") && changes.contains("- systems.git"),
        "{changes}"
    );
    let reply =
        |context: &str| agent.decides(&format!("check --action desk.ticket.reply {context}"));
    assert_eq!(
        [
            "--context ticket.class=internal",
            "--context ticket.class=vip",
            ""
        ]
        .map(reply),
        ["allowed", "denied", "denied"]
    );
    assert!(!agent.ok("audit export").contains("vip"));
    assert!(
        agent
            .apply(&agent.ok("policy show"), "")
            .contains("nothing")
    );
    agent.keyless().exits("policy delete", 75);
    agent.ok("policy delete");
    assert_eq!(reply("--context ticket.class=internal"), "denied");
    agent.ok("audit verify");
}

#[test]
fn a_file_as_people_save_it_is_the_same_policy() {
    let world = World::empty();
    let read = |text: &str| {
        world.json(&format!(
            "policy check {}",
            world.write("policy.toml", text)
        ))["policy"]
            .clone()
    };
    assert_eq!(
        read(&format!("\u{feff}\r\n{}", DESK.replace('\n', "\r\n"))),
        read(DESK)
    );
}

#[test]
fn a_mistake_is_given_its_line_and_a_suggestion() {
    let world = World::empty();
    for (right, wrong, line, hint) in [
        ("allow =", "alow =", 8, "`allow`"),
        ("allow =", "Allow =", 8, "`allow`"),
        ("[systems.desk]", "[system.desk]", 6, "`systems`"),
        ("[systems.desk]", "[systems.Desk]", 6, "correct"),
        ("\"local\"", "\"Local\"", 3, "`local`"),
        ("[\"ticket.*\"]", "\"ticket.*\"", 8, "correct"),
        ("\"ticket.*\"", "\"Ticket.*\"", 8, "\"ticket.*\""),
        ("\"ticket.*\"", "\"desk.ticket.*\"", 8, "\"ticket.*\""),
        ("allow =", "autonomous =", 8, "exactly"),
        ("desk.ticket.reply", "git.push", 2, "correct"),
        ("max_blast_radius = \"medium\"", "", 6, "correct"),
        ("one_of = [\"internal\"]", "days = [\"mon\"]", 9, "correct"),
        (
            "key = \"ticket.class\", one_of = [\"internal\"]",
            "days = [\"mon\"], zone = \"Paris\"",
            9,
            "correct",
        ),
        (
            "key = \"ticket.class\", one_of = [\"internal\"]",
            "from = \"9:00\", to = \"17:00\"",
            9,
            "correct",
        ),
        ("# Tickets", "limits.max_ttl = 8", 1, "correct"),
        (
            "# Tickets",
            "limits.forbid_delegation = \"yes\"",
            1,
            "correct",
        ),
    ] {
        let error = world.exits(
            &format!(
                "policy check {}",
                world.write("p.toml", DESK.replace(right, wrong))
            ),
            2,
        );
        assert!(
            error["error"].text().contains(&format!("line {line}:"))
                && error["hint"].text().contains(hint),
            "{wrong}: {error}"
        );
    }
    let typo = world.write(
        "p.toml",
        "systems.git = { max_blast_radius = 'high', deny = ['psuh'] }",
    );
    assert!(
        world
            .run(&format!("policy check {typo}"))
            .err
            .contains("did you mean \"push\"?")
    );
}

#[test]
fn a_member_narrows_their_own_and_cannot_undo_an_admins() {
    let admin = World::registered();
    let member = admin.colleague("member", "");
    let wider = "scratch = ['/']\nsystems.money = { max_blast_radius = 'high', allow = ['spend'] }";
    let told = member.apply(wider, "--member me");
    assert!(
        told.contains("clamped") && told.contains("scratch") && told.contains("\"spend\""),
        "{told}"
    );
    let effective = &member.json("policy show --member me")["policy"];
    assert_eq!(
        (
            &effective["scratch"],
            &effective["systems"]["money"]["allow"]
        ),
        (&Value::Null, &Value::Null)
    );
    member.refused(
        "policy apply --starter coding --approve",
        "DELEGATION_PRINCIPAL_MISMATCH",
    );
    admin.apply(
        "limits.max_ttl = '1h'",
        &format!("--member {}", member.ok("principal whoami -q")),
    );
    member.refused("policy delete --member me", "DELEGATION_PRINCIPAL_MISMATCH");
}

#[test]
fn a_difference_that_is_out_of_date_cannot_be_signed() {
    let world = World::registered();
    let stale = world.json("policy apply --starter coding")["proposal_id"].text();
    world.apply(DESK, "");
    world.refused(&format!("proposal approve {stale}"), "conflict");
}

#[test]
fn limits_cap_a_mint_or_forbid_it() {
    let agent = World::new().mint("");
    agent.apply(
        "limits = { default_ttl = '5m', max_ttl = '30d', max_actions = 9 }",
        "--member me",
    );
    let terms = |flags: &str| agent.mint(flags).shown()["terms"].clone();
    assert_eq!(
        (
            &terms("")["ttl_seconds"],
            &terms("--max-actions 0")["max_actions"]
        ),
        (&json!(300), &json!(9))
    );
    assert_eq!(terms("--ttl 3d")["ttl_seconds"], 86_400);
    for limit in ["forbid_delegation", "org_owned_agents_only"] {
        agent.apply(&format!("limits.{limit} = true"), "--member me");
        for line in [
            "grant mint",
            "consent propose --delegate-agent-id agent_coder_01",
        ] {
            agent.refused(line, "DELEGATION_POLICY_FORBIDDEN");
        }
        assert_eq!(agent.decides("check --action fs.read"), "denied");
    }
}

#[test]
fn a_card_says_where_the_policy_will_ask_or_refuse() {
    let world = World::new();
    world.apply(
        "[systems.git]\nmax_blast_radius = 'high'\npropose = ['push']\ndeny = ['write']",
        "--member me",
    );
    let words = |card: String| card.split_whitespace().collect::<Vec<_>>().join(" ");
    let shown = world.ok(&format!("grant show {}", world.mint(PUSH).grant));
    for card in [
        world.ok(&format!("grant mint --dry-run {PUSH}")),
        world.run(&format!("grant mint {PUSH}")).err,
        shown,
    ] {
        let card = words(card);
        assert!(
            card.contains("the policy asks you before git.push")
                && !card.contains("without asking"),
            "{card}"
        );
    }
    assert!(words(world.ok("grant mint --dry-run")).contains("The policy refuses git.write"));
}

#[test]
fn checking_a_policy_warns_of_an_allow_rule_that_can_never_apply() {
    let world = World::empty();
    for (policy, why) in [
        (
            "systems.git = { max_blast_radius = 'low', allow = ['push'] }",
            "above the ceiling of low",
        ),
        (
            "systems.git = { max_blast_radius = 'high', allow = ['push'] }",
            "unless the org's `autonomous` names it",
        ),
        (
            "systems.git = { max_blast_radius = 'low', allow = ['write'], deny = ['*'] }",
            "on the deny list too",
        ),
        (
            "systems.git = { max_blast_radius = 'low', allow = ['write'], propose = ['w*'] }",
            "on the propose list too",
        ),
        (
            "exclude = ['git.*']\nsystems.git = { max_blast_radius = 'low', allow = ['write'] }",
            "`git.*` excludes it",
        ),
        (
            "systems.desk = { max_blast_radius = 'medium', allow = ['*'] }",
            "above the ceiling of medium",
        ),
    ] {
        let ran = world.run(&format!(
            "policy check {}",
            world.write("policy.toml", policy)
        ));
        assert!(
            ran.exit == 0 && ran.err.contains("can never apply") && ran.err.contains(why),
            "{policy}: {ran:?}"
        );
    }
    let coding = world.json(&format!(
        "policy check '{PROJECT}/examples/policies/coding.toml'"
    ));
    assert_eq!(coding["notices"], json!([]));
}
