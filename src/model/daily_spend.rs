//! What a principal's agents have spent in one day.

use super::{PrincipalRef, Time, Usd};
use serde::{Deserialize, Serialize};

/// The cost of the actions begun for one principal on one calendar day in UTC. A day without any has no row.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct DailySpend {
    pub principal_day: String,
    pub cost_usd: Usd,
}

impl DailySpend {
    /// The key of a principal's row for the day that has this instant.
    pub fn key_of(principal_ref: &PrincipalRef, at: Time) -> String {
        format!("{principal_ref} {}", at.utc_day())
    }
}
