//! The transaction wrapper: take the lock, read the time, settle what is due, identify the caller, run, commit.

use super::{
    auditors,
    callers::Caller,
    context::Cx,
    credentials::Credentials,
    operation::{Access, Operation},
    retention,
    settle::Due,
};
use crate::{
    decide::{gate::Gate, replay::Verified},
    host::{self, home::Home},
    ledger::{self, Ledger, Priority, Tx, Verifier},
    model::{Checkpoint, Code, Halt, KILL_SWITCH, Result, Sighting, State},
};
use std::{path::Path, time::Duration};

/// How long a writer waits for its turn.
pub(super) const PATIENCE: Duration = Duration::from_secs(10);
/// How long a read waits to settle what is due. A supervisor's read has to tell of a stop well before it times out.
const READ_PATIENCE: Duration = Duration::from_millis(500);

/// A tenant's ledger on this machine.
pub struct Service {
    ledger: Ledger,
    home: Home,
}

impl Service {
    /// Opens the tenant's ledger, which must exist.
    pub fn open(home: &Home) -> Result<Self> {
        Code::Disabled.unless(
            home.has_ledger(),
            format_args!("delegation is off: tenant `{}` has no ledger", home.tenant),
            "delegation init",
        )?;
        let ledger = Ledger::open(&home.ledger(), PATIENCE)?;
        Ok(Self::over(ledger, home))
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
            found(Self::over(ledger, home))
        })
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
        if access.only_reads() {
            return self.read(access, work);
        }
        let mut batch = self.begin_writing(access, PATIENCE)?;
        let output = work(&mut batch)?;
        batch.commit()?;
        Ok(output)
    }

    /// Reads the ledger, after logging whatever has come due.
    fn read<T>(&mut self, access: Access, work: impl FnOnce(&mut Batch) -> Result<T>) -> Result<T> {
        let mut snapshot = self.snapshot()?;
        if Due::find(&snapshot.cx()?, access)?.is_empty() {
            return work(&mut snapshot);
        }
        drop(snapshot);
        self.settle_for_a_reader(access)?;
        self.read_unsettled(work)
    }

    /// Reads the ledger as it stands, in which what has come due may not have been logged yet.
    pub fn read_unsettled<T>(&mut self, work: impl FnOnce(&mut Batch) -> Result<T>) -> Result<T> {
        work(&mut self.snapshot()?)
    }

    fn snapshot(&mut self) -> Result<Batch<'_>> {
        Ok(Batch::new(self.ledger.read()?, &self.home))
    }

    fn settle_for_a_reader(&mut self, access: Access) -> Result<()> {
        // A read authorises nothing, so it goes on where the ledger cannot be written. It still sees the stop file.
        let writing = self.begin_writing(access, READ_PATIENCE);
        match writing.and_then(Batch::commit) {
            Err(error) if error.is_damage() => Err(error),
            Ok(()) | Err(_) => Ok(()),
        }
    }

    fn begin_writing(&mut self, access: Access, patience: Duration) -> Result<Batch<'_>> {
        let priority = if access.is_urgent() {
            Priority::Urgent
        } else {
            Priority::Ordinary
        };
        let mut batch = Batch::new(self.ledger.write(priority, patience)?, &self.home);
        batch.settle(access)?;
        Ok(batch)
    }

    /// Refuses a ledger that can only be read.
    pub fn writable(&self) -> Result<()> {
        self.ledger.writable()
    }

    /// How large the ledger is.
    pub fn bytes(&self) -> Result<u64> {
        self.ledger.bytes()
    }

    /// Writes a consistent copy to `target`. `progress` is told now and then how many bytes have been written.
    pub fn backup(&self, target: &Path, progress: impl Fn(u64) + Send) -> Result<()> {
        host::create_file(target, |draft| {
            host::watch_growth(draft, progress, || self.ledger.copy_to(draft))
        })
    }

    /// Gives `write` every line of the log, from one snapshot.
    pub fn export(&mut self, mut write: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
        self.ledger.read()?.each_line(|_, line| write(line))
    }

    /// Replays the log, and compares the tables with the result.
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

    /// Runs one operation. The inner result is the operation's; an outer error means that the transaction is lost.
    pub fn call<O: Operation>(
        &mut self,
        credentials: &Credentials,
        op: O,
    ) -> Result<Result<O::Output>> {
        let gate = self.present_gate()?;
        let attempt = self.tx.begin_attempt()?;
        let mut cx = Cx::new(&mut self.tx, self.home, gate);
        let result = identify_and_run(&mut cx, credentials, op);
        let refusal = cx.into_refusal();
        self.tx.end_attempt(attempt, result.as_ref().err())?;
        if let Some(refusal) = refusal {
            refusal.log(&mut self.tx, gate.now())?;
        }
        Ok(result)
    }

    /// Which ledger this is, and where its log ends with what this batch has written.
    pub fn head(&self) -> Sighting {
        Sighting {
            ledger_id: self.tx.head.ledger_id.clone(),
            checkpoint: self.tx.head.checkpoint(),
        }
    }

    /// Whether the log has this very entry.
    pub fn holds(&self, entry: &Checkpoint) -> Result<bool> {
        self.tx.holds(entry)
    }

    /// The gate as it is now. An earlier operation of this batch may have latched the kill switch.
    fn present_gate(&self) -> Result<Gate> {
        Ok(Gate {
            halted: self.gate.halted || self.is_latched()?,
            latest: self.tx.head.at,
            ..self.gate
        })
    }

    fn is_latched(&self) -> Result<bool> {
        Ok(self.tx.get::<Halt>(KILL_SWITCH)?.is_some())
    }

    fn cx(&mut self) -> Result<Cx<'_, 'a>> {
        let gate = self.present_gate()?;
        Ok(Cx::new(&mut self.tx, self.home, gate))
    }

    fn settle(&mut self, access: Access) -> Result<()> {
        let mut cx = self.cx()?;
        Due::find(&cx, access)?.settle(&mut cx)?;
        // Erasing takes a moment, which a stop, a revocation or a waiting reader cannot spare.
        if !access.is_urgent() && !access.only_reads() {
            retention::erase_routinely(&mut cx)?;
        }
        Ok(())
    }

    fn commit(self) -> Result<()> {
        // A stop that could be kept only in memory is let go once the ledger has it on disk, and no sooner.
        let hands_over_stop = self.home.is_stopped_in_memory() && self.is_latched()?;
        self.tx.commit()?;
        if hands_over_stop {
            self.home.set_stopped_in_memory(false);
        }
        Ok(())
    }
}

fn identify_and_run<O: Operation>(
    cx: &mut Cx,
    credentials: &Credentials,
    op: O,
) -> Result<O::Output> {
    if O::ACCESS.widens() {
        cx.gate.enabled()?;
    }
    auditors::check_may_call(cx, credentials, &op)?;
    op.validate()?;
    let caller = O::Caller::identify(cx, credentials, &op)?;
    op.run(cx, caller)
}
