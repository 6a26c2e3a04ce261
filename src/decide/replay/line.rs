//! One line of a log: its entry, its hash, and the key that signed it.

use crate::{
    decide::{
        approval,
        passkeys::{self, Assertion},
    },
    model::{Entry, Event, KeyId, PrincipalKey, Proof, Result, State, sha256},
};

/// All that can be told of a line without those before it.
pub struct Line {
    pub(super) entry: serde_json::Result<Entry>,
    pub(super) hash: [u8; 32],
    /// The SSH key that signed it, if it is an approval with a good signature.
    pub(super) signer: Option<KeyId>,
}

impl Line {
    /// Parses and hashes a line, and checks its SSH signature. A fault is reported when the replay comes to it.
    pub fn read(bytes: &[u8]) -> Self {
        let entry = Entry::read(bytes);
        Self {
            signer: entry.as_ref().ok().and_then(signer_of),
            hash: sha256(bytes),
            entry,
        }
    }
}

fn signer_of(entry: &Entry) -> Option<KeyId> {
    if let Event::Approved { proof, .. } | Event::Signed { proof, .. } = &entry.event
        && let Proof::Signed {
            message,
            signature,
            passkey: None,
            ..
        } = proof
    {
        return approval::signer(message, signature).ok();
    }
    None
}

/// The passkey that signed an entry, if it names one. Its public key is in the state, so `Line` cannot check it ahead.
pub(super) fn passkey_of<'a>(state: &impl State, entry: &'a Entry) -> Result<Option<&'a KeyId>> {
    let (Event::Approved { proof, .. } | Event::Signed { proof, .. }) = &entry.event else {
        return Ok(None);
    };
    let Proof::Signed {
        message,
        signature,
        passkey: Some(key_id),
        ..
    } = proof
    else {
        return Ok(None);
    };
    match (
        state.get::<PrincipalKey>(key_id)?,
        Assertion::read(signature),
    ) {
        (Some(key), Some(assertion)) if assertion.is_by(&key, message) => Ok(Some(key_id)),
        _ => Err(passkeys::refusal()),
    }
}
