//! What actions cost.

use super::Usd;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What an action spends, or what has been spent in all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Spend {
    pub actions: u64,
    pub external_actions: u64,
    pub cost_usd: Usd,
}

impl Spend {
    /// What a recorded step spends.
    pub const ONE_ACTION: Self = Self {
        actions: 1,
        external_actions: 0,
        cost_usd: Usd::ZERO,
    };

    /// The sum of the two, which stops at the largest number and never wraps.
    pub fn plus(self, more: Self) -> Self {
        Self {
            actions: self.actions.saturating_add(more.actions),
            external_actions: self.external_actions.saturating_add(more.external_actions),
            cost_usd: self.cost_usd.plus(more.cost_usd),
        }
    }
}
