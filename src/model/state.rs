//! The state tables as the rules see them, whether they live in SQLite or in a replay.

use super::{
    Agent, Allowance, Consent, Credential, Error, Grant, Halt, IdempotencyKey, Intent,
    LatestProposal, PolicyInForce, Principal, Proposal, Result, Run, Token,
};
use serde::{Serialize, de::DeserializeOwned};
use std::rc::Rc;

pub trait Row: Serialize + DeserializeOwned + Clone + 'static {
    const TABLE: &'static str;
    const KEY: &'static str;
    fn key(&self) -> &str;

    fn missing(key: &str) -> Error {
        Error::damaged(format_args!("{key} is not among the {}", Self::TABLE))
    }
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
    PolicyInForce in "policies" by "whose" = whose;
    LatestProposal in "requests" by "request_sha256" = request_sha256;
    Allowance in "allowances" by "proposal_id" = proposal_id;
    Intent in "intents" by "intent_id" = intent_id;
    IdempotencyKey in "idempotency_keys" by "once_sha256" = once_sha256;
    Run in "runs" by "run_id" = run_id;
    Halt in "halts" by "cause" = cause;
}

pub trait State {
    fn get<R: Row>(&self, key: &str) -> Result<Option<Rc<R>>>;

    /// A row that another row, or an entry, refers to.
    fn need<R: Row>(&self, key: &str) -> Result<Rc<R>> {
        self.get(key)?.ok_or_else(|| R::missing(key))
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
