//! `stop` and `resume`: the kill switch.

use crate::{
    cli::invocation::{Exit, Invocation},
    decide::auditor,
    host::{self, lease_file::LeaseFile, terminal},
    model::{Code, Error, Result, Role, Terms},
    ops::{
        halt::{self, KillSwitchView},
        principals::Whoami,
    },
    present::status,
};

#[derive(clap::Args)]
pub struct Stop {
    /// Halt every tenant in this home
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    operation: halt::Stop,
}

#[derive(clap::Args)]
pub struct Resume {
    /// Accept the present time although the log is ahead of it; this ends every grant, token and standing rule
    #[arg(long)]
    reset_clock: bool,
}

impl Stop {
    pub(super) fn run(self, invocation: &mut Invocation) -> Exit {
        match host::variable("DELEGATION_URL") {
            Some(url) => self.stop_server(invocation, &url),
            None => self.stop_here(invocation),
        }
    }

    fn stop_server(self, invocation: &mut Invocation, url: &str) -> Exit {
        let switch = match invocation.client.call(self.operation) {
            // If the server cannot be told, this machine at least stops.
            Err(error) if error.code == Code::Unavailable => {
                invocation.client.home.stop(true)?;
                let hint =
                    "this machine is halted, but the server may not be; stop it there".into();
                return Err(Error { hint, ..error });
            }
            answer => answer?,
        };
        if switch.since.is_none() {
            terminal::tell(
                "notice",
                "not logged yet: the server made its stop file, but has not written its ledger",
            );
        }
        invocation.show(&switch, None, |names| status::halted(url, &switch, names))
    }

    /// The stop file and the ledger's latch each halt a tenant by themselves, so one of the two is enough.
    fn stop_here(self, invocation: &mut Invocation) -> Exit {
        check_is_no_auditor(invocation)?;
        let home = invocation.client.home.clone();
        // A mistyped tenant must not leave the real one running.
        let all = self.all || !home.has_ledger();
        let stop_file = home.stop(all);
        LeaseFile::wake_supervisors(&home);
        let switch = match (stop_file, invocation.client.call(self.operation)) {
            // Only the file reaches the other tenants.
            (Err(no_file), Ok(_)) if all => return Err(no_file),
            (_, Ok(latched)) => latched,
            (Err(no_file), Err(_)) => return Err(no_file),
            (Ok(_), Err(not_latched)) => {
                terminal::tell("notice", format!("not logged yet: {not_latched}"));
                KillSwitchView::bare(true)
            }
        };
        let place = if all {
            home.root.clone()
        } else {
            home.folder()
        };
        invocation.show(&switch, None, |names| {
            status::halted(place.display(), &switch, names)
        })
    }
}

/// The stop file is made before the ledger hears of the stop, so the ledger's refusal of an auditor would come too late.
///
/// With the home's own key and no token the ledger is not asked, so that nothing delays the usual stop.
fn check_is_no_auditor(Invocation { client, signer, .. }: &mut Invocation) -> Result<()> {
    let is_a_guest = client.token.is_some() || signer.path() != client.home.usual_key();
    if is_a_guest
        && client
            .call(Whoami {})
            .is_ok_and(|me| me.role == Role::Auditor)
    {
        return Err(auditor::refusal());
    }
    Ok(())
}

impl Resume {
    pub(super) fn run(self, invocation: &mut Invocation) -> Exit {
        let Self { reset_clock } = self;
        let Invocation { client, signer, .. } = invocation;
        let signed = signer.sign(client, host::fresh()?, &Terms::Resume { reset_clock })?;
        let resumed = client.call(halt::Resume {
            reset_clock,
            signed,
        });
        // A member cannot resume a server, but can remove their own machine's stop file, and is told so.
        if resumed
            .as_ref()
            .is_err_and(|error| error.code == Code::PrincipalMismatch)
        {
            client.check_own_stop_file()?;
        }
        let switch = resumed?;
        if client.is_remote() {
            client.home.unstop()?;
        }
        let message = if reset_clock {
            "Work may go on; every grant, token and standing rule was ended."
        } else {
            "Work may go on."
        };
        invocation.show(&switch, None, |_| message)
    }
}
