//! Runs another program, with no terminal. Otherwise ssh would ask for a passphrase there, and the agent could draw that prompt too.

use crate::model::{Code, Explain, Result};
use rustix::process::{self, Signal};
use signal_hook::{
    consts::{SIGCHLD, SIGTERM},
    iterator::Signals,
};
use std::{
    ffi::OsString, io, os::unix::process::CommandExt, path::Path, process::Command, time::Duration,
};

/// How long git has to remove its locks.
const GRACE: Duration = Duration::from_millis(200);

/// The command that starts `program` in this way.
pub(super) fn command(program: &Path) -> Command {
    // The file that we were started from may lie where the box can replace it.
    let mut command = Command::new("/proc/self/exe");
    command
        .arg0("delegation")
        .args(["detached", "--"])
        .arg(program);
    command
}

/// Runs the program, and returns its status. If the supervisor dies first, the program and all that it started are ended.
pub fn run(program: &Path, arguments: &[OsString]) -> Result<u8> {
    attend(program, arguments).explain(Code::Unavailable, program.display(), "delegation doctor")
}

fn attend(program: &Path, arguments: &[OsString]) -> io::Result<u8> {
    process::setsid()?;
    let mut signals = Signals::new([SIGCHLD, SIGTERM])?;
    #[cfg(target_os = "linux")]
    process::set_parent_process_death_signal(Some(Signal::TERM))?;
    let mut child = Command::new(program).args(arguments).spawn()?;
    loop {
        if signals.wait().any(|signal| signal == SIGTERM) {
            process::kill_current_process_group(Signal::TERM)?;
            std::thread::sleep(GRACE);
            process::kill_current_process_group(Signal::KILL)?;
        }
        if let Some(status) = child.try_wait()? {
            let code = status.code().and_then(|code| u8::try_from(code).ok());
            return Ok(code.unwrap_or(u8::MAX));
        }
    }
}
