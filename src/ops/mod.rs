//! One short function for each operation, inside one transaction wrapper. Every surface comes through here.

pub mod agents;
pub mod audit;
mod caller;
pub mod consents;
pub mod grants;
pub mod mint;
mod offline;
pub mod principals;
pub mod proposals;
pub mod status;
pub mod steps;
pub mod tokens;

pub use crate::ledger::Paging;
pub use caller::{Caller, Credentials, Local};
pub use offline::verify_export;

use crate::{
    decide::replay::{Anchors, Replay, Verified},
    host::{self, home::Home},
    ledger::{Among, Ledger, Tx},
    model::*,
};
use serde::{Serialize, de::DeserializeOwned};
use std::{path::Path, time::Duration};

/// The proof that an operation needs, and whether it works with the gate off.
#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    /// Reads what anybody may know.
    Public,
    /// Reads what the caller may see.
    Look,
    /// Takes authority away. Needs no key, and always works.
    Narrow,
    /// Files a proposal, which gives nothing by itself.
    Propose,
    /// Carries a principal's signature.
    Sign,
    /// Uses the bearer's grant.
    Act,
}

pub trait Op: Serialize + DeserializeOwned {
    type Output: Serialize + DeserializeOwned;
    const ACCESS: Access;
    fn run(self, cx: &mut Cx) -> Result<Self::Output>;
}

/// What an operation runs in.
pub struct Cx<'a, 'b> {
    tx: &'a mut Tx<'b>,
    now: Time,
    caller: Caller,
    credentials: &'a Credentials,
    /// Logged even though the operation fails and its other writes are undone.
    refusal: Option<Event>,
}

impl Cx<'_, '_> {
    fn log(&mut self, event: Event) -> Result<u64> {
        self.tx.append(self.now, event)
    }

    fn keep(&self, note: Option<&Note>) -> Result<Option<Digest>> {
        note.map(|note| self.tx.keep_text(note)).transpose()
    }

    fn vault_id(&self) -> Tenant {
        self.tx.head.vault_id.clone()
    }
}

/// Declares the envelope of a list.
macro_rules! list {
    ($name:ident, $schema:literal, $field:ident: $item:ty) => {
        #[serde_with::skip_serializing_none]
        #[derive(serde::Serialize, serde::Deserialize)]
        pub struct $name {
            pub schema: String,
            pub vault_id: Tenant,
            pub $field: Vec<$item>,
            pub next_cursor: Option<u64>,
        }

        impl $name {
            fn new(cx: &Cx, page: crate::ledger::Page<$item>) -> Self {
                Self {
                    schema: $schema.into(),
                    vault_id: cx.vault_id(),
                    $field: page.items,
                    next_cursor: page.next_cursor,
                }
            }
        }
    };
}
use list;

/// A tenant's ledger on this machine.
pub struct Service {
    ledger: Ledger,
}

pub const PATIENCE: Duration = Duration::from_secs(10);

pub fn disabled() -> Error {
    Code::Disabled.because("delegation is turned off by DELEGATION_ENABLED", "unset DELEGATION_ENABLED")
}

impl Service {
    pub fn open(home: &Home) -> Result<Self> {
        let cause = format_args!("delegation is off: tenant `{}` has no ledger", home.tenant);
        Code::Disabled.unless(home.has_ledger(), cause, "delegation init")?;
        Ok(Self { ledger: Ledger::open(&home.ledger(), PATIENCE)? })
    }

    /// Makes the tenant's ledger. It appears only once `found` has enrolled the first admin.
    pub fn create<T>(home: &Home, found: impl FnOnce(Self) -> Result<T>) -> Result<T> {
        host::create_file(&home.ledger(), |draft| {
            found(Self { ledger: Ledger::create(draft, host::fresh()?, home.tenant.clone(), host::now(), PATIENCE)? })
        })
    }

    /// Runs one operation in its own transaction. Whatever it wrote is on disk before this returns.
    pub fn call<O: Op>(&mut self, credentials: &Credentials, op: O) -> Result<O::Output> {
        if matches!(O::ACCESS, Access::Public | Access::Look) {
            let mut tx = self.ledger.read()?;
            if due(&tx, now(&tx))?.is_empty() {
                return perform(&mut tx, credentials, op)?;
            }
        }
        let mut tx = self.ledger.write()?;
        let result = perform(&mut tx, credentials, op)?;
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

/// Read under the lock, and never before the log's last entry, so that what has expired stays expired.
fn now(tx: &Tx) -> Time {
    host::now().max(tx.head.at)
}

/// What the passing of time has brought about.
fn due(tx: &Tx, now: Time) -> Result<Vec<Event>> {
    let overdue = tx.all::<Proposal>(Among::Overdue(now))?;
    Ok(overdue.iter().map(|late| Event::Expired { about: About::new(&late.proposal_id, &late.terms) }).collect())
}

/// The wrapper. The inner result is the operation's; an outer error means that the transaction is lost.
fn perform<O: Op>(tx: &mut Tx, credentials: &Credentials, op: O) -> Result<Result<O::Output>> {
    let now = now(tx);
    if tx.writes() {
        for event in due(tx, now)? {
            tx.append(now, event)?;
        }
    }
    let mut refusal = None;
    let result = tx.attempt(|tx| {
        if matches!(O::ACCESS, Access::Propose | Access::Sign | Access::Act) && !host::home::gate_is_on() {
            return Err(disabled());
        }
        let caller = Caller::identify(tx, credentials, O::ACCESS, now)?;
        let mut cx = Cx { tx, now, caller, credentials, refusal: None };
        let result = op.run(&mut cx);
        refusal = cx.refusal;
        result
    })?;
    if let Some(event) = refusal {
        tx.append(now, event)?;
    }
    Ok(result)
}
