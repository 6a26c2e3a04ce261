//! A passkey: a WebAuthn credential that signs for a principal in a browser.

use super::{KeyId, PublicKey, ids::text_type};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use url::Url;

/// All that it takes to check what a passkey signs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Passkey {
    pub origin: ConsoleOrigin,
    pub credential_id: CredentialId,
    /// A P-256 or RSA key. It is written as OpenSSH writes one, although it is no SSH key of the principal.
    pub public_key: PublicKey,
}

impl Passkey {
    /// Its id among a principal's keys.
    pub fn id(&self) -> KeyId {
        self.public_key.id_as_passkey()
    }
}

text_type!(
    /// The one place where a passkey works, spelled as a browser spells it.
    ConsoleOrigin,
    "an origin with a host's name and no path, such as `https://delegation.example.com` or `http://localhost:8080`",
    |text| {
        let url = Url::parse(&text).ok()?;
        let is_secure = match (url.scheme(), url.domain()?) {
            ("https", host) => host.len() <= 253,
            ("http", host) => host == "localhost",
            _ => false,
        };
        (is_secure && url.origin().ascii_serialization() == text).then_some(text)
    }
);

text_type!(
    /// What a device calls one of its passkeys. WebAuthn allows it 1,023 bytes.
    CredentialId,
    "1 to 1364 characters of base64url, without padding",
    |text| {
        let is_base64url = |byte: u8| byte.is_ascii_alphanumeric() || b"-_".contains(&byte);
        ((1..=1364).contains(&text.len()) && text.bytes().all(is_base64url)).then_some(text)
    }
);

#[cfg(test)]
mod tests {
    use super::ConsoleOrigin;

    #[test]
    fn an_origin_is_secure_has_a_name_and_is_spelled_one_way() {
        for (text, is_good) in [
            ("https://delegation.example.com", true),
            ("https://delegation.example.com:8443", true),
            ("http://localhost:8080", true),
            ("http://delegation.example.com", false),
            ("http://localhost.example.com", false),
            ("http://127.0.0.1:8080", false),
            ("https://[::1]", false),
            ("https://example.com/", false),
            ("https://example.com:443", false),
            ("https://EXAMPLE.com", false),
            ("https://ex\u{430}mple.com", false),
            ("https://example.com@example.org", false),
        ] {
            assert_eq!(text.parse::<ConsoleOrigin>().is_ok(), is_good, "{text}");
        }
    }
}
