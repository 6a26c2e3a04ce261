//! What both checks share: the site that a passkey belongs to, and the encoding of bytes.

use crate::model::ConsoleOrigin;
use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use serde_json::Value;
use std::time::Duration;
use url::Url;
use webauthn_rs_core::WebauthnCore;

/// The most text that a browser's answer may be. A real one is a small part of this.
pub const MAX_ANSWER_BYTES: usize = 16 * 1024;

/// A checker that takes this origin alone, with no subdomain or other port. The origin's host is the RP ID.
pub fn at(origin: &ConsoleOrigin) -> Option<WebauthnCore> {
    let url = Url::parse(origin).ok()?;
    let (allows_subdomains, allows_any_port) = (Some(false), Some(false));
    // The library leaves challenges and the uniqueness of keys to its caller, which is what its name warns of.
    Some(WebauthnCore::new_unsafe_experts_only(
        "delegation",
        url.domain()?,
        vec![url.clone()],
        Duration::ZERO,
        allows_subdomains,
        allows_any_port,
    ))
}

/// Whether the browser says that the page was at this very origin, and not in another site's frame.
/// The library does not look at frames when it checks a signature.
pub fn was_asked_at(origin: &ConsoleOrigin, client_data_json: &str) -> bool {
    let client_data = decode(client_data_json).and_then(|json| serde_json::from_slice(&json).ok());
    let Some(Value::Object(said)) = client_data else {
        return false;
    };
    said.get("origin").and_then(Value::as_str) == Some(origin)
        && matches!(said.get("crossOrigin"), None | Some(Value::Bool(false)))
        && !said.contains_key("topOrigin")
}

/// Bytes as base64url without padding.
pub fn encode(bytes: impl AsRef<[u8]>) -> String {
    URL_SAFE_NO_PAD.encode(bytes)
}

/// The reverse of `encode`.
pub fn decode(text: &str) -> Option<Vec<u8>> {
    URL_SAFE_NO_PAD.decode(text).ok()
}
