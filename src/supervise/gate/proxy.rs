//! The HTTP proxy. Each request is read by itself and gets a connection of its own, so none can ride on another's admission.

use super::{
    dial::Dialled,
    endpoint::Endpoint,
    limits::{BUFFER_BYTES, CONNECT_TIME, HEAD_TIME, MAX_HEAD_BYTES, MAX_WAITING, RESPONSE_TIME},
    passage::{Passage, relay},
    refusal::{Failure, Refusal},
};
use anyhow::{Context, anyhow};
use axum::body::Body;
use hyper::{
    HeaderMap, Method, Request, Response, StatusCode, Version,
    body::Incoming,
    client,
    header::{
        CONNECTION, CONTENT_LENGTH, CONTENT_TYPE, HOST, HeaderValue, PROXY_AUTHORIZATION,
        TRANSFER_ENCODING,
    },
    server,
    service::service_fn,
    upgrade::{self, OnUpgrade, Upgraded},
};
use hyper_util::rt::{TokioIo, TokioTimer};
use std::{convert::Infallible, fmt::Display};
use tokio::{net::TcpStream, sync::Mutex, task::JoinSet, time::timeout};

/// Headers that are about one connection, and are not passed on to the next.
const HOP_BY_HOP: [&str; 7] = [
    "connection",
    "keep-alive",
    "proxy-connection",
    "proxy-authenticate",
    "proxy-authorization",
    "te",
    "upgrade",
];

/// One connection from the box. Dropping it closes all that it has opened.
struct Session<'a> {
    /// None while the gate is shut.
    passage: Option<&'a Passage>,
    /// The task that drives the latest request's own connection.
    driver: Mutex<JoinSet<()>>,
    /// The two ends of a tunnel that has been agreed to.
    tunnel: Mutex<Option<(OnUpgrade, FarEnd)>>,
}

enum FarEnd {
    Host(TcpStream),
    Proxy(Upgraded),
}

/// Serves one connection to its end. Without a passage, it is told that the gate is shut.
pub async fn serve(stream: TcpStream, passage: Option<&Passage>) {
    let session = Session {
        passage,
        driver: Mutex::default(),
        tunnel: Mutex::default(),
    };
    let service =
        service_fn(|request| async { Ok::<_, Infallible>(session.answer(request).await) });
    // Hyper itself answers a head that is malformed or too large. After any error, the connection is closed.
    let _ = server::conn::http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(HEAD_TIME)
        .max_header_size(MAX_HEAD_BYTES)
        .max_buf_size(BUFFER_BYTES)
        .half_close(true)
        .preserve_header_case(true)
        .auto_date_header(false)
        .serve_connection(TokioIo::new(stream), service)
        .with_upgrades()
        .await;

    let Some((near, far)) = session.tunnel.lock().await.take() else {
        return;
    };
    match (near.await, far) {
        (Ok(near), FarEnd::Host(far)) => relay(TokioIo::new(near), far).await,
        (Ok(near), FarEnd::Proxy(far)) => relay(TokioIo::new(near), TokioIo::new(far)).await,
        (Err(_), _) => {}
    }
}

impl Session<'_> {
    async fn answer(&self, request: Request<Incoming>) -> Response<Body> {
        let Some(passage) = self.passage else {
            return own_response(
                StatusCode::FORBIDDEN,
                "the gate is shut, since the run's grant cannot be used now",
            );
        };
        let endpoint = match Endpoint::of_request(request.method(), request.uri()) {
            Ok(endpoint) => endpoint,
            Err(fault) => return own_response(StatusCode::BAD_REQUEST, fault),
        };
        let response = if request.method() == Method::CONNECT {
            self.open_tunnel(passage, &endpoint, request).await
        } else {
            self.forward(passage, &endpoint, request).await
        };
        response.unwrap_or_else(|failure| failure_response(&endpoint, failure))
    }

    async fn open_tunnel(
        &self,
        passage: &Passage,
        endpoint: &Endpoint,
        request: Request<Incoming>,
    ) -> Result<Response<Body>, Failure> {
        let far = match passage.open(endpoint, "https").await? {
            Dialled::Host(stream) => FarEnd::Host(stream),
            Dialled::Proxy(stream, login) => {
                let tunnel =
                    timeout(CONNECT_TIME, self.tunnel_through(stream, login, endpoint)).await;
                FarEnd::Proxy(tunnel.context("the upstream proxy did not answer in time")??)
            }
        };
        *self.tunnel.lock().await = Some((upgrade::on(request), far));
        Ok(Response::new(Body::empty()))
    }

    async fn tunnel_through(
        &self,
        proxy: TcpStream,
        login: Option<HeaderValue>,
        endpoint: &Endpoint,
    ) -> anyhow::Result<Upgraded> {
        let mut request = Request::connect(endpoint.to_string())
            .header(HOST, endpoint.to_string())
            .body(Body::empty())?;
        request
            .headers_mut()
            .extend(login.map(|login| (PROXY_AUTHORIZATION, login)));
        let response = self.send(proxy, request).await?;
        if !response.status().is_success() {
            return Err(anyhow!("the upstream proxy answered {}", response.status()));
        }
        Ok(upgrade::on(response).await?)
    }

    async fn forward(
        &self,
        passage: &Passage,
        endpoint: &Endpoint,
        mut request: Request<Incoming>,
    ) -> Result<Response<Body>, Failure> {
        // Both the target and the Host header are written anew, from the endpoint that is judged.
        let host = match endpoint.port() {
            80 => endpoint.host().to_owned(),
            _ => endpoint.to_string(),
        };
        let path = match request.uri().query() {
            Some(query) => format!("{}?{query}", request.uri().path()),
            None => request.uri().path().to_owned(),
        };
        let (stream, target, login) = match passage.open(endpoint, "http").await? {
            Dialled::Host(stream) => (stream, path, None),
            Dialled::Proxy(stream, login) => (stream, format!("http://{host}{path}"), login),
        };
        // A proxy may answer TRACE by repeating the request, with the user's login in it.
        if login.is_some() && request.method().as_str().eq_ignore_ascii_case("TRACE") {
            return Ok(own_response(
                StatusCode::METHOD_NOT_ALLOWED,
                "TRACE is not passed to the upstream proxy",
            ));
        }
        let is_to_proxy = target.starts_with("http://");
        *request.uri_mut() = target.parse()?;
        *request.version_mut() = Version::HTTP_11;
        let headers = request.headers_mut();
        remove_hop_by_hop(headers);
        headers.insert(HOST, host.parse()?);
        headers.insert(CONNECTION, HeaderValue::from_static("close"));
        headers.extend(login.map(|login| (PROXY_AUTHORIZATION, login)));

        let sending = self.send(stream, request.map(Body::new));
        let mut response = timeout(RESPONSE_TIME, sending)
            .await
            .context("it did not answer in time")??;
        if is_to_proxy && response.status() == StatusCode::PROXY_AUTHENTICATION_REQUIRED {
            return Err(anyhow!("the upstream proxy answered {}", response.status()).into());
        }
        remove_hop_by_hop(response.headers_mut());
        *response.version_mut() = Version::HTTP_11;
        Ok(response.map(Body::new))
    }

    /// Sends the only request that this stream will carry.
    async fn send(
        &self,
        stream: TcpStream,
        request: Request<Body>,
    ) -> hyper::Result<Response<Incoming>> {
        let (mut sender, connection) = client::conn::http1::Builder::new()
            .max_buf_size(BUFFER_BYTES)
            .preserve_header_case(true)
            .title_case_headers(true)
            .handshake(TokioIo::new(stream))
            .await?;
        let mut driver = JoinSet::new();
        // An error of the connection's also reaches whoever reads the response.
        driver.spawn(async { drop(connection.with_upgrades().await) });
        *self.driver.lock().await = driver;
        sender.send_request(request).await
    }
}

fn remove_hop_by_hop(headers: &mut HeaderMap) {
    let values = headers
        .get_all(CONNECTION)
        .iter()
        .filter_map(|value| value.to_str().ok());
    let named: Vec<String> = values
        .flat_map(|value| value.split(','))
        .map(|name| name.trim().to_owned())
        .collect();
    for name in named.iter().map(String::as_str).chain(HOP_BY_HOP) {
        headers.remove(name);
    }
    // The body is framed anew in one way, so that the next reader cannot take a part of it for another request.
    if headers.contains_key(TRANSFER_ENCODING) {
        headers.remove(CONTENT_LENGTH);
        headers.insert(TRANSFER_ENCODING, HeaderValue::from_static("chunked"));
    }
}

fn failure_response(endpoint: &Endpoint, failure: Failure) -> Response<Body> {
    match failure {
        Failure::Refused(Refusal {
            why, wants_listing, ..
        }) => {
            let mut text = format!("{endpoint} is refused: {why}");
            if wants_listing {
                text += &format!(
                    "\nThe person can list it with: delegation start {}",
                    endpoint.flag()
                );
            }
            own_response(StatusCode::FORBIDDEN, text)
        }
        Failure::Busy => own_response(
            StatusCode::SERVICE_UNAVAILABLE,
            format_args!(
                "{MAX_WAITING} connections wait for a decision already; try again when it is made"
            ),
        ),
        Failure::Unreachable(error) => own_response(
            StatusCode::BAD_GATEWAY,
            format_args!("{endpoint} cannot be reached: {error:#}"),
        ),
    }
}

/// A response that comes from the gate itself. It ends the connection.
fn own_response(status: StatusCode, text: impl Display) -> Response<Body> {
    let mut response = Response::new(Body::from(format!("delegation: {text}\n")));
    *response.status_mut() = status;
    let headers = response.headers_mut();
    headers.insert(
        CONTENT_TYPE,
        HeaderValue::from_static("text/plain; charset=utf-8"),
    );
    headers.insert(CONNECTION, HeaderValue::from_static("close"));
    response
}
