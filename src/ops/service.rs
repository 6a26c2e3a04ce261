//! The transaction wrapper: take the lock, read the time, settle what is due, identify the caller, run, commit.

use super::{Access, Caller, Credentials, Cx, Op};
use crate::{
    decide::{gate::Gate, replay::Verified},
    host::{self, home::Home},
    ledger::{Ledger, Tx, Verifier},
    model::*,
};
use std::{path::Path, time::Duration};

/// A tenant's ledger on this machine.
pub struct Service {
    ledger: Ledger,
    home: Home,
}

const PATIENCE: Duration = Duration::from_secs(10);

impl Service {
    pub fn open(home: &Home) -> Result<Self> {
        let cause = format_args!("delegation is off: tenant `{}` has no ledger", home.tenant);
        Code::Disabled.unless(home.has_ledger(), cause, "delegation init")?;
        Ok(Self { ledger: Ledger::open(&home.ledger(), PATIENCE)?, home: home.clone() })
    }

    /// Makes the tenant's ledger. It appears only once `found` has enrolled the first admin.
    pub fn create<T>(home: &Home, found: impl FnOnce(Self) -> Result<T>) -> Result<T> {
        host::create_file(&home.ledger(), |draft| {
            let ledger = Ledger::create(draft, host::fresh()?, home.tenant.clone(), host::now(), PATIENCE)?;
            found(Self { ledger, home: home.clone() })
        })
    }

    /// Runs one operation in its own transaction. Whatever it wrote is on disk before this returns.
    pub fn call<O: Op>(&mut self, credentials: &Credentials, op: O) -> Result<O::Output> {
        self.batch_for(O::ACCESS, |batch| batch.call(credentials, op))?
    }

    /// Runs several operations in one transaction, and so at one instant and with one wait for the disk.
    pub fn batch<T>(&mut self, writes: bool, work: impl FnOnce(&mut Batch) -> Result<T>) -> Result<T> {
        self.batch_for(if writes { Access::Act } else { Access::Look }, work)
    }

    fn batch_for<T>(&mut self, access: Access, work: impl FnOnce(&mut Batch) -> Result<T>) -> Result<T> {
        let nobody = Credentials::default();
        if access.only_reads() {
            let mut batch = Batch::new(self.ledger.read()?, &self.home);
            if batch.cx(&nobody)?.due(access)?.is_empty() {
                return work(&mut batch);
            }
        }
        let mut batch = Batch::new(self.ledger.write()?, &self.home);
        let mut cx = batch.cx(&nobody)?;
        cx.settle(cx.due(access)?)?;
        let result = work(&mut batch)?;
        batch.tx.commit().map(|()| result)
    }

    pub fn backup(&self, target: &Path) -> Result<()> {
        host::create_file(target, |draft| self.ledger.copy_to(draft))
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
        let gate = Gate { halted, latest: self.tx.head.at, ..self.gate };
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
    pub fn call<O: Op>(&mut self, credentials: &Credentials, op: O) -> Result<Result<O::Output>> {
        let Cx { tx, home, gate, now, .. } = self.cx(credentials)?;
        let mut refusal = None;
        let result = tx.attempt(|tx| {
            if matches!(O::ACCESS, Access::Propose | Access::Sign) {
                gate.enabled()?;
            }
            let caller = Caller::identify(tx, credentials, op.access(), now)?;
            let mut cx = Cx { tx, home, gate, now, caller, credentials, refusal: None };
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
