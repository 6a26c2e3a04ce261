//! Which requests are the console's own: the Host that they name, the Origin that they come from, and their cookie.

use crate::{
    client::headers,
    model::{Code, Secret, text},
    ops::sign_ins::SIGN_IN_SECONDS,
};
use axum::{
    extract::{Request, State},
    http::{HeaderMap, HeaderValue, Method, StatusCode, header},
    middleware::Next,
    response::{IntoResponse, Redirect, Response},
};
use std::sync::Arc;
use url::Url;

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; \
    form-action 'self'; base-uri 'none'; frame-ancestors 'none'";
const HEADERS: [(&str, &str); 7] = [
    ("content-security-policy", POLICY),
    ("cache-control", "no-store"),
    ("referrer-policy", "same-origin"),
    ("x-content-type-options", "nosniff"),
    ("x-frame-options", "DENY"),
    ("cross-origin-opener-policy", "same-origin"),
    ("cross-origin-resource-policy", "same-origin"),
];

/// Where the console is reached: at `localhost`, and at the server's public address if it has one.
pub struct Site {
    pub public_url: Option<Url>,
    /// Whether it runs on the machine that has the runs' snapshots.
    pub is_personal: bool,
}

/// The origin that a request was made to, once that has been checked.
#[derive(Clone)]
pub struct Origin(pub Url);

impl Site {
    /// Any other Host could be a name that somebody has pointed at this machine.
    pub(super) fn origin_of(&self, headers: &HeaderMap) -> Option<Origin> {
        let host = headers.get(header::HOST)?.to_str().ok()?;
        let named = |scheme: &str| Url::parse(&format!("{scheme}://{host}")).ok();
        if let Some(public) = &self.public_url
            && named(public.scheme()).is_some_and(|named| named.origin() == public.origin())
        {
            return named(public.scheme()).map(Origin);
        }
        let local = named("http")?;
        let is_local = matches!(local.host_str(), Some("localhost" | "127.0.0.1" | "[::1]"));
        is_local.then_some(Origin(local))
    }
}

impl Origin {
    /// A browser keeps one jar for all of a host's ports, so each port's cookie has a name of its own.
    fn cookie_name(&self) -> String {
        format!(
            "delegation-{}",
            self.0.port_or_known_default().unwrap_or_default()
        )
    }

    /// The header that signs a browser in.
    pub(super) fn cookie(&self, token: &Secret) -> [(header::HeaderName, String); 1] {
        let secure = if self.0.scheme() == "https" {
            "; Secure"
        } else {
            ""
        };
        // It is `Lax`, so that a notification's link arrives signed in. No GET changes anything.
        let cookie = format!(
            "{}={}; Path=/console; Max-Age={SIGN_IN_SECONDS}; HttpOnly; SameSite=Lax{secure}",
            self.cookie_name(),
            token.reveal()
        );
        [(header::SET_COOKIE, cookie)]
    }

    pub(super) fn token_in(&self, headers: &HeaderMap) -> Option<Secret> {
        let name = self.cookie_name();
        let cookies = headers
            .get_all(header::COOKIE)
            .iter()
            .filter_map(|all| all.to_str().ok());
        let mut pairs = cookies
            .flat_map(|all| all.split(';'))
            .filter_map(|one| one.trim().split_once('='));
        pairs
            .find(|(own, _)| *own == name)
            .map(|(_, token)| Secret::presented(token))
    }

    /// The same place under the name `localhost`, since a passkey cannot belong to a bare address.
    pub(super) fn by_name(&self) -> Url {
        let mut url = self.0.clone();
        if url.domain().is_none() {
            let _ = url.set_host(Some("localhost"));
        }
        url
    }
}

/// Stands before every route of the console. Behind it, the cookie is the only credential.
pub async fn guard(State(site): State<Arc<Site>>, mut request: Request, next: Next) -> Response {
    let mut response = match admit(&site, &mut request) {
        Ok(()) => next.run(request).await,
        Err(refusal) => *refusal,
    };
    for (name, value) in HEADERS {
        response
            .headers_mut()
            .insert(name, HeaderValue::from_static(value));
    }
    response
}

fn admit(site: &Site, request: &mut Request) -> Result<(), Box<Response>> {
    let Some(origin) = site.origin_of(request.headers()) else {
        return Err(refuse(
            "the console is not served under that name",
            "start the server with --public-url, and have its proxy pass the Host header on",
        ));
    };
    let only_looks = matches!(*request.method(), Method::GET | Method::HEAD);
    let own = origin.0.origin().ascii_serialization();
    let is_from_here = match request.headers().get(header::ORIGIN) {
        Some(from) => *from == own,
        None => only_looks,
    };
    if !is_from_here {
        return Err(refuse(
            "that request came from another site",
            "use the console's own pages",
        ));
    }
    let wants_a_page = request
        .headers()
        .get("sec-fetch-mode")
        .is_some_and(|mode| mode == "navigate");
    if only_looks && wants_a_page && origin.0.domain().is_none() {
        let path = request
            .uri()
            .path_and_query()
            .map_or("/console", |path| path.as_str());
        let address = origin.by_name().origin().ascii_serialization() + path;
        return Err(Redirect::temporary(&address).into_response().into());
    }

    let token = origin.token_in(request.headers());
    let headers = request.headers_mut();
    headers.remove(headers::BEARER);
    headers.remove(header::AUTHORIZATION);
    if let Some(Ok(value)) = token.map(|token| format!("Bearer {}", token.reveal()).parse()) {
        headers.insert(header::AUTHORIZATION, value);
    }
    request.extensions_mut().insert(origin);
    Ok(())
}

fn refuse(cause: &str, hint: &str) -> Box<Response> {
    let body = text::json(&Code::Invalid.because(cause, hint)).unwrap_or_default();
    let json = [(header::CONTENT_TYPE, "application/json")];
    (StatusCode::FORBIDDEN, json, body).into_response().into()
}
