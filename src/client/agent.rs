//! What every HTTP request of ours has in common.

use std::time::Duration;
use ureq::{
    Agent,
    config::ConfigBuilder,
    tls::{RootCerts, TlsConfig},
    typestate::AgentScope,
};

/// Trusts what the system trusts, gives up at `deadline`, and follows no redirect, which would take credentials elsewhere.
pub fn config(deadline: Duration) -> ConfigBuilder<AgentScope> {
    let tls = TlsConfig::builder().root_certs(RootCerts::PlatformVerifier);
    Agent::config_builder()
        .timeout_global(Some(deadline))
        .max_redirects(0)
        .tls_config(tls.build())
}
