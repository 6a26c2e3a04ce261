//! A workload: the CI jobs that may ask for grants with their platform's OIDC token, and what the log keeps of one.

use super::{Code, ConsentId, Digest, Result, ids::text_type};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use url::{Host, Url};

/// Names the file that holds a job's OIDC token.
pub const OIDC_TOKEN_FILE: &str = "DELEGATION_OIDC_TOKEN_FILE";
/// Where a job in GitHub Actions asks for an OIDC token.
pub const ACTIONS_URL: &str = "ACTIONS_ID_TOKEN_REQUEST_URL";
/// What it presents there.
pub const ACTIONS_TOKEN: &str = "ACTIONS_ID_TOKEN_REQUEST_TOKEN";

const MAX_WORKLOADS: usize = 256;
/// Every token has these, whoever's job it is for, so they cannot tell one workload from a stranger's.
const COMMON_CLAIMS: [&str; 6] = ["iss", "aud", "exp", "nbf", "iat", "jti"];

/// A token's claims. A number or a truth value is kept as its JSON text.
pub type Claims = BTreeMap<String, String>;

/// An entry of the org's policy: a token that has all of this may ask for grants under `consent`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Workload {
    pub issuer: Issuer,
    pub audience: String,
    #[serde(default)]
    pub claims: Claims,
    pub consent: ConsentId,
}

/// The job that asked for a grant, as its token described it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct WorkloadIdentity {
    pub issuer: Issuer,
    pub audience: String,
    pub claims: Claims,
}

/// An OIDC token that has been exchanged, and so is good for nothing more.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SpentToken {
    pub token_sha256: Digest,
    /// The entry that filed its grant.
    pub seq: u64,
}

text_type!(
    /// Who signs a platform's OIDC tokens, exactly as their `iss` claim has it.
    Issuer,
    "an issuer's https address with no query, such as https://gitlab.com; http is only for loopback",
    |text| {
        let url = Url::parse(&text).ok()?;
        let is_plain = url.query().is_none() && url.fragment().is_none() && !text.contains('@');
        let is_printable = text.len() <= 256 && text.bytes().all(|byte| byte.is_ascii_graphic());
        (is_plain && is_printable && is_protected(&url)).then_some(text)
    }
);

/// Whether the address is on this machine.
pub fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    }
}

/// Whether nobody on the network can read or change what is exchanged with the address.
pub fn is_protected(url: &Url) -> bool {
    url.scheme() == "https" || (url.scheme() == "http" && is_loopback(url))
}

/// Refuses workloads that would let in more than their writer can have meant.
pub fn check_workloads(workloads: &[Workload]) -> Result<()> {
    Code::Invalid.unless(
        workloads.len() <= MAX_WORKLOADS,
        format_args!("a policy has at most {MAX_WORKLOADS} [[workloads]]"),
        "list a claim that several jobs share, such as their repository's owner",
    )?;
    for workload in workloads {
        let consent = &workload.consent;
        Code::Invalid.unless(
            !workload.audience.is_empty(),
            format_args!("the workload for {consent} has an empty audience"),
            "write audience = \"delegation\"",
        )?;
        let mut names = workload.claims.keys();
        Code::Invalid.unless(
            names.any(|name| !COMMON_CLAIMS.contains(&name.as_str())),
            format_args!(
                "the workload for {consent} lists no claims of its own, so it would let in anybody's job at {}",
                workload.issuer
            ),
            "add some, such as claims = { repository = \"acme/site\", ref = \"refs/heads/main\" }",
        )?;
    }
    Ok(())
}

impl Workload {
    /// Whether a token has each listed claim, with that very value.
    pub fn is_met_by(&self, claims: &Claims) -> bool {
        self.claims
            .iter()
            .all(|(name, value)| claims.get(name) == Some(value))
    }

    /// Whether the job is one of this workload's.
    pub fn includes(&self, job: &WorkloadIdentity) -> bool {
        self.issuer == job.issuer && self.audience == job.audience && self.is_met_by(&job.claims)
    }
}

impl WorkloadIdentity {
    /// What makes its token one of a kind: the issuer's id for it, or else all its claims.
    /// The signature is no part of this, since one token can have several good ones.
    pub fn token_sha256(&self) -> Result<Digest> {
        match self.claims.get("jti") {
            Some(id) => Digest::of_json(&(&self.issuer, id)),
            None => Digest::of_json(&(&self.issuer, &self.claims)),
        }
    }
}
