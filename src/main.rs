//! Explicit, narrow, expiring and provable authority for AI agents and CI jobs.
//!
//! Each layer uses only those below it; `docs/architecture.md` draws them.
//! To see how a request becomes a recorded allow, start at `ops/actions/judge.rs`.
#![cfg_attr(fuzzing, no_main, allow(unused))]

mod classify;
mod cli;
mod client;
mod decide;
#[cfg(any(test, fuzzing))]
mod fuzz;
mod hook;
mod host;
mod http;
mod ledger;
mod mcp;
mod model;
mod ops;
mod present;
mod request;
mod supervise;

fn main() -> std::process::ExitCode {
    cli::main()
}
