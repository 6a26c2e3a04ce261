//! The gate layer: what stops all work at once. That is `DELEGATION_ENABLED`, the kill switch and the clock.

use crate::model::{Code, Error, Result, Time};

/// Clocks are stepped back by less than this in ordinary life.
const CLOCK_TOLERANCE_SECONDS: u64 = 5;

/// What the machine says about whether any work may go on.
#[derive(Clone, Copy, Default)]
pub struct Gate {
    /// Whether `DELEGATION_ENABLED` turns delegation off.
    pub disabled: bool,
    /// Whether there is a stop file, or the kill switch has latched.
    pub halted: bool,
    /// The time by this machine's clock.
    pub clock: Time,
    /// The time of the log's last entry.
    pub latest: Time,
}

/// The error for whatever the kill switch refuses.
pub fn halted() -> Error {
    Code::KillSwitch.because("the kill switch has halted all work", "delegation resume")
}

impl Gate {
    /// The time to judge by. It is never before the log's last entry, so that what has expired stays expired.
    pub fn now(&self) -> Time {
        self.clock.max(self.latest)
    }

    /// Refuses if anything stops all work.
    pub fn open(&self) -> Result<()> {
        self.enabled()?;
        if self.halted {
            return Err(halted());
        }
        self.on_time()
    }

    /// Refuses if delegation is turned off.
    pub fn enabled(&self) -> Result<()> {
        if self.disabled {
            let cause = "delegation is turned off by DELEGATION_ENABLED";
            return Err(Code::Disabled.because(cause, "unset DELEGATION_ENABLED"));
        }
        Ok(())
    }

    /// Refuses if the clock is behind the log.
    pub fn on_time(&self) -> Result<()> {
        if self.clock.plus(CLOCK_TOLERANCE_SECONDS) < self.latest {
            let behind = self.clock.until(self.latest);
            return Err(Code::ClockRegressed.because(
                format_args!("the clock is {behind} behind the log's last entry"),
                "set the clock right; if it is right now, run: delegation resume --reset-clock",
            ));
        }
        Ok(())
    }
}
