//! `exec`, `check` and `action`: the commands with which an agent or a script asks before it acts.

use super::example::example;
use crate::{
    cli::invocation::{Exit, Invocation},
    client::Client,
    model::{Result, ShortText, Span},
    ops::{actions::Decision, outcomes::Finish},
    present::decision,
    request::{Declaration, Purpose, Subject, command_line},
    supervise,
};
use std::ffi::OsString;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Decide, and if it is allowed commit the intent; finish it afterwards
    #[command(after_help = example!("intent=$(delegation action begin -q --action fs.write --asset notes.md)"))]
    Begin {
        #[command(flatten)]
        beginning: Box<Beginning>,
        /// The command that it stands for, for an approver to read
        #[arg(last = true)]
        command: Vec<OsString>,
    },
    /// Record how an action ended
    #[command(after_help = example!("delegation action finish \"$intent\" --outcome succeeded"))]
    Finish(Finish),
}

#[derive(clap::Args)]
pub struct Beginning {
    /// If somebody has to approve, wait this long for them
    #[arg(long, value_name = "DURATION")]
    wait: Option<Span>,
    /// Deny it if an earlier action for the same principal had this key
    #[arg(long, value_name = "KEY")]
    idempotency_key: Option<ShortText>,
    #[command(flatten)]
    declaration: Declaration,
}

#[derive(clap::Args)]
pub struct Exec {
    /// The command and its arguments
    #[arg(last = true, required = true)]
    command: Vec<OsString>,
    #[command(flatten)]
    beginning: Box<Beginning>,
}

#[derive(clap::Args)]
pub struct Check {
    /// The command that it stands for
    #[arg(last = true)]
    command: Vec<OsString>,
    #[command(flatten)]
    declaration: Box<Declaration>,
}

impl Beginning {
    fn begin(self, client: &mut Client, line: String) -> Result<Decision> {
        let purpose = Purpose::Begin {
            idempotency_key: self.idempotency_key,
            call: None,
            wait: self.wait,
        };
        Ok(client
            .judge(Subject::command(self.declaration, line), purpose)?
            .decision)
    }
}

impl Command {
    pub(super) fn run(self, invocation: &mut Invocation) -> Exit {
        match self {
            Self::Begin { beginning, command } => {
                let decision = beginning.begin(
                    &mut invocation.client,
                    command_line::from_words_or_line(&command)?,
                )?;
                decision::print(&decision, invocation.output)
            }
            Self::Finish(finish) => {
                let finished = invocation.client.call(finish)?;
                invocation.show(&finished, None, |_| {
                    format!("{} {}", finished.intent_id, finished.outcome)
                })
            }
        }
    }
}

impl Check {
    pub(super) fn run(self, Invocation { client, output, .. }: &mut Invocation) -> Exit {
        let subject = Subject::command(
            *self.declaration,
            command_line::from_words_or_line(&self.command)?,
        );
        decision::print(&client.judge(subject, Purpose::Check)?.decision, *output)
    }
}

impl Exec {
    pub(super) fn run(self, Invocation { client, output, .. }: &mut Invocation) -> Exit {
        let decision = self
            .beginning
            .begin(client, command_line::from_words(&self.command)?)?;
        let refusal_status = decision::print(&decision, *output)?;
        match &decision.permit {
            Some(permit) => {
                Ok(
                    supervise::exec::run(client, permit, decision.own_class(), &self.command, &[])
                        .pass_on(),
                )
            }
            None => Ok(refusal_status),
        }
    }
}
