//! Reads the process's arguments, and runs the command that they name.

use super::{
    commands::Command,
    help,
    invocation::{Exit, Invocation},
};
use crate::{
    host::terminal,
    model::{Code, Tenant, contains_secret, redact, text},
    present::Output,
};
use clap::{CommandFactory, Parser};
use std::{
    ffi::OsString,
    path::{Path, PathBuf},
    process::ExitCode,
};

/// Run AI agents in a box, with authority that is narrow, expiring and provable
#[derive(Parser)]
#[command(
    name = "delegation",
    bin_name = "delegation",
    version,
    max_term_width = help::COLUMNS,
    disable_help_subcommand = true
)]
#[command(after_help = "Example:
  delegation start -- claude
  delegation run diff
  delegation run undo

`delegation help COMMAND` has a command's flags, and an example.")]
struct Cli {
    #[command(subcommand)]
    command: Command,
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

/// Runs the program.
pub fn main() -> ExitCode {
    let arguments = arguments();
    // What follows `--` is another program's.
    let own: Vec<_> = arguments
        .iter()
        .take_while(|argument| *argument != "--")
        .collect();
    let early_output = Output {
        json: own.iter().any(|argument| *argument == "--json"),
        ..Output::default()
    };
    if own
        .iter()
        .any(|argument| contains_secret(&argument.to_string_lossy()))
    {
        let error = Code::Invalid.because(
            "a bearer or token was passed as an argument, where other users can read it",
            "put it in DELEGATION_BEARER or DELEGATION_TOKEN; commands take ids",
        );
        return early_output.fail(&error).into();
    }
    let status = match Cli::try_parse_from(&arguments) {
        Ok(cli) => run(cli),
        Err(mistake) => {
            // Only now are the commands grouped, so that a command which runs does not pay for it.
            let with_groups = help::with_groups(Cli::command()).try_get_matches_from(&arguments);
            let mistake = with_groups.err().unwrap_or(mistake);
            print_usage(&mistake, early_output).unwrap_or_else(|error| early_output.fail(&error))
        }
    };
    status.into()
}

/// Under the name `agent`, the program is its `agent` command. `help COMMAND` is `COMMAND --help`.
fn arguments() -> Vec<OsString> {
    let mut arguments: Vec<OsString> = std::env::args_os().collect();
    if arguments
        .first()
        .is_some_and(|name| Path::new(name).ends_with("agent"))
    {
        arguments.insert(1, "agent".into());
    }
    while arguments.get(1).is_some_and(|first| first == "help") {
        arguments.remove(1);
        arguments.push("--help".into());
    }
    arguments
}

fn run(Cli { command, globals }: Cli) -> u8 {
    let output = Output {
        json: globals.json,
        quiet: globals.quiet,
        to_stderr: command.lends_stdout(),
    };
    let exit = match Invocation::new(output, globals.tenant, globals.key) {
        Ok(mut invocation) => {
            if !command.cannot_wait() {
                crate::supervise::guard::finish_abandoned(&invocation.client.home);
                crate::supervise::RunFolder::remove_abandoned(&invocation.client.home);
            }
            command.run(&mut invocation, Cli::command)
        }
        Err(error) => Err(error),
    };
    exit.unwrap_or_else(|error| output.fail(&error))
}

/// Help and the version are results. A mistake is worded by clap, which knows the flag and its near misses.
fn print_usage(mistake: &clap::Error, output: Output) -> Exit {
    let message = redact(&mistake.to_string());
    if !mistake.use_stderr() {
        terminal::print(message.trim_end())?;
        return Ok(0);
    }
    if !output.json {
        let lines: Vec<_> = message.trim_end().lines().map(text::visible).collect();
        terminal::say(lines.join("\n"));
        return Ok(Code::Invalid.exit());
    }
    let first_paragraph = message.split("\n\n").next().unwrap_or_default();
    let one_line = first_paragraph
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ");
    let cause = one_line
        .strip_prefix("error: ")
        .unwrap_or("a subcommand is required");
    Err(Code::Invalid.because(cause, "run the command with --help"))
}
