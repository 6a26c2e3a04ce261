//! The command line: parse, call an operation, render.

mod approve;
mod asking;
mod card;
mod commands;
mod decision_text;
mod describe;
mod hooking;
mod mcp;
mod minting;
mod policy_text;
mod report;
mod run_text;
mod session;
mod supervisor;
mod terminal;
mod whole_log;

use crate::model::{Code, Result, Tenant, contains_secret, redact, text};
use clap::Parser;
use session::Session;
use std::{ffi::OsString, path::PathBuf, process::ExitCode};
use terminal::Out;

/// The status to exit with, when there was no error to report.
type Exit = Result<u8>;

/// Explicit, narrow, expiring and provable authority for AI agents and CI jobs
#[derive(Parser)]
#[command(
    name = "delegation",
    bin_name = "delegation",
    version,
    max_term_width = 100,
    disable_help_subcommand = true
)]
#[command(after_help = "Example:
  delegation setup claude && delegation run start -- claude

Or step by step:
  delegation init --policy coding
  delegation agent identity register --kind user_owned \\
    --agent-id agent_coder_01 --approve
  delegation consent propose --delegate-agent-id agent_coder_01 --approve
  DELEGATION_BEARER=$(delegation grant mint -q) && export DELEGATION_BEARER
  delegation exec -- git push")]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
    #[command(flatten)]
    globals: Globals,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Everywhere")]
struct Globals {
    /// Print one JSON document, on failure too
    #[arg(long, global = true)]
    json: bool,
    /// Print only the new id or secret
    #[arg(long, short, global = true)]
    quiet: bool,
    /// The ledger to use [default: DELEGATION_TENANT, else `default`]
    #[arg(long, global = true, value_name = "NAME")]
    tenant: Option<Tenant>,
    /// Your OpenSSH key [default: DELEGATION_KEY, else `key` in the home]
    #[arg(long, global = true, value_name = "FILE")]
    key: Option<PathBuf>,
}

pub fn main() -> ExitCode {
    let mut arguments: Vec<OsString> = std::env::args_os().collect();
    if arguments
        .first()
        .is_some_and(|name| PathBuf::from(name).ends_with("agent"))
    {
        arguments.insert(1, "agent".into());
    }
    let own = || arguments.iter().take_while(|argument| *argument != "--");
    let mut out = Out {
        json: own().any(|argument| argument == "--json"),
        quiet: false,
        aside: false,
    };
    let result = if own().any(|argument| contains_secret(&argument.to_string_lossy())) {
        Err(Code::Invalid.because(
            "a bearer or token was passed as an argument, where other users can read it",
            "put it in DELEGATION_BEARER or DELEGATION_TOKEN; commands take ids",
        ))
    } else {
        match Cli::try_parse_from(&arguments) {
            Ok(Cli { command, globals }) => {
                out = Out {
                    json: globals.json,
                    quiet: globals.quiet,
                    aside: command.lends_stdout(),
                };
                Session::new(&globals, out).and_then(|mut session| command.run(&mut session))
            }
            Err(error) => usage(&error, out),
        }
    };
    result.unwrap_or_else(|error| out.fail(&error)).into()
}

/// Help and the version are results. A mistake is worded by clap, which knows the flag and its near misses.
fn usage(error: &clap::Error, out: Out) -> Exit {
    let text = redact(&error.to_string());
    if !error.use_stderr() {
        return terminal::print(text.trim_end()).map(|()| 0);
    }
    if !out.json {
        terminal::say(
            &text
                .trim_end()
                .lines()
                .map(text::visible)
                .collect::<Vec<_>>()
                .join("\n"),
        );
        return Ok(Code::Invalid.exit());
    }
    let cause = text
        .split("\n\n")
        .next()
        .unwrap_or_default()
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ");
    let cause = cause
        .strip_prefix("error: ")
        .unwrap_or("a subcommand is required");
    Err(Code::Invalid.because(cause, "run the command with --help"))
}
