//! Behaviour, through the real binary: real SQLite, real processes, a real terminal.
#![allow(
    clippy::unwrap_used,
    clippy::expect_used,
    clippy::indexing_slicing,
    clippy::panic
)]
#![allow(clippy::print_stderr, clippy::string_slice)]

mod approvals;
mod arrived_pushes;
mod authenticator;
mod boundary;
mod box_terms;
mod boxed_harness;
mod browser;
mod caps;
mod chain;
mod classify;
mod console;
mod console_screens;
mod dead_bearers;
mod declared;
mod exclusions;
#[cfg(target_os = "linux")]
mod faults;
#[cfg(target_os = "linux")]
mod faults_in_ledger;
#[cfg(target_os = "linux")]
mod faults_in_pushes;
#[cfg(target_os = "linux")]
mod faults_in_runs;
mod field;
mod formats;
mod gate;
mod git_broker;
mod git_servers;
mod grants;
mod guarded_files;
mod halt;
mod history;
mod hooks;
mod hooks_of_others;
#[cfg(target_os = "linux")]
mod injection;
mod issuer;
mod keys;
mod ledger;
mod lent_tools;
mod limits;
mod lists;
mod load;
mod manual;
mod migration;
mod model;
mod names;
mod narrowing;
mod notices;
mod operating;
mod org_limits;
mod output;
mod parity;
mod passkeys;
mod policy;
mod principals;
mod project_file;
mod pushes;
mod quorums;
mod receiver;
mod remote_start;
mod report;
mod restore;
mod routes;
mod rules;
mod run_cards;
mod run_hook;
mod runs;
mod sandbox;
mod server;
mod serving;
mod similar;
mod snapshots;
mod specs;
mod start;
mod start_terminal;
mod stories;
mod subgrants;
mod supervisor;
mod team;
mod terminal;
mod texts;
mod undo;
mod verify;
mod workloads;
mod world;
mod wrap;
mod wrap_lent;
