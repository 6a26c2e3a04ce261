//! Getting a small JSON document from somebody else's service.

use super::agent;
use crate::model::{is_loopback, is_protected};
use anyhow::{anyhow, ensure};
use serde::de::DeserializeOwned;
use std::time::Duration;
use ureq::Agent;
use url::Url;

const MAX_BYTES: u64 = 256 << 10;

/// The document at an https or loopback address. No redirect is followed, and no error repeats the answer.
pub fn json<T: DeserializeOwned>(
    url: &Url,
    bearer: Option<&str>,
    patience: Duration,
) -> anyhow::Result<T> {
    ensure!(is_protected(url), "the address is not https");
    let mut config = agent::config(patience);
    if is_loopback(url) {
        config = config.proxy(None);
    }
    let mut request = Agent::from(config.build()).get(url.as_str());
    if let Some(bearer) = bearer {
        request = request.header("authorization", format!("Bearer {bearer}"));
    }
    let mut answer = request.call()?;
    ensure!(answer.status() == 200, "it answered {}", answer.status());
    let body = answer.body_mut().with_config().limit(MAX_BYTES);
    serde_json::from_slice(&body.read_to_vec()?)
        .map_err(|_| anyhow!("the answer is not the JSON that was expected"))
}
