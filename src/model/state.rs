//! The state tables as the rules see them, whether they live in SQLite or in a replay.

use super::{
    Agent, Allowance, Consent, Credential, DailySpend, Error, Grant, Halt, IdempotencyKey, Intent,
    LatestProposal, Narrowing, PolicyInForce, Principal, PrincipalKey, Proposal, Result, Rule, Run,
    SpentToken, Token,
};
use serde::{Serialize, de::DeserializeOwned};
use std::sync::Arc;

/// A record that is kept in a state table.
pub trait Row: Serialize + DeserializeOwned + Clone + Send + Sync + 'static {
    /// The table's name.
    const TABLE: &'static str;
    /// The column that identifies a row.
    const KEY: &'static str;
    /// This row's value in that column.
    fn key(&self) -> &str;

    /// The error for a row that is referred to, and is not there.
    fn missing(key: &str) -> Error {
        Error::damaged(format_args!("{key} is not among the {}", Self::TABLE))
    }
}

/// Something to do once for each state table.
pub trait EachTable {
    /// Does it for the table of `R`.
    fn visit<R: Row>(&mut self) -> Result<()>;
}

macro_rules! tables {
    ($($row:ident in $table:literal by $key:literal = $($field:ident).+;)*) => {
        $(impl Row for $row {
            const TABLE: &'static str = $table;
            const KEY: &'static str = $key;
            fn key(&self) -> &str { &self.$($field).+ }
        })*

        /// Visits every state table.
        pub fn each_table(visitor: &mut impl EachTable) -> Result<()> {
            $(visitor.visit::<$row>()?;)*
            Ok(())
        }
    };
}

tables! {
    Principal in "principals" by "principal_ref" = principal_ref;
    PrincipalKey in "principal_keys" by "key_id" = key_id;
    Token in "tokens" by "token_id" = token_id;
    SpentToken in "spent_tokens" by "token_sha256" = token_sha256;
    Agent in "agents" by "agent_id" = agent_id;
    Consent in "consents" by "consent_id" = terms.consent_id;
    Grant in "grants" by "grant_id" = grant_id;
    DailySpend in "daily_spend" by "principal_day" = principal_day;
    Credential in "credentials" by "secret_sha256" = secret_sha256;
    Proposal in "proposals" by "proposal_id" = proposal_id;
    PolicyInForce in "policies" by "whose" = whose;
    Narrowing in "narrowings" by "principal_ref" = principal_ref;
    LatestProposal in "requests" by "request_sha256" = request_sha256;
    Allowance in "allowances" by "proposal_id" = proposal_id;
    Rule in "rules" by "rule_id" = rule_id;
    Intent in "intents" by "intent_id" = intent_id;
    IdempotencyKey in "idempotency_keys" by "once_sha256" = once_sha256;
    Run in "runs" by "run_id" = run_id;
    Halt in "halts" by "cause" = cause;
}

/// Reading the state.
pub trait State {
    /// The row with this key, if there is one.
    fn get<R: Row>(&self, key: &str) -> Result<Option<Arc<R>>>;

    /// A row that another row, or an entry, refers to.
    fn need<R: Row>(&self, key: &str) -> Result<Arc<R>> {
        self.get(key)?.ok_or_else(|| R::missing(key))
    }
}

/// Changing the state, which only `decide::apply` does.
pub trait Change: State {
    /// Adds a row. It is an error if its key is taken.
    fn insert<R: Row>(&mut self, row: R) -> Result<()>;
    /// Changes a row. It is an error if there is none.
    fn update<R: Row>(&mut self, key: &str, change: impl FnOnce(&mut R)) -> Result<()>;
    /// Removes a row, if it is there.
    fn remove<R: Row>(&mut self, key: &str) -> Result<()>;

    /// Adds a row, in place of any that has its key.
    fn replace<R: Row>(&mut self, row: R) -> Result<()> {
        self.remove::<R>(row.key())?;
        self.insert(row)
    }
}
