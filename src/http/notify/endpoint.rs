//! Posting a notice, signed as Standard Webhooks says. The address is a secret too, so no error here repeats it.

use super::{
    notice::{Message, Notice},
    settings::Format,
};
use crate::{
    client::agent,
    host,
    model::{Code, Explain, Result, is_protected},
};
use base64::{Engine, engine::general_purpose::STANDARD};
use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;
use std::{path::Path, time::Duration};
use ureq::Agent;
use url::Url;

pub const URL_VARIABLE: &str = "DELEGATION_WEBHOOK_URL";
pub const SECRET_VARIABLE: &str = "DELEGATION_WEBHOOK_SECRET";
const SECRET_HINT: &str = "make one: echo whsec_$(openssl rand -base64 32)";
const DEADLINE: Duration = Duration::from_secs(10);

/// Where notices go.
pub struct Endpoint {
    agent: Agent,
    url: Url,
    format: Format,
    /// One for each secret. There are two while a receiver moves from one to the other.
    signers: Vec<Hmac<Sha256>>,
}

/// Why a notice was not delivered.
pub struct Failure {
    pub cause: String,
    /// Whether the receiver refuses this very notice, and might take the next.
    pub is_about_the_notice: bool,
    pub retry_after: Option<Duration>,
}

impl Endpoint {
    /// The webhook that the environment names, if it names one.
    pub fn from_environment(format: Format) -> Result<Option<Self>> {
        let Some(url) = private_setting(URL_VARIABLE)? else {
            return Ok(None);
        };
        let url = Url::parse(&url).ok();
        let Some(url) =
            url.filter(|url| is_protected(url) && url.as_str().parse::<ureq::http::Uri>().is_ok())
        else {
            let cause = format!("{URL_VARIABLE} is not an address that notices can go to");
            return Err(Code::Invalid.because(
                cause,
                "use https://HOST/PATH, or http:// to a loopback address",
            ));
        };
        let secrets = private_setting(SECRET_VARIABLE)?.unwrap_or_default();
        let signers: Vec<_> = secrets
            .split_whitespace()
            .map(signer)
            .collect::<Result<_>>()?;
        if format == Format::Standard && signers.is_empty() {
            return Err(
                Code::Invalid.because(format!("a webhook needs {SECRET_VARIABLE}"), SECRET_HINT)
            );
        }

        let mut config = agent::config(DEADLINE)
            .http_status_as_error(false)
            .max_idle_connections(0)
            .user_agent(concat!("delegation/", env!("CARGO_PKG_VERSION")));
        if url.scheme() == "http" {
            config = config.proxy(None);
        }
        Ok(Some(Self {
            agent: config.build().into(),
            url,
            format,
            signers,
        }))
    }

    /// Makes one attempt.
    pub fn post(&self, notice: &Notice) -> Result<(), Failure> {
        let Message { headers, body } = notice.message(self.format);
        let timestamp = host::now().timestamp().as_second();
        let mut request = self
            .agent
            .post(self.url.as_str())
            .header("webhook-id", &notice.id)
            .header("webhook-timestamp", timestamp);
        if !self.signers.is_empty() {
            let signed = format!("{}.{timestamp}.{body}", notice.id);
            let signatures: Vec<_> = self
                .signers
                .iter()
                .map(|key| signature(key, &signed))
                .collect();
            request = request.header("webhook-signature", signatures.join(" "));
        }
        for (name, value) in headers {
            request = request.header(name, value);
        }

        let answer = request.send(&body).map_err(unanswered)?;
        if answer.status().is_success() {
            return Ok(());
        }
        let status = answer.status().as_u16();
        let retry_after = answer.headers().get("retry-after");
        let seconds = retry_after.and_then(|value| value.to_str().ok()?.parse().ok());
        Err(Failure {
            cause: format!("it answered {status}"),
            is_about_the_notice: matches!(status, 400 | 413 | 422),
            retry_after: seconds.map(Duration::from_secs),
        })
    }
}

/// The value of the variable, or else of the file that `NAME_FILE` names.
fn private_setting(name: &str) -> Result<Option<String>> {
    let file_variable = format!("{name}_FILE");
    let value = match (host::variable(name), host::variable(&file_variable)) {
        (Some(value), _) => value,
        // The error leaves the path out, since the secret itself may have been put in its place.
        (None, Some(file)) => host::read_text(Path::new(&file)).map_err(|_| {
            Code::Invalid.because(
                format!("{file_variable} names no readable UTF-8 file"),
                "check the path",
            )
        })?,
        (None, None) => return Ok(None),
    };
    Ok(Some(value.trim().to_owned()))
}

pub(super) fn signer(secret: &str) -> Result<Hmac<Sha256>> {
    let bytes = secret
        .strip_prefix("whsec_")
        .and_then(|text| STANDARD.decode(text).ok());
    let Some(key) = bytes.filter(|key| (24..=64).contains(&key.len())) else {
        let cause = format!("{SECRET_VARIABLE} is not `whsec_` and 24 to 64 bytes in base64");
        return Err(Code::Invalid.because(cause, SECRET_HINT));
    };
    Hmac::new_from_slice(&key).explain(Code::Invalid, SECRET_VARIABLE, SECRET_HINT)
}

fn signature(key: &Hmac<Sha256>, signed: &str) -> String {
    let tag = key.clone().chain_update(signed).finalize().into_bytes();
    format!("v1,{}", STANDARD.encode(tag))
}

/// The library's own messages can quote the address.
fn unanswered(error: ureq::Error) -> Failure {
    let cause = match error {
        ureq::Error::Timeout(_) => "it gave no answer within 10 s".into(),
        ureq::Error::HostNotFound => "its host was not found".into(),
        ureq::Error::Io(error) => format!("the connection failed: {}", error.kind()),
        ureq::Error::Tls(_) | ureq::Error::Rustls(_) => "TLS failed".into(),
        _ => "the request failed".into(),
    };
    Failure {
        cause,
        is_about_the_notice: false,
        retry_after: None,
    }
}
