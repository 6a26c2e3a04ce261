//! What stops all work at once: the gate, the kill switch and the clock.

use crate::model::{Code, Result, Time};

/// Clocks are stepped back by less than this in ordinary life.
const CLOCK_TOLERANCE_SECONDS: u64 = 5;

#[derive(Clone, Copy, Default)]
pub struct Gate {
    pub disabled: bool,
    pub halted: bool,
    pub clock: Time,
    /// The time of the log's last entry.
    pub latest: Time,
}

impl Gate {
    /// Never before the log's last entry, so that what has expired stays expired.
    pub fn now(&self) -> Time {
        self.clock.max(self.latest)
    }

    pub fn enabled(&self) -> Result<()> {
        let cause = "delegation is turned off by DELEGATION_ENABLED";
        Code::Disabled.unless(!self.disabled, cause, "unset DELEGATION_ENABLED")
    }

    pub fn on_time(&self) -> Result<()> {
        Code::ClockRegressed.unless(
            self.clock.plus(CLOCK_TOLERANCE_SECONDS) >= self.latest,
            format_args!(
                "the clock is {} behind the log's last entry",
                self.clock.until(self.latest)
            ),
            "set the clock right; if it is right now, run: delegation resume --reset-clock",
        )
    }

    pub fn open(&self) -> Result<()> {
        self.enabled()?;
        Code::KillSwitch.unless(
            !self.halted,
            "the kill switch has halted all work",
            "delegation resume",
        )?;
        self.on_time()
    }
}
