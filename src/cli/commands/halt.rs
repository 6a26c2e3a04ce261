use crate::{
    cli::{
        Exit,
        session::Session,
        terminal::{self, Card},
    },
    host,
    model::{Code, Error, Terms, text},
    ops::halt::{self, KillSwitchView},
};

#[derive(clap::Args)]
pub struct Stop {
    /// Halt every tenant in this home
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    op: halt::Stop,
}

#[derive(clap::Args)]
pub struct Resume {
    /// Accept the present time although the log is ahead of it; this ends every grant and token
    #[arg(long)]
    reset_clock: bool,
}

impl Stop {
    /// The file and the ledger's latch each halt by themselves, so one of the two is enough.
    pub fn run(self, session: &mut Session) -> Exit {
        if let Some(url) = host::variable("DELEGATION_URL") {
            // If the server cannot be told, this machine at least stops.
            let switch = session.call(self.op).or_else(|error| match error.code {
                Code::Unavailable => session.home.stop(true).and(Err(Error {
                    hint: "this machine is halted, but the server may not be; stop it there".into(),
                    ..error
                })),
                _ => Err(error),
            })?;
            if switch.since.is_none() {
                terminal::tell(
                    "notice",
                    "not logged yet: the server made its stop file, but has not written its ledger",
                );
            }
            return session.out.result(&switch, || {
                Card::new(format_args!("All work under {url} is halted"))
                    .lines("Stopped", switch.lines())
                    .end()
            });
        }
        // A mistyped tenant must not leave the real one running.
        let all = self.all || !session.home.has_ledger();
        let file = session.home.stop(all);
        host::lease_file::LeaseFile::wake_supervisors(&session.home);
        let switch = match session.call(self.op) {
            Ok(switch) if file.is_ok() || !all => switch,
            latch => {
                file?;
                latch.err().iter().for_each(|error| {
                    terminal::tell("notice", format_args!("not logged yet: {error}"))
                });
                KillSwitchView::bare(true)
            }
        };
        let place = if all {
            session.home.root.clone()
        } else {
            session.home.folder()
        };
        session.out.result(&switch, || {
            Card::new(format_args!("All work under {} is halted", place.display()))
                .lines("Stopped", switch.lines())
                .end()
        })
    }
}

impl Resume {
    pub fn run(self, session: &mut Session) -> Exit {
        let Self { reset_clock } = self;
        let signed = session.sign(host::fresh()?, &Terms::Resume { reset_clock })?;
        let switch = session
            .call(halt::Resume {
                reset_clock,
                signed,
            })
            .map_err(|error| match error.code {
                Code::PrincipalMismatch => session.not_halted_here().err().unwrap_or(error),
                _ => error,
            })?;
        if session.server.is_some() {
            session.home.unstop()?;
        }
        let ended = if reset_clock {
            "; every grant and token was ended"
        } else {
            ""
        };
        session
            .out
            .result(&switch, || format!("Work may go on{ended}."))
    }
}

impl KillSwitchView {
    pub fn lines(&self) -> Vec<String> {
        let by = self
            .stopped_by
            .as_deref()
            .map_or("the stop file".into(), text::short);
        let when = self.since.map(|since| format!("{} by {by}", since.brief()));
        when.into_iter()
            .chain(self.reason.clone())
            .chain(["to go on, an admin runs: delegation resume".into()])
            .collect()
    }
}
