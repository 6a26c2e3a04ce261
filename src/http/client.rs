//! Sending an operation to a server. With no answer in time, the command fails and starts nothing.

use super::{BEARER_HEADER, CLI_HEADER, TENANT_HEADER, request::Fields, unix::Socket};
use crate::{
    model::{Code, Explain, Result, Tenant},
    ops::{
        Credentials,
        routes::{Route, Routed},
    },
};
use std::time::Duration;
use ureq::{
    Agent,
    http::StatusCode,
    tls::{RootCerts, TlsConfig},
    unversioned::resolver::DefaultResolver,
};
use url::{Host, Url};

const DEADLINE: Duration = Duration::from_secs(4);
/// Well under the 10 s after which a server closes an idle connection, so that no request is sent into a closing one.
const MAX_IDLE_TIME: Duration = Duration::from_secs(2);
const MAX_ANSWER_BYTES: u64 = 256 << 20;
const UNREACHED: &str = "check DELEGATION_URL, and that `delegation serve` is running";

pub struct Client {
    agent: Agent,
    base: String,
}

impl Client {
    pub fn new(address: &str) -> Result<Self> {
        let tls = TlsConfig::builder()
            .root_certs(RootCerts::PlatformVerifier)
            .build();
        // A redirect would take the credentials elsewhere.
        let config = Agent::config_builder()
            .timeout_global(Some(DEADLINE))
            .http_status_as_error(false)
            .max_redirects(0)
            .max_idle_age(MAX_IDLE_TIME)
            .tls_config(tls);
        if let Some(path) = address.strip_prefix("unix:") {
            let agent = Agent::with_parts(
                config.proxy(None).build(),
                Socket(path.into()),
                DefaultResolver::default(),
            );
            return Ok(Self {
                agent,
                base: "http://127.0.0.1".into(),
            });
        }
        let hint = "set DELEGATION_URL to https://HOST, http://127.0.0.1:PORT or unix:PATH";
        let url = Url::parse(address).explain(Code::Invalid, "DELEGATION_URL", hint)?;
        let config = match (url.scheme(), url.host()) {
            ("https", _) => config,
            ("http", Some(Host::Domain("localhost"))) => config.proxy(None),
            ("http", Some(Host::Ipv4(ip))) if ip.is_loopback() => config.proxy(None),
            ("http", Some(Host::Ipv6(ip))) if ip.is_loopback() => config.proxy(None),
            _ => {
                return Err(Code::Invalid
                    .because("credentials go only over https, loopback or a socket", hint));
            }
        };
        Ok(Self {
            agent: config.build().into(),
            base: url.as_str().trim_end_matches('/').into(),
        })
    }

    pub fn call<O: Routed>(
        &self,
        tenant: &Tenant,
        credentials: &Credentials,
        op: &O,
    ) -> Result<O::Output> {
        let (status, body) = self.send(
            &O::ROUTE,
            tenant,
            credentials,
            serde_json::from_value(serde_json::to_value(op)?)?,
        )?;
        let strange = format_args!("the answer, {status}, is not delegation's");
        match status.is_success() {
            true => serde_json::from_slice(&body).explain(Code::Unavailable, strange, UNREACHED),
            false => {
                Err(serde_json::from_slice(&body).explain(Code::Unavailable, strange, UNREACHED)?)
            }
        }
    }

    fn send(
        &self,
        route: &Route,
        tenant: &Tenant,
        credentials: &Credentials,
        mut fields: Fields,
    ) -> Result<(StatusCode, Vec<u8>)> {
        let plain = |value: serde_json::Value| {
            value
                .as_str()
                .map_or_else(|| value.to_string(), str::to_owned)
        };
        let mut url = format!("{}{}", self.base, route.path);
        for name in route.parameters() {
            // A person's name can hold any character.
            let value = fields.remove(name).map(plain).unwrap_or_default();
            let encoded: String = url::form_urlencoded::byte_serialize(value.as_bytes()).collect();
            url = url.replace(&format!("{{{name}}}"), &encoded.replace('+', "%20"));
        }
        let body = if route.has_body() {
            serde_json::to_string(&fields)?
        } else {
            String::new()
        };
        if !route.has_body() && !fields.is_empty() {
            let pairs = fields.into_iter().map(|(name, value)| (name, plain(value)));
            url = format!(
                "{url}?{}",
                url::form_urlencoded::Serializer::new(String::new())
                    .extend_pairs(pairs)
                    .finish()
            );
        }
        let headers = [
            (
                "content-type",
                route.has_body().then(|| "application/json".into()),
            ),
            (
                "authorization",
                credentials
                    .token
                    .as_ref()
                    .map(|token| format!("Bearer {}", token.reveal())),
            ),
            (
                BEARER_HEADER,
                credentials
                    .bearer
                    .as_ref()
                    .map(|bearer| bearer.reveal().into()),
            ),
            (CLI_HEADER, Some(env!("CARGO_PKG_VERSION").into())),
            (
                TENANT_HEADER,
                Some(tenant.to_string()).filter(|tenant| tenant != "default"),
            ),
        ];
        let request = ureq::http::Request::builder().method(route.method).uri(url);
        let request = headers
            .into_iter()
            .filter_map(|(name, value)| Some((name, value?)))
            .fold(request, |request, (name, value)| {
                request.header(name, value)
            });
        let request = request.body(body).explain(
            Code::Invalid,
            "a credential cannot be sent",
            "check DELEGATION_TOKEN and the bearer",
        )?;
        let exchange = self.agent.run(request).and_then(|mut answer| {
            Ok((
                answer.status(),
                answer
                    .body_mut()
                    .with_config()
                    .limit(MAX_ANSWER_BYTES)
                    .read_to_vec()?,
            ))
        });
        exchange.map_err(|error| match error {
            ureq::Error::Timeout(_) => Code::Unavailable.because(
                "the server gave no answer within 4 s",
                "it may yet carry out what it was sent; once it answers, see `delegation audit list`",
            ),
            _ => Code::Unavailable.because(format_args!("the server gave no answer: {error}"), UNREACHED),
        })
    }
}
