//! What an HTTP request says: who sends it, and the fields of its operation.

use crate::{
    client::headers,
    model::{Code, Explain, Result, Secret, Tenant},
    ops::{Credentials, routes::Route},
    request::json_shape::{Fields, Shape},
};
use axum::{
    body::Bytes,
    extract::{RawPathParams, rejection::RawPathParamsRejection},
    http::{HeaderMap, header::AUTHORIZATION, request::Parts},
};

/// The token in the Authorization header. Under another scheme it is empty, and so is refused as an unknown one.
pub fn token(headers: &HeaderMap) -> Option<Secret> {
    let value = headers.get(AUTHORIZATION)?.to_str().unwrap_or_default();
    let token = match value.split_once(' ') {
        Some((scheme, token)) if scheme.eq_ignore_ascii_case("bearer") => token,
        _ => "",
    };
    Some(Secret::presented(token))
}

pub fn credentials(route: Route, head: &Parts, tenant: &Tenant) -> Result<Credentials> {
    let header = |name: &str| {
        head.headers
            .get(name)
            .map(|value| value.to_str().unwrap_or_default())
    };
    let credentials = Credentials {
        token: token(&head.headers),
        bearer: header(headers::BEARER).map(Secret::presented),
        local: None,
        job: None,
    };
    if route.needs_credential() && credentials.token.is_none() && credentials.bearer.is_none() {
        return Err(Credentials::lacking());
    }
    let ours = header(headers::TENANT).is_none_or(|named| named == &**tenant);
    Code::Disabled.unless(
        ours,
        "this server does not have that tenant",
        "unset DELEGATION_TENANT",
    )?;
    Ok(credentials)
}

const FORM_HINT: &str = "send one JSON object; GET /openapi.json gives its form";

/// The fields that the path and the query give.
pub fn named_values(
    head: &Parts,
    path: Result<RawPathParams, RawPathParamsRejection>,
) -> Result<Vec<(String, String)>> {
    let path = path.explain(Code::Invalid, "the path", FORM_HINT)?;
    let query =
        url::form_urlencoded::parse(head.uri.query().unwrap_or_default().as_bytes()).into_owned();
    Ok(path
        .iter()
        .map(|(name, text)| (name.to_owned(), text.to_owned()))
        .chain(query)
        .collect())
}

pub fn fields(shape: &Shape, body: &Bytes, named: Vec<(String, String)>) -> Result<Fields> {
    let mut fields: Fields = if body.is_empty() {
        Fields::new()
    } else {
        serde_json::from_slice(body).explain(Code::Invalid, "the body", FORM_HINT)?
    };
    for (name, text) in named {
        let once = fields
            .insert(name.clone(), shape.typed(&name, &text))
            .is_none();
        Code::Invalid.unless(once, format_args!("`{name:.64}` is given twice"), FORM_HINT)?;
    }
    Ok(fields)
}
