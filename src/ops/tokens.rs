//! Tokens, with which a script lists, proposes and narrows as a principal.

use super::{
    Access, Credentials, Operation, Paging,
    callers::{Anybody, Viewer},
    context::Cx,
    filter::{Filter, Owners},
    lists::{list, passes},
    logging::log,
    signatures::{self, Signed},
    visibility::find_token,
};
use crate::{
    ledger::Selection,
    model::{
        ConsentId, Event, Principal, PrincipalRef, Result, State, Status, Terms, Time, Token,
        TokenId, TokenTerms,
    },
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

/// A token, without its secret, which the ledger never has.
#[skip_serializing_none]
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct TokenView {
    #[serde(default)]
    pub schema: String,
    pub token_id: TokenId,
    pub principal_ref: PrincipalRef,
    pub mint: Option<ConsentId>,
    pub status: Status,
    pub created: Time,
    pub expires_at: Time,
    pub revoked_at: Option<Time>,
}

impl TokenView {
    pub(super) fn of(cx: &Cx, token: &Token) -> Result<Self> {
        // Removing a principal revokes their tokens too.
        let removed_at = cx.tx.need::<Principal>(&token.principal_ref)?.revoked_at;
        let revoked_at = token.revoked_at.into_iter().chain(removed_at).min();
        Ok(Self {
            schema: "delegation.token/v1".into(),
            token_id: token.token_id.clone(),
            principal_ref: token.principal_ref.clone(),
            mint: token.mint.clone(),
            status: Status::of(revoked_at, Some(token.expires_at), cx.now),
            created: token.created,
            expires_at: token.expires_at,
            revoked_at,
        })
    }

    fn load(cx: &Cx, id: &TokenId) -> Result<Self> {
        let token = cx.tx.need::<Token>(id)?;
        Self::of(cx, &token)
    }
}

list! {
    /// A page of tokens.
    Tokens, "delegation.token_list/v1", tokens: TokenView
}

/// Issues a token, by its principal's signature. The client makes the secret, and sends only its digest.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Issue {
    pub terms: TokenTerms,
    #[serde(flatten)]
    pub signed: Signed,
}

impl Operation for Issue {
    type Caller = Anybody;
    type Output = TokenView;
    const ACCESS: Access = Access::Sign;

    fn is_own_upkeep(&self, _: &Cx, _: &Viewer, caller: &PrincipalRef) -> Result<bool> {
        Ok(self.terms.principal_ref == *caller)
    }

    fn run(self, cx: &mut Cx, _: Anybody) -> Result<TokenView> {
        let token_id = self.terms.token_id.clone();
        signatures::enact(cx, Terms::TokenIssue(self.terms), self.signed)?;
        TokenView::load(cx, &token_id)
    }
}

/// Shows the token that the caller presents.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct ShowOwn {}

impl Operation for ShowOwn {
    type Caller = Viewer;
    type Output = TokenView;
    const ACCESS: Access = Access::Read;

    fn run(self, cx: &mut Cx, viewer: Viewer) -> Result<TokenView> {
        match viewer {
            Viewer::Token(token, _) => TokenView::of(cx, &token),
            Viewer::Local(_) | Viewer::Bearer(_) => Err(Credentials::lacking()),
        }
    }
}

// Lists the tokens that the caller may see.
#[skip_serializing_none]
#[derive(Default, Serialize, Deserialize, JsonSchema, clap::Args)]
pub struct List {
    /// Only those in this state
    #[arg(long)]
    pub status: Option<Status>,
    #[command(flatten)]
    #[serde(flatten)]
    pub filter: Filter,
    #[command(flatten)]
    #[serde(flatten)]
    pub paging: Paging,
}

impl Operation for List {
    type Caller = Viewer;
    type Output = Tokens;
    const ACCESS: Access = Access::Read;

    fn run(self, cx: &mut Cx, viewer: Viewer) -> Result<Tokens> {
        let wanted = self.filter.resolve(cx, &viewer)?;
        let page = cx.tx.page(Selection::All, &self.paging, |token: Token| {
            if !viewer.owns(&token.principal_ref) {
                return Ok(None);
            }
            let view = TokenView::of(cx, &token)?;
            let is_wanted = passes(&self.status, &view.status)
                && wanted.includes(token.created, || Owners::of_token(cx, &token))?;
            Ok(is_wanted.then_some(view))
        })?;
        Ok(Tokens::new(cx, page))
    }
}

// Revokes a token, and with it the grants that it minted.
#[derive(Serialize, Deserialize, JsonSchema, clap::Args)]
pub struct Revoke {
    /// The token's id, as `principal tokens` prints it
    pub token_id: TokenId,
}

impl Operation for Revoke {
    type Caller = Viewer;
    type Output = TokenView;
    const ACCESS: Access = Access::Narrow;

    fn is_own_upkeep(&self, cx: &Cx, viewer: &Viewer, caller: &PrincipalRef) -> Result<bool> {
        Ok(find_token(cx, viewer, &self.token_id)?.principal_ref == *caller)
    }

    fn run(self, cx: &mut Cx, viewer: Viewer) -> Result<TokenView> {
        let token = find_token(cx, &viewer, &self.token_id)?;
        if TokenView::of(cx, &token)?.revoked_at.is_none() {
            let revoked = Event::TokenRevoked {
                token_id: token.token_id.clone(),
                principal_ref: token.principal_ref.clone(),
                by: viewer.attribution(),
            };
            log(cx, revoked)?;
        }
        TokenView::load(cx, &self.token_id)
    }
}
