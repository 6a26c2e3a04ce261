//! A passkey in software, and the browser's part around it.

use crate::world::*;
use aws_lc_rs::{
    rand::SystemRandom,
    rsa,
    signature::{ECDSA_P256_SHA256_ASN1_SIGNING, EcdsaKeyPair, KeyPair, RSA_PKCS1_SHA256},
};
use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use sha2::{Digest, Sha256};
use std::rc::Rc;

pub const ORIGIN: &str = "https://delegation.example.com:8443";
pub const USER_PRESENT: u8 = 0x01;
pub const USER_VERIFIED: u8 = 0x04;
/// It can be backed up, and is.
pub const SYNCED: u8 = 0x18;
const HAS_NEW_KEY: u8 = 0x40;

pub enum Key {
    Es256(EcdsaKeyPair),
    Rs256(rsa::KeyPair),
}

/// A test changes a field of a copy, to have it answer wrongly in one way.
#[derive(Clone)]
pub struct Authenticator {
    pub key: Rc<Key>,
    pub id: [u8; 16],
    pub user_handle: Vec<u8>,
    pub rp_id: &'static str,
    pub flags: u8,
    /// Fields that replace those of the browser's client data.
    pub says: Value,
}

impl Authenticator {
    /// An ES256 passkey for this principal.
    pub fn of(who: &World) -> Self {
        let key = EcdsaKeyPair::generate(&ECDSA_P256_SHA256_ASN1_SIGNING).unwrap();
        let digits = who.ok("principal whoami -q").replace("uid_hash:", "");
        Self {
            key: Key::Es256(key).into(),
            id: fastrand::u128(..).to_be_bytes(),
            user_handle: base16ct::lower::decode_vec(digits).unwrap(),
            rp_id: "delegation.example.com",
            flags: USER_PRESENT | USER_VERIFIED,
            says: json!({}),
        }
    }

    pub fn with_rsa(self) -> Self {
        let key = rsa::KeyPair::generate(rsa::KeySize::Rsa2048).unwrap();
        Self {
            key: Key::Rs256(key).into(),
            ..self
        }
    }

    /// The body of `POST passkeys`.
    pub fn registration(&self) -> Value {
        let (challenge, no_model) = ([7; 32], [0; 16]);
        let data = [
            &self.data(HAS_NEW_KEY)[..],
            &no_model,
            &[0, 16],
            &self.id,
            &self.cose_key(),
        ]
        .concat();
        // In CBOR: {"fmt": "none", "attStmt": {}, "authData": data}
        let object = [
            &b"\xa3\x63fmt\x64none\x67attStmt\xa0\x68authData"[..],
            &cbor_bytes(&data),
        ]
        .concat();
        let credential = self.credential(json!({
            "clientDataJSON": encode(self.client_data("webauthn.create", &challenge)),
            "attestationObject": encode(object),
        }));
        json!({ "origin": ORIGIN, "label": "phone", "challenge": encode(challenge), "credential": credential })
    }

    /// The `signature` of an approval's message.
    pub fn sign(&self, message: &str) -> String {
        let client_data = self.client_data("webauthn.get", &Sha256::digest(message));
        let signed = [self.data(0), Sha256::digest(&client_data).to_vec()].concat();
        let random = SystemRandom::new();
        let signature = match &*self.key {
            Key::Es256(key) => key.sign(&random, &signed).unwrap().as_ref().to_vec(),
            Key::Rs256(key) => {
                let mut signature = vec![0; key.public_modulus_len()];
                key.sign(&RSA_PKCS1_SHA256, &random, &signed, &mut signature)
                    .unwrap();
                signature
            }
        };
        let response = json!({
            "authenticatorData": encode(self.data(0)),
            "clientDataJSON": encode(client_data),
            "signature": encode(signature),
            "userHandle": encode(&self.user_handle),
        });
        self.credential(response).to_string()
    }

    fn credential(&self, response: Value) -> Value {
        json!({ "id": encode(self.id), "rawId": encode(self.id), "type": "public-key", "response": response })
    }

    fn client_data(&self, kind: &str, challenge: &[u8]) -> String {
        let mut data = json!({ "type": kind, "challenge": encode(challenge), "origin": ORIGIN, "crossOrigin": false });
        for (name, value) in self.says.as_object().unwrap() {
            data[name] = value.clone();
        }
        data.to_string()
    }

    /// Its counter never moves, which a verifier that relied on it would take for a clone.
    fn data(&self, more_flags: u8) -> Vec<u8> {
        let counter = 5_u32.to_be_bytes();
        [
            &Sha256::digest(self.rp_id)[..],
            &[self.flags | more_flags],
            &counter,
        ]
        .concat()
    }

    fn cose_key(&self) -> Vec<u8> {
        match &*self.key {
            // {1: 2, 3: -7, -1: 1, -2: x, -3: y}
            Key::Es256(key) => {
                let (x, y) = key.public_key().as_ref()[1..].split_at(32);
                [
                    &b"\xa5\x01\x02\x03\x26\x20\x01\x21"[..],
                    &cbor_bytes(x),
                    b"\x22",
                    &cbor_bytes(y),
                ]
                .concat()
            }
            // {1: 3, 3: -257, -1: n, -2: e}
            Key::Rs256(key) => {
                let (n, e) = (key.public_key().modulus(), key.public_key().exponent());
                let n = cbor_bytes(n.big_endian_without_leading_zero());
                let e = cbor_bytes(e.big_endian_without_leading_zero());
                [&b"\xa4\x01\x03\x03\x39\x01\x00\x20"[..], &n, b"\x21", &e].concat()
            }
        }
    }
}

fn cbor_bytes(bytes: &[u8]) -> Vec<u8> {
    let length = u16::try_from(bytes.len()).unwrap().to_be_bytes();
    [&[0x59], &length[..], bytes].concat()
}

fn encode(bytes: impl AsRef<[u8]>) -> String {
    URL_SAFE_NO_PAD.encode(bytes)
}
