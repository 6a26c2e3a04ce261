//! Reading an OIDC token, and checking its signature. `decide/workloads.rs` judges what it claims.

use crate::{
    decide::workloads::{SignedClaims, refused},
    model::{Claims, Issuer, Result, Secret},
};
use jsonwebtoken::{
    Algorithm, DecodingKey, Validation,
    jwk::{Jwk, PublicKeyUse},
};
use serde_json::{Map, Value};

const MAX_TOKEN_BYTES: usize = 16 << 10;
/// None of these takes a shared secret, so a public key cannot be passed off as one.
const ALGORITHMS: [Algorithm; 2] = [Algorithm::RS256, Algorithm::ES256];

type Payload = Map<String, Value>;

/// A token whose signature has not been checked. What it says serves only to find the key.
pub struct IdToken {
    text: Secret,
    algorithm: Algorithm,
    pub issuer: Issuer,
    pub key_id: Option<String>,
}

impl IdToken {
    /// Whether a credential has the three parts of a JWT, which a principal's token never has.
    pub fn is_one(credential: &Secret) -> bool {
        credential.reveal().split('.').count() == 3
    }

    /// No error repeats any part of the token.
    pub fn read(text: Secret) -> Result<Self> {
        if text.reveal().len() > MAX_TOKEN_BYTES {
            return Err(refused("it is over 16 KiB"));
        }
        let header = jsonwebtoken::decode_header(text.reveal())
            .ok()
            .filter(|header| ALGORITHMS.contains(&header.alg) && header.crit.is_none())
            .ok_or_else(|| refused("it is not a JWT that is signed with RS256 or ES256"))?;
        let payload: Payload = jsonwebtoken::dangerous::insecure_decode_claims(text.reveal())
            .map_err(|_| refused("its claims cannot be read"))?;
        let issuer = payload
            .get("iss")
            .and_then(|issuer| issuer.as_str()?.parse().ok())
            .ok_or_else(|| refused("no workload has its issuer"))?;
        Ok(Self {
            text,
            algorithm: header.alg,
            issuer,
            key_id: header.kid,
        })
    }

    /// Its claims, if one of these keys of its issuer signed them.
    pub fn signed_by(&self, keys: &[Jwk]) -> Option<SignedClaims> {
        let payload = keys
            .iter()
            .filter(|key| self.could_be_signed_by(key))
            .find_map(|key| self.verify(key))?;
        Some(SignedClaims {
            issuer: self.issuer.clone(),
            audiences: audiences(&payload),
            claims: plain_claims(payload),
        })
    }

    fn could_be_signed_by(&self, key: &Jwk) -> bool {
        let is_named = self.key_id.is_none() || key.common.key_id == self.key_id;
        let usage = key.common.public_key_use.as_ref();
        is_named && usage.is_none_or(|usage| *usage == PublicKeyUse::Signature)
    }

    fn verify(&self, key: &Jwk) -> Option<Payload> {
        // The times and the audience are judged in the ledger's transaction, by its clock and its policy.
        let mut signature_only = Validation::new(self.algorithm);
        signature_only.required_spec_claims.clear();
        signature_only.validate_exp = false;
        signature_only.validate_aud = false;
        let key = DecodingKey::from_jwk(key).ok()?;
        let token = jsonwebtoken::decode(self.text.reveal(), &key, &signature_only).ok()?;
        Some(token.claims)
    }
}

fn audiences(payload: &Payload) -> Vec<String> {
    match payload.get("aud") {
        Some(Value::String(only)) => vec![only.clone()],
        Some(Value::Array(several)) => several
            .iter()
            .filter_map(|audience| Some(audience.as_str()?.to_owned()))
            .collect(),
        _ => Vec::new(),
    }
}

/// A claim that is null, a list or an object is left out, and so matches nothing.
fn plain_claims(payload: Payload) -> Claims {
    let mut claims = Claims::new();
    for (name, value) in payload {
        match value {
            Value::String(text) => claims.insert(name, text),
            Value::Number(_) | Value::Bool(_) => claims.insert(name, value.to_string()),
            Value::Null | Value::Array(_) | Value::Object(_) => continue,
        };
    }
    claims
}
