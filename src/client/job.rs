//! A CI job's side of a mint: it presents its platform's OIDC token once, and holds a bearer from then on.

use super::{connection::Client, fetch};
use crate::{
    host::{self, read_text},
    model::{ACTIONS_TOKEN, ACTIONS_URL, Code, Explain, OIDC_TOKEN_FILE, Result, Secret},
    ops::mint::{Mint, MintOutcome, Minted},
};
use serde::Deserialize;
use std::{path::Path, time::Duration};
use url::Url;

const AUDIENCE: &str = "DELEGATION_OIDC_AUDIENCE";
const USUAL_AUDIENCE: &str = "delegation";
const PATIENCE: Duration = Duration::from_secs(15);

/// Where a job gets its OIDC token.
pub enum TokenSource {
    File(String),
    GitHub { url: String, credential: Secret },
}

impl Client {
    /// Where this process gets an OIDC token, if it is a job that has no principal's token.
    pub fn token_source(&self) -> Option<TokenSource> {
        if self.token.is_some() || self.supervisor().is_some() {
            return None;
        }
        if let Some(file) = host::variable(OIDC_TOKEN_FILE) {
            return Some(TokenSource::File(file));
        }
        // GitHub sets its variables for other purposes too, so a job that has a bearer uses them only if it says so.
        let has_no_bearer = matches!(self.presented_bearer(), Ok(None));
        let is_meant = has_no_bearer || host::variable(AUDIENCE).is_some();
        if !self.is_remote() || !is_meant {
            return None;
        }
        Some(TokenSource::GitHub {
            url: host::variable(ACTIONS_URL)?,
            credential: Secret::presented(&host::variable(ACTIONS_TOKEN)?),
        })
    }

    /// Exchanges an OIDC token for a grant, and from then on presents that grant's bearer.
    pub fn mint_as_job(&mut self, source: &TokenSource, request: Mint) -> Result<Minted> {
        Code::Invalid.unless(
            self.is_remote(),
            "only a server takes an OIDC token",
            format_args!("set DELEGATION_URL, or unset {OIDC_TOKEN_FILE}"),
        )?;
        let mut job = self.by_credentials_alone();
        job.token = Some(source.token()?);
        let minted = job.call(request)?;
        match &minted.outcome {
            MintOutcome::Granted(granted) => self.bearer = Some(granted.bearer.clone()),
            MintOutcome::Waiting(waiting) => self.bearer = Some(waiting.bearer.clone()),
            MintOutcome::Preview(_) => {}
        }
        Ok(minted)
    }
}

impl TokenSource {
    fn token(&self) -> Result<Secret> {
        match self {
            Self::File(file) => token_in(Path::new(file)),
            Self::GitHub { url, credential } => ask_github(url, credential).explain(
                Code::Unavailable,
                "GitHub gave no OIDC token",
                "give the job `permissions: id-token: write`, and try again",
            ),
        }
    }
}

fn token_in(file: &Path) -> Result<Secret> {
    let hint = "write the job's OIDC token, and nothing else, to the file that DELEGATION_OIDC_TOKEN_FILE names";
    let text = read_text(file).explain(Code::Unauthenticated, "no OIDC token", hint)?;
    let token = text.trim();
    let is_jwt = token.split('.').count() == 3 && token.bytes().all(|it| it.is_ascii_graphic());
    Code::Unauthenticated.unless(is_jwt, "the file does not hold a JWT", hint)?;
    Ok(Secret::presented(token))
}

fn ask_github(url: &str, credential: &Secret) -> anyhow::Result<Secret> {
    #[derive(Deserialize)]
    struct Answer {
        value: Secret,
    }
    let audience = host::variable(AUDIENCE).unwrap_or(USUAL_AUDIENCE.into());
    let mut url = Url::parse(url)?;
    url.query_pairs_mut().append_pair("audience", &audience);
    let answer: Answer = fetch::json(&url, Some(credential.reveal()), PATIENCE)?;
    Ok(answer.value)
}
