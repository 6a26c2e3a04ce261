//! Enrolling a passkey, signing with it, and proving that from an export.

use crate::{
    authenticator::{Authenticator, ORIGIN, SYNCED, USER_PRESENT, USER_VERIFIED},
    quorums::Team,
    receiver::Receiver,
    serving::Server,
    verify::relink,
    world::*,
};
use sha2::{Digest, Sha256};

const MISMATCH: &str = "DELEGATION_PRINCIPAL_MISMATCH";

/// A signed-in person, who sends what the console's script sends.
struct Page<'a> {
    server: &'a Server,
    who: World,
}

impl<'a> Page<'a> {
    fn of(who: &World, server: &'a Server) -> Self {
        Self {
            server,
            who: who.with_token(""),
        }
    }

    fn send(&self, route: &str, body: &Value) -> Value {
        self.server.send(&self.who, route, body).1
    }

    /// Enrols a passkey, and returns its key's id.
    fn enrol(&self, passkey: &Authenticator) -> String {
        let filed = self.send("POST passkeys", &passkey.registration());
        assert_eq!(filed["status"], "waiting_approval", "{filed}");
        self.who
            .ok(&format!("proposal approve {}", filed["proposal_id"].text()));
        let keys = self.who.json("principal key list")["keys"].take();
        keys.as_array().unwrap().last().unwrap()["key_id"].text()
    }

    fn signed(&self, passkey: &Authenticator, proposal_id: &str, terms: &Value) -> Value {
        let log = self.send("GET checkpoint", &Value::Null);
        let (ledger, head) = (log["ledger_id"].text(), log["checkpoint"].text());
        let mut terms = terms.clone();
        terms.sort_all_objects();
        let terms = sha256(&terms.to_string());
        let message = format!(
            "delegation approval v1\nledger {ledger}\nproposal {proposal_id}\nterms {terms}\nhead {head}\n"
        );
        json!({ "head": head, "signature": passkey.sign(&message) })
    }

    fn approval(&self, passkey: &Authenticator, id: &str) -> Value {
        let proposal = self.send(&format!("GET proposals/{id}"), &Value::Null);
        self.signed(passkey, id, &proposal["terms"])
    }

    fn approve(&self, passkey: &Authenticator, id: &str) -> Value {
        self.send(
            &format!("POST proposals/{id}/approve"),
            &self.approval(passkey, id),
        )
    }

    /// Has a passkey sign for a token, with no other credential. Returns the answer, and a world that presents the token.
    fn sign_in(&self, passkey: &Authenticator, mint: Option<&str>) -> (Value, World) {
        let number = fastrand::u64(1 << 40..);
        let secret = format!("a secret {number}");
        let mut terms = json!({
            "token_id": format!("dtok_{number}"),
            "principal_ref": self.who.ok("principal whoami -q"),
            "secret_sha256": sha256(&secret),
            "ttl_seconds": 600,
        });
        if let Some(consent) = mint {
            terms["mint"] = consent.into();
        }
        let (mut filed, id) = (terms.clone(), format!("prop_{number}"));
        filed["intent"] = "token_issue".into();
        let mut body = self.signed(passkey, &id, &filed);
        (body["terms"], body["proposal_id"]) = (terms, id.into());
        let answer = self.server.send(&World::empty(), "POST tokens", &body).1;
        (answer, self.who.with("DELEGATION_TOKEN", secret))
    }
}

fn sha256(text: &str) -> String {
    base16ct::lower::encode_string(&Sha256::digest(text))
}

/// Has an agent ask for something, and returns the proposal's id.
fn asks(agent: &World, folder: &str) -> String {
    agent.asks(&format!("action begin -- 'rm -rf {folder}'"))
}

#[test]
fn a_passkey_approves_as_its_principal_and_the_log_proves_it() {
    let world = World::new();
    let (server, agent) = (world.serve(), world.mint(""));
    let (page, passkey) = (Page::of(&world, &server), Authenticator::of(&world));
    let (key_id, id) = (page.enrol(&passkey), asks(&agent, "out"));
    let synced_since = Authenticator {
        flags: passkey.flags | SYNCED,
        ..passkey
    };
    assert_eq!(page.approve(&synced_since, &id)["status"], "approved");

    let log = world.log();
    let approval = log.last().unwrap();
    assert_eq!(approval["by"], world.ok("principal whoami -q"));
    assert_eq!(approval["passkey"], key_id);
    assert!(world.ok("audit list").contains("with a passkey"));
    let why = world.ok(&format!("audit why {}", approval["seq"]));
    let why = why.split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(
        why.contains(&format!("with the passkey {key_id:.16}")),
        "{why}"
    );
    assert_eq!(
        world.json("principal key list")["keys"][1]["origin"],
        ORIGIN
    );
    world.ok("audit verify");
    world.ok(&relink(&world, &log));

    let message = approval["message"].text();
    let unverified = Authenticator {
        flags: USER_PRESENT,
        ..synced_since.clone()
    };
    let stranger = Authenticator {
        id: synced_since.id,
        ..Authenticator::of(&world)
    };
    let ssh_key = world.json("principal key list")["keys"][0]["key_id"].clone();
    for (field, forged) in [
        ("signature", unverified.sign(&message).into()),
        ("signature", stranger.sign(&message).into()),
        ("signature", synced_since.sign("another message").into()),
        ("passkey", ssh_key),
        ("passkey", Value::Null),
    ] {
        let mut log = log.clone();
        log.last_mut().unwrap()[field] = forged;
        assert_eq!(
            world.exits(&relink(&world, &log), 65)["seq"],
            approval["seq"]
        );
    }
}

#[test]
fn an_answer_that_is_wrong_in_any_one_way_is_refused() {
    let world = World::new();
    let (server, agent) = (world.serve(), world.mint(""));
    let (page, good) = (Page::of(&world, &server), Authenticator::of(&world));
    let saying = |says| Authenticator {
        says,
        ..good.clone()
    };
    let wrong = [
        Authenticator {
            flags: USER_PRESENT,
            ..good.clone()
        },
        Authenticator {
            flags: USER_VERIFIED,
            ..good.clone()
        },
        Authenticator {
            rp_id: "example.com",
            ..good.clone()
        },
        saying(json!({ "origin": "https://delegation.example.com" })),
        saying(json!({ "origin": "https://delegation.example.com:8444" })),
        saying(json!({ "origin": "http://delegation.example.com:8443" })),
        saying(json!({ "origin": "https://www.delegation.example.com:8443" })),
        saying(json!({ "crossOrigin": true })),
        saying(json!({ "topOrigin": "https://example.org" })),
        saying(json!({ "type": "payment.get" })),
        saying(json!({ "challenge": "AAAA" })),
        saying(json!({ "padding": "x".repeat(16 * 1024) })),
    ];
    for (index, passkey) in wrong.iter().enumerate() {
        let answer = page.send("POST passkeys", &passkey.registration());
        assert_eq!(answer["code"], "invalid_input", "{index}: {answer}");
    }

    page.enrol(&good);
    let (id, other) = (asks(&agent, "out"), asks(&agent, "dist"));
    let not_theirs = [
        Authenticator {
            user_handle: vec![0; 32],
            ..good.clone()
        },
        Authenticator {
            id: good.id,
            ..Authenticator::of(&world)
        },
        Authenticator::of(&world),
    ];
    for (index, passkey) in wrong.iter().chain(&not_theirs).enumerate() {
        assert_eq!(
            page.approve(passkey, &id)["code"],
            "bad_signature",
            "{index}"
        );
    }
    let approval = page.approval(&good, &id);
    let send_for = |id: &str| page.send(&format!("POST proposals/{id}/approve"), &approval);
    assert_eq!(send_for(&other)["code"], "bad_signature");
    assert_eq!(send_for(&other), send_for("prop_00000000"));
    assert_eq!(send_for(&id)["status"], "approved");
    assert_eq!(send_for(&id)["code"], "proposal_closed");
}

#[test]
fn only_their_own_ssh_key_adds_a_passkey_and_a_passkey_adds_no_key() {
    let admin = World::new();
    let (server, auditor) = (admin.serve(), admin.colleague("auditor", "--role auditor"));
    let (page, passkey) = (Page::of(&auditor, &server), Authenticator::of(&auditor));
    let id = page.send("POST passkeys", &passkey.registration())["proposal_id"].text();
    let card = auditor.ok(&format!("proposal show {id}"));
    assert!(
        card.contains(ORIGIN) && card.contains("only if you made it"),
        "{card}"
    );
    admin.refused(&format!("proposal approve {id}"), MISMATCH);
    assert_eq!(page.approve(&passkey, &id)["code"], "bad_signature");
    auditor.ok(&format!("proposal approve {id}"));
    assert_eq!(page.sign_in(&passkey, None).0["status"], "active");
    assert_eq!(
        page.send("POST passkeys", &passkey.registration())["code"],
        "conflict"
    );

    let (page, passkey) = (Page::of(&admin, &server), Authenticator::of(&admin));
    let by_agent = server.send(&admin.mint(""), "POST passkeys", &passkey.registration());
    assert_eq!(by_agent.0, 401);
    let key_id = page.enrol(&passkey);
    assert_eq!(
        page.sign_in(&passkey, Some("dcons_daily_work")).0["code"],
        MISMATCH
    );
    admin
        .with("DELEGATION_HOME", admin.path("new"))
        .ok("init --no-passphrase");
    let key = json!({ "public_key": admin.sh("cat ../new/key.pub") });
    let another = Authenticator::of(&admin).registration();
    for (route, body) in [
        ("POST keys", &key),
        ("POST principals", &key),
        ("POST passkeys", &another),
    ] {
        let id = page.send(route, body)["proposal_id"].text();
        assert_eq!(page.approve(&passkey, &id)["code"], MISMATCH, "{route}");
    }

    // A server that let one through would be caught by the replay.
    let id = admin.log().pop().unwrap()["proposal_id"].text();
    admin.ok(&format!("proposal approve {id}"));
    let mut log = admin.log();
    let last = log.last_mut().unwrap();
    (last["signature"], last["passkey"]) =
        (passkey.sign(&last["message"].text()).into(), key_id.into());
    assert!(
        admin
            .refused(&relink(&admin, &log), "verification_failed")
            .contains("takes your SSH key")
    );
}

#[test]
fn removing_a_passkey_ends_its_sign_ins_and_the_last_ssh_key_stays() {
    let world = World::new();
    let (server, ssh_key) = (world.serve(), world.ok("principal key list -q"));
    let (page, passkey) = (Page::of(&world, &server), Authenticator::of(&world));
    let key_id = page.enrol(&passkey);
    let signed_in = page.sign_in(&passkey, None).1.remote(&server);
    assert_eq!(
        signed_in.ok("principal whoami -q"),
        world.ok("principal whoami -q")
    );
    world.refused(
        &format!("principal key remove {ssh_key}"),
        "DELEGATION_POLICY_FORBIDDEN",
    );

    world.ok(&format!("principal key remove {key_id:.16}"));
    signed_in.refused("principal whoami", "unauthenticated");
    assert_eq!(page.sign_in(&passkey, None).0["code"], MISMATCH);
    assert_eq!(
        page.approve(&passkey, &asks(&world.mint(""), "out"))["code"],
        MISMATCH
    );
    world.ok("audit verify");
}

#[test]
fn a_person_counts_once_in_a_quorum_whichever_key_they_use() {
    let team = Team::new();
    let rules = "[[approvals]]\nactions = ['service.deploy']\nby = 'release'\nquorum = 2\n
        [[approvals]]\nchanges = ['principals']\nby = 'release'\nquorum = 2\n";
    team.admin.apply(&team.policy(rules), "");
    let (server, passkey) = (team.admin.serve(), Authenticator::of(&team.second));
    let page = Page::of(&team.second, &server);
    page.enrol(&passkey);

    let deploy = "action begin --action service.deploy --destination prod/web";
    let id = team.admin.mint("").exits(deploy, 75)["proposal_id"].text();
    assert_eq!(page.approve(&passkey, &id)["status"], "waiting_approval");
    team.second
        .refused(&format!("proposal approve {id}"), MISMATCH);
    assert_eq!(
        team.third.json(&format!("proposal approve {id}"))["status"],
        "approved"
    );
    team.admin.ok("audit verify");
}

#[test_with::executable("jq", "ssh-keygen", "openssl")]
#[test]
fn other_tools_confirm_both_kinds_of_passkey_by_the_documented_steps() {
    let manual = std::fs::read_to_string(format!("{PROJECT}/docs/log-format.md")).unwrap();
    let steps = manual
        .split("```bash\n")
        .nth(1)
        .unwrap()
        .split("```")
        .next()
        .unwrap();
    let world = World::new();
    let server = world.serve();
    let page = Page::of(&world, &server);
    for passkey in [
        Authenticator::of(&world),
        Authenticator::of(&world).with_rsa(),
    ] {
        page.enrol(&passkey);
        assert_eq!(page.sign_in(&passkey, None).0["status"], "active");
        let told = world.sh(&format!("delegation audit export > log.jsonl\n{steps}"));
        assert_eq!(
            told,
            "Verified OK\ntrue\nthe site is right\nthe user was verified"
        );
    }
}

#[test]
fn a_notice_names_the_passkey_that_waits() {
    let (world, receiver) = (World::new(), Receiver::start());
    let server = world.posting_to(&receiver).serve();
    let registration = Authenticator::of(&world).registration();
    let filed = Page::of(&world, &server).send("POST passkeys", &registration);
    let card = world.ok(&format!("proposal show {}", filed["proposal_id"].text()));
    let digits = &card.split_once("key:").unwrap().1[..12];
    let summary = receiver.notice("proposal.waiting")["summary"].text();
    assert!(summary.contains(digits), "{summary}");
}
