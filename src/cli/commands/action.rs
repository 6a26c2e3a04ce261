use super::example;
use crate::{
    cli::{
        Exit,
        asking::{Asking, line, shell_line, unstarted},
        session::Session,
    },
    host::child::{self, Runner},
    model::{Result, ShortText, Span},
    ops::{
        actions::{self, Decision},
        outcomes::Finish,
    },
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
    asking: Asking,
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
    asking: Box<Asking>,
}

impl Beginning {
    fn run(self, session: &mut Session, line: String) -> Result<Decision> {
        let ask = self.asking.ask(session, line)?;
        session.begin(
            actions::Begin {
                request: ask,
                idempotency_key: self.idempotency_key,
                call: None,
            },
            self.wait,
        )
    }
}

impl Command {
    pub fn run(self, session: &mut Session) -> Exit {
        match self {
            Self::Begin { beginning, command } => beginning
                .run(session, shell_line(&command)?)?
                .print(session.out),
            Self::Finish(op) => {
                let finished = session.call(op)?;
                session.out.result(&finished, || {
                    format!("{} {}", finished.intent_id, finished.outcome)
                })
            }
        }
    }
}

impl Check {
    pub fn run(self, session: &mut Session) -> Exit {
        let ask = self.asking.ask(session, shell_line(&self.command)?)?;
        session.check(ask)?.print(session.out)
    }
}

impl Exec {
    pub fn run(self, session: &mut Session) -> Exit {
        let decision = self.beginning.run(session, line(&self.command)?)?;
        let refused = decision.print(session.out)?;
        // Only an allowed decision has an intent.
        let Some(intent_id) = decision.intent_id() else {
            return Ok(refused);
        };
        session.close();
        let mut command = child::command(&self.command);
        let ended = Runner::new(None).and_then(|mut runner| runner.run(&mut command, || {}));
        let ended = ended.unwrap_or_else(|error| unstarted(&command, &error));
        session.finish(intent_id, decision.rating.class, Some(ended));
        session.close();
        Ok(ended.pass_on())
    }
}
