//! Finding rows other than by their key.

use super::{
    Page, Paging, Tx,
    columns::{decode, int},
};
use crate::model::{Result, Row, RunId, Time};

/// Which rows of a table to read.
pub enum Selection<'a> {
    All,
    /// Those whose column has this value.
    With(&'static str, &'a str),
    /// Proposals that wait for an answer.
    Waiting,
    /// Proposals that have waited too long.
    Overdue(Time),
    /// Grants that have neither expired nor been revoked themselves.
    Live(Time),
    /// The same, elevated ones first and then the longest-lived. A cursor cannot page through that order.
    Foremost(Time),
    /// Intents whose time is up.
    Expired(Time),
    /// Runs that are not in a final state.
    Unfinished,
    /// Unfinished runs of which the log does not yet say that their grant was revoked.
    Unmarked,
}

impl Selection<'_> {
    /// A clause, and the value of its one parameter. A clause that needs none compares it with the empty text.
    fn sql(&self) -> (String, String) {
        const WAITING: &str = "INDEXED BY proposals_waiting WHERE status = 'waiting_approval'";
        const UNFINISHED: &str =
            "INDEXED BY runs_unfinished WHERE state NOT IN ('complete', 'cancelled') AND ?1 = ''";
        const LIVE: &str = "INDEXED BY grants_live WHERE revoked_at IS NULL AND elevated IN (0, 1) AND expires_at > ?1";
        match self {
            Self::Expired(now) => ("WHERE expires_at <= ?1".into(), now.to_string()),
            Self::Unfinished => (UNFINISHED.into(), String::new()),
            Self::Unmarked => (format!("{UNFINISHED} AND marked = 0"), String::new()),
            Self::All => ("WHERE ?1 = ''".into(), String::new()),
            Self::With(column, value) => (format!("WHERE {column} = ?1"), (*value).into()),
            Self::Waiting => (format!("{WAITING} AND ?1 = ''"), String::new()),
            Self::Overdue(now) => (format!("{WAITING} AND expires_at <= ?1"), now.to_string()),
            Self::Live(now) => (
                format!("WHERE rowid IN (SELECT rowid FROM grants {LIVE})"),
                now.to_string(),
            ),
            Self::Foremost(now) => (LIVE.into(), now.to_string()),
        }
    }
}

impl Tx<'_> {
    /// A page of what `pick` makes of the rows.
    pub fn page<R: Row, T>(
        &self,
        among: Selection,
        paging: &Paging,
        mut pick: impl FnMut(R) -> Result<Option<T>>,
    ) -> Result<Page<T>> {
        let (clause, value) = among.sql();
        let table = R::TABLE;
        let order = if matches!(among, Selection::Foremost(_)) {
            "elevated DESC, expires_at"
        } else {
            "rowid"
        };
        let sql =
            format!("SELECT rowid, * FROM {table} {clause} AND rowid < ?2 ORDER BY {order} DESC");
        let mut select = self.sql.prepare_cached(&sql)?;
        paging.collect(select.query((value, int(paging.before())))?, |row| {
            pick(decode(row)?)
        })
    }

    /// Whether a run has begun an action whose end has to be reported, and has not been.
    pub fn has_action_under_way(&self, run_id: &RunId) -> Result<bool> {
        let sql = "SELECT 1 FROM intents INDEXED BY intents_under_way
            WHERE run_id = ? AND unknown = 0 AND call_sha256 IS NULL";
        Ok(self.sql.prepare_cached(sql)?.exists([&**run_id])?)
    }

    /// How many rows are selected.
    pub fn count<R: Row>(&self, among: Selection) -> Result<u64> {
        let (clause, value) = among.sql();
        let sql = format!("SELECT count(*) FROM {} {clause}", R::TABLE);
        let count: i64 = self
            .sql
            .prepare_cached(&sql)?
            .query_row([value], |row| row.get(0))?;
        Ok(count.unsigned_abs())
    }

    /// Every row that is selected.
    pub fn all<R: Row>(&self, among: Selection) -> Result<Vec<R>> {
        let (clause, value) = among.sql();
        let mut select = self
            .sql
            .prepare_cached(&format!("SELECT * FROM {} {clause}", R::TABLE))?;
        select.query_and_then([value], decode)?.collect()
    }
}
