//! A passkey's registration and its signatures, from a device in software.

use super::{office::*, *};
use crate::decide::{
    approval,
    passkeys::{Assertion, is_assertion, register},
};
use aws_lc_rs::{
    rand::SystemRandom,
    signature::{ECDSA_P256_SHA256_ASN1_SIGNING, EcdsaKeyPair, KeyPair},
};
use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};

const ORIGIN: &str = "http://localhost";
const MAX_BYTES: usize = 16 << 10;

fn encode(bytes: impl AsRef<[u8]>) -> String {
    URL_SAFE_NO_PAD.encode(bytes)
}

fn credential(response: Value) -> Value {
    json!({ "id": "AQID", "rawId": "AQID", "type": "public-key", "response": response })
}

fn client_data(kind: &str, message: &str, says: Value) -> String {
    let usual = json!({ "type": kind, "challenge": encode(sha256(message)), "origin": ORIGIN });
    with(&usual, says).to_string()
}

fn cbor_bytes(bytes: &[u8]) -> Vec<u8> {
    [&[0x59], &(bytes.len() as u16).to_be_bytes()[..], bytes].concat()
}

/// What a browser gives for a new passkey with this COSE key and the id 1, 2, 3.
fn registration(key: &[u8]) -> Value {
    let data = [
        &sha256("localhost")[..],
        &[0x45],
        &[0; 20],
        &[0, 3, 1, 2, 3],
        key,
    ]
    .concat();
    let object = [
        &b"\xa3\x63fmt\x64none\x67attStmt\xa0\x68authData"[..],
        &cbor_bytes(&data),
    ]
    .concat();
    let client_data = client_data("webauthn.create", "new", json!({}));
    credential(
        json!({ "clientDataJSON": encode(client_data), "attestationObject": encode(object) }),
    )
}

fn enrol(made: &Value) -> Result<Passkey> {
    register(ORIGIN.parse().unwrap(), &encode(sha256("new")), &read(made))
}

struct Device(EcdsaKeyPair);

impl Device {
    fn new() -> Self {
        Self(EcdsaKeyPair::generate(&ECDSA_P256_SHA256_ASN1_SIGNING).unwrap())
    }

    fn registration(&self) -> Value {
        let (x, y) = self.0.public_key().as_ref()[1..].split_at(32);
        registration(
            &[
                &b"\xa5\x01\x02\x03\x26\x20\x01\x21"[..],
                &cbor_bytes(x),
                b"\x22",
                &cbor_bytes(y),
            ]
            .concat(),
        )
    }

    fn sign(&self, message: &str, says: Value) -> Value {
        let client_data = client_data("webauthn.get", message, says);
        let data = [&sha256("localhost")[..], &[0x05, 0, 0, 0, 0]].concat();
        let signed = [&data[..], &sha256(&client_data)].concat();
        let signature = self.0.sign(&SystemRandom::new(), &signed).unwrap();
        credential(
            json!({ "authenticatorData": encode(data), "clientDataJSON": encode(client_data), "signature": encode(signature) }),
        )
    }
}

#[test]
fn a_registration_has_its_devices_id_and_a_key_that_can_be_logged() {
    let made = Device::new().registration();
    let padded = |bytes: usize| json!({ "type": "a".repeat(bytes - made.to_string().len() + "public-key".len()) });
    #[rustfmt::skip]
    let cases = [
        (json!({}), "ok"),
        (json!({ "type": "password" }), "its id or type"),
        (json!({ "rawId": "AQIE" }), "its id or type"),
        (json!({ "id": "AQIE", "rawId": "AQIE" }), "its id or type"),
        (padded(MAX_BYTES), "its id or type"),
        (padded(MAX_BYTES + 1), "over 16384 bytes"),
    ];
    for (number, (changes, expected)) in cases.into_iter().enumerate() {
        says(enrol(&with(&made, changes)), expected, number);
    }
    let rsa = [
        &b"\xa4\x01\x03\x03\x39\x01\x00\x20"[..],
        &cbor_bytes(&[0xff; 256]),
        b"\x21",
        &cbor_bytes(&[1, 0, 1]),
    ]
    .concat();
    assert_eq!(
        enrol(&registration(&rsa)).unwrap().public_key.rsa_bits(),
        Some(2048)
    );
}

#[test]
fn an_assertion_is_good_for_its_own_message_key_owner_and_page() {
    let device = Device::new();
    let key = PrincipalKey::of_passkey(who("bob"), enrol(&device.registration()).unwrap(), noon());
    let signed = |says| device.sign("yes", says);
    let but = |changes| changed(&signed(json!({})), &changes);
    let handle =
        |name| encode(base16ct::lower::decode_vec(who(name).replace("uid_hash:", "")).unwrap());
    #[rustfmt::skip]
    let cases = [
        (signed(json!({ "crossOrigin": false })), true),
        (signed(json!({ "crossOrigin": true })), false),
        (signed(json!({ "topOrigin": "https://example.com" })), false),
        (device.sign("no", json!({})), false),
        (Device::new().sign("yes", json!({})), false),
        (but(json!({ "response": { "userHandle": handle("bob") } })), true),
        (but(json!({ "response": { "userHandle": handle("cat") } })), false),
        (but(json!({ "id": "AQIE" })), false),
        (but(json!({ "type": "password" })), false),
    ];
    let is_good = |text: &str| Assertion::read(text).is_some_and(|it| it.is_by(&key, "yes"));
    for (answer, expected) in cases {
        assert_eq!(is_good(&answer.to_string()), expected, "{answer}");
    }
    let good = signed(json!({})).to_string();
    assert!(is_good(&format!("{good:MAX_BYTES$}")) && !is_good(&format!("{good:MAX_BYTES$} ")));
    assert!(is_assertion(&good) && !is_assertion("-----BEGIN SSH SIGNATURE-----"));
}

#[test]
fn the_replay_checks_a_passkeys_signature() {
    let (mut office, device) = (Office::new(""), Device::new());
    let passkey = enrol(&device.registration()).unwrap();
    let label = Digest::of("phone");
    office.approve(json!({ "intent": "passkey_add", "principal_ref": "@ann", "passkey": passkey, "label_sha256": label }), "ann");
    assert_eq!(
        office.row::<PrincipalKey>(&passkey.id()).label_sha256,
        Some(label)
    );
    let id = office.file(&mint("dgrnt_by_passkey", json!({})));
    let terms = &office.row::<Proposal>(&id).terms;
    let message = approval::message(&LEDGER.parse().unwrap(), &id, terms, &office.head).unwrap();
    for (device, expected) in [
        (&Device::new(), "no signature over this approval"),
        (&device, "ok"),
    ] {
        let signature = device.sign(&message, json!({})).to_string();
        let event = json!({ "type": "proposal.approved", "by": "@ann", "head": office.head, "message": message, "signature": signature, "passkey": passkey.id() });
        says(office.settle(&id, event), expected, "replayed");
    }
}
