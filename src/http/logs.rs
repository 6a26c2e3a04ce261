//! The server's own log, on stderr. A thread of its own writes it, so a slow reader holds up no request.

use super::metrics::Metrics;
use crate::model::redact;
use std::{
    io::{self, Write},
    sync::{
        Arc,
        mpsc::{self, Receiver, SyncSender},
    },
    time::Duration,
};
use tracing::{Level, level_filters::LevelFilter};
use tracing_subscriber::{filter::Targets, layer::SubscriberExt, util::SubscriberInitExt};

const MAX_WAITING_LINES: usize = 4096;
const FLUSH_TIME: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum LogFormat {
    Text,
    Json,
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum LogLevel {
    Error,
    Warn,
    Info,
    Debug,
}

/// Dropping it gives the last lines a moment to be written.
pub struct Logs {
    lines: Lines,
    finished: Receiver<()>,
}

#[derive(Clone)]
struct Lines {
    /// None ends the writing thread.
    sender: SyncSender<Option<String>>,
    metrics: Arc<Metrics>,
}

impl Logs {
    pub fn start(format: LogFormat, level: LogLevel, metrics: Arc<Metrics>) -> io::Result<Self> {
        let (sender, waiting) = mpsc::sync_channel::<Option<String>>(MAX_WAITING_LINES);
        let (finishing, finished) = mpsc::channel();
        std::thread::Builder::new().spawn(move || {
            while let Ok(Some(line)) = waiting.recv() {
                // No event holds a credential. Should one ever, it is hidden here.
                let _ = io::stderr().write_all(redact(&line).as_bytes());
            }
            drop(finishing);
        })?;

        let lines = Lines { sender, metrics };
        let writer = lines.clone();
        let builder = tracing_subscriber::fmt()
            .with_writer(move || writer.clone())
            .with_target(false)
            .with_max_level(match level {
                LogLevel::Error => Level::ERROR,
                LogLevel::Warn => Level::WARN,
                LogLevel::Info => Level::INFO,
                LogLevel::Debug => Level::DEBUG,
            });
        // That library logs what a stranger sent it, some of it as errors.
        let wanted = Targets::new()
            .with_default(Level::TRACE)
            .with_target("webauthn_rs_core", LevelFilter::OFF);
        match format {
            LogFormat::Text => builder.finish().with(wanted).try_init(),
            LogFormat::Json => builder
                .json()
                .flatten_event(true)
                .finish()
                .with(wanted)
                .try_init(),
        }
        .map_err(io::Error::other)?;
        Ok(Self { lines, finished })
    }
}

impl Drop for Logs {
    fn drop(&mut self) {
        let _ = self.lines.sender.try_send(None);
        let _ = self.finished.recv_timeout(FLUSH_TIME);
    }
}

/// The subscriber writes each event with one call.
impl Write for Lines {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        let text = String::from_utf8_lossy(line).into_owned();
        if self.sender.try_send(Some(text)).is_err() {
            self.metrics.log_lines_dropped.add_one();
        }
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
