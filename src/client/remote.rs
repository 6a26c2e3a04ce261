//! Sending an operation to a server. With no answer in time, the command fails and starts nothing.

use super::{agent, headers, unix_socket::Socket, witness::Witness};
use crate::{
    model::{Code, Error, Explain, Result, Sighting, Tenant, is_loopback},
    ops::{Credentials, routes::Route},
    request::json_shape::Fields,
};
use serde_json::{Value, value::RawValue};
use std::time::Duration;
use ureq::{
    Agent,
    http::{Request, StatusCode},
    unversioned::resolver::DefaultResolver,
};
use url::{Url, form_urlencoded};

const DEADLINE: Duration = Duration::from_secs(4);
/// Well under the 10 s after which a server closes an idle connection, so that no request is sent into a closing one.
const MAX_IDLE_TIME: Duration = Duration::from_secs(2);
const MAX_ANSWER_BYTES: u64 = 256 << 20;
const IF_UNREACHED: &str = "check DELEGATION_URL, and that `delegation serve` is running";

/// A server.
pub struct Remote {
    agent: Agent,
    base: String,
    pub(super) witness: Witness,
}

impl Remote {
    /// The server at `https://HOST`, `http://` and a loopback address, or `unix:PATH`.
    pub fn new(address: &str, witness: Witness) -> Result<Self> {
        let config = agent::config(DEADLINE)
            .http_status_as_error(false)
            .max_idle_age(MAX_IDLE_TIME);
        if let Some(path) = address.strip_prefix("unix:") {
            let agent = Agent::with_parts(
                config.proxy(None).build(),
                Socket(path.into()),
                DefaultResolver::default(),
            );
            return Ok(Self {
                agent,
                base: "http://127.0.0.1".into(),
                witness,
            });
        }

        let hint = "set DELEGATION_URL to https://HOST, http://127.0.0.1:PORT or unix:PATH";
        let url = Url::parse(address).explain(Code::Invalid, "DELEGATION_URL", hint)?;
        let config = match url.scheme() {
            "https" => config,
            "http" if is_loopback(&url) => config.proxy(None),
            _ => {
                return Err(Code::Invalid
                    .because("credentials go only over https, loopback or a socket", hint));
            }
        };
        Ok(Self {
            agent: config.build().into(),
            base: url.as_str().trim_end_matches('/').into(),
            witness,
        })
    }

    /// Runs the operation at a route. The answer is its output, as JSON.
    pub fn call(
        &self,
        route: Route,
        tenant: &Tenant,
        credentials: &Credentials,
        fields: Fields,
    ) -> Result<Box<RawValue>> {
        let mut request = self.request(&route, tenant, credentials, fields)?;
        let seen = match self.witness.recall() {
            Err(unreadable) if !route.passes_a_broken_log() => return Err(unreadable),
            seen => seen.unwrap_or_default(),
        };
        let told = seen
            .as_ref()
            .map_or(headers::NOTHING_SEEN.into(), Sighting::to_string);
        let told = told.parse().explain(
            Code::Invalid,
            headers::SEEN,
            "delegation audit witness --forget",
        )?;
        request.headers_mut().insert(headers::SEEN, told);

        let (status, head, body) = self.exchange(request).map_err(unanswered)?;
        let strange = format_args!("the answer, {status}, is not delegation's");
        if status.is_success() {
            let output =
                serde_json::from_slice(&body).explain(Code::Unavailable, strange, IF_UNREACHED)?;
            match self.witness.observe(seen.as_ref(), head) {
                Err(contradiction) if !route.passes_a_broken_log() => Err(contradiction),
                Ok(()) | Err(_) => Ok(output),
            }
        } else {
            Err(serde_json::from_slice(&body).explain(Code::Unavailable, strange, IF_UNREACHED)?)
        }
    }

    fn request(
        &self,
        route: &Route,
        tenant: &Tenant,
        credentials: &Credentials,
        mut fields: Fields,
    ) -> Result<Request<String>> {
        let mut url = format!("{}{}", self.base, route.path);
        for name in route.parameters() {
            let value = fields.remove(name).map(plain_text).unwrap_or_default();
            let escaped: String = form_urlencoded::byte_serialize(value.as_bytes()).collect();
            url = url.replace(&format!("{{{name}}}"), &escaped.replace('+', "%20"));
        }
        let mut request = Request::builder()
            .method(route.method)
            .header(headers::CLI, env!("CARGO_PKG_VERSION"));
        let mut body = String::new();
        if route.has_body() {
            request = request.header("content-type", "application/json");
            body = serde_json::to_string(&fields)?;
        } else if !fields.is_empty() {
            let pairs = fields
                .into_iter()
                .map(|(name, value)| (name, plain_text(value)));
            url += "?";
            url += &form_urlencoded::Serializer::new(String::new())
                .extend_pairs(pairs)
                .finish();
        }

        if let Some(token) = &credentials.token {
            request = request.header("authorization", format!("Bearer {}", token.reveal()));
        }
        if let Some(bearer) = &credentials.bearer {
            request = request.header(headers::BEARER, bearer.reveal());
        }
        if &**tenant != "default" {
            request = request.header(headers::TENANT, &**tenant);
        }
        let hint = "check DELEGATION_TOKEN and the bearer";
        request
            .uri(url)
            .body(body)
            .explain(Code::Invalid, "a credential cannot be sent", hint)
    }

    fn exchange(
        &self,
        request: Request<String>,
    ) -> Result<(StatusCode, Option<Sighting>, Vec<u8>), ureq::Error> {
        let mut answer = self.agent.run(request)?;
        let body = answer
            .body_mut()
            .with_config()
            .limit(MAX_ANSWER_BYTES)
            .read_to_vec()?;
        let head = answer.headers().get(headers::HEAD);
        let head = head.and_then(|head| head.to_str().ok()?.parse().ok());
        Ok((answer.status(), head, body))
    }
}

fn plain_text(value: Value) -> String {
    match value {
        Value::String(text) => text,
        other => other.to_string(),
    }
}

fn unanswered(error: ureq::Error) -> Error {
    match error {
        ureq::Error::Timeout(_) => Code::Unavailable.because(
            "the server gave no answer within 4 s",
            "it may yet carry out what it was sent; once it answers, see `delegation audit list`",
        ),
        _ => Code::Unavailable.because(format!("the server gave no answer: {error}"), IF_UNREACHED),
    }
}
