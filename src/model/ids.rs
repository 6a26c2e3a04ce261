//! Text that is checked once, where it enters, and trusted afterwards.

use sha2::{Digest as _, Sha256};
use ssh_key::{Algorithm, EcdsaCurve};

/// A string type whose only way in is `$parse`, which returns the text to keep.
macro_rules! text_type {
    ($(#[$doc:meta])* $name:ident, $expected:literal, $parse:expr) => {
        #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        $(#[$doc])*
        #[serde(try_from = "String")]
        #[schemars(description = $expected)]
        pub struct $name(String);

        impl TryFrom<String> for $name {
            type Error = &'static str;
            fn try_from(text: String) -> Result<Self, Self::Error> {
                let parse: fn(String) -> Option<String> = $parse;
                parse(text).map(Self).ok_or(concat!("expected ", $expected))
            }
        }

        impl std::str::FromStr for $name {
            type Err = &'static str;
            fn from_str(text: &str) -> Result<Self, Self::Err> {
                text.to_owned().try_into()
            }
        }

        impl std::ops::Deref for $name {
            type Target = str;
            fn deref(&self) -> &str {
                &self.0
            }
        }

        impl std::borrow::Borrow<str> for $name {
            fn borrow(&self) -> &str {
                &self.0
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(&self.0)
            }
        }
    };
}
pub(super) use text_type;

/// An id that this program can make up.
pub trait Fresh {
    /// Makes an id from random bytes.
    fn from_random(bytes: &[u8]) -> Self;
}

macro_rules! ids {
    ($($name:ident = $prefix:literal, $min:literal, $max:literal, $expected:literal;)*) => {$(
        text_type!(
            #[schemars(extend("pattern" = concat!("^", $prefix, "[a-z0-9_]{", $min, ",", $max, "}$")))]
            $name, $expected, |text| is_id(&text, $prefix, $min, $max).then_some(text));

        impl Fresh for $name {
            fn from_random(bytes: &[u8]) -> Self {
                let letter = |byte: &u8| char::from_digit(u32::from(byte % 32), 32);
                Self($prefix.chars().chain(bytes.iter().take(12).filter_map(letter)).collect())
            }
        }
    )*};
}

ids! {
    AgentId = "agent_", 8, 48, "`agent_` and 8 to 48 of a-z, 0-9 and _";
    ConsentId = "dcons_", 8, 48, "`dcons_` and 8 to 48 of a-z, 0-9 and _";
    GrantId = "dgrnt_", 8, 48, "`dgrnt_` and 8 to 48 of a-z, 0-9 and _";
    AuditId = "daud_", 8, 48, "`daud_` and 8 to 48 of a-z, 0-9 and _";
    ProposalId = "prop_", 8, 48, "`prop_` and 8 to 48 of a-z, 0-9 and _";
    RuleId = "rule_", 8, 48, "`rule_` and 8 to 48 of a-z, 0-9 and _";
    TokenId = "dtok_", 8, 48, "`dtok_` and 8 to 48 of a-z, 0-9 and _";
    LedgerId = "ledger_", 8, 48, "`ledger_` and 8 to 48 of a-z, 0-9 and _";
    TaskId = "task_", 1, 48, "`task_` and 1 to 48 of a-z, 0-9 and _";
    RunId = "run_", 1, 48, "`run_` and 1 to 48 of a-z, 0-9 and _";
    FlowId = "flow_", 1, 64, "`flow_` and 1 to 64 of a-z, 0-9 and _";
}

text_type!(
    /// Holds the number of the entry that began the action.
    IntentId,
    "`dint_` and at least 8 digits",
    |text| is_id(&text, "dint_", 8, 20).then_some(text)
);
text_type!(
    WorkspaceId,
    "`ws_` and 1 to 64 of a-z, 0-9, _ and -",
    |text| {
        text.strip_prefix("ws_")
            .is_some_and(|slug| is_word(slug, 64, "_-"))
            .then_some(text)
    }
);
text_type!(
    /// A kind of task, which a consent can allow.
    TaskKind,
    "1 to 48 of a-z, 0-9, _ and -",
    |text| is_word(&text, 48, "_-").then_some(text)
);
text_type!(
    Tenant,
    "1 to 48 of a-z, 0-9, _ and -, other than `key`",
    |text| { (is_word(&text, 48, "_-") && text != "key").then_some(text) }
);
text_type!(FlowVersion, "a version such as 1.4.0", |text| {
    (text.len() <= 64 && semver::Version::parse(&text).is_ok()).then_some(text)
});
text_type!(
    StepId,
    "a flow id, `#` and a number, such as flow_review#1",
    |text| {
        let (flow, number) = text.split_once('#')?;
        let digits = number.len() <= 9
            && !number.is_empty()
            && number.bytes().all(|byte| byte.is_ascii_digit());
        (digits && flow.parse::<FlowId>().is_ok()).then_some(text)
    }
);
text_type!(
    /// A pointer to evidence. The alphabet has no space, so prose cannot pass for one.
    #[schemars(extend("pattern" = "^[A-Za-z0-9._#/@-]+:[A-Za-z0-9._:#/@-]+$"))]
    EvidenceRef,
    "KIND:VALUE, at most 256 of A-Z, a-z, 0-9 and ._:#/@-, such as commit:9fceb02",
    |text| {
        let (kind, value) = text.split_once(':')?;
        let pointer = text.chars().all(|c| c.is_ascii_alphanumeric() || "._:#/@-".contains(c));
        (pointer && text.len() <= 256 && !kind.is_empty() && !value.is_empty()).then_some(text)
    }
);
text_type!(
    /// Free text from a user. It is kept beside the log, which holds its digest.
    ShortText,
    "1 to 256 characters",
    |text| (1..=256).contains(&text.chars().count()).then_some(text)
);
text_type!(
    /// A SHA-256.
    Digest,
    "64 hex digits",
    |text| is_digest(&text).then_some(text)
);
text_type!(
    PrincipalRef,
    "`uid_hash:` and 64 hex digits, as `delegation principal list` prints",
    |text| {
        text.strip_prefix(PrincipalRef::PREFIX)
            .is_some_and(is_digest)
            .then_some(text)
    }
);
text_type!(
    /// Stands for one key. It is no principal's ref: `decide::keys` says whose key it is.
    KeyId,
    "`key:` and 64 hex digits",
    |text| text.strip_prefix("key:").is_some_and(is_digest).then_some(text)
);
text_type!(
    /// An OpenSSH public key without its comment, which often names a person.
    PublicKey,
    "an OpenSSH public key: Ed25519, ECDSA P-256 or P-384, RSA, or a security key",
    |text| {
        let key = ssh_key::PublicKey::from_openssh(&text).ok()?;
        if !can_verify(&key.algorithm()) {
            return None;
        }
        ssh_key::PublicKey::from(key.key_data().clone()).to_openssh().ok()
    }
);

fn can_verify(algorithm: &Algorithm) -> bool {
    matches!(
        algorithm,
        Algorithm::Ed25519
            | Algorithm::SkEd25519
            | Algorithm::SkEcdsaSha2NistP256
            | Algorithm::Rsa { .. }
            | Algorithm::Ecdsa {
                curve: EcdsaCurve::NistP256 | EcdsaCurve::NistP384
            }
    )
}

/// Whether the text is 1 to `max` of a-z, 0-9 and the `extra` characters.
pub(super) fn is_word(text: &str, max: usize, extra: &str) -> bool {
    (1..=max).contains(&text.len())
        && text
            .chars()
            .all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || extra.contains(c))
}

fn is_id(text: &str, prefix: &str, min: usize, max: usize) -> bool {
    text.strip_prefix(prefix)
        .is_some_and(|token| token.len() >= min && is_word(token, max, "_"))
}

fn is_digest(text: &str) -> bool {
    text.len() == 64 && is_lower_hex(text)
}

/// Whether the text can stand for a digest: it has the 12 digits that are shown to people, or more of them.
pub(super) fn is_start_of_digest(text: &str) -> bool {
    (12..=64).contains(&text.len()) && is_lower_hex(text)
}

/// Whether the text has only 0-9 and a-f.
pub(super) fn is_lower_hex(text: &str) -> bool {
    text.bytes()
        .all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
}

/// The SHA-256 of some bytes.
pub fn sha256(bytes: impl AsRef<[u8]>) -> [u8; 32] {
    Sha256::digest(bytes).into()
}

impl From<[u8; 32]> for Digest {
    fn from(hash: [u8; 32]) -> Self {
        Self(base16ct::lower::encode_string(&hash))
    }
}

impl Digest {
    /// The digest of some bytes.
    pub fn of(bytes: impl AsRef<[u8]>) -> Self {
        sha256(bytes).into()
    }

    /// The digest of compact JSON with sorted keys, which any other program can reproduce.
    pub fn of_json(value: &impl serde::Serialize) -> super::Result<Self> {
        Ok(Self::of(sorted_json(value)?))
    }
}

/// The one spelling of a value that `Digest::of_json` digests.
pub fn sorted_json(value: &impl serde::Serialize) -> super::Result<String> {
    let mut value = serde_json::to_value(value)?;
    value.sort_all_objects();
    Ok(value.to_string())
}

impl PublicKey {
    /// The size of its modulus, if it is an RSA key.
    pub fn rsa_bits(&self) -> Option<u32> {
        let key = ssh_key::PublicKey::from_openssh(self).ok()?;
        Some(key.key_data().rsa()?.key_size())
    }

    /// Hashes the key's wire form, as OpenSSH does for a fingerprint.
    pub fn id(&self) -> KeyId {
        let wire = ssh_key::PublicKey::from_openssh(self).and_then(|key| key.to_bytes());
        KeyId(format!("key:{}", Digest::of(wire.unwrap_or_default())))
    }

    /// Its id as a passkey. That is never `id`, so an SSH signature cannot be taken for a passkey's, nor the reverse.
    pub fn id_as_passkey(&self) -> KeyId {
        KeyId(format!("key:{}", Digest::of(format!("passkey {self}"))))
    }

    /// The hash in `id`, as `ssh-keygen -l` prints it.
    pub fn fingerprint(&self) -> String {
        let key = ssh_key::PublicKey::from_openssh(self);
        key.map(|key| key.fingerprint(ssh_key::HashAlg::Sha256).to_string())
            .unwrap_or_default()
    }
}

impl PrincipalRef {
    /// What stands before the digits.
    pub const PREFIX: &str = "uid_hash:";
}

impl KeyId {
    /// The ref of a principal who is enrolled with this key. They keep it whatever becomes of the key.
    pub fn as_first_key(&self) -> PrincipalRef {
        PrincipalRef(self.replacen("key:", PrincipalRef::PREFIX, 1))
    }

    /// Its first 12 digits, for people.
    pub fn short(&self) -> String {
        format!("{self:.16}")
    }
}

impl StepId {
    /// The flow that the step is in.
    pub fn flow(&self) -> Option<FlowId> {
        self.split_once('#')?.0.parse().ok()
    }
}

impl RuleId {
    /// The id of the rule that is made from this proposal. A proposal is settled once, so it has one rule at most.
    pub fn made_from(proposal_id: &ProposalId) -> Self {
        Self(proposal_id.replacen("prop_", "rule_", 1))
    }
}

impl IntentId {
    /// The id of the action that this entry begins.
    pub fn at(seq: u64) -> Self {
        Self(format!("dint_{seq:08}"))
    }

    /// The entry that began the action.
    pub fn seq(&self) -> Option<u64> {
        self.strip_prefix("dint_")?.parse().ok()
    }
}
