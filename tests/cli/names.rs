//! People have names, and an argument takes a name, a short ref or a full one.

use crate::world::*;

fn full_ref(world: &World) -> String {
    world.ok("principal whoami -q")
}

fn short_ref(world: &World) -> String {
    full_ref(world)[..21].to_owned()
}

fn consent_with(approver: &str) -> String {
    format!("consent propose --delegate-agent-id agent_shared_01 --approver '{approver}'")
}

fn with_shared_agent() -> World {
    let admin = World::new();
    admin.ok("agent identity register --kind delegate --agent-id agent_shared_01 --approve");
    admin
}

#[test]
fn every_argument_takes_a_name_a_short_ref_or_a_full_one() {
    let admin = with_shared_agent();
    let reviewer = admin.colleague("reviewer", "--label 'Release / QA?'");
    let full = full_ref(&reviewer);
    for given in [&full[..], &full[..21], &full[9..21], "release / qa?"] {
        assert_eq!(
            admin.json(&consent_with(given))["terms"]["approvers"],
            json!([full])
        );
        assert_eq!(
            admin.json(&format!("policy show --member '{given}'"))["member"],
            full
        );
        let list = admin.json(&format!("audit list --principal-ref '{given}'"));
        assert_eq!(list["entries"][0]["principal_ref"], full);
    }
    admin.refused(&consent_with(&full[..20]), "invalid_input");
    admin.refused(&consent_with("nobody"), "unknown_principal");

    let server = admin.serve();
    let removed = admin
        .with_token("")
        .remote(&server)
        .json("principal remove 'Release / QA?'");
    assert_eq!(removed["terms"]["principal_ref"], full);
    admin.ok("audit list --principal-ref 'Release / QA?'");
}

#[test]
fn a_name_that_two_people_have_is_refused_and_both_are_listed() {
    let admin = with_shared_agent();
    let first = admin.colleague("first", "--label reviewer");
    let second = admin.colleague("second", "--label Reviewer");
    for line in ["principal remove reviewer", &consent_with("reviewer")] {
        let cause = admin.refused(line, "invalid_input");
        assert!(cause.contains(&full_ref(&first)) && cause.contains(&full_ref(&second)));
    }
    admin.ok(&format!("principal remove {}", short_ref(&first)));
    assert_eq!(
        admin.json(&consent_with("reviewer"))["terms"]["approvers"],
        json!([full_ref(&second)])
    );
}

#[test]
fn a_hidden_person_is_answered_like_a_missing_one() {
    let admin = with_shared_agent();
    let reviewer = admin.colleague("reviewer", "--label reviewer");
    let member = admin.colleague("member", "--label member");
    member.ok("consent propose --delegate-agent-id agent_shared_01 --approve");
    let server = admin.serve();
    let bearer = member.mint("").remote(&server);
    let token = member.with_token("").remote(&server);
    for caller in [&bearer, &token] {
        for command in [
            "principal remove",
            "policy show --member",
            "audit list --principal-ref",
        ] {
            let answer = |who: &str| caller.exits(&format!("{command} {who}"), 66);
            assert_eq!(answer("reviewer"), answer("nobody"));
            assert_eq!(answer(&short_ref(&reviewer)), answer("nobody"));
        }
        caller.ok(&format!("policy show --member {}", short_ref(&member)));
    }
    token.ok(&consent_with("reviewer"));
    bearer.refused(&consent_with("reviewer"), "unknown_principal");
    bearer.refused("policy show --member member", "unknown_principal");
}

#[test]
fn any_live_caller_gets_names_by_short_ref() {
    let admin = World::new();
    let reviewer = admin.colleague("reviewer", "--label reviewer");
    let nameless = admin.colleague("nameless", "");
    admin.tamper(&format!(
        "UPDATE principals SET label_sha256 = NULL WHERE principal_ref = '{}'",
        full_ref(&nameless)
    ));
    let (agent, server) = (admin.mint(""), admin.serve());
    let ask = |refs: Value| server.send(&agent, "POST names", &json!({ "refs": refs }));
    let expected = json!({ short_ref(&reviewer): "reviewer" });
    for given in [full_ref(&reviewer), short_ref(&reviewer)] {
        let others = ["uid_hash:000000000000", "local", ""];
        let refs = [&[&*given, &full_ref(&nameless)], &others[..]]
            .concat()
            .into_iter()
            .map(Value::from)
            .collect();
        assert_eq!(ask(refs).1["names"], expected);
    }
    assert_eq!(ask(json!(["reviewer"])).1["names"], json!({}));
    assert_eq!(ask(json!(vec!["local"; 1001])).1["code"], "invalid_input");
    admin.ok(&format!("grant revoke {}", agent.grant));
    assert_eq!(ask(json!([])).1["code"], "DELEGATION_GRANT_REVOKED");
}

#[test]
fn a_person_or_an_admin_renames_them_and_nobody_else_does() {
    let admin = World::new();
    let member = admin.colleague("member", "");
    let other = admin.colleague("other", "");
    let name = || member.json("principal whoami")["label"].clone();

    assert_eq!(
        member.json("principal rename reviewer")["intent"],
        "principal_rename"
    );
    assert_eq!(name(), "reviewer");
    admin.ok("principal rename releaser --principal-ref reviewer");
    assert_eq!(name(), "releaser");
    other.refused(
        "principal rename impostor --principal-ref releaser",
        "DELEGATION_PRINCIPAL_MISMATCH",
    );
    assert_eq!(name(), "releaser");

    let full = full_ref(&member);
    admin.ok("principal remove releaser");
    admin.refused(
        &format!("principal rename gone --principal-ref {full}"),
        "unknown_principal",
    );
    admin.ok("audit verify");
}

#[test]
fn a_keys_comment_is_its_owners_name_unless_a_label_is_given() {
    let world = World::new();
    for (home, flag, name) in [
        ("one", "", "from the key"),
        ("two", "--label given", "given"),
    ] {
        world
            .with("DELEGATION_HOME", world.path(home))
            .ok("init --no-passphrase --label 'from the key'");
        let added = world.ok(&format!(
            "principal add --public-key ../{home}/key.pub --approve {flag}"
        ));
        assert!(
            added.contains(&format!("enrol {name} (uid_hash:")),
            "{added}"
        );
    }
}
