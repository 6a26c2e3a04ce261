//! The ports of this machine's loopback that lead into the box.

use super::endpoint::Endpoint;
use crate::{
    model::{Code, Confinement, Explain, Result},
    supervise::monitor::listen_on_loopback,
};
use std::net::TcpListener;

/// Each listener with its port. They never enter the box, where a socket of this machine's network would be a way out.
#[derive(Default)]
pub struct Published(pub(super) Vec<(u16, TcpListener)>);

impl Published {
    /// Takes every port that the terms publish.
    pub fn bind(terms: &Confinement) -> Result<Self> {
        let mut listeners = Vec::new();
        for port in terms.publish.iter().map(|port| port.get()) {
            Code::Invalid.unless(
                !Endpoint::loopback(port).is_listed_in(terms),
                format_args!(
                    "--publish {port} and --allow-host localhost:{port} would lead to each other"
                ),
                "leave one of them out",
            )?;
            let (v4, v6) = listen_on_loopback(port).explain(
                Code::Unavailable,
                format!("--publish {port} cannot have that port of this machine"),
                "end the program that listens there, or publish another port",
            )?;
            listeners.push((port, v4));
            listeners.extend(v6.map(|v6| (port, v6)));
        }
        Ok(Self(listeners))
    }
}
