//! A passkey's signature. Its challenge is the SHA-256 of the same message as an SSH key signs.

use super::{
    key_forms,
    relying_party::{self, MAX_ANSWER_BYTES},
};
use crate::model::{Code, CredentialId, Error, Passkey, PrincipalKey, PrincipalRef, sha256};
use serde::{Deserialize, Serialize};
use serde_json::json;
use webauthn_rs_core::{
    internals::AuthenticatorData,
    proto::{
        AttestationFormat, Authentication, AuthenticationState, Credential, ParsedAttestation,
        RegisteredExtensions, UserVerificationPolicy,
    },
};

/// What `navigator.credentials.get` gave, with its bytes in base64url.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Assertion {
    pub id: CredentialId,
    raw_id: CredentialId,
    #[serde(rename = "type")]
    kind: String,
    response: AssertionResponse,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct AssertionResponse {
    authenticator_data: String,
    #[serde(rename = "clientDataJSON")]
    client_data_json: String,
    signature: String,
    user_handle: Option<String>,
}

/// Whether a signature claims to be a passkey's, which is JSON. An SSH key's starts with its armor.
pub fn is_assertion(signature: &str) -> bool {
    signature.trim_start().starts_with('{')
}

/// The one refusal of a bad assertion. Its sender is not known, so they must not learn which keys or proposals exist.
pub fn refusal() -> Error {
    Code::BadSignature.because(
        "that is no signature over this approval by an enrolled passkey, unlocked by its owner at the address where it was added",
        "a new passkey works once your SSH key has approved it; see `delegation principal key list`",
    )
}

impl Assertion {
    /// Reads one, and checks nothing but its form.
    pub fn read(signature: &str) -> Option<Self> {
        if signature.len() > MAX_ANSWER_BYTES {
            return None;
        }
        let assertion: Self = serde_json::from_str(signature).ok()?;
        (assertion.kind == "public-key" && assertion.id == assertion.raw_id).then_some(assertion)
    }

    /// Whether this key is a passkey that signed `message` at its own origin, with its user present and verified.
    pub fn is_by(&self, key: &PrincipalKey, message: &str) -> bool {
        let Some(passkey) = key.passkey() else {
            return false;
        };
        self.id == passkey.credential_id
            && self.names_nobody_but(&key.principal_ref)
            && relying_party::was_asked_at(&passkey.origin, &self.response.client_data_json)
            && self.verify(&passkey, message).is_some()
    }

    /// A user handle is the 32 bytes of a principal's ref. A device may leave it out.
    fn names_nobody_but(&self, principal: &PrincipalRef) -> bool {
        let Some(handle) = &self.response.user_handle else {
            return true;
        };
        let digits = relying_party::decode(handle).map(|it| base16ct::lower::encode_string(&it));
        digits.is_some_and(|digits| principal.strip_prefix("uid_hash:") == Some(&digits))
    }

    /// The library checks the type, the challenge, the origin, the RP ID, both flags of the user, and the signature.
    fn verify(&self, passkey: &Passkey, message: &str) -> Option<()> {
        // It takes a caller's own challenge only in this way.
        let asked = json!({
            "challenge": relying_party::encode(sha256(message)),
            "policy": "required",
            "credentials": [self.as_enrolled(passkey)?],
            "allow_backup_eligible_upgrade": false,
        });
        let asked: AuthenticationState = serde_json::from_value(asked).ok()?;
        let answer = serde_json::from_value(serde_json::to_value(self).ok()?).ok()?;
        let checker = relying_party::at(&passkey.origin)?;
        checker.authenticate_credential(&answer, &asked).ok()?;
        Some(())
    }

    /// The passkey as the library wants it.
    fn as_enrolled(&self, passkey: &Passkey) -> Option<Credential> {
        let data = relying_party::decode(&self.response.authenticator_data)?;
        let data = AuthenticatorData::<Authentication>::try_from(data.as_slice()).ok()?;
        Some(Credential {
            cred_id: relying_party::decode(&passkey.credential_id)?,
            cred: key_forms::to_cose(&passkey.public_key)?,
            registration_policy: UserVerificationPolicy::Required,
            user_verified: true,
            // Any count passes against 0. Synced passkeys do not count, and a message is good only once anyway.
            counter: 0,
            // Whether a passkey is synced is its owner's choice, so the device's word is taken.
            backup_eligible: data.backup_eligible,
            backup_state: data.backup_state,
            transports: None,
            extensions: RegisteredExtensions::none(),
            attestation: ParsedAttestation::default(),
            attestation_format: AttestationFormat::None,
        })
    }
}
