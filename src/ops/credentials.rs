//! What a caller presents, before any of it has been checked.

use crate::{
    decide::workloads::SignedClaims,
    model::{Code, Error, KeyId, Secret},
};

/// What a surface knows of its caller. No request names its own principal.
#[derive(Clone, Default)]
pub struct Credentials {
    pub bearer: Option<Secret>,
    pub token: Option<Secret>,
    pub local: Option<Local>,
    /// The claims of an OIDC token whose signature the server has checked. Only a mint reads them.
    pub job: Option<SignedClaims>,
}

impl Credentials {
    /// Those of a process that has the ledger's file, and names nobody.
    pub fn of_the_file() -> Self {
        Self {
            local: Some(Local { key: None }),
            ..Self::default()
        }
    }

    /// The error for a caller who presents nothing.
    pub fn lacking() -> Error {
        Code::Unauthenticated.because(
            "no credential",
            "set DELEGATION_BEARER, or DELEGATION_TOKEN to what `delegation principal token` prints",
        )
    }

    /// The error for a caller who presents no bearer to an operation that needs one.
    pub fn no_bearer() -> Error {
        Code::ChainInvalid.because(
            "no bearer: neither DELEGATION_BEARER nor DELEGATION_BEARER_FILE is set",
            "DELEGATION_BEARER=$(delegation grant mint -q) && export DELEGATION_BEARER",
        )
    }
}

/// Someone who can open the ledger's file, and so could read all of it anyway.
#[derive(Clone)]
pub struct Local {
    /// The key that they point at. Nothing is proved until they sign with it.
    pub key: Option<KeyId>,
}
