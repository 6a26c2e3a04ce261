//! Takes a run's lease, and keeps it for as long as the command works.

use crate::{
    client::{Client, POLL},
    host::{self, home, lease_file::LeaseFile, terminal},
    model::{Cause, Code, Moment, Result, RunId, RunState, Secret, Span},
    ops::{
        grants::GrantView,
        leases::{Acquire, Heartbeat, HeldLease, Shown, Watch, Watched},
        runs::RunView,
    },
};

/// Takes a ready run. A parallel run whose asset is in use waits its turn.
fn acquire(client: &mut Client, run_id: &RunId, length: Span) -> Result<RunView> {
    let mut has_told = false;
    loop {
        match client.call(Acquire {
            run_id: run_id.clone(),
            lease: Some(length),
        }) {
            Err(busy) if busy.code == Code::AssetBusy => {
                if !has_told {
                    terminal::tell("waiting its turn", busy);
                    has_told = true;
                }
                std::thread::sleep(POLL);
            }
            settled => return settled,
        }
    }
}

/// Logs that a grant was shown to the person at a run's start or close. Only an elevated one has to be.
pub fn log_showing(
    client: &mut Client,
    grant: &GrantView,
    moment: Moment,
    held: &HeldLease,
) -> Result<()> {
    if grant.terms.level.is_elevated() {
        client.call(Shown {
            moment,
            holding: held.clone(),
        })?;
    }
    Ok(())
}

/// A lease that this process holds as the run's supervisor.
pub struct LeaseKeeper {
    /// The supervisor's proof that the lease is its own.
    pub held: HeldLease,
    /// The file from which the command reads its bearer, and into which a recovery writes the next.
    pub file: LeaseFile,
    /// How long the lease lasts after each heartbeat.
    pub length: Span,
}

/// What the ledger says should become of the command.
#[derive(PartialEq)]
pub enum Order {
    GoOn,
    End,
}

/// What one look at the ledger found.
pub enum Seen {
    Halted,
    Run(Box<Watched>),
    /// The ledger could not be read. The lease then lapses by itself, and the command is allowed nothing.
    Nothing,
}

impl LeaseKeeper {
    /// Takes a ready run, whose lease `client` presents from then on. `supervisor` is the secret whose digest the run was made with.
    pub fn take(
        client: &mut Client,
        run_id: &RunId,
        file: LeaseFile,
        supervisor: Secret,
        length: Span,
    ) -> Result<(RunView, Self)> {
        let mut run = acquire(client, run_id, length)?;
        client.bearer = run.bearer.take();
        if let Some(bearer) = &client.bearer {
            file.hand_over(bearer)?;
        }
        let held = HeldLease {
            run_id: None,
            supervisor: Some(supervisor),
        };
        client.call(Heartbeat(held.clone()))?;
        Ok((run, Self { held, file, length }))
    }

    /// Looks at the run, and says whether a stop or a cancellation has ended it.
    pub fn keep(&self, client: &mut Client) -> Order {
        match self.look(client) {
            Seen::Halted => Order::End,
            Seen::Run(watched) if watched.run.state == RunState::Cancelled => Order::End,
            Seen::Run(_) | Seen::Nothing => Order::GoOn,
        }
    }

    /// Looks at the run, and renews the lease if that is due.
    pub fn look(&self, client: &mut Client) -> Seen {
        let watched = match self.watch(client) {
            // No heartbeat comes first: it is a write, and could wait long for a ledger that cannot be written.
            Ok(Watched { halted: true, .. }) => return Seen::Halted,
            Ok(watched) => watched,
            Err(error) if error.code == Code::KillSwitch => return Seen::Halted,
            Err(_) => return Seen::Nothing,
        };
        if self.is_due(&watched.run) {
            // A heartbeat that fails is tried again at the next look.
            let _ = client.call(Heartbeat(self.held.clone()));
        }
        Seen::Run(watched.into())
    }

    fn watch(&self, client: &mut Client) -> Result<Watched> {
        let watched = client.call(Watch(self.held.clone()));
        let was_recovered = watched
            .as_ref()
            .is_err_and(|error| error.code == Code::LeaseLost);
        if was_recovered && let Ok(bearer) = home::bearer_in(&self.file.path()) {
            client.bearer = Some(bearer);
            return client.call(Watch(self.held.clone()));
        }
        watched
    }

    /// A lease is renewed when a third of it has gone, and taken again if it lapsed while this process slept.
    fn is_due(&self, run: &RunView) -> bool {
        match run.lease_expires_at {
            Some(expiry) => host::now().plus(self.length.0 * 2 / 3 + 1) >= expiry,
            None => run.reason.as_deref() == Some(Cause::Lapsed.as_str()),
        }
    }
}
