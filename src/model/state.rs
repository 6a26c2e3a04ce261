//! The state tables as the rules see them, whether they live in SQLite or in a replay's memory.

use super::*;
use serde::{Serialize, de::DeserializeOwned};
use std::{any::Any, collections::HashMap, rc::Rc};

pub trait Row: Serialize + DeserializeOwned + Clone + 'static {
    const TABLE: &'static str;
    const KEY: &'static str;
    fn key(&self) -> &str;
}

/// Something to do once for each state table.
pub trait EachTable {
    fn visit<R: Row>(&mut self) -> Result<()>;
}

macro_rules! tables {
    ($($row:ident in $table:literal by $key:literal = $($field:ident).+;)*) => {
        $(impl Row for $row {
            const TABLE: &'static str = $table;
            const KEY: &'static str = $key;
            fn key(&self) -> &str { &self.$($field).+ }
        })*

        pub fn each_table(visitor: &mut impl EachTable) -> Result<()> {
            $(visitor.visit::<$row>()?;)*
            Ok(())
        }
    };
}

tables! {
    Principal in "principals" by "principal_ref" = principal_ref;
    Token in "tokens" by "token_id" = token_id;
    Agent in "agents" by "agent_id" = agent_id;
    Consent in "consents" by "consent_id" = terms.consent_id;
    Grant in "grants" by "grant_id" = grant_id;
    Credential in "credentials" by "secret_sha256" = secret_sha256;
    Proposal in "proposals" by "proposal_id" = proposal_id;
    Applied in "policies" by "whose" = whose;
    Asked in "requests" by "request_sha256" = request_sha256;
    Allowance in "allowances" by "proposal_id" = proposal_id;
    Intent in "intents" by "intent_id" = intent_id;
    Once in "idempotency_keys" by "once_sha256" = once_sha256;
    Run in "runs" by "run_id" = run_id;
    Halt in "halts" by "cause" = cause;
}

pub trait State {
    fn get<R: Row>(&self, key: &str) -> Result<Option<Rc<R>>>;

    /// A row that another row, or an entry, refers to.
    fn need<R: Row>(&self, key: &str) -> Result<Rc<R>> {
        self.get(key)?.ok_or_else(|| missing::<R>(key))
    }
}

pub trait Change: State {
    fn insert<R: Row>(&mut self, row: R) -> Result<()>;
    fn update<R: Row>(&mut self, key: &str, change: impl FnOnce(&mut R)) -> Result<()>;
    fn remove<R: Row>(&mut self, key: &str) -> Result<()>;

    fn replace<R: Row>(&mut self, row: R) -> Result<()> {
        self.remove::<R>(row.key())?;
        self.insert(row)
    }
}

fn missing<R: Row>(key: &str) -> Error {
    Error::damaged(format_args!("{key} is not among the {}", R::TABLE))
}

type Table<R> = HashMap<Box<str>, Rc<R>>;

/// The state that a replay builds.
#[derive(Default)]
pub struct Memory(Vec<Box<dyn Any>>);

impl Memory {
    pub fn table<R: Row>(&self) -> Option<&Table<R>> {
        self.0.iter().find_map(|table| table.downcast_ref())
    }

    fn table_mut<R: Row>(&mut self) -> Option<&mut Table<R>> {
        if self.table::<R>().is_none() {
            self.0.push(Box::new(Table::<R>::new()));
        }
        self.0.iter_mut().find_map(|table| table.downcast_mut())
    }
}

impl State for Memory {
    fn get<R: Row>(&self, key: &str) -> Result<Option<Rc<R>>> {
        Ok(self.table().and_then(|table| table.get(key)).cloned())
    }
}

impl Change for Memory {
    fn insert<R: Row>(&mut self, row: R) -> Result<()> {
        match self.table_mut().and_then(|table| table.insert(row.key().into(), Rc::new(row))) {
            Some(earlier) => Err(Error::damaged(format_args!("{} is created twice", earlier.key()))),
            None => Ok(()),
        }
    }

    fn update<R: Row>(&mut self, key: &str, change: impl FnOnce(&mut R)) -> Result<()> {
        let row = self.table_mut().and_then(|table| table.get_mut(key)).ok_or_else(|| missing::<R>(key))?;
        change(Rc::make_mut(row));
        Ok(())
    }

    fn remove<R: Row>(&mut self, key: &str) -> Result<()> {
        self.table_mut::<R>().and_then(|table| table.remove(key));
        Ok(())
    }
}
