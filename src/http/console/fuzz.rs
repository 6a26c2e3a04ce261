//! What has to hold of the console's reading of headers on any input. `src/fuzz.rs` runs this.
#![allow(clippy::unwrap_used)]

use super::site::Site;
use axum::http::{HeaderMap, header};

/// The lines are the `Host` and the `Cookie`. The console is served under its own names only, and a token is one whole cookie's value.
pub fn headers(bytes: &[u8]) -> Option<()> {
    let (host, cookies) = str::from_utf8(bytes).ok()?.split_once('\n')?;
    let site = Site {
        public_url: "https://delegation.example.com".parse().ok(),
        is_personal: false,
    };
    let headers = HeaderMap::from_iter([
        (header::HOST, host.parse().ok()?),
        (header::COOKIE, cookies.parse().ok()?),
    ]);
    let origin = site.origin_of(&headers)?;
    let by_name = origin.by_name().origin().ascii_serialization();
    let is_local = by_name == "http://localhost" || by_name.starts_with("http://localhost:");
    assert!(is_local || by_name == "https://delegation.example.com");

    let token = origin.token_in(&headers)?;
    let [(_, set_cookie)] = origin.cookie(&token);
    let (cookie, attributes) = set_cookie.split_once(';').unwrap();
    assert!(attributes.starts_with(" Path=/console;"), "{cookie}");
    Some(())
}
