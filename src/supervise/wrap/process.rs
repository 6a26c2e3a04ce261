//! `mcp wrap`: the client is on this process's streams, the server is its child, and the bearer is in its environment.

use super::{
    ledger::Ledger,
    relay::{Side, Wrapped, relay},
};
use crate::{
    client::Client,
    model::{Code, Explain, Result, Span},
};
use rustix::process::{Pid, Signal, kill_process};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use std::{
    cell::RefCell,
    ffi::OsString,
    io,
    os::{fd::AsFd, unix::process::ExitStatusExt},
    process::{Child, Command, ExitStatus, Stdio},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    thread,
    time::{Duration, Instant},
};

/// How long a server has to end by itself, before it is killed.
const GRACE: Duration = Duration::from_secs(1);

/// Runs the server until it ends, and gives its exit status.
pub fn run(client: &mut Client, name: &str, wait: Option<Span>, words: &[OsString]) -> Result<u8> {
    let hint = "start this from an MCP client, which speaks on stdin and stdout";
    let own_streams = own_streams().explain(Code::Invalid, "MCP", hint)?;
    let (server, streams) = Server::start(words).explain(
        Code::Invalid,
        format_args!(
            "cannot run {}",
            words.first().cloned().unwrap_or_default().display()
        ),
        "check the command after `--`",
    )?;
    let server = RefCell::new(server);
    // The server never gets the bearer, so it must not be asked to read it either.
    client.bearer_file = crate::host::variable("DELEGATION_BEARER_FILE").map(Into::into);
    let ledger = Ledger::new(client, wait);
    let has_ended = || {
        ledger.close_if_idle();
        server.borrow_mut().has_ended()
    };
    let wrapped = Wrapped {
        name,
        streams,
        has_ended: &has_ended,
    };
    relay(&ledger, own_streams, wrapped);
    ledger.close();
    let status = server.borrow_mut().end();
    let status = status.explain(
        Code::Unavailable,
        "the server cannot be ended",
        "end it yourself",
    )?;
    let as_a_shell_would = status.code().or(status.signal().map(|signal| 128 + signal));
    Ok(as_a_shell_would
        .and_then(|code| code.try_into().ok())
        .unwrap_or(u8::MAX))
}

fn own_streams() -> io::Result<Side> {
    Ok(Side {
        from: io::stdin().as_fd().try_clone_to_owned()?,
        to: io::stdout().as_fd().try_clone_to_owned()?,
    })
}

struct Server {
    child: Child,
    /// Whether a signal has asked us to end.
    is_interrupted: Arc<AtomicBool>,
}

impl Server {
    /// Starting it is not judged: the client's settings name it, and it would run without us. It gets none of our variables.
    fn start(words: &[OsString]) -> io::Result<(Self, Side)> {
        let is_interrupted = Arc::default();
        for signal in [SIGHUP, SIGINT, SIGTERM] {
            signal_hook::flag::register(signal, Arc::clone(&is_interrupted))?;
        }
        let mut command = Command::new(words.first().cloned().unwrap_or_default());
        command.args(words.iter().skip(1));
        for (name, _) in std::env::vars_os() {
            if name.as_encoded_bytes().starts_with(b"DELEGATION_") {
                command.env_remove(name);
            }
        }
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        let (Some(from), Some(to)) = (child.stdout.take(), child.stdin.take()) else {
            return Err(io::ErrorKind::BrokenPipe.into());
        };
        let streams = Side {
            from: from.into(),
            to: to.into(),
        };
        let server = Self {
            child,
            is_interrupted,
        };
        Ok((server, streams))
    }

    /// Whether it has ended. It is made to, if we have been asked to end.
    fn has_ended(&mut self) -> bool {
        if !matches!(self.child.try_wait(), Ok(None)) {
            return true;
        }
        if !self.is_interrupted.load(Ordering::SeqCst) {
            return false;
        }
        let _ = kill_process(Pid::from_child(&self.child), Signal::TERM);
        self.end().is_ok()
    }

    fn end(&mut self) -> io::Result<ExitStatus> {
        let started = Instant::now();
        while started.elapsed() < GRACE {
            if let Some(status) = self.child.try_wait()? {
                return Ok(status);
            }
            thread::sleep(Duration::from_millis(5));
        }
        self.child.kill()?;
        self.child.wait()
    }
}
