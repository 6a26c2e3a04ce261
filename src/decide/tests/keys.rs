//! Whose key a key is, and what each kind of key and role may approve.

use super::{office::*, *};
use crate::decide::{approval::Approvers, keys};
use ssh_key::{Mpint, public::RsaPublicKey};

fn add(to: &str, name: &str) -> Value {
    json!({ "intent": "key_add", "principal_ref": to, "public_key": public_key(name) })
}

fn remove(from: &str, name: &str) -> Value {
    json!({ "intent": "key_remove", "principal_ref": from, "key_id": public_key(name).id() })
}

fn token(of: &str, id: &str) -> Value {
    json!({ "intent": "token_issue", "token_id": id, "principal_ref": of, "secret_sha256": Digest::of(id), "ttl_seconds": 60 })
}

fn passkey(public_key: &PublicKey) -> Value {
    let passkey =
        json!({ "origin": "http://localhost", "credential_id": "AQID", "public_key": public_key });
    json!({ "intent": "passkey_add", "principal_ref": "@bob", "passkey": passkey })
}

fn rsa_key(bytes: usize) -> PublicKey {
    let modulus = [vec![0], vec![0xff; bytes]].concat();
    let [e, n] = [&[1, 0, 1], &modulus[..]].map(|number| Mpint::from_bytes(number).unwrap());
    let key = ssh_key::public::KeyData::Rsa(RsaPublicKey::new(e, n).unwrap());
    ssh_key::PublicKey::from(key)
        .to_openssh()
        .unwrap()
        .parse()
        .unwrap()
}

#[test]
fn a_key_signs_for_its_principal_until_it_is_removed_and_takes_its_tokens_along() {
    let mut office = Office::new("");
    let label = Digest::of("laptop");
    office.approve(
        with(&add("@bob", "spare"), json!({ "label_sha256": label })),
        "bob",
    );
    assert_eq!(
        office
            .row::<PrincipalKey>(&public_key("spare").id())
            .label_sha256,
        Some(label)
    );
    office.approve(token("@bob", "dtok_by_first_key"), "bob");
    let issued = office.file(&token("@bob", "dtok_by_spare_key"));
    says(
        office.sign_as(&issued, "spare", "cat", "approved"),
        "not for",
        "as another",
    );
    says(
        office.sign_as(&issued, "spare", "bob", "approved"),
        "ok",
        "as its holder",
    );

    let of_another = office.file(&remove("@cat", "spare"));
    says(
        office.sign(&of_another, "cat"),
        "not a present key",
        "another's",
    );
    office.approve(remove("@bob", "spare"), "bob");
    let revoked =
        ["dtok_by_first_key", "dtok_by_spare_key"].map(|id| office.row::<Token>(id).is_revoked());
    assert_eq!(revoked, [false, true]);
    let later = office.file(&token("@bob", "dtok_after_removal"));
    says(
        office.sign_as(&later, "spare", "bob", "approved"),
        "was removed",
        "removed",
    );
    says(
        office.admits(&remove("@bob", "spare")),
        "not a present key",
        "twice",
    );
}

#[test]
fn a_key_is_enrolled_once_and_only_if_it_is_strong() {
    let mut office = Office::new("");
    office.approve(passkey(&public_key("phone")), "bob");
    let rsa = |bytes| with(&add("@bob", ""), json!({ "public_key": rsa_key(bytes) }));
    let replacing = |name| {
        with(
            &add("@bob", "spare"),
            json!({ "replaces": public_key(name).id() }),
        )
    };
    #[rustfmt::skip]
    let cases = [
        (add("@bob", "cat"), "enrolled already"),
        (replacing("bob"), "ok"),
        (replacing("cat"), "not a present key"),
        (rsa(256), "ok"),
        (rsa(255), "at least 2048 bits"),
        (passkey(&rsa_key(256)), "ok"),
        (passkey(&rsa_key(255)), "at least 2048 bits"),
        (passkey(&public_key("phone")), "enrolled already"),
    ];
    for (terms, expected) in cases {
        says(office.admits(&terms), expected, &terms);
    }
}

#[test]
fn a_passkey_adds_no_key_and_no_token_that_mints() {
    let mut office = Office::new("");
    let minting = with(
        &token("@ann", "dtok_that_mints"),
        json!({ "mint": CONSENT }),
    );
    let by_ssh_key =
        json!({ "head": format!("1:{}", Digest::of("")), "message": "", "signature": "" });
    let by_passkey = with(
        &by_ssh_key,
        json!({ "passkey": public_key("phone").id_as_passkey() }),
    );
    for (terms, may_be_by_passkey) in [
        (add("@ann", "spare"), false),
        (minting, false),
        (token("@ann", "dtok_a_sign_in"), true),
    ] {
        let id = office.file(&terms);
        let may = |proof| keys::check_kind_may_approve(&read(proof), &office.row(&id)).is_ok();
        assert_eq!(
            (may(&by_ssh_key), may(&by_passkey)),
            (true, may_be_by_passkey),
            "{terms}"
        );
    }
}

#[test]
fn an_auditor_looks_after_their_own_way_in_and_nothing_else() {
    let mut office = Office::new("");
    let rename = json!({ "intent": "principal_rename", "principal_ref": "@eve", "label_sha256": Digest::of("") });
    #[rustfmt::skip]
    let cases = [
        (add("@eve", "spare"), "ok"),
        (token("@eve", "dtok_her_own_one"), "ok"),
        (add("@bob", "other"), "an auditor"),
        (token("@bob", "dtok_of_another"), "an auditor"),
        (rename, "an auditor"),
    ];
    for (terms, expected) in cases {
        let id = office.file(&terms);
        says(office.sign(&id, "eve"), expected, terms);
    }
    let approver = consent(json!({ "consent_id": "dcons_another_one", "approvers": ["@eve"] }));
    says(office.admits(&approver), "cannot be an approver", "named");
    let narrowed = json!({ "type": "policy.narrowed", "principal_ref": "@eve", "via": "local", "added": { "deny": "git.push" } });
    says(office.append(narrowed), "cannot narrow", "narrowing");
}

#[test]
fn an_agent_is_handed_over_by_its_owner_or_an_admin_which_ends_the_old_consents() {
    let mut office = Office::new("");
    let update = |changes| {
        with(
            &json!({ "intent": "agent_identity_update", "agent_id": AGENT, "reactivate": false }),
            changes,
        )
    };
    let to = |owner: &str| update(json!({ "owner": owner }));
    for (owner, expected) in [
        ("@bob", "ok"),
        ("@ann", "theirs already"),
        ("@eve", "cannot own"),
    ] {
        says(office.admits(&to(owner)), expected, owner);
    }
    let (owner, reactivate) = (
        Approvers::OneOf(vec![who("ann")]),
        update(json!({ "reactivate": true })),
    );
    let approvers =
        |office: &Office, terms: &Value| Approvers::of(office.state(), &read(terms)).unwrap();
    assert_eq!(approvers(&office, &reactivate), owner);
    office.append(json!({ "type": "agent.suspended", "agent_id": AGENT, "by": "@fay", "via": "local", "by_admin": true })).unwrap();
    assert_eq!(approvers(&office, &reactivate), Approvers::Admin);
    assert_eq!(approvers(&office, &update(json!({}))), owner);
    assert_eq!(
        approvers(&office, &to("@bob")),
        Approvers::AdminOr(who("ann"))
    );

    office.approve(with(&reactivate, json!({ "owner": "@bob" })), "fay");
    office.approve(
        consent(json!({ "consent_id": "dcons_of_bob_now", "principal_ref": "@bob" })),
        "bob",
    );
    let status = |office: &Office, id: &str| {
        Parties::load(office.state(), &id.parse().unwrap())
            .unwrap()
            .status(noon())
    };
    assert_eq!(status(&office, "dcons_of_bob_now"), Status::Active);
    office.approve(to("@ann"), "bob");
    office.approve(consent(json!({ "consent_id": "dcons_given_again" })), "ann");
    let each = [CONSENT, "dcons_of_bob_now", "dcons_given_again"].map(|id| status(&office, id));
    assert_eq!(each, [Status::Revoked, Status::Revoked, Status::Active]);
}
