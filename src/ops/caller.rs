//! Who is asking, and what is theirs to see and narrow.

use super::{Access, Cx, Refusal};
use crate::{
    decide::chain::Chain,
    ledger::Tx,
    model::{
        Attribution, Code, Credential, Error, Event, Grant, Principal, PrincipalRef, Result, Role,
        Row, Secret, State, Status, Time, Token, Via,
    },
};
use std::rc::Rc;

/// What a surface knows of its caller. No request names its own principal.
#[derive(Clone, Default)]
pub struct Credentials {
    pub bearer: Option<Secret>,
    pub token: Option<Secret>,
    pub local: Option<Local>,
}

impl Credentials {
    pub fn lacking() -> Error {
        let hint = "set DELEGATION_BEARER, or DELEGATION_TOKEN to what `delegation principal token` prints";
        Code::Unauthenticated.because("no credential", hint)
    }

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
    /// Whose key they point at. Nothing is proved until they sign with it.
    pub key: Option<PrincipalRef>,
}

pub enum Caller {
    Local(Option<PrincipalRef>),
    Token(Rc<Token>, Rc<Principal>),
    Bearer(Chain),
    /// The operation checks its own proof, or needs none.
    Anybody,
}

impl Caller {
    pub(super) fn identify(
        tx: &Tx,
        credentials: &Credentials,
        access: Access,
        now: Time,
    ) -> Result<Self> {
        match (access, credentials) {
            (Access::Public | Access::Sign | Access::Act | Access::ReadOwn, _) => Ok(Self::Anybody),
            (
                _,
                Credentials {
                    token: Some(token), ..
                },
            ) => Self::by_token(tx, token, now)?.ok_or_else(|| {
                Code::Unauthenticated.because(
                    "the token is unknown, expired or revoked",
                    "unset DELEGATION_TOKEN, or make another: delegation principal token",
                )
            }),
            (
                _,
                Credentials {
                    local: Some(local), ..
                },
            ) => Ok(Self::Local(local.key.clone())),
            (
                _,
                Credentials {
                    bearer: Some(bearer),
                    ..
                },
            ) => {
                let chain = presented(tx, bearer)?;
                chain.check_not_dead(now)?;
                Ok(Self::Bearer(chain))
            }
            _ => Err(Credentials::lacking()),
        }
    }

    fn by_token(tx: &Tx, secret: &Secret, now: Time) -> Result<Option<Self>> {
        let Some(id) = tx
            .get::<Credential>(&secret.digest())?
            .and_then(|known| known.token_id.clone())
        else {
            return Ok(None);
        };
        let token = tx.need::<Token>(&id)?;
        let principal = tx.need::<Principal>(&token.principal_ref)?;
        let status = Status::of(
            token.revoked_at.or(principal.revoked_at),
            Some(token.expires_at),
            now,
        );
        Ok((status == Status::Active).then_some(Self::Token(token, principal)))
    }

    /// The principal that the caller is, or acts for.
    pub fn principal(&self) -> Option<&PrincipalRef> {
        match self {
            Self::Local(key) => key.as_ref(),
            Self::Token(_, principal) => Some(&principal.principal_ref),
            Self::Bearer(chain) => Some(&chain.grant.principal_ref),
            Self::Anybody => None,
        }
    }

    pub fn sees_all(&self) -> bool {
        match self {
            Self::Local(_) => true,
            Self::Token(_, principal) => principal.role == Role::Admin,
            Self::Bearer(_) | Self::Anybody => false,
        }
    }

    /// Whether a principal's records are the caller's to see and narrow.
    pub fn owns(&self, owner: &PrincipalRef) -> bool {
        self.sees_all() || matches!(self, Self::Token(token, _) if token.principal_ref == *owner)
    }

    pub fn owns_grant(&self, chain: &Chain) -> bool {
        self.owns(&chain.grant.principal_ref)
            || matches!(self, Self::Bearer(own) if chain.descends_from(&own.grant.grant_id))
    }

    pub fn by(&self) -> Attribution {
        match self {
            Self::Local(key) => Attribution {
                by: key.as_deref().unwrap_or("local").into(),
                via: Via::Local,
            },
            Self::Token(token, _) => Attribution {
                by: token.principal_ref.to_string(),
                via: Via::Token,
            },
            Self::Bearer(chain) => Attribution {
                by: chain.grant.grant_id.to_string(),
                via: Via::Bearer,
            },
            Self::Anybody => Attribution {
                by: "nobody".into(),
                via: Via::Key,
            },
        }
    }
}

/// The chain behind a bearer, whether or not it still holds.
fn presented(tx: &Tx, bearer: &Secret) -> Result<Chain> {
    let known = tx.get::<Credential>(&bearer.digest())?;
    let Some(Credential {
        grant_id: Some(grant_id),
        lease,
        ..
    }) = known.as_deref()
    else {
        return Err(Code::ChainInvalid.because(
            "the bearer is not one of this ledger's",
            "delegation grant mint",
        ));
    };
    tx.get::<Grant>(grant_id)?.ok_or_else(|| {
        Code::ChainInvalid.because(
            format_args!("grant {grant_id} has not been approved"),
            "delegation proposal approve",
        )
    })?;
    Chain::leased(tx, grant_id, lease.as_ref())
}

impl Cx<'_, '_> {
    pub(super) fn bearer(&self) -> Result<Chain> {
        presented(
            self.tx,
            self.credentials
                .bearer
                .as_ref()
                .ok_or_else(Credentials::no_bearer)?,
        )
    }

    /// The bearer, unless it is revoked or has expired.
    pub(super) fn live_bearer(&self) -> Result<Chain> {
        let chain = self.bearer()?;
        chain.check_not_dead(self.now)?;
        Ok(chain)
    }

    /// Has `event` logged although the operation is about to fail. A dead bearer gets only so many.
    pub(super) fn log_refusal(&mut self, chain: &Chain, event: Event) {
        let dead_grant = chain
            .is_dead(self.now)
            .then(|| chain.grant.grant_id.clone());
        self.refusal = Some(Refusal { event, dead_grant });
    }

    /// The bearer, if work is not halted and its grant and leases hold.
    pub(super) fn working_bearer(&self) -> Result<Chain> {
        self.gate.open()?;
        self.bearer()
            .and_then(|chain| chain.check_usable_with_leases(self.now).map(|()| chain))
    }

    /// The enrolled principal that the caller is, or acts for.
    pub(super) fn me(&self) -> Result<Rc<Principal>> {
        let me = self.caller.principal().ok_or_else(|| {
            Code::KeyUnavailable.because(
                "there is no key to read, so nothing says who you are",
                "pass --key FILE, or set DELEGATION_KEY",
            )
        })?;
        self.tx
            .get::<Principal>(me)?
            .filter(|me| me.revoked_at.is_none())
            .ok_or_else(|| {
                Code::PrincipalMismatch.because(
                    "your key is not enrolled",
                    "an admin runs: delegation principal add --public-key FILE --approve",
                )
            })
    }

    /// A record that the caller may see. One that is hidden is answered exactly like one that does not exist.
    pub(super) fn find<R: Row>(
        &self,
        id: &str,
        code: Code,
        visible: impl Fn(&Rc<R>) -> Result<bool>,
    ) -> Result<Rc<R>> {
        match self.tx.get::<R>(id)? {
            Some(row) if visible(&row)? => Ok(row),
            _ => {
                let list = match code {
                    Code::UnknownAgent => "agent identity list".into(),
                    Code::UnknownToken => "principal tokens".into(),
                    _ => format!("{} list", R::TABLE.trim_end_matches('s')),
                };
                Err(code.because(
                    format_args!("no such {}", R::TABLE.trim_end_matches('s')),
                    format_args!("delegation {list}"),
                ))
            }
        }
    }
}
