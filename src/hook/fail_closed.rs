//! A harness runs the tool if its hook crashes or is slow, so both have to end in a refusal.

use crate::{
    host::terminal,
    model::{Code, Error, Explain, Result},
    present::hook_reply,
};
use signal_hook::consts::SIGABRT;
use std::{
    panic::{self, AssertUnwindSafe},
    sync::{Arc, atomic::AtomicBool},
    time::Duration,
};

/// The one status that blocks a call in every harness, given some text on stderr.
const BLOCK: u8 = 2;
const DEADLINE: Duration = Duration::from_secs(4);

/// Runs `work`, and gives the status to exit with. An error or a panic blocks the call.
pub fn blocking_on_failure(work: impl FnOnce() -> Result<()>) -> u8 {
    match panic::catch_unwind(AssertUnwindSafe(work)) {
        Ok(Ok(())) => 0,
        Ok(Err(error)) => block(&error),
        Err(_) => block(&Code::Unavailable.because("the hook crashed", "delegation doctor")),
    }
}

/// Running out of memory or stack aborts the process, after a word on stderr. This makes that block the call too.
pub fn block_on_abort() -> Result<()> {
    let always = Arc::new(AtomicBool::new(true));
    signal_hook::flag::register_conditional_shutdown(SIGABRT, BLOCK.into(), always).explain(
        Code::Unavailable,
        "cannot guard against a crash",
        "try again",
    )?;
    Ok(())
}

/// Blocks the call if the process is still there after 4 s, well before the harness would give up on it.
pub fn block_when_late() -> Result<()> {
    let watchdog = || {
        std::thread::sleep(DEADLINE);
        let late = Code::Unavailable.because("no decision came within 4 s", "delegation doctor");
        std::process::exit(block(&late).into())
    };
    std::thread::Builder::new().spawn(watchdog).explain(
        Code::Unavailable,
        "cannot keep time",
        "try again",
    )?;
    Ok(())
}

fn block(error: &Error) -> u8 {
    terminal::tell("delegation blocked this call", hook_reply::failure(error));
    BLOCK
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_panic_blocks_the_call() {
        assert_eq!(super::blocking_on_failure(|| panic!("a bug")), 2);
        assert_eq!(super::blocking_on_failure(|| Ok(())), 0);
    }
}
