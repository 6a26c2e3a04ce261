//! `serve`: the ledger over REST.

use crate::{
    cli::invocation::{Exit, Invocation},
    host::terminal,
    http,
};
use serde_json::json;

#[derive(clap::Args)]
pub struct Serve {
    /// 127.0.0.1:PORT or unix:PATH
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1:7470")]
    listen: http::Address,
}

impl Serve {
    pub(super) fn run(self, Invocation { client, output, .. }: &mut Invocation) -> Exit {
        client.require_local()?;
        // A ledger that is there must open. One that is not leaves the gate off until `init`.
        if client.home.has_ledger() {
            client.service()?;
            client.close();
        } else {
            terminal::tell(
                "notice",
                "there is no ledger, so all is refused until `delegation init` is run here",
            );
        }
        let announce = |url: &str| {
            let result = json!({ "schema": "delegation.serve/v1", "url": url });
            // A server whose stdout is closed still serves.
            let _ = output.result(&result, Some(url), || format!("listening on {url}"));
        };
        http::server::serve(&client.home, &self.listen, announce)?;
        Ok(0)
    }
}
