//! The one way out: an endpoint is admitted, and only then looked up and connected to.

use super::{
    admissions::Admissions,
    dial::{Dialled, dial},
    endpoint::Endpoint,
    limits::{BUFFER_BYTES, CONNECT_TIME, MAX_WAITING},
    refusal::{Failure, Refusal},
};
use crate::model::Confinement;
use anyhow::Context;
use hyper_util::client::proxy::matcher::Matcher;
use std::sync::{Arc, mpsc};
use tokio::{
    io::{AsyncRead, AsyncWrite, copy_bidirectional_with_sizes},
    sync::{OwnedSemaphorePermit, Semaphore, oneshot},
    time::timeout,
};

/// An endpoint to be judged on a thread that may wait.
pub struct Inquiry {
    pub endpoint: Endpoint,
    pub answer: oneshot::Sender<Result<(), Refusal>>,
    /// Held until it is answered, which bounds those threads.
    pub turn: OwnedSemaphorePermit,
}

/// What every connection shares.
pub struct Passage {
    terms: Confinement,
    admissions: Arc<Admissions>,
    inquiries: mpsc::Sender<Inquiry>,
    listed_turns: Arc<Semaphore>,
    unlisted_turns: Arc<Semaphore>,
    proxies: Matcher,
}

impl Passage {
    /// The user's proxies are those that the supervisor's own variables name.
    pub fn new(
        terms: Confinement,
        admissions: Arc<Admissions>,
        inquiries: mpsc::Sender<Inquiry>,
    ) -> Self {
        Self {
            terms,
            admissions,
            inquiries,
            listed_turns: Semaphore::new(MAX_WAITING).into(),
            unlisted_turns: Semaphore::new(MAX_WAITING).into(),
            proxies: Matcher::from_env(),
        }
    }

    /// Connects, if the endpoint is admitted. `scheme` picks among the user's proxies.
    pub async fn open(&self, endpoint: &Endpoint, scheme: &str) -> Result<Dialled, Failure> {
        self.admit(endpoint).await?;
        let dialling = dial(endpoint, scheme, &self.terms, &self.proxies);
        let dialled = timeout(CONNECT_TIME, dialling)
            .await
            .context("it did not answer in time")?;
        match &dialled {
            Ok(_) => self.admissions.note_lookup(endpoint, None),
            Err(Failure::Refused(refusal)) => self.admissions.note_lookup(endpoint, Some(refusal)),
            Err(Failure::Busy | Failure::Unreachable(_)) => {}
        }
        dialled
    }

    async fn admit(&self, endpoint: &Endpoint) -> Result<(), Failure> {
        if self.admissions.has_admitted(endpoint) {
            return Ok(());
        }
        let turn = if endpoint.is_listed_in(&self.terms) {
            self.listed_turns.clone().acquire_owned().await.ok()
        } else {
            // These may wait long for a person, and must leave room for the connections that need none.
            self.unlisted_turns.clone().try_acquire_owned().ok()
        };
        let (answer, answered) = oneshot::channel();
        let inquiry = Inquiry {
            endpoint: endpoint.clone(),
            answer,
            turn: turn.ok_or(Failure::Busy)?,
        };
        self.inquiries.send(inquiry).map_err(|_| Failure::Busy)?;
        answered
            .await
            .map_err(|_| Failure::Busy)?
            .map_err(Failure::Refused)
    }
}

/// Copies both ways until both have ended. The end of one direction is passed on, and the other goes on.
pub async fn relay(
    mut one: impl AsyncRead + AsyncWrite + Unpin,
    mut other: impl AsyncRead + AsyncWrite + Unpin,
) {
    // After an error both are closed, which is all that either end can be told.
    let _ = copy_bidirectional_with_sizes(&mut one, &mut other, BUFFER_BYTES, BUFFER_BYTES).await;
}
