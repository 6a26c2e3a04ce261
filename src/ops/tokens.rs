//! Tokens, with which a script lists, proposes and narrows as a principal.

use super::{Access, Cx, Operation, Paging, approvals::Signed, list};
use crate::{
    ledger::Selection,
    model::{
        Code, ConsentId, Event, Principal, PrincipalRef, Result, State, Status, Terms, Time, Token,
        TokenId, TokenTerms,
    },
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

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

list!(Tokens, "delegation.token_list/v1", tokens: TokenView);

fn view(cx: &Cx, token: &Token) -> Result<TokenView> {
    let Token {
        token_id,
        principal_ref,
        mint,
        created,
        expires_at,
        ..
    } = token.clone();
    let revoked_at = token
        .revoked_at
        .into_iter()
        .chain(cx.tx.need::<Principal>(&principal_ref)?.revoked_at)
        .min();
    let status = Status::of(revoked_at, Some(expires_at), cx.now);
    Ok(TokenView {
        schema: "delegation.token/v1".into(),
        token_id,
        principal_ref,
        mint,
        status,
        created,
        expires_at,
        revoked_at,
    })
}

/// Files and approves in one step. The client makes the secret, and sends only its digest.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Issue {
    pub terms: TokenTerms,
    #[serde(flatten)]
    pub signed: Signed,
}

impl Operation for Issue {
    type Output = TokenView;
    const ACCESS: Access = Access::Sign;

    fn run(self, cx: &mut Cx) -> Result<TokenView> {
        cx.enact(Terms::TokenIssue(self.terms.clone()), self.signed)?;
        view(cx, &*cx.tx.need(&self.terms.token_id)?)
    }
}

#[derive(Serialize, Deserialize, JsonSchema, clap::Args)]
pub struct List {
    #[command(flatten)]
    #[serde(flatten)]
    pub paging: Paging,
}

impl Operation for List {
    type Output = Tokens;
    const ACCESS: Access = Access::Read;

    fn run(self, cx: &mut Cx) -> Result<Tokens> {
        let pick = |token: Token| {
            cx.caller
                .owns(&token.principal_ref)
                .then(|| view(cx, &token))
                .transpose()
        };
        Ok(Tokens::new(
            cx,
            cx.tx.page(Selection::All, &self.paging, pick)?,
        ))
    }
}

#[derive(Serialize, Deserialize, JsonSchema, clap::Args)]
pub struct Revoke {
    /// The token's id, as `principal tokens` prints it
    pub token_id: TokenId,
}

impl Operation for Revoke {
    type Output = TokenView;
    const ACCESS: Access = Access::Narrow;

    fn run(self, cx: &mut Cx) -> Result<TokenView> {
        let token = cx.find::<Token>(&self.token_id, Code::UnknownToken, |token| {
            Ok(cx.caller.owns(&token.principal_ref))
        })?;
        if view(cx, &token)?.revoked_at.is_none() {
            let (token_id, principal_ref) = (token.token_id.clone(), token.principal_ref.clone());
            cx.log(Event::TokenRevoked {
                token_id,
                principal_ref,
                by: cx.caller.by(),
            })?;
        }
        view(cx, &*cx.tx.need(&self.token_id)?)
    }
}
