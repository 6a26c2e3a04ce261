//! Becomes another program, with no terminal. Otherwise ssh would ask for a passphrase there, and the agent could draw that prompt too.

use crate::model::{Code, Explain, Result};
use std::{ffi::OsString, os::unix::process::CommandExt, path::Path, process::Command};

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

/// Returns only if the program could not be started.
pub fn run(program: &Path, arguments: &[OsString]) -> Result<u8> {
    detach()
        .and_then(|()| Err(Command::new(program).args(arguments).exec()))
        .explain(Code::Unavailable, program.display(), "delegation doctor")
}

fn detach() -> std::io::Result<()> {
    rustix::process::setsid()?;
    #[cfg(target_os = "linux")]
    rustix::process::set_parent_process_death_signal(Some(rustix::process::Signal::KILL))?;
    Ok(())
}
