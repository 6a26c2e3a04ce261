//! From a reply, or an error, to an HTTP response.

use super::{
    status_code::{status, typed},
    worker::Reply,
};
use crate::model::{Error, Result, text};
use axum::{
    body::Body,
    http::{HeaderValue, header},
    response::Response,
};

/// An error's reply, under a status other than its code's.
pub fn refusal(status: u16, error: &Error) -> Result<Reply> {
    Ok((status, text::json(error)?))
}

pub fn respond(reply: Result<Reply>) -> Response {
    let (status, body) = reply
        .or_else(|error| refusal(status(error.code), &error))
        .unwrap_or((503, String::new()));
    let mut response = Response::new(Body::from(body));
    *response.status_mut() = typed(status);
    let challenge = (status == 401).then_some((header::WWW_AUTHENTICATE, "Bearer"));
    let headers = [
        (header::CONTENT_TYPE, "application/json"),
        (header::CACHE_CONTROL, "no-store"),
    ]
    .into_iter()
    .chain(challenge);
    response
        .headers_mut()
        .extend(headers.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}
