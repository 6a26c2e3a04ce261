//! The box that a grant's command works in, as its signed terms describe it.

use super::{
    defaults::is_default,
    destination::{AbsolutePath, Destination},
    ids::text_type,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::{collections::BTreeSet, num::NonZeroU16};
use url::{Host, Url};

/// What a box has beyond its assets, the system's folders and the user's toolchains.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Confinement {
    /// The built-in hosts that it may reach on ports 80 and 443: its harness's API, and the usual registries.
    #[serde(skip_serializing_if = "is_default")]
    pub usual_hosts: BTreeSet<HostPattern>,
    /// The other hosts that it may reach without asking.
    #[serde(skip_serializing_if = "is_default")]
    pub hosts: BTreeSet<HostPattern>,
    /// Ports of the box's loopback that appear on this machine's.
    #[serde(skip_serializing_if = "is_default")]
    pub publish: BTreeSet<NonZeroU16>,
    /// Files and folders that it may read.
    #[serde(skip_serializing_if = "is_default")]
    pub read: BTreeSet<AbsolutePath>,
    /// Files and folders that it may change, though no snapshot covers them.
    #[serde(skip_serializing_if = "is_default")]
    pub write: BTreeSet<AbsolutePath>,
    /// Variables that it is given.
    #[serde(skip_serializing_if = "is_default")]
    pub env: BTreeSet<VariableName>,
    /// The remotes that its git may reach through the broker. They are those that the assets had, so no consent has to list them.
    #[serde(skip_serializing_if = "is_default")]
    pub remotes: BTreeSet<Destination>,
    /// Programs that it may have run for it, with a credential that it never holds.
    #[serde(skip_serializing_if = "is_default")]
    pub lend: BTreeSet<ToolName>,
}

text_type!(
    /// The name of a tool that can be lent, which is also the command that runs it.
    ToolName,
    "a tool's name, such as gh, in letters, digits, - and _",
    |text| {
        let is_name = (1..=64).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
        (is_name && !text.starts_with('-') && text != "delegation").then_some(text)
    }
);

text_type!(
    /// The name of an environment variable. Delegation's own are never passed on, nor those that fetch an OIDC token.
    VariableName,
    "a variable's name, such as DATABASE_URL, that does not start with DELEGATION_ or ACTIONS_ID_TOKEN_",
    |text| {
        let is_name = (1..=128).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        let is_withheld = text.starts_with("DELEGATION_") || text.starts_with("ACTIONS_ID_TOKEN_");
        (is_name && !is_withheld).then_some(text)
    }
);

text_type!(
    /// A host, or all the hosts under a domain, and perhaps one port. Every name of this machine's loopback is `localhost`.
    HostPattern,
    "a host such as example.com, *.example.com or db.example.com:5432; localhost takes a port",
    |text| {
        let (host, port) = split_port(&text)?;
        let host = match host.strip_prefix("*.") {
            Some(domain) => match Host::parse(domain).ok()? {
                Host::Domain(_) => format!("*.{}", canonical_host(domain).filter(|domain| domain.contains('.'))?),
                Host::Ipv4(_) | Host::Ipv6(_) => return None,
            },
            None => canonical_host(host)?,
        };
        match port {
            Some(port) => Some(format!("{host}:{port}")),
            None => (host != LOCALHOST).then_some(host),
        }
    }
);

/// The one name that this machine's loopback has in a pattern.
pub const LOCALHOST: &str = "localhost";

fn split_port(text: &str) -> Option<(&str, Option<NonZeroU16>)> {
    match text.rsplit_once(':') {
        Some((host, port)) if !port.ends_with(']') => Some((host, Some(port.parse().ok()?))),
        _ => Some((text, None)),
    }
}

/// A host in the one spelling by which it is judged: lower case, with no final dot, and an address in its usual form.
pub fn canonical_host(host: &str) -> Option<String> {
    let host = Host::parse(host.strip_suffix('.').unwrap_or(host))
        .ok()?
        .to_string();
    let is_label = |label: &str| {
        !label.is_empty()
            && label
                .bytes()
                .all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
    };
    if host.len() > 253 || !(host.starts_with('[') || host.split('.').all(is_label)) {
        return None;
    }
    Some(if matches!(&*host, "127.0.0.1" | "[::1]") {
        LOCALHOST.into()
    } else {
        host
    })
}

impl HostPattern {
    /// The one host and port that an address leads to. An address with a wildcard has none.
    pub fn of_url(url: &Url) -> Option<Self> {
        let host = url.host_str().filter(|host| !host.contains('*'))?;
        format!("{host}:{}", url.port_or_known_default()?)
            .parse()
            .ok()
    }

    /// Its host, which may start with `*.`.
    pub fn host(&self) -> &str {
        split_port(self).map_or(self, |(host, _)| host)
    }

    /// Its port. With none, it stands for every port.
    pub fn port(&self) -> Option<u16> {
        Some(split_port(self)?.1?.get())
    }

    /// Whether it stands for this port of a host, which is spelled as `canonical_host` does.
    pub fn matches(&self, host: &str, port: u16) -> bool {
        let is_host = match self.host().strip_prefix('*') {
            Some(dot_and_domain) => host.ends_with(dot_and_domain),
            None => host == self.host(),
        };
        is_host && self.port().is_none_or(|own| own == port)
    }
}

impl Confinement {
    /// Whether a connection to this port of a host needs no question.
    pub fn lists(&self, host: &str, port: u16) -> bool {
        let is_web = matches!(port, 80 | 443);
        let mut listed = self
            .hosts
            .iter()
            .chain(self.usual_hosts.iter().filter(|_| is_web));
        listed.any(|pattern| pattern.matches(host, port))
    }
}
