//! A principal's keys.

use super::{
    ConsoleOrigin, CredentialId, Digest, Passkey, PrincipalRef, PublicKey, Time, TokenId,
    ids::{KeyId, is_start_of_digest, text_type},
};
use serde::{Deserialize, Serialize};

/// A key that signs for a principal, or once did. The row stays, so that a key never has a second principal.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PrincipalKey {
    pub key_id: KeyId,
    pub principal_ref: PrincipalRef,
    pub public_key: PublicKey,
    /// A passkey has this and `credential_id`. An SSH key has neither.
    pub origin: Option<ConsoleOrigin>,
    pub credential_id: Option<CredentialId>,
    pub label_sha256: Option<Digest>,
    /// The tokens that it signed for, which end with it.
    pub token_ids: Vec<TokenId>,
    pub created: Time,
    pub revoked_at: Option<Time>,
    pub revoked_by: Option<String>,
}

impl PrincipalKey {
    /// An SSH key that is enrolled at `created`, and has signed nothing yet.
    pub fn new(principal_ref: PrincipalRef, public_key: PublicKey, created: Time) -> Self {
        Self {
            key_id: public_key.id(),
            principal_ref,
            public_key,
            origin: None,
            credential_id: None,
            label_sha256: None,
            token_ids: Vec::new(),
            created,
            revoked_at: None,
            revoked_by: None,
        }
    }

    /// The same for a passkey.
    pub fn of_passkey(principal_ref: PrincipalRef, passkey: Passkey, created: Time) -> Self {
        Self {
            key_id: passkey.id(),
            origin: Some(passkey.origin),
            credential_id: Some(passkey.credential_id),
            ..Self::new(principal_ref, passkey.public_key, created)
        }
    }

    /// The passkey that it is, unless it is an SSH key.
    pub fn passkey(&self) -> Option<Passkey> {
        Some(Passkey {
            origin: self.origin.clone()?,
            credential_id: self.credential_id.clone()?,
            public_key: self.public_key.clone(),
        })
    }
}

text_type!(
    /// How an argument names a key: by its id, the start of that, or its OpenSSH fingerprint.
    KeyName,
    "`key:` and 12 to 64 hex digits, or a `SHA256:` fingerprint, as `delegation principal key list` prints",
    |text| {
        let is_valid = match text.split_once(':')? {
            ("key", digits) => is_start_of_digest(digits),
            ("SHA256", base64) => base64.len() == 43,
            _ => false,
        };
        is_valid.then_some(text)
    }
);

impl From<KeyId> for KeyName {
    fn from(key_id: KeyId) -> Self {
        Self(key_id.to_string())
    }
}

impl KeyName {
    /// Whether it names this key.
    pub fn fits(&self, key: &PrincipalKey) -> bool {
        key.key_id.starts_with(&**self) || key.public_key.fingerprint() == **self
    }
}
