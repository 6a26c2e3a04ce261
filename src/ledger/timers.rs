//! When each run's lease ends, and when it next needs looking at. Heartbeats are not entries, so no replay gives this.

use super::{Tx, columns};
use crate::model::{Result, RunId, Time};
use serde::Deserialize;

/// A run that needs looking at some time.
#[derive(Deserialize)]
pub struct Timer {
    pub run_id: RunId,
    pub lease_expires_at: Option<Time>,
}

impl Tx<'_> {
    /// When the run's lease ends, if it is held.
    pub fn lease_expiry(&self, run_id: &RunId) -> Result<Option<Time>> {
        Ok(self
            .timers("run_id = ?", run_id)?
            .pop()
            .and_then(|timer| timer.lease_expires_at))
    }

    /// The runs that need looking at by now.
    pub fn timers_due(&self, now: Time) -> Result<Vec<Timer>> {
        self.timers("due_at <= ?", &now.to_string())
    }

    /// The runs whose lease is held.
    pub fn leases(&self) -> Result<Vec<Timer>> {
        // Every time sorts after the empty text, and NULL does not.
        self.timers("lease_expires_at > ?", "")
    }

    fn timers(&self, clause: &str, value: &str) -> Result<Vec<Timer>> {
        let mut select = self
            .sql
            .prepare_cached(&format!("SELECT * FROM timers WHERE {clause}"))?;
        select.query_and_then([value], columns::decode)?.collect()
    }

    /// With no `due_at`, the run's timer is removed.
    pub fn set_timer(
        &self,
        run_id: &RunId,
        lease_expires_at: Option<Time>,
        due_at: Option<Time>,
    ) -> Result<()> {
        let text = |time: Time| time.to_string();
        let values = (&**run_id, lease_expires_at.map(text), due_at.map(text));
        match due_at {
            Some(_) => self
                .sql
                .prepare_cached("REPLACE INTO timers VALUES (?, ?, ?)")?
                .execute(values)?,
            None => self
                .sql
                .prepare_cached("DELETE FROM timers WHERE run_id = ?")?
                .execute([values.0])?,
        };
        Ok(())
    }
}
