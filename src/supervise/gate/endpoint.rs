//! Where a request to the gate wants to go.

use crate::model::{Confinement, HostPattern, LOCALHOST, canonical_host};
use hyper::{Method, Uri};
use std::{
    fmt,
    net::{IpAddr, Ipv4Addr},
    num::NonZeroU16,
};

/// A host in its one spelling, and a port. What is judged is the very value that is connected to.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Endpoint {
    host: String,
    port: u16,
}

impl Endpoint {
    /// A port of this machine's loopback.
    pub fn loopback(port: u16) -> Self {
        Self {
            host: LOCALHOST.into(),
            port,
        }
    }

    /// Reads `CONNECT host:port` or `METHOD http://host/path`. No header has a say. The error is for the client to read.
    pub fn of_request(method: &Method, target: &Uri) -> Result<Self, &'static str> {
        let authority = target
            .authority()
            .ok_or("this is a proxy, so a request has to name its host")?;
        let usual_port = match (method == Method::CONNECT, target.scheme_str()) {
            (true, None) => None,
            (false, Some("http")) => NonZeroU16::new(80),
            _ => return Err("use CONNECT host:port, or an address that starts with http://"),
        };
        // With a login in front, the authority does not start with its host.
        let after_host = authority
            .as_str()
            .strip_prefix(authority.host())
            .filter(|rest| !rest.contains('@'));
        let port = match after_host.ok_or("an address cannot hold a login")? {
            "" => usual_port,
            rest => rest.strip_prefix(':').and_then(|port| port.parse().ok()),
        };
        Ok(Self {
            host: canonical_host(authority.host()).ok_or("that is not a host")?,
            port: port.ok_or("the port has to be from 1 to 65535")?.get(),
        })
    }

    /// Its host. An IPv6 address is in brackets.
    pub fn host(&self) -> &str {
        &self.host
    }

    /// Its port.
    pub fn port(&self) -> u16 {
        self.port
    }

    /// Its address, if that is known without a lookup.
    pub fn address(&self) -> Option<IpAddr> {
        if self.host == LOCALHOST {
            return Some(Ipv4Addr::LOCALHOST.into());
        }
        self.host.trim_matches(['[', ']']).parse().ok()
    }

    /// Whether the terms list it, by name or by a wildcard.
    pub fn is_listed_in(&self, terms: &Confinement) -> bool {
        terms.lists(&self.host, self.port)
    }

    /// Whether the terms list this very host. A wildcard does not count.
    pub fn is_named_in(&self, terms: &Confinement) -> bool {
        let is_exact = |pattern: &&HostPattern| pattern.host() == self.host;
        self.is_listed_in(&Confinement {
            usual_hosts: terms.usual_hosts.iter().filter(is_exact).cloned().collect(),
            hosts: terms.hosts.iter().filter(is_exact).cloned().collect(),
            ..Confinement::default()
        })
    }

    /// The flag that lists it.
    pub fn flag(&self) -> String {
        format!(
            "--allow-host {}",
            shlex::try_quote(&self.to_string()).unwrap_or_default()
        )
    }
}

impl fmt::Display for Endpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.host, self.port)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(line: &str) -> Option<Endpoint> {
        let (method, target) = line.split_once(' ').unwrap();
        Endpoint::of_request(&method.parse().unwrap(), &target.parse().ok()?).ok()
    }

    #[test]
    fn a_request_names_one_endpoint_in_one_spelling_or_none() {
        for (line, expected) in [
            ("CONNECT A.Test.:443", Some("a.test:443")),
            ("GET http://a.test/b.test", Some("a.test:80")),
            ("POST http://a.test:81?@b.test", Some("a.test:81")),
            ("CONNECT 0x7f.1:22", Some("localhost:22")),
            ("CONNECT [0::1]:22", Some("localhost:22")),
            ("CONNECT 167772161:22", Some("10.0.0.1:22")),
            ("CONNECT [::ffff:10.0.0.1]:22", Some("[::ffff:a00:1]:22")),
            ("CONNECT a.test", None),
            ("CONNECT a.test:0", None),
            ("CONNECT *.a.test:443", None),
            ("CONNECT http://a.test:80/", None),
            ("GET http://a.test:65616/", None),
            ("GET http://a.test@b.test/", None),
            ("GET http://a.test:80@a.test/", None),
            ("GET https://a.test/", None),
            ("GET a.test:80", None),
            ("GET /", None),
        ] {
            assert_eq!(
                read(line).map(|it| it.to_string()).as_deref(),
                expected,
                "{line}"
            );
        }
    }

    #[test]
    fn only_an_exact_name_is_that_very_host() {
        let terms = Confinement {
            usual_hosts: ["usual.test".parse().unwrap()].into(),
            hosts: ["*.wild.test", "db.test:5432"]
                .map(|host| host.parse().unwrap())
                .into(),
            ..Confinement::default()
        };
        for (host, is_named) in [
            ("usual.test:443", true),
            ("usual.test:22", false),
            ("db.test:5432", true),
            ("db.test:22", false),
            ("a.wild.test:443", false),
        ] {
            assert_eq!(
                read(&format!("CONNECT {host}"))
                    .unwrap()
                    .is_named_in(&terms),
                is_named,
                "{host}"
            );
        }
    }
}
