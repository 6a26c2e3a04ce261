//! Connects to an endpoint that has been admitted: directly, or through the user's own proxy.

use super::{
    addresses,
    endpoint::Endpoint,
    limits::ADDRESS_TIME,
    refusal::{Failure, Refusal},
};
use crate::{
    host::{consoles, home},
    model::{Confinement, LOCALHOST},
};
use anyhow::{Context, anyhow};
use hyper::header::HeaderValue;
use hyper_util::client::proxy::matcher::{Intercept, Matcher};
use std::{
    io,
    net::{Ipv4Addr, Ipv6Addr, SocketAddr},
};
use tokio::{
    net::{TcpStream, lookup_host},
    time::timeout,
};

/// A connection that has been made.
pub enum Dialled {
    /// To the host itself.
    Host(TcpStream),
    /// To the user's proxy, which has yet to be told the host, and this login.
    Proxy(TcpStream, Option<HeaderValue>),
}

/// Connects. `scheme` picks among the user's proxies.
pub async fn dial(
    endpoint: &Endpoint,
    scheme: &str,
    terms: &Confinement,
    proxies: &Matcher,
) -> Result<Dialled, Failure> {
    let proxy = proxies.intercept(&format!("{scheme}://{endpoint}/").parse()?);
    if let Some(proxy) = proxy.filter(|_| endpoint.host() != LOCALHOST) {
        let stream = reach_proxy(&proxy).await.context("the upstream proxy")?;
        return Ok(Dialled::Proxy(stream, proxy.basic_auth().cloned()));
    }
    // The name is looked up once, so the addresses that are checked are the ones that are connected to.
    let found = resolve(endpoint.host(), endpoint.port()).await?;
    if found.iter().any(is_a_console) {
        return Err(Failure::Refused(Refusal::console()));
    }
    let is_public = found
        .iter()
        .all(|address| addresses::is_public(address.ip()));
    if !is_public && !endpoint.is_named_in(terms) {
        return Err(Failure::Refused(Refusal::not_public()));
    }
    Ok(Dialled::Host(connect_to_any(&found).await?))
}

/// Whether the endpoint is known to be a console without looking a name up.
pub fn names_a_console(endpoint: &Endpoint) -> bool {
    let loopback = (endpoint.host() == LOCALHOST).then_some(Ipv4Addr::LOCALHOST.into());
    let ip = endpoint.address().or(loopback);
    ip.is_some_and(|ip| is_a_console(&SocketAddr::new(ip, endpoint.port())))
}

/// Not even `--allow-host` opens a console.
fn is_a_console(address: &SocketAddr) -> bool {
    let ip = address.ip().to_canonical();
    (ip.is_loopback() || ip.is_unspecified())
        && home::root().is_ok_and(|root| consoles::is_at(&root, address.port()))
}

/// The user chose this address, so the rules for the box's addresses do not apply to it.
async fn reach_proxy(proxy: &Intercept) -> anyhow::Result<TcpStream> {
    let (Some("http"), Some(host)) = (proxy.uri().scheme_str(), proxy.uri().host()) else {
        return Err(anyhow!(
            "only one whose address starts with http:// can be used"
        ));
    };
    let found = resolve(host, proxy.uri().port_u16().unwrap_or(80)).await?;
    Ok(connect_to_any(&found).await?)
}

async fn resolve(host: &str, port: u16) -> io::Result<Vec<SocketAddr>> {
    if host == LOCALHOST {
        return Ok(vec![
            (Ipv4Addr::LOCALHOST, port).into(),
            (Ipv6Addr::LOCALHOST, port).into(),
        ]);
    }
    Ok(lookup_host((host.trim_matches(['[', ']']), port))
        .await?
        .collect())
}

async fn connect_to_any(found: &[SocketAddr]) -> io::Result<TcpStream> {
    let (last, others) = found
        .split_last()
        .ok_or(io::Error::other("it has no address"))?;
    for address in others {
        if let Ok(Ok(stream)) = timeout(ADDRESS_TIME, connect(address)).await {
            return Ok(stream);
        }
    }
    connect(last).await
}

async fn connect(address: &SocketAddr) -> io::Result<TcpStream> {
    let stream = TcpStream::connect(address).await?;
    stream.set_nodelay(true)?;
    Ok(stream)
}
