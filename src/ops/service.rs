//! The transaction wrapper: take the lock, read the time, settle what is due, identify the caller, run, commit.

use super::{Access, Caller, Credentials, Cx, Op};
use crate::{
    decide::{
        approval::FOUNDING_SEQ,
        gate::Gate,
        replay::{Anchors, Replay, Verified},
    },
    host::{self, home::Home},
    ledger::{Among, Ledger, Tx},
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
            if due(&tx, &gate(&tx, &self.home)?, O::ACCESS)?.is_empty() {
                return perform(&mut tx, &self.home, credentials, op)?;
            }
        }
        let mut tx = self.ledger.write()?;
        let result = perform(&mut tx, &self.home, credentials, op)?;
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

fn gate(tx: &Tx, home: &Home) -> Result<Gate> {
    let halted = home.is_stopped() || tx.get::<Halt>(KILL_SWITCH)?.is_some();
    Ok(Gate { disabled: !host::home::gate_is_on(), halted, clock: host::now(), latest: tx.head.at })
}

/// What the stop file and the passing of time have brought about.
fn due(tx: &Tx, gate: &Gate, access: Access) -> Result<Vec<Event>> {
    let overdue = tx.all::<Proposal>(Among::Overdue(gate.now()))?;
    let expired = overdue.iter().map(|late| Event::Expired { about: About::new(&late.proposal_id, &late.terms) });
    // `stop` latches by itself, with its reason, and a ledger that is being founded has nothing to halt.
    let latches =
        gate.halted && access != Access::Stop && tx.head.seq > FOUNDING_SEQ && tx.get::<Halt>(KILL_SWITCH)?.is_none();
    Ok(expired.chain(latches.then_some(Event::Halted { by: None, reason_sha256: None })).collect())
}

/// The inner result is the operation's; an outer error means that the transaction is lost.
fn perform<O: Op>(tx: &mut Tx, home: &Home, credentials: &Credentials, op: O) -> Result<Result<O::Output>> {
    let gate = gate(tx, home)?;
    let now = gate.now();
    if tx.writes() {
        for event in due(tx, &gate, O::ACCESS)? {
            tx.append(now, event)?;
        }
    }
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
