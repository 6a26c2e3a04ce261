//! The public keys of OIDC issuers: found by discovery, kept for a while, and fetched again when they rotate.

use super::id_token::IdToken;
use crate::{
    client::fetch,
    decide::workloads::{SignedClaims, refused},
    host::lock,
    model::{Code, Issuer, Result, is_loopback},
};
use anyhow::{Context, ensure};
use jsonwebtoken::jwk::Jwk;
use serde::Deserialize;
use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};
use url::Url;

/// A key that its issuer has withdrawn is trusted for no longer than this.
const KEEP_KEYS: Duration = Duration::from_secs(300);
/// Anybody can send a token that no known key has signed, so an issuer is asked at most this often in `WINDOW`.
const MAX_FETCHES: usize = 6;
const WINDOW: Duration = Duration::from_secs(60);
/// For each of the two requests, so that both end before a client gives up.
const FETCH_TIME: Duration = Duration::from_millis(1700);
const MAX_KEYS: usize = 32;

/// What is known of each issuer that has been asked about.
#[derive(Default)]
pub struct IssuerKeys(Mutex<HashMap<Issuer, Arc<Source>>>);

#[derive(Default)]
struct Source {
    /// Held during a fetch, so that tokens which arrive together share it.
    turn: Arc<tokio::sync::Mutex<()>>,
    known: Mutex<Known>,
}

#[derive(Default)]
struct Known {
    /// The keys, and when they were fetched.
    keys: Option<(Arc<[Jwk]>, Instant)>,
    /// When each recent fetch ended.
    fetches: Vec<Instant>,
    /// Why the last one failed, if it did.
    trouble: Option<String>,
}

impl IssuerKeys {
    /// The token's claims, if its issuer signed them. The caller has checked that the policy lists that issuer.
    pub async fn verify(&self, token: IdToken) -> Result<SignedClaims> {
        let arrived = Instant::now();
        let token = Arc::new(token);
        let source = Arc::clone(lock(&self.0).entry(token.issuer.clone()).or_default());
        if let Some(claims) = source.try_known_keys(&token).await {
            return Ok(claims);
        }
        source.refresh(&token.issuer, arrived).await;
        if let Some(claims) = source.try_known_keys(&token).await {
            return Ok(claims);
        }
        match &lock(&source.known).trouble {
            None => Err(refused("none of its issuer's keys signed it")),
            Some(trouble) => Err(Code::Unavailable.because(
                format_args!("cannot get the keys of {}: {trouble}", token.issuer),
                "try again; the server has to be able to reach the issuer",
            )),
        }
    }
}

impl Source {
    async fn try_known_keys(&self, token: &Arc<IdToken>) -> Option<SignedClaims> {
        let keys = lock(&self.known).keys_at(Instant::now())?;
        let token = token.clone();
        let checking = tokio::task::spawn_blocking(move || token.signed_by(&keys));
        checking.await.ok()?
    }

    /// The fetch holds the turn and notes its own end, so it is counted even if the caller hangs up.
    async fn refresh(self: &Arc<Self>, issuer: &Issuer, arrived: Instant) {
        let turn = self.turn.clone().lock_owned().await;
        if !lock(&self.known).may_fetch(arrived, Instant::now()) {
            return;
        }
        let (source, issuer) = (self.clone(), issuer.clone());
        let fetching = tokio::task::spawn_blocking(move || {
            let fetched = fetch_keys(&issuer);
            lock(&source.known).note(fetched, Instant::now());
            drop(turn);
        });
        // A fetch that did not finish has added no key.
        let _ = fetching.await;
    }
}

impl Known {
    fn keys_at(&self, now: Instant) -> Option<Arc<[Jwk]>> {
        let (keys, fetched) = self.keys.as_ref()?;
        (now.duration_since(*fetched) < KEEP_KEYS).then(|| keys.clone())
    }

    fn may_fetch(&mut self, arrived: Instant, now: Instant) -> bool {
        self.fetches
            .retain(|ended| now.duration_since(*ended) < WINDOW);
        let was_just_fetched = self.fetches.last().is_some_and(|ended| *ended > arrived);
        !was_just_fetched && self.fetches.len() < MAX_FETCHES
    }

    fn note(&mut self, fetched: anyhow::Result<Vec<Jwk>>, now: Instant) {
        self.fetches.push(now);
        self.trouble = fetched.as_ref().err().map(|error| format!("{error:#}"));
        if let Ok(keys) = fetched {
            self.keys = Some((keys.into(), now));
        }
    }
}

#[derive(Deserialize)]
struct Discovery {
    issuer: String,
    jwks_uri: String,
}

#[derive(Deserialize)]
struct KeySet {
    keys: Vec<serde_json::Value>,
}

fn fetch_keys(issuer: &Issuer) -> anyhow::Result<Vec<Jwk>> {
    let base = issuer.trim_end_matches('/');
    let address = Url::parse(&format!("{base}/.well-known/openid-configuration"))?;
    let discovery: Discovery =
        fetch::json(&address, None, FETCH_TIME).context("its discovery document")?;
    ensure!(
        discovery.issuer == **issuer,
        "its discovery document is another issuer's"
    );
    let keys_at = Url::parse(&discovery.jwks_uri).context("its jwks_uri")?;
    ensure!(
        is_loopback(&address) || !is_loopback(&keys_at),
        "its jwks_uri leads to this machine"
    );
    let set: KeySet = fetch::json(&keys_at, None, FETCH_TIME).context("its key set")?;
    ensure!(set.keys.len() <= MAX_KEYS, "it has over {MAX_KEYS} keys");
    // A key of a kind that is not known here must not spoil the others.
    let keys = set.keys.into_iter().map(serde_json::from_value);
    Ok(keys.flatten().collect())
}

#[cfg(test)]
mod tests {
    use super::{KEEP_KEYS, Known, MAX_FETCHES, WINDOW};
    use std::time::Instant;

    #[test]
    fn old_keys_are_not_used_though_the_issuer_is_down_and_fetching_resumes_after_the_window() {
        let (mut known, start) = (Known::default(), Instant::now());
        known.note(Ok(Vec::new()), start);
        for _ in 1..MAX_FETCHES {
            assert!(known.may_fetch(start, start));
            known.note(Err(anyhow::anyhow!("down")), start);
        }
        assert!(!known.may_fetch(start, start));
        assert!(known.may_fetch(start + WINDOW, start + WINDOW));
        assert!(known.keys_at(start + WINDOW).is_some());
        assert!(known.keys_at(start + KEEP_KEYS).is_none());
    }
}
