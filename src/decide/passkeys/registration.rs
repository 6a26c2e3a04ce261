//! Reading a new passkey out of a browser's answer.
//!
//! Without attestation, anybody can make up an answer that passes. This check only keeps out a passkey that would not
//! work. The authority comes from the SSH signature over the terms that name it.

use super::{
    key_forms,
    relying_party::{self, MAX_ANSWER_BYTES},
};
use crate::model::{Code, ConsoleOrigin, CredentialId, Error, Passkey, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;
use std::fmt::Display;
use webauthn_rs_core::proto::{RegisterPublicKeyCredential, RegistrationState};

/// What `navigator.credentials.create` gave, with its bytes in base64url.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Registration {
    id: CredentialId,
    raw_id: CredentialId,
    #[serde(rename = "type")]
    kind: String,
    response: RegistrationResponse,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct RegistrationResponse {
    #[serde(rename = "clientDataJSON")]
    client_data_json: String,
    attestation_object: String,
}

/// The passkey that a browser made at `origin` in answer to `challenge`, if its device verified the user.
pub fn register(origin: ConsoleOrigin, challenge: &str, made: &Registration) -> Result<Passkey> {
    let answer = serde_json::to_string(made)?;
    if answer.len() > MAX_ANSWER_BYTES {
        return Err(unusable(format_args!(
            "it is over {MAX_ANSWER_BYTES} bytes"
        )));
    }
    let checker = relying_party::at(&origin)
        .filter(|_| relying_party::was_asked_at(&origin, &made.response.client_data_json))
        .ok_or_else(|| unusable(format_args!("it was not made by a page at {origin}")))?;
    let answer: RegisterPublicKeyCredential = serde_json::from_str(&answer).map_err(unusable)?;
    let credential = checker
        .register_credential(&answer, &asked_with(challenge)?, None)
        .map_err(unusable)?;

    let id_at_device = relying_party::encode(&credential.cred_id);
    if made.kind != "public-key" || made.id != made.raw_id || *made.id != id_at_device {
        return Err(unusable(
            "its id or type is not the one that its device gave",
        ));
    }
    let public_key = key_forms::to_openssh(&credential.cred)
        .filter(|key| key_forms::to_cose(key).is_some())
        .ok_or_else(|| unusable("its key is neither ES256 nor RS256"))?;
    Ok(Passkey {
        origin,
        credential_id: made.id.clone(),
        public_key,
    })
}

/// What the page is taken to have asked for. The library takes a caller's own challenge only in this way.
fn asked_with(challenge: &str) -> Result<RegistrationState> {
    let state = json!({
        "challenge": challenge,
        "policy": "required",
        "credential_algorithms": ["ES256", "RS256"],
        "exclude_credentials": [],
        "require_resident_key": true,
        "extensions": {},
        "allow_synchronised_authenticators": true,
    });
    serde_json::from_value(state).map_err(|_| unusable("the challenge is not base64url"))
}

fn unusable(why: impl Display) -> Error {
    Code::Invalid.because(
        format_args!("that passkey cannot be added: {why}"),
        "add it again from the console, on a device that asks for your PIN, fingerprint or face",
    )
}
