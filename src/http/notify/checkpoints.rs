//! Publishes the log's head on a schedule, so that it is kept where the server cannot take it back.

use super::{
    courier::CheckpointSlot,
    endpoint::{SECRET_VARIABLE, URL_VARIABLE},
    notice::Notice,
    settings::Settings,
};
use crate::{
    client::Client,
    host::{self, Latch, lock},
    http::metrics::Metrics,
    model::Span,
    ops::approvals::GetCheckpoint,
};
use rustix::process::{Pid, Signal, kill_process_group};
use std::{
    fmt::Display,
    fs::{File, OpenOptions},
    io::{self, Write},
    os::unix::process::CommandExt,
    path::Path,
    process::{Command, Stdio},
    sync::Arc,
    time::{Duration, Instant},
};

const USUAL_PERIOD: Span = Span(3600);
const COMMAND_TIME: Duration = Duration::from_secs(30);
const COMMAND_POLL: Duration = Duration::from_millis(20);

pub struct Publisher {
    pub settings: Settings,
    pub webhook: CheckpointSlot,
    pub metrics: Arc<Metrics>,
}

impl Publisher {
    pub fn run(self, client: &mut Client, shutdown: &Latch) {
        let period = self.settings.checkpoint_every.unwrap_or(USUAL_PERIOD);
        loop {
            self.publish(client, shutdown);
            if shutdown.is_set_within(period.into()) {
                return;
            }
        }
    }

    /// One place that fails does not keep the checkpoint from the others.
    fn publish(&self, client: &mut Client, shutdown: &Latch) {
        let head = match client.call(GetCheckpoint {}) {
            Ok(head) => head,
            Err(error) => return self.failed("anywhere", error),
        };
        let line = format!("{}\n", head.checkpoint);
        tracing::info!(checkpoint = line.trim_end(), "checkpoint");
        if self.settings.checkpoint_webhook {
            let notice = Notice::of_checkpoint(&head.ledger_id, &head.checkpoint, host::now());
            *lock(&self.webhook) = Some(notice);
        }
        if let Some(file) = &self.settings.checkpoint_file
            && let Err(error) = append(file, &line)
        {
            self.failed("file", error);
        }
        if let Some(command) = &self.settings.checkpoint_command
            && let Err(error) = run(command, &line, shutdown)
        {
            self.failed("command", error);
        }
    }

    fn failed(&self, to: &str, error: impl Display) {
        self.metrics.checkpoint_failures.add_one();
        tracing::warn!(to, %error, "checkpoint not published");
    }
}

/// Opens the file of checkpoints. It is opened for each one, so it can be rotated.
pub fn open(file: &Path) -> io::Result<File> {
    OpenOptions::new().create(true).append(true).open(file)
}

fn append(file: &Path, line: &str) -> io::Result<()> {
    let mut file = open(file)?;
    file.write_all(line.as_bytes())?;
    file.sync_data()
}

/// The command's output is discarded, since it could put anything into the server's log.
fn run(command: &str, line: &str, shutdown: &Latch) -> io::Result<()> {
    let mut child = Command::new("/bin/sh")
        .args(["-c", command])
        .env_remove(URL_VARIABLE)
        .env_remove(SECRET_VARIABLE)
        .env_remove("DELEGATION_TOKEN")
        .env_remove("DELEGATION_KEY")
        .process_group(0)
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()?;
    if let Some(mut stdin) = child.stdin.take() {
        // One line fits a pipe. Whether a command that does not read it has failed is for its status to say.
        let _ = stdin.write_all(line.as_bytes());
    }
    let started = Instant::now();
    let status = loop {
        if let Some(status) = child.try_wait()? {
            break status;
        }
        if shutdown.is_set_within(COMMAND_POLL) || started.elapsed() >= COMMAND_TIME {
            let _ = kill_process_group(Pid::from_child(&child), Signal::KILL);
            break child.wait()?;
        }
    };
    if !status.success() {
        return Err(io::Error::other(status.to_string()));
    }
    Ok(())
}
