//! One file for each command, with its arguments beside its handler.

mod action;
mod agent;
mod approve;
mod audit;
mod backup;
mod classify;
mod consent;
mod console;
mod doctor;
mod example;
mod export;
mod first_run;
mod grant;
mod halt;
mod hook;
mod init;
mod key;
mod mcp;
mod policy;
mod policy_cases;
mod principal;
mod project;
mod proposal;
mod recover;
mod reference;
mod report;
mod restore;
mod rule;
mod run;
mod run_flags;
mod run_start;
mod serve;
mod setup;
mod start;
mod status;
mod supervised;
mod undo;
mod witness;

use super::invocation::{Exit, Invocation};
use crate::{
    model::ToolName,
    supervise::{self, broker},
};
use example::example;
use std::{ffi::OsString, path::PathBuf};

// Only the command that was named is built. A doc comment on a struct of its flags would replace its help line.
#[derive(clap::Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Run an agent in a box, and ask before what cannot be undone
    #[command(after_help = example!("delegation start -- claude", "delegation start --lend gh --allow-host localhost:5432 -- claude", "delegation start --ttl 2h -- ./nightly.sh"))]
    Start(Box<start::Start>),
    /// Set up a coding agent that you run without `start`
    #[command(after_help = example!("delegation setup claude"))]
    Setup(setup::Setup),
    /// Make a ledger, and enrol your key as its first admin
    #[command(after_help = example!("delegation init --policy coding"))]
    Init(init::Init),
    /// Show live grants and runs, and what waits for you
    #[command(after_help = example!("delegation status"))]
    Status,
    /// See your agents in a browser, and approve with a passkey
    #[command(after_help = example!("delegation console"))]
    Console(console::Console),
    /// See what a run changed, undo it, or supervise one with no box
    #[command(after_help = concat!(
        example!("delegation run diff", "delegation run undo"),
        "\n\nFor a supervisor of your own there are also `create`, `acquire`, `heartbeat` and\n`release`, each with its --help."
    ))]
    Run(Group<run::Command>),
    /// Run a command if its grant allows it, and log how it ends
    #[command(after_help = example!("delegation exec --wait 10m -- git push origin main"))]
    Exec(action::Exec),
    /// Ask whether an action would be allowed; this authorises nothing
    #[command(after_help = example!("delegation check --explain -- git push", "delegation check --action message.send --destination ops@example.com"))]
    Check(action::Check),
    /// Halt all work at once; this takes no key
    #[command(after_help = example!("delegation stop --reason 'the deploy looks wrong'"))]
    Stop(halt::Stop),
    /// Let work go on after a stop; an admin signs
    #[command(after_help = example!("delegation resume"))]
    Resume(halt::Resume),
    /// Mint, show and revoke short-lived authority
    #[command(after_help = example!("delegation grant mint --ttl 15m"))]
    Grant(Group<grant::Command>),
    /// Approve or reject what waits for a signature
    #[command(after_help = example!("delegation proposal approve"))]
    Proposal(Group<proposal::Command>),
    /// List and revoke standing rules
    #[command(after_help = example!("delegation rule list"))]
    Rule(Group<rule::Command>),
    /// Sign the flags that a project keeps for `start`
    #[command(after_help = example!("delegation project approve"))]
    Project(Group<project::Command>),
    /// Record steps; read, export and verify the log
    #[command(after_help = example!("delegation audit verify"))]
    Audit(Group<audit::Command>),
    /// Set the ceiling over every grant
    #[command(after_help = example!("delegation policy apply --starter coding --approve"))]
    Policy(Group<policy::Command>),
    /// Begin and finish an action that another program performs
    #[command(after_help = example!("delegation action begin --action fs.write --asset notes.md"))]
    Action(Group<action::Command>),
    /// Register and manage agents
    #[command(after_help = example!("delegation agent identity list"))]
    Agent(Group<agent::Command>),
    /// Let an agent be given grants to act for you
    #[command(after_help = example!("delegation consent list"))]
    Consent(Group<consent::Command>),
    /// Manage people's keys and tokens
    #[command(after_help = example!("delegation principal whoami"))]
    Principal(Group<principal::Command>),
    /// Put a check before each of a coding agent's tool calls
    #[command(after_help = example!("delegation hook install claude"))]
    Hook(Group<hook::Command>),
    /// Show the actions on a command line; this needs no ledger
    #[command(after_help = example!("delegation classify -- 'cargo test && git push'"))]
    Classify(classify::Classify),
    /// Check the ledger, key, permissions, clock, box and hooks
    #[command(after_help = example!("delegation doctor"))]
    Doctor,
    /// Serve the ledger over REST, to other users and machines
    #[command(after_help = example!("delegation serve --listen unix:/run/delegation/socket"))]
    Serve(serve::Serve),
    /// Serve MCP on stdio, or wrap another MCP server
    #[command(after_help = example!("claude mcp add delegation -- delegation mcp"))]
    Mcp(mcp::Mcp),
    /// Copy the ledger to a new file, while it is in use
    #[command(after_help = example!("delegation backup ledger-copy.db"))]
    Backup(backup::Backup),
    /// Verify a copy, put it in the ledger's place, and halt all work
    #[command(after_help = example!("delegation restore ledger-copy.db --checkpoint \"$KEPT\""))]
    Restore(restore::Restore),
    /// Print completions for a shell
    #[command(after_help = example!("source <(delegation completions bash)"))]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Stand between a supervisor and its command; only `start` runs this
    #[command(hide = true, after_help = example!("delegation monitor SOCKET"))]
    Monitor {
        /// The supervisor's socket
        socket: PathBuf,
    },
    /// Put the terminal back if a supervisor is killed; only `start` runs this
    #[command(hide = true, after_help = example!("delegation standby"))]
    Standby,
    /// Join git in a box to its supervisor; only that git runs this
    #[command(hide = true, after_help = example!("delegation git-remote SOCKET 0 origin URL"))]
    GitRemote(broker::helper::Helper),
    /// Run a program with no terminal; only `start` runs this
    #[command(hide = true, after_help = example!("delegation detached -- git fetch"))]
    Detached {
        /// The program
        program: PathBuf,
        /// Its arguments
        arguments: Vec<OsString>,
    },
    /// Have a lent tool run outside the box; only its stand-in runs this
    #[command(hide = true, after_help = example!("delegation lent SOCKET gh -- pr view"))]
    Lent {
        /// The supervisor's socket
        socket: PathBuf,
        /// The tool
        tool: ToolName,
        /// Its arguments
        #[arg(last = true)]
        arguments: Vec<String>,
    },
    /// Write the man pages into a folder
    #[command(hide = true, after_help = example!("delegation man ~/.local/share/man/man1"))]
    Man {
        /// A folder that exists
        folder: PathBuf,
    },
}

// Clap builds a variant that is marked as a subcommand at once, and one that holds arguments only when it is named.
#[derive(clap::Args)]
pub struct Group<C: clap::Subcommand> {
    #[command(subcommand)]
    command: C,
}

impl Command {
    /// Whether it runs a program that owns stdout.
    pub fn lends_stdout(&self) -> bool {
        if let Self::Start(start) = self {
            return !start.is_dry_run();
        }
        matches!(
            self,
            Self::Exec(_)
                | Self::Mcp(mcp::Mcp { command: Some(_) })
                | Self::Monitor { .. }
                | Self::GitRemote(_)
                | Self::Detached { .. }
                | Self::Lent { .. }
                | Self::Run(Group {
                    command: run::Command::Start(_)
                })
        )
    }

    /// Whether it must not wait for the put-back that a killed run has left unfinished. The next other command does that.
    pub fn cannot_wait(&self) -> bool {
        matches!(self, Self::Stop(_) | Self::Check(_) | Self::Standby)
    }

    /// Runs it. `program` builds the definition of every command, which the reference is made from.
    pub fn run(self, invocation: &mut Invocation, program: fn() -> clap::Command) -> Exit {
        match self {
            Self::Start(start) => start.run(invocation),
            Self::Monitor { socket } => supervise::monitor::run(&socket).map(|()| 0),
            Self::Standby => supervise::stand_by().map(|()| 0),
            Self::GitRemote(helper) => helper
                .run(invocation.client.presented_bearer()?)
                .map(|()| 0),
            Self::Detached { program, arguments } => broker::detached::run(&program, &arguments),
            Self::Lent {
                socket,
                tool,
                arguments,
            } => supervise::lent::call(&socket, tool, arguments),
            Self::Init(init) => init.run(invocation),
            Self::Setup(setup) => setup.run(invocation),
            Self::Hook(group) => group.command.run(invocation),
            Self::Classify(classify) => classify.run(invocation),
            Self::Serve(serve) => serve.run(invocation),
            Self::Mcp(mcp) => mcp.run(invocation),
            Self::Console(console) => console.run(invocation),
            Self::Doctor => doctor::run(invocation),
            Self::Status => status::run(invocation),
            Self::Run(group) => group.command.run(invocation),
            Self::Exec(exec) => exec.run(invocation),
            Self::Check(check) => check.run(invocation),
            Self::Stop(stop) => stop.run(invocation),
            Self::Resume(resume) => resume.run(invocation),
            Self::Policy(group) => group.command.run(invocation),
            Self::Action(group) => group.command.run(invocation),
            Self::Grant(group) => group.command.run(invocation),
            Self::Proposal(group) => group.command.run(invocation),
            Self::Project(group) => group.command.run(invocation),
            Self::Rule(group) => group.command.run(invocation),
            Self::Audit(group) => group.command.run(invocation),
            Self::Agent(group) => group.command.run(invocation),
            Self::Consent(group) => group.command.run(invocation),
            Self::Principal(group) => group.command.run(invocation),
            Self::Backup(backup) => backup.run(invocation),
            Self::Restore(restore) => restore.run(invocation),
            Self::Completions { shell } => reference::completions(program(), shell),
            Self::Man { folder } => reference::man(program(), &folder),
        }
    }
}
