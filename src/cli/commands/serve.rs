//! `serve`: the ledger over REST.

use crate::{
    cli::invocation::{Exit, Invocation},
    http::{
        self,
        console::Site,
        logs::{LogFormat, LogLevel, Logs},
        metrics::Metrics,
        notify::{self, Notifiers},
    },
    model::{Code, Explain},
};
use serde_json::json;
use std::sync::Arc;

#[derive(clap::Args)]
pub struct Serve {
    /// 127.0.0.1:PORT or unix:PATH
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1:7470")]
    listen: http::Address,
    /// The form of the server's own log, on stderr
    #[arg(long, value_name = "FORM", default_value = "text")]
    log_format: LogFormat,
    /// What to log; debug adds each request [default: info, or warn with -q]
    #[arg(long, value_name = "LEVEL")]
    log_level: Option<LogLevel>,
    #[command(flatten)]
    notify: notify::Settings,
}

impl Serve {
    pub(super) fn run(self, Invocation { client, output, .. }: &mut Invocation) -> Exit {
        client.require_local()?;
        let metrics = Arc::new(Metrics::default());
        let usual_level = if output.quiet {
            LogLevel::Warn
        } else {
            LogLevel::Info
        };
        let _logs = Logs::start(
            self.log_format,
            self.log_level.unwrap_or(usual_level),
            metrics.clone(),
        )
        .explain(
            Code::Unavailable,
            "cannot start the server's log",
            "try again",
        )?;
        // A ledger that is there must open. One that is not leaves the gate off until `init`.
        if client.home.has_ledger() {
            client.service()?;
            client.close();
        } else {
            tracing::warn!(
                "there is no ledger, so all is refused until `delegation init` is run here"
            );
        }
        let site = Site {
            public_url: self.notify.public_url.clone(),
            is_personal: false,
        };
        let _notifiers = Notifiers::start(&client.home, self.notify, &metrics)?;
        let announce = |url: &str| {
            tracing::info!(url, version = env!("CARGO_PKG_VERSION"), "listening");
            let result = json!({ "schema": "delegation.serve/v1", "url": url });
            // A server whose stdout is closed still serves.
            let _ = output.result(&result, Some(url), || format!("listening on {url}"));
        };
        http::server::serve(&client.home, &self.listen, site, metrics, announce)?;
        tracing::info!("stopped");
        Ok(0)
    }
}
