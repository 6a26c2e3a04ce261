//! Callers who look at records, narrow them, or propose changes.

use super::{
    bearer::{LiveBearer, attribution_of},
    caller::Caller,
};
use crate::{
    decide::{chain::Chain, keys},
    model::{
        Attribution, Code, Credential, KeyId, Principal, PrincipalRef, Result, Role, Secret, State,
        Status, Token, Via,
    },
    ops::{context::Cx, credentials::Credentials},
};
use std::sync::Arc;

/// Somebody with a live credential. What they may see depends on which it is.
pub enum Viewer {
    /// Can open the ledger's file, and may point at a key.
    Local(LocalKey),
    /// A live token, and its principal.
    Token(Arc<Token>, Arc<Principal>),
    /// A bearer that is neither revoked nor expired.
    Bearer(Chain),
}

/// Whom the key that the local user points at stands for.
pub enum LocalKey {
    Missing,
    Removed,
    Of(PrincipalRef),
}

impl LocalKey {
    fn resolve(cx: &Cx, key_id: Option<&KeyId>) -> Result<Self> {
        match key_id.map(|key_id| keys::holder(cx.tx, key_id)) {
            None => Ok(Self::Missing),
            Some(Ok(holder)) => Ok(Self::Of(holder)),
            // Looking and narrowing take no key, so a removed one must not stand in their way.
            Some(Err(refusal)) if refusal == keys::removed() => Ok(Self::Removed),
            Some(Err(trouble)) => Err(trouble),
        }
    }
}

impl<O> Caller<O> for Viewer {
    /// A token counts first, then access to the file, then a bearer.
    fn identify(cx: &Cx, credentials: &Credentials, op: &O) -> Result<Self> {
        if let Some(token) = &credentials.token {
            return Self::by_token(cx, token);
        }
        if let Some(local) = &credentials.local {
            return Ok(Self::Local(LocalKey::resolve(cx, local.key.as_ref())?));
        }
        if credentials.bearer.is_none() {
            return Err(Credentials::lacking());
        }
        let LiveBearer(chain) = LiveBearer::identify(cx, credentials, op)?;
        Ok(Self::Bearer(chain))
    }
}

impl Viewer {
    fn by_token(cx: &Cx, secret: &Secret) -> Result<Self> {
        let refused = || {
            Code::Unauthenticated.because(
                "the token is unknown, expired or revoked",
                "unset DELEGATION_TOKEN, or make another: delegation principal token",
            )
        };
        let known = cx.tx.get::<Credential>(&secret.digest())?;
        let Some(Credential {
            token_id: Some(token_id),
            ..
        }) = known.as_deref()
        else {
            return Err(refused());
        };
        let token = cx.tx.need::<Token>(token_id)?;
        let principal = cx.tx.need::<Principal>(&token.principal_ref)?;
        let revoked_at = token.revoked_at.or(principal.revoked_at);
        if Status::of(revoked_at, Some(token.expires_at), cx.now) != Status::Active {
            return Err(refused());
        }
        Ok(Self::Token(token, principal))
    }

    /// The principal that the viewer is, or acts for.
    pub fn principal_ref(&self) -> Option<&PrincipalRef> {
        match self {
            Self::Local(LocalKey::Of(holder)) => Some(holder),
            Self::Local(LocalKey::Missing | LocalKey::Removed) => None,
            Self::Token(_, principal) => Some(&principal.principal_ref),
            Self::Bearer(chain) => Some(&chain.grant.principal_ref),
        }
    }

    /// That principal's record, if they are enrolled.
    pub fn principal(&self, cx: &Cx) -> Result<Arc<Principal>> {
        if let Self::Local(LocalKey::Removed) = self {
            return Err(keys::removed());
        }
        let Some(principal_ref) = self.principal_ref() else {
            return Err(Code::KeyUnavailable.because(
                "there is no key to read, so nothing says who you are",
                "pass --key FILE, or set DELEGATION_KEY",
            ));
        };
        enrolled_principal(cx, principal_ref)
    }

    /// Whether every record is theirs to see and narrow. An auditor reaches no operation that narrows.
    pub fn sees_all(&self) -> bool {
        match self {
            Self::Local(_) => true,
            Self::Token(_, principal) => matches!(principal.role, Role::Admin | Role::Auditor),
            Self::Bearer(_) => false,
        }
    }

    /// Whether a principal's records are theirs to see and narrow. A bearer does not own its principal's.
    pub fn owns(&self, owner: &PrincipalRef) -> bool {
        match self {
            Self::Local(_) => true,
            Self::Token(token, _) => self.sees_all() || token.principal_ref == *owner,
            Self::Bearer(_) => false,
        }
    }

    /// Whether a grant is theirs to see and narrow. A bearer owns its grant and that grant's sub-grants.
    pub fn owns_grant(&self, chain: &Chain) -> bool {
        match self {
            Self::Bearer(own) => chain.descends_from(&own.grant.grant_id),
            Self::Local(_) | Self::Token(..) => self.owns(&chain.grant.principal_ref),
        }
    }

    /// How the log names them.
    pub fn attribution(&self) -> Attribution {
        match self {
            Self::Local(_) => Attribution {
                by: self.principal_ref().map_or("local", |holder| holder).into(),
                via: Via::Local,
            },
            Self::Token(token, _) => Attribution {
                by: token.principal_ref.to_string(),
                via: Via::Token,
            },
            Self::Bearer(chain) => attribution_of(chain),
        }
    }
}

/// The record of the principal whose key the caller uses, unless they were never enrolled or have been removed.
pub fn enrolled_principal(cx: &Cx, principal_ref: &PrincipalRef) -> Result<Arc<Principal>> {
    match cx.tx.get::<Principal>(principal_ref)? {
        Some(principal) if principal.revoked_at.is_none() => Ok(principal),
        _ => Err(Code::PrincipalMismatch.because(
            "your key is not enrolled",
            "an admin runs: delegation principal add --public-key FILE --approve",
        )),
    }
}

/// A viewer who is, or acts for, an enrolled principal.
pub struct Enrolled {
    pub viewer: Viewer,
    pub principal: Arc<Principal>,
}

impl<O> Caller<O> for Enrolled {
    fn identify(cx: &Cx, credentials: &Credentials, op: &O) -> Result<Self> {
        let viewer = Viewer::identify(cx, credentials, op)?;
        let principal = viewer.principal(cx)?;
        Ok(Self { viewer, principal })
    }
}

/// An admin's token, or the local user, who could change the file anyway. It holds the name that the log gives them.
///
/// For an operation that only reads, an auditor's token will do too.
pub struct Admin(pub Attribution);

/// An operation whose caller is an [`Admin`].
pub trait ForAdmins {
    /// What anybody else is told.
    const REFUSAL: &str;
    /// What they can do instead.
    const HINT: &str;
}

impl<O: ForAdmins> Caller<O> for Admin {
    fn identify(cx: &Cx, credentials: &Credentials, op: &O) -> Result<Self> {
        let viewer = Viewer::identify(cx, credentials, op)?;
        Code::PrincipalMismatch.unless(viewer.sees_all(), O::REFUSAL, O::HINT)?;
        Ok(Self(viewer.attribution()))
    }
}
