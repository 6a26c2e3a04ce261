//! What has to hold of the server's parsers on any input. `src/fuzz.rs` runs these.
#![allow(clippy::unwrap_used)]

use super::{id_token::IdToken, reading};
use crate::{
    model::Secret,
    ops::{actions::ActionRequest, audit, mint::Mint},
    request::json_shape::Shape,
};
use axum::body::Bytes;
use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use jsonwebtoken::jwk::Jwk;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use std::sync::LazyLock;

/// The lines are a token's header, its claims, its signature and the issuer's key.
/// No signature is good for other claims, or once its header has changed.
pub fn oidc_token(bytes: &[u8]) -> Option<()> {
    let lines: Vec<&str> = str::from_utf8(bytes).ok()?.split('\n').collect();
    let [header, claims, signature, key] = lines[..] else {
        return None;
    };
    let key: Jwk = serde_json::from_str(key).ok()?;
    let verify = |header: &str, claims: &str| {
        let [header, claims] = [header, claims].map(|part| URL_SAFE_NO_PAD.encode(part));
        let token = Secret::presented(&format!("{header}.{claims}.{signature}"));
        IdToken::read(token)
            .ok()?
            .signed_by(std::slice::from_ref(&key))
    };
    verify(header, claims)?;
    assert!(verify(header, &format!("{claims} ")).is_none());
    assert!(verify(&format!("{header} "), claims).is_none());
    Some(())
}

/// The input is a query, a line feed and a body, as the console's forms send them too.
/// A request that is read has no field that its operation lacks.
pub fn rest_request(bytes: &[u8]) -> Option<()> {
    static MINT: LazyLock<Shape> = LazyLock::new(Shape::of::<Mint>);
    static ACTION: LazyLock<Shape> = LazyLock::new(Shape::of::<ActionRequest>);
    static LIST: LazyLock<Shape> = LazyLock::new(Shape::of::<audit::List>);
    let (query, body) = str::from_utf8(bytes).ok()?.split_once('\n')?;
    let each = [
        read_as::<Mint>(&MINT, query, body),
        read_as::<ActionRequest>(&ACTION, query, body),
        read_as::<audit::List>(&LIST, query, body),
    ];
    each.into_iter().flatten().next()
}

fn read_as<T: DeserializeOwned + JsonSchema>(shape: &Shape, query: &str, body: &str) -> Option<()> {
    let named = url::form_urlencoded::parse(query.as_bytes()).into_owned();
    let mut fields = reading::fields(shape, &Bytes::from(body.to_owned()), named.collect()).ok()?;
    shape.read::<T>(fields.clone()).ok()?;
    fields.insert("misspelt".into(), 1.into());
    assert!(shape.read::<T>(fields).is_err());
    Some(())
}
