//! Signing in. A sign-in is a token that mints nothing, kept in a cookie. So it can be listed and revoked like any other, and it cannot approve.

use super::site::{Origin, Site};
use crate::{
    host::{self, lock},
    http::{
        reading,
        status_code::{self, status},
        worker::{Lane, Worker},
    },
    model::{
        Code, Digest, Error, Explain, PrincipalRef, Result, Secret, TOKEN_PREFIX, Terms,
        TokenTerms, text,
    },
    ops::{
        Batch, Credentials,
        routes::Routed,
        sign_ins::{AskForLink, LINK_SECONDS, SIGN_IN_SECONDS, SignInLink},
    },
};
use axum::{
    Extension, Router,
    body::Bytes,
    http::{HeaderMap, header},
    response::{IntoResponse, Response},
    routing::post,
};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::json;
use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex, MutexGuard},
    time::{Duration, Instant},
};

/// The links that have been printed and not yet opened. A restart forgets them.
pub struct SignIns {
    site: Arc<Site>,
    reader: Arc<Worker>,
    /// By the digest of the token, so that one token has one link, and the table is bounded.
    links: Mutex<BTreeMap<Digest, Link>>,
}

struct Link {
    code_sha256: Digest,
    token: Secret,
    made: Instant,
}

#[derive(Deserialize)]
struct ByLink {
    code: Secret,
}

#[derive(Deserialize)]
struct ByPasskey {
    principal_ref: PrincipalRef,
}

/// The routes that a page calls.
pub fn for_browsers(sign_ins: &Arc<SignIns>) -> Router {
    let sign_ins = sign_ins.clone();
    let by_link =
        async move |Extension(origin), body: Bytes| answer(sign_ins.open_link(&origin, &body));
    let by_passkey =
        async |Extension(origin), body: Bytes| answer(terms_for_passkey(&origin, &body));
    Router::new()
        .route("/console/sign-in/link", post(by_link))
        .route("/console/sign-in/passkey", post(by_passkey))
}

/// The route that `delegation console` calls, with a token that it has just signed for.
pub fn for_the_command_line(sign_ins: &Arc<SignIns>) -> Router {
    let sign_ins = sign_ins.clone();
    let make = async move |headers: HeaderMap| answer(sign_ins.make_link(&headers).await);
    Router::new().route(AskForLink::ROUTE.path, post(make))
}

impl SignIns {
    pub fn new(site: Arc<Site>, reader: Arc<Worker>) -> Self {
        Self {
            site,
            reader,
            links: Mutex::default(),
        }
    }

    fn unexpired(&self) -> MutexGuard<'_, BTreeMap<Digest, Link>> {
        let mut links = lock(&self.links);
        links.retain(|_, link| link.made.elapsed() < Duration::from_secs(LINK_SECONDS));
        links
    }

    async fn make_link(&self, headers: &HeaderMap) -> Result<Response> {
        let token = reading::token(headers).ok_or_else(Credentials::lacking)?;
        let credentials = Credentials {
            token: Some(token.clone()),
            ..Credentials::default()
        };
        let check = move |batch: &mut Batch| {
            Ok(batch
                .call(&credentials, AskForLink {})?
                .map(|_| (200, String::new())))
        };
        self.reader.run(Lane::Ordinary, Box::new(check)).await?;

        let by_name = || Some(self.site.origin_of(headers)?.by_name());
        let address = self
            .site
            .public_url
            .clone()
            .or_else(by_name)
            .ok_or_else(|| {
                Code::Invalid.because(
                    "the server does not know its own address",
                    "start it with --public-url",
                )
            })?;
        let code = Secret::new("", host::random()?);
        let link = Link {
            code_sha256: code.digest(),
            token: token.clone(),
            made: Instant::now(),
        };
        self.unexpired().insert(token.digest(), link);
        let url = format!(
            "{}/console#code={}",
            address.origin().ascii_serialization(),
            code.reveal()
        );
        as_json(&SignInLink { url })
    }

    fn open_link(&self, origin: &Origin, body: &[u8]) -> Result<Response> {
        let code_sha256 = read::<ByLink>(body)?.code.digest();
        let mut links = self.unexpired();
        let Some((_, link)) = links
            .extract_if(.., |_, link| link.code_sha256 == code_sha256)
            .next()
        else {
            return Err(Code::Unauthenticated.because(
                "that link has been used, or has expired. Run `delegation console` for another",
                "delegation console",
            ));
        };
        Ok((origin.cookie(&link.token), as_json(&json!({}))?).into_response())
    }
}

/// The cookie is worthless until that principal's passkey has signed these terms.
fn terms_for_passkey(origin: &Origin, body: &[u8]) -> Result<Response> {
    let token = Secret::new(TOKEN_PREFIX, host::random()?);
    let terms = TokenTerms {
        token_id: host::fresh()?,
        principal_ref: read::<ByPasskey>(body)?.principal_ref,
        secret_sha256: token.digest(),
        ttl_seconds: SIGN_IN_SECONDS,
        mint: None,
    };
    let terms_sha256 = Digest::of_json(&Terms::TokenIssue(terms.clone()))?;
    let answer = as_json(&json!({ "terms": terms, "terms_sha256": terms_sha256 }))?;
    Ok((origin.cookie(&token), answer).into_response())
}

fn read<T: DeserializeOwned>(body: &[u8]) -> Result<T> {
    serde_json::from_slice(body).explain(
        Code::Invalid,
        "the request",
        "use the console's own pages",
    )
}

fn as_json(value: &impl serde::Serialize) -> Result<Response> {
    Ok((
        [(header::CONTENT_TYPE, "application/json")],
        text::json(value)?,
    )
        .into_response())
}

fn answer(result: Result<Response>) -> Response {
    result.unwrap_or_else(|error: Error| {
        let code = status_code::typed(status(error.code));
        (code, as_json(&error).unwrap_or_default()).into_response()
    })
}
