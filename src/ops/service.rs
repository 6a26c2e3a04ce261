//! The transaction wrapper: take the lock, read the time, settle what is due, identify the caller, run, commit.

use super::{Access, Caller, Credentials, Cx, Op};
use crate::{
    decide::{
        gate::Gate,
        replay::{Anchors, Replay, Verified},
    },
    host::{self, home::Home},
    ledger::{Ledger, Tx},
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
        if matches!(O::ACCESS, Access::Public | Access::Look | Access::Peek) {
            let mut tx = self.ledger.read()?;
            let cx = Cx::new(&mut tx, &self.home, credentials)?;
            if cx.due(O::ACCESS)?.is_empty() {
                return perform(cx, op)?;
            }
        }
        let mut tx = self.ledger.write()?;
        let result = perform(Cx::new(&mut tx, &self.home, credentials)?, op)?;
        tx.commit()?;
        result
    }

    pub fn backup(&self, target: &Path) -> Result<()> {
        host::create_file(target, |draft| self.ledger.copy_to(draft))
    }

    pub fn export(&mut self, mut write: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
        self.ledger.read()?.each_line(|_, line| write(line))
    }

    pub fn verify(&mut self, anchors: Anchors) -> Result<Verified> {
        self.ledger.read()?.verify(Replay::new(anchors))
    }
}

impl<'a, 'b> Cx<'a, 'b> {
    fn new(tx: &'a mut Tx<'b>, home: &'a Home, credentials: &'a Credentials) -> Result<Self> {
        let halted = home.is_stopped() || tx.get::<Halt>(KILL_SWITCH)?.is_some();
        let gate = Gate { disabled: !host::home::gate_is_on(), halted, clock: host::now(), latest: tx.head.at };
        Ok(Self { tx, home, gate, now: gate.now(), caller: Caller::Anybody, credentials, refusal: None })
    }
}

/// The inner result is the operation's; an outer error means that the transaction is lost.
fn perform<O: Op>(mut cx: Cx, op: O) -> Result<Result<O::Output>> {
    if cx.tx.writes() {
        cx.settle(cx.due(O::ACCESS)?)?;
    }
    let Cx { tx, home, gate, now, credentials, .. } = cx;
    let mut refusal = None;
    let result = tx.attempt(|tx| {
        if matches!(O::ACCESS, Access::Propose | Access::Sign) {
            gate.enabled()?;
        }
        let caller = Caller::identify(tx, credentials, O::ACCESS, now)?;
        let mut cx = Cx { tx, home, gate, now, caller, credentials, refusal: None };
        let result = op.run(&mut cx);
        refusal = cx.refusal;
        result
    })?;
    if let Some(event) = refusal {
        tx.append(now, event)?;
    }
    Ok(result)
}
