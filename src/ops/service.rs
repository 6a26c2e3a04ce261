//! The transaction wrapper: take the lock, read the time, settle what is due, identify the caller, run, commit.

use super::{Access, Caller, Credentials, Cx, Operation};
use crate::{
    decide::{gate::Gate, replay::Verified},
    host::{self, home::Home},
    ledger::{self, Ledger, Priority, Tx, Verifier},
    model::{Code, Halt, KILL_SWITCH, Result, State},
};
use std::{path::Path, time::Duration};

/// A tenant's ledger on this machine.
pub struct Service {
    ledger: Ledger,
    home: Home,
}

pub(super) const PATIENCE: Duration = Duration::from_secs(10);
/// How long a read waits to settle what is due. A supervisor's read has to tell of a stop well before it times out.
const READ_PATIENCE: Duration = Duration::from_millis(500);

impl Service {
    pub fn open(home: &Home) -> Result<Self> {
        let cause = format_args!("delegation is off: tenant `{}` has no ledger", home.tenant);
        Code::Disabled.unless(home.has_ledger(), cause, "delegation init")?;
        Ok(Self::over(Ledger::open(&home.ledger(), PATIENCE)?, home))
    }

    pub(super) fn over(ledger: Ledger, home: &Home) -> Self {
        Self {
            ledger,
            home: home.clone(),
        }
    }

    pub(super) fn into_ledger(self) -> Ledger {
        self.ledger
    }

    /// Refuses a ledger that can only be read.
    pub fn writable(&self) -> Result<()> {
        self.ledger.writable()
    }

    /// Makes the tenant's ledger. It appears only once `found` has enrolled the first admin.
    pub fn create<T>(home: &Home, found: impl FnOnce(Self) -> Result<T>) -> Result<T> {
        ledger::clear_leftovers(&home.ledger(), host::now(), PATIENCE)?;
        host::create_file(&home.ledger(), |draft| {
            let ledger = Ledger::create(
                draft,
                host::fresh()?,
                home.tenant.clone(),
                host::now(),
                PATIENCE,
            )?;
            found(Self {
                ledger,
                home: home.clone(),
            })
        })
    }

    /// Runs one operation in its own transaction. Whatever it wrote is on disk before this returns.
    pub fn call<O: Operation>(&mut self, credentials: &Credentials, op: O) -> Result<O::Output> {
        self.batch(O::ACCESS, |batch| batch.call(credentials, op))?
    }

    /// Runs several operations in one transaction, and so at one instant and with one wait for the disk.
    pub fn batch<T>(
        &mut self,
        access: Access,
        work: impl FnOnce(&mut Batch) -> Result<T>,
    ) -> Result<T> {
        if !access.only_reads() {
            return self.write(access, PATIENCE, work);
        }
        let mut batch = Batch::new(self.ledger.read()?, &self.home);
        if batch.cx(&Credentials::default())?.due(access)?.is_empty() {
            return work(&mut batch);
        }
        drop(batch);
        // A read authorises nothing, so it goes on where the ledger cannot be written. It still sees the stop file.
        match self.write(access, READ_PATIENCE, |_| Ok(())) {
            Err(error) if error.is_damage() => Err(error),
            Ok(()) | Err(_) => self.read_unsettled(work),
        }
    }

    /// Reads the ledger as it stands, in which what has come due may not have been logged yet.
    pub fn read_unsettled<T>(&mut self, work: impl FnOnce(&mut Batch) -> Result<T>) -> Result<T> {
        work(&mut Batch::new(self.ledger.read()?, &self.home))
    }

    fn write<T>(
        &mut self,
        access: Access,
        patience: Duration,
        work: impl FnOnce(&mut Batch) -> Result<T>,
    ) -> Result<T> {
        let priority = if matches!(access, Access::Stop | Access::Narrow) {
            Priority::Urgent
        } else {
            Priority::Ordinary
        };
        let nobody = Credentials::default();
        let mut batch = Batch::new(self.ledger.write(priority, patience)?, &self.home);
        let mut cx = batch.cx(&nobody)?;
        cx.settle(cx.due(access)?)?;
        let result = work(&mut batch)?;
        let latches_stop_in_memory =
            self.home.is_stopped_in_memory() && batch.tx.get::<Halt>(KILL_SWITCH)?.is_some();
        batch.tx.commit()?;
        if latches_stop_in_memory {
            self.home.set_stopped_in_memory(false);
        }
        Ok(result)
    }

    pub fn bytes(&self) -> Result<u64> {
        self.ledger.bytes()
    }

    /// `progress` is told now and then how many bytes have been written.
    pub fn backup(&self, target: &Path, progress: impl Fn(u64) + Send) -> Result<()> {
        host::create_file(target, |draft| {
            host::watch_growth(draft, progress, || self.ledger.copy_to(draft))
        })
    }

    pub fn export(&mut self, mut write: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
        self.ledger.read()?.each_line(|_, line| write(line))
    }

    pub fn verify(&mut self, verifier: &mut Verifier) -> Result<Verified> {
        self.ledger.read()?.verify(verifier)
    }
}

/// One transaction, with the clock and the stop file as they were once it had its turn.
pub struct Batch<'a> {
    tx: Tx<'a>,
    home: &'a Home,
    gate: Gate,
}

impl<'a> Batch<'a> {
    fn new(tx: Tx<'a>, home: &'a Home) -> Self {
        let gate = Gate {
            disabled: !host::home::gate_is_on(),
            halted: home.is_stopped(),
            clock: host::now(),
            latest: tx.head.at,
        };
        Self { tx, home, gate }
    }

    fn cx<'c>(&'c mut self, credentials: &'c Credentials) -> Result<Cx<'c, 'a>> {
        let halted = self.gate.halted || self.tx.get::<Halt>(KILL_SWITCH)?.is_some();
        let gate = Gate {
            halted,
            latest: self.tx.head.at,
            ..self.gate
        };
        Ok(Cx {
            tx: &mut self.tx,
            home: self.home,
            gate,
            now: gate.now(),
            caller: Caller::Anybody,
            credentials,
            refusal: None,
        })
    }

    /// The inner result is the operation's; an outer error means that the transaction is lost.
    pub fn call<O: Operation>(
        &mut self,
        credentials: &Credentials,
        op: O,
    ) -> Result<Result<O::Output>> {
        let Cx {
            tx,
            home,
            gate,
            now,
            ..
        } = self.cx(credentials)?;
        let mut refusal = None;
        let result = tx.attempt(|tx| {
            if matches!(O::ACCESS, Access::Propose | Access::Sign) {
                gate.enabled()?;
            }
            let caller = Caller::identify(tx, credentials, op.access(), now)?;
            let mut cx = Cx {
                tx,
                home,
                gate,
                now,
                caller,
                credentials,
                refusal: None,
            };
            let result = op.run(&mut cx);
            refusal = cx.refusal;
            result
        })?;
        if let Some(refusal) = refusal {
            refusal.log(tx, now)?;
        }
        Ok(result)
    }
}
