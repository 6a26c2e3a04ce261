//! One file for each command, with its arguments beside its handler.

mod agent;
mod audit;
mod consent;
mod grant;
mod init;
mod principal;
mod proposal;
mod reference;
mod status;

use super::{Exit, session::Session};
use std::path::PathBuf;

/// The example under a command's help.
macro_rules! example {
    ($($line:literal),+) => { concat!("Example:", $("\n  ", $line),+) };
}
use example;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Make a ledger, and enrol your key as its first admin
    #[command(after_help = example!("delegation init"))]
    Init(init::Init),
    /// Show live grants, and what waits for you
    #[command(after_help = example!("delegation status"))]
    Status,
    /// Mint, show and revoke short-lived authority
    #[command(subcommand)]
    Grant(grant::Command),
    /// Approve or reject what waits for a signature
    #[command(subcommand)]
    Proposal(proposal::Command),
    /// Record steps; read, export and verify the log
    #[command(subcommand)]
    Audit(audit::Command),
    /// Register and manage agents
    #[command(subcommand)]
    Agent(agent::Command),
    /// Let an agent be given grants to act for you
    #[command(subcommand)]
    Consent(consent::Command),
    /// Manage people's keys and tokens
    #[command(subcommand)]
    Principal(principal::Command),
    /// Copy the ledger to a new file, while it is in use
    #[command(after_help = example!("delegation backup ledger-copy.db"))]
    Backup {
        /// The file to make
        file: PathBuf,
    },
    /// Print completions for a shell
    #[command(after_help = example!("delegation completions bash > ~/.bash_completion.d/delegation"))]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Write the man pages into a folder
    #[command(hide = true, after_help = example!("delegation man ~/.local/share/man/man1"))]
    Man {
        /// A folder that exists
        folder: PathBuf,
    },
}

impl Command {
    pub fn run(self, session: &mut Session) -> Exit {
        match self {
            Self::Init(init) => init.run(session),
            Self::Status => status::run(session),
            Self::Grant(command) => command.run(session),
            Self::Proposal(command) => command.run(session),
            Self::Audit(command) => command.run(session),
            Self::Agent(command) => command.run(session),
            Self::Consent(command) => command.run(session),
            Self::Principal(command) => command.run(session),
            Self::Backup { file } => {
                session.service()?.backup(&file)?;
                let file = file.display().to_string();
                let result = serde_json::json!({ "schema": "delegation.backup/v1", "file": file });
                session.out.result(&result, || format!("copied the ledger to {}", crate::model::text::visible(&file)))
            }
            Self::Completions { shell } => reference::completions(shell),
            Self::Man { folder } => reference::man(&folder),
        }
    }
}
