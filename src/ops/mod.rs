//! One short function for each operation, inside one transaction wrapper. Every surface comes through here.

pub mod actions;
pub mod agents;
pub mod approvals;
pub mod audit;
mod caller;
pub mod consents;
pub mod digest;
pub mod evidence;
pub mod grants;
pub mod halt;
pub mod leases;
pub mod mint;
mod offline;
pub mod outcomes;
pub mod policies;
pub mod principals;
pub mod proposals;
pub mod restore;
pub mod routes;
pub mod runs;
mod service;
mod settle;
pub mod status;
pub mod steps;
pub mod tokens;

pub use crate::ledger::{Feed, Paging, ReplayState, Verifier};
pub use caller::{Caller, Credentials, Local};
pub use offline::each_exported;
pub use service::{Batch, Service};

use crate::{
    decide::gate::Gate,
    host::home::Home,
    ledger::Tx,
    model::{Digest, Event, GrantId, Result, ShortText, Tenant, Time},
};
use schemars::JsonSchema;
use serde::{Serialize, de::DeserializeOwned};

/// The proof that an operation needs, and whether it works with the gate off.
#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    /// Reads what anybody may know.
    Public,
    /// Reads what the caller may see.
    Read,
    /// Takes authority away. Needs no key, and always works.
    Narrow,
    /// Narrows everything, by the kill switch.
    Stop,
    /// Files a proposal, which gives nothing by itself.
    Propose,
    /// Carries a principal's signature.
    Sign,
    /// Uses the bearer's grant, and heeds the gate itself, so that a refusal can be logged.
    Act,
    /// Reads about the bearer's grant.
    ReadOwn,
}

impl Access {
    pub fn only_reads(self) -> bool {
        matches!(self, Self::Public | Self::Read | Self::ReadOwn)
    }
}

pub trait Operation: Serialize + DeserializeOwned + JsonSchema {
    type Output: Serialize + DeserializeOwned + JsonSchema;
    const ACCESS: Access;
    /// Every status that `status` can give.
    const OTHER_STATUSES: &[u16] = &[];
    fn run(self, cx: &mut Cx) -> Result<Self::Output>;

    /// The proof that this request needs, where its fields make that another than the operation's usual one.
    fn access(&self) -> Access {
        Self::ACCESS
    }

    /// The HTTP status, where it is not the route's usual one.
    fn status(_: &Self::Output) -> Option<u16> {
        None
    }
}

/// What an operation runs in.
pub struct Cx<'a, 'b> {
    tx: &'a mut Tx<'b>,
    home: &'a Home,
    gate: Gate,
    now: Time,
    caller: Caller,
    credentials: &'a Credentials,
    /// Logged even though the operation fails and its other writes are undone.
    refusal: Option<Refusal>,
}

/// The entry for an operation that was refused.
struct Refusal {
    event: Event,
    /// The grant to count it against, if the bearer was dead.
    dead_grant: Option<GrantId>,
}

impl Refusal {
    fn log(self, tx: &mut Tx, now: Time) -> Result<()> {
        if let Some(grant_id) = &self.dead_grant
            && !tx.count_dead_bearer_entry(grant_id)?
        {
            return Ok(());
        }
        tx.append(now, self.event)?;
        Ok(())
    }
}

impl Cx<'_, '_> {
    fn keep(&self, note: Option<&ShortText>) -> Result<Option<Digest>> {
        note.map(|note| self.tx.keep_text(note, None)).transpose()
    }

    fn vault_id(&self) -> Tenant {
        self.tx.head.vault_id.clone()
    }
}

/// Declares the envelope of a list.
macro_rules! list {
    ($name:ident, $schema:literal, $field:ident: $item:ty) => {
        #[serde_with::skip_serializing_none]
        #[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        pub struct $name {
            pub schema: String,
            pub vault_id: crate::model::Tenant,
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
