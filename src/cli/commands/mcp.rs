//! `mcp`, which offers an agent this program's tools, and `mcp wrap`, which stands in front of another server.

use super::example::example;
use crate::{
    cli::invocation::{Exit, Invocation},
    mcp,
    model::Span,
    supervise,
};
use std::ffi::OsString;

#[derive(clap::Args)]
pub struct Mcp {
    #[command(subcommand)]
    pub command: Option<Command>,
}

#[derive(clap::Subcommand)]
pub enum Command {
    /// Run another MCP server, and pass on only the tool calls that the bearer's authority allows
    #[command(after_help = example!("delegation mcp wrap --name files -- mcp-server-filesystem ~/site"))]
    Wrap {
        /// The server's name; a call of its tool is the action mcp.NAME.TOOL
        #[arg(long, value_parser = parse_name)]
        name: String,
        /// If somebody has to approve a call, wait this long for them
        #[arg(long, value_name = "DURATION")]
        wait: Option<Span>,
        /// The server's command and its arguments
        #[arg(last = true, required = true)]
        command: Vec<OsString>,
    },
}

fn parse_name(name: &str) -> Result<String, &'static str> {
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || "_-".contains(c);
    if (1..=64).contains(&name.len()) && name.chars().all(is_allowed) {
        return Ok(name.into());
    }
    Err("expected 1 to 64 of A-Z, a-z, 0-9, _ and -")
}

impl Mcp {
    pub(super) fn run(self, Invocation { client, .. }: &mut Invocation) -> Exit {
        match self.command {
            None => mcp::serve(client).map(|()| 0),
            Some(Command::Wrap {
                name,
                wait,
                command,
            }) => supervise::wrap::run(client, &name, wait, &command),
        }
    }
}
