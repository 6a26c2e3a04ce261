//! Checks the settings, and starts the threads that they call for.

use super::{
    checkpoints::{self, Publisher},
    courier::{CheckpointSlot, Courier, Cursor},
    endpoint::{Endpoint, URL_VARIABLE},
    settings::{Format, Settings},
};
use crate::{
    client::Client,
    host::{Latch, home::Home},
    http::metrics::Metrics,
    model::{Code, Explain, Result},
};
use std::{
    path::PathBuf,
    sync::Arc,
    thread::{self, JoinHandle},
};

/// Dropping it ends the threads, which then let go of the ledger.
#[derive(Default)]
pub struct Notifiers {
    shutdown: Arc<Latch>,
    threads: Vec<JoinHandle<()>>,
}

impl Notifiers {
    /// A setting that could not work is refused here, and not found out when the first notice is lost.
    pub fn start(home: &Home, settings: Settings, metrics: &Arc<Metrics>) -> Result<Self> {
        let endpoint =
            Endpoint::from_environment(settings.webhook_format.unwrap_or(Format::Standard))?;
        check(&settings, endpoint.is_some())?;

        let mut notifiers = Self::default();
        let slot = CheckpointSlot::default();
        if let Some(endpoint) = endpoint {
            let (cursor, public_url) = (Cursor::open(home)?, settings.public_url.clone());
            let courier = Courier::new(endpoint, cursor, public_url, slot.clone(), metrics.clone());
            notifiers.spawn(home, |client, shutdown| courier.run(client, shutdown))?;
        }
        if settings.publishes_checkpoints() {
            let publisher = Publisher {
                settings,
                webhook: slot,
                metrics: metrics.clone(),
            };
            notifiers.spawn(home, |client, shutdown| publisher.run(client, shutdown))?;
        }
        Ok(notifiers)
    }

    fn spawn(
        &mut self,
        home: &Home,
        work: impl FnOnce(&mut Client, &Latch) + Send + 'static,
    ) -> Result<()> {
        // It has no key and no token, and reads as whoever has the ledger's file.
        let mut client = Client::new(home.clone(), PathBuf::new())?;
        client.token = None;
        let shutdown = self.shutdown.clone();
        let thread = thread::Builder::new().spawn(move || work(&mut client, &shutdown));
        self.threads.push(thread.explain(
            Code::Unavailable,
            "cannot start a thread",
            "try again",
        )?);
        Ok(())
    }
}

impl Drop for Notifiers {
    fn drop(&mut self) {
        self.shutdown.set();
        for thread in self.threads.drain(..) {
            let _ = thread.join();
        }
    }
}

fn check(settings: &Settings, has_webhook: bool) -> Result<()> {
    if !has_webhook && (settings.webhook_format.is_some() || settings.checkpoint_webhook) {
        let hint = format!("set {URL_VARIABLE}, or {URL_VARIABLE}_FILE");
        return Err(Code::Invalid.because("a flag is for the webhook, and there is none", hint));
    }
    if settings.checkpoint_every.is_some() && !settings.publishes_checkpoints() {
        let hint = "add --checkpoint-file, --checkpoint-command or --checkpoint-webhook";
        return Err(Code::Invalid.because("checkpoints have nowhere to go", hint));
    }
    if let Some(file) = &settings.checkpoint_file {
        checkpoints::open(file).explain(
            Code::Invalid,
            file.display(),
            "pass another --checkpoint-file",
        )?;
    }
    Ok(())
}
