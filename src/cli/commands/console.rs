//! `console`: a one-time link to the console, and on one machine the console itself.

use super::principal::sign_for_token;
use crate::{
    cli::invocation::{Exit, Invocation},
    client::Client,
    host::{consoles, terminal},
    http::{self, console::Site},
    model::{Result, Span},
    ops::sign_ins::{AskForLink, LINK_SECONDS, SIGN_IN_SECONDS},
    present::Output,
};
use serde_json::json;
use std::{
    net::{Ipv4Addr, SocketAddr},
    sync::Arc,
    thread,
};

#[derive(clap::Args)]
pub struct Console {
    /// The port on this machine; a passkey works only at the one that it was added at
    #[arg(long, default_value = "7471")]
    port: u16,
}

impl Console {
    pub(super) fn run(self, invocation: &mut Invocation) -> Exit {
        let token = sign_for_token(invocation, Span(SIGN_IN_SECONDS), None)?.token;
        let Invocation { client, output, .. } = invocation;
        client.token = Some(token);
        if client.is_remote() {
            return print_link(client, *output).map(|()| 0);
        }
        if let Some(running) = consoles::address(&client.home) {
            return print_link(&mut client.of_server(&running)?, *output).map(|()| 0);
        }

        client.close();
        let site = Site {
            public_url: None,
            is_personal: true,
        };
        let address = http::Address::Tcp(SocketAddr::from((Ipv4Addr::LOCALHOST, self.port)));
        let (client, output) = (&*client, *output);
        // The server answers on this thread, so the link is asked for on another.
        let listening = |url: &str| {
            let of_console = client.of_server(url);
            let _ = thread::Builder::new().spawn(move || {
                match of_console.and_then(|mut it| print_link(&mut it, output)) {
                    Ok(()) if output.is_for_a_person() => {
                        terminal::say("The console runs until you press Ctrl-C.")
                    }
                    Ok(()) => {}
                    Err(error) => terminal::tell("error", error),
                }
            });
        };
        http::server::serve(&client.home, &address, site, Arc::default(), listening)?;
        Ok(0)
    }
}

fn print_link(client: &mut Client, output: Output) -> Result<()> {
    let url = client.call(AskForLink {})?.url;
    let result = json!({ "schema": "delegation.console/v1", "url": url });
    output.result(&result, Some(&url), || {
        format!(
            "This link signs you in. It works once, within {}:\n\n  {url}\n",
            Span(LINK_SECONDS)
        )
    })
}
